//! One entity's text in the output.

use std::sync::Arc;

use phiral_ir::{Body, Context, Finding, FormatEntry, Services};
use phiral_sdk::{Attr, Name, Op, Traits};

use super::services::{Queries, Stage};
use super::transform::{final_body, transformed};
use crate::db::{Db, Entity, Query};

#[derive(PartialEq, Default)]
pub(crate) struct Printed {
    pub(crate) text: Vec<u8>,
    /// The names of the first and the last op, which decide what goes around the text.
    pub(crate) ends: Option<(Name, Name)>,
    pub(crate) has_function: bool,
    pub(crate) findings: Vec<Finding>,
}

#[salsa::tracked(returns(ref))]
pub(crate) fn printed(db: &dyn Db, entity: Entity) -> Arc<Printed> {
    db.count(Query::Print);
    let declarations =
        transformed(db, entity).record.as_ref().map_or(&[][..], |record| &record.declarations);
    let services = Queries::new(db, entity, Stage::Print);
    Arc::new(print(db, &final_body(db, entity), entity.source(db).kind, &services, declarations))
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
    // "generic" is `.mlir` without custom syntax, so the two share their framing.
    let is_mlir = |format: &FormatEntry| matches!(format.name.as_str(), "mlir" | "generic");
    let is_own = format.name == db.constants().format.name
        || is_mlir(format) && is_mlir(&db.constants().format);
    let is_shown = |&op: &Op| is_own || !body.traits(op).contains(Traits::FRAMING);
    let ops: Vec<Op> = body.ops_in(Body::TOP).filter(is_shown).collect();
    let (Some(&first), Some(&last)) = (ops.first(), ops.last()) else { return Printed::default() };
    let context = Context::reading(body, db.catalog(), services).with_declarations(declarations);
    Printed {
        text: context.print(format, &ops, if is_own { kind } else { 0 }),
        ends: Some((body.name(first), body.name(last))),
        has_function: ops.iter().any(|&op| body.traits(op).contains(Traits::FUNCTION)),
        findings: context.take_report().findings,
    }
}
