//! Reads `(%a: i32 {x.y}) -> (i32 {x.z})`.

use super::{AsmParser, NO_PART};
use crate::declaration::SIGNATURE;
use crate::{Attr, Field, Type};

/// A type with the attributes that follow it.
type Entry = (Type, &'static [Field]);

impl AsmParser<'_> {
    pub(super) fn signature(&mut self) -> Option<()> {
        let mut are_named = None;
        let inputs = self.list("(", ")", |parser| {
            let is_named = *are_named.get_or_insert(parser.peek("%"));
            let ty = if is_named { parser.typed_argument(NO_PART)? } else { parser.ty()? };
            let fields = parser.dictionary()?;
            parser.argument_location(NO_PART)?;
            Some((ty, fields))
        })?;
        let results = match self.eat("->") {
            false => Vec::new(),
            true if self.peek("(") => {
                self.list("(", ")", |it| Some((it.ty()?, it.dictionary()?)))?
            }
            true => vec![(self.ty()?, &[][..])],
        };
        let types = |entries: &[Entry]| entries.iter().map(|entry| entry.0).collect::<Vec<_>>();
        let [function_type, arg_attrs, res_attrs] = SIGNATURE;
        self.set(function_type, Type::function(&types(&inputs), &types(&results)));
        for (name, entries) in [(arg_attrs, inputs), (res_attrs, results)] {
            if entries.iter().any(|entry| !entry.1.is_empty()) {
                let each: Vec<_> = entries.iter().map(|entry| Attr::dict(entry.1)).collect();
                self.set(name, Attr::list(&each));
            }
        }
        Some(())
    }
}
