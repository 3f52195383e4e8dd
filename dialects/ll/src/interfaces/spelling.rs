//! Pieces of IR in messages, and the source lines that they came from.

use phiral_sdk::interfaces::Spelling;
use phiral_sdk::{Attr, Field, Ir, Op, Subject};

use super::Ll;
use crate::{Metadata, keys};

impl Spelling for Ll {
    fn spell_part(&self, ir: &Ir, outermost: Op, part: Subject) -> Option<String> {
        crate::text::spell_part(ir, outermost, part)
    }

    fn source_place(&self, ir: &Ir, op: Op) -> Option<String> {
        let field = |node: Attr, key: &str| match Metadata::resolved(ir, node) {
            Metadata::Specialized(_, fields) => Field::find(fields, key),
            _ => None,
        };
        let number = |node: Attr, key: &str| field(node, key)?.as_int();
        // A function's subprogram is its own scope.
        let (place, scope) = match ir.attr(op, &keys::DBG) {
            Some(location) => (location, field(location, "scope")?),
            None => {
                super::inline::subprogram(ir.attr(op, &keys::ATTACHMENTS)).map(|it| (it, it))?
            }
        };
        let file = field(field(scope, "file")?, "filename")?.as_bytes()?;
        let line = number(place, "line").filter(|&line| line > 0)?;
        let column = number(place, "column").unwrap_or(0).max(1);
        Some(format!("{}:{line}:{column}", String::from_utf8_lossy(file)))
    }
}
