//! One unit's text in the output.

use std::sync::Arc;

use phiral_ir::{Body, Context, Finding, Output};
use phiral_sdk::{Name, Op, Part, Placement, Traits};

use super::lookup::{Lookup, declarations};
use super::numbering::renaming;
use crate::db::{Db, Query};
use crate::entity::EntitySource;
use crate::version::{Unit, Version};

#[derive(Default)]
pub(crate) struct Printed {
    /// For a container, as it is with nothing in it.
    pub(crate) text: Text,
    /// For a container, what stands before its contents and after them.
    pub(crate) frame: [Text; 2],
    /// The names of the first and the last op, which decide what goes around the text.
    pub(crate) ends: Option<(Name, Name)>,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) enum Text {
    Own(Output),
    /// The entity's own text without the blanks around it, then a newline. Most of a compiler's
    /// output prints as it was read, and would otherwise be in memory twice.
    AsRead(EntitySource),
}

impl Default for Text {
    fn default() -> Self {
        Self::Own(Output::default())
    }
}

impl Text {
    /// Its bytes, or else the output that has yet to encode some of them.
    pub(crate) fn parts(&self) -> Result<[&[u8]; 2], &Output> {
        match self {
            Self::Own(text) => Ok([text.as_plain().ok_or(text)?, b""]),
            Self::AsRead(source) => Ok([source.text().trim_ascii(), b"\n"]),
        }
    }

    fn shared(text: Output, source: Option<&EntitySource>) -> Self {
        let line = text.as_plain().and_then(|text| text.strip_suffix(b"\n"));
        let is_same = |it: &&EntitySource| line == Some(it.text().trim_ascii());
        source.filter(is_same).cloned().map_or(Self::Own(text), Self::AsRead)
    }
}

/// `unit` in the format called `language`.
#[salsa::tracked(returns(ref), no_eq)]
pub(crate) fn printed(db: &dyn Db, version: Version, unit: Unit, language: Name) -> Arc<Printed> {
    db.count(Query::Print);
    let (format, body) = (&db.catalog().formats[language.as_str()], db.body(version, unit));
    let is_own = format.family == db.constants().format.family;
    let is_shown = |&op: &Op| is_own || !body.traits(op).contains(Traits::FRAMING);
    let ops: Vec<Op> = body.ops_in(Body::TOP).filter(is_shown).collect();
    let (Some(&first), Some(&last)) = (ops.first(), ops.last()) else { return Arc::default() };

    let (services, place) = (Lookup::new(db, version), unit.place(db));
    let context = Context::reading(&body, db.catalog(), &services).in_table(place.table);
    let context = context.with_declarations(&declarations(db, version, unit));
    let has_fresh = !db.constants().fresh.is_empty();
    let names = if has_fresh { renaming(db, version, unit).as_slice() } else { &[] };
    let (kind, depth) = if is_own { (unit.kind(db), place.depth) } else { (0, 0) };
    let print = |part| context.print_renamed(format, &ops, kind, Placement { depth, part }, names);

    let source = unit.entity().map(|entity| entity.source(db));
    let is_container = match unit {
        Unit::Cut { is_container, .. } => is_container,
        _ => source.is_some_and(|source| source.part == Part::BEGIN),
    };
    let frame =
        (is_container && is_own).then(|| [Part::BEGIN, Part::END].map(print).map(Text::Own));
    Arc::new(Printed {
        text: Text::shared(print(Part::WHOLE), source),
        frame: frame.unwrap_or_default(),
        ends: Some((body.name(first), body.name(last))),
        findings: context.take_report().findings,
    })
}
