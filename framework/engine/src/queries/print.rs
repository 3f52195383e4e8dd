//! One entity's text in the output.

use std::sync::Arc;

use phiral_ir::{Body, Context, Finding, FormatEntry, Services};
use phiral_sdk::{Attr, Name, Op, Traits};

use super::services::{Queries, Stage};
use super::transform::{final_body, transformed};
use crate::db::{Db, Entity, EntitySource, Query};

#[derive(Default)]
pub(crate) struct Printed {
    pub(crate) text: Text,
    /// The names of the first and the last op, which decide what goes around the text.
    pub(crate) ends: Option<(Name, Name)>,
    pub(crate) has_function: bool,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) enum Text {
    Own(Vec<u8>),
    /// The entity's own text without the blanks around it, then a newline. Most of a compiler's
    /// output prints as it was read, and would otherwise be in memory twice.
    AsRead(EntitySource),
}

impl Default for Text {
    fn default() -> Self {
        Self::Own(Vec::new())
    }
}

impl Text {
    pub(crate) fn parts(&self) -> [&[u8]; 2] {
        match self {
            Self::Own(text) => [text, b""],
            Self::AsRead(source) => [source.text().trim_ascii(), b"\n"],
        }
    }

    fn share(&mut self, source: &EntitySource) {
        if self.parts()[0].strip_suffix(b"\n") == Some(source.text().trim_ascii()) {
            *self = Self::AsRead(source.clone());
        }
    }
}

#[salsa::tracked(returns(ref), no_eq)]
pub(crate) fn printed(db: &dyn Db, entity: Entity) -> Arc<Printed> {
    db.count(Query::Print);
    let declarations =
        transformed(db, entity).record.as_ref().map_or(&[][..], |record| &record.declarations);
    let (services, source) = (Queries::new(db, entity, Stage::Print), entity.source(db));
    let mut printed = print(db, &final_body(db, entity), source.kind, &services, declarations);
    printed.text.share(source);
    Arc::new(printed)
}

pub(crate) fn output_format(db: &dyn Db) -> &FormatEntry {
    let emit = db.controls().job(db).emit.as_ref();
    emit.and_then(|name| db.catalog().formats.get(name)).unwrap_or(&db.constants().format)
}

pub(crate) fn print(
    db: &dyn Db,
    body: &Body,
    kind: u32,
    services: &dyn Services,
    declarations: &[Attr],
) -> Printed {
    let format = output_format(db);
    let is_own = format.family == db.constants().format.family;
    let is_shown = |&op: &Op| is_own || !body.traits(op).contains(Traits::FRAMING);
    let ops: Vec<Op> = body.ops_in(Body::TOP).filter(is_shown).collect();
    let (Some(&first), Some(&last)) = (ops.first(), ops.last()) else { return Printed::default() };
    let context = Context::reading(body, db.catalog(), services).with_declarations(declarations);
    Printed {
        text: Text::Own(context.print(format, &ops, if is_own { kind } else { 0 })),
        ends: Some((body.name(first), body.name(last))),
        has_function: ops.iter().any(|&op| body.traits(op).contains(Traits::FUNCTION)),
        findings: context.take_report().findings,
    }
}
