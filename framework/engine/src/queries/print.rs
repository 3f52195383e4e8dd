//! Prints one unit.

use std::sync::Arc;

use phiral_ir::{Body, Context, Output};
use phiral_sdk::{Attr, Name, Op, Part, Placement, Symbol, Traits};

use super::lookup::{Lookup, declarations};
use super::numbering::renaming;
use crate::db::{Db, Query};
use crate::entity::EntitySource;
use crate::printed::Printed;
use crate::version::{Unit, Version};

/// `unit` in the format called `language`. In a document that is built once, only the asker keeps it.
pub(crate) fn printed(db: &dyn Db, version: Version, unit: Unit, language: Name) -> Arc<Printed> {
    match db.ahead(version, unit).filter(|ahead| ahead.language == language) {
        Some(ahead) => Arc::clone(&ahead.printed),
        None if db.constants().keeps_ir => Arc::clone(printed_query(db, version, unit, language)),
        None => print_unit(db, version, unit, language),
    }
}

#[salsa::tracked(returns(ref), no_eq)]
fn printed_query(db: &dyn Db, version: Version, unit: Unit, language: Name) -> Arc<Printed> {
    print_unit(db, version, unit, language)
}

fn print_unit(db: &dyn Db, version: Version, unit: Unit, language: Name) -> Arc<Printed> {
    db.count(Query::Print);
    let has_fresh = !db.constants().fresh.is_empty();
    let names = if has_fresh { renaming(db, version, unit).as_slice() } else { &[] };
    let (body, declarations) = (db.body(version, unit), declarations(db, version, unit));
    print(db, &Lookup::new(db, version), (unit, &body, &declarations), language, names)
}

/// Prints `body` as that of `unit`, with the first symbol of each of `names` spelled as the second.
pub(super) fn print(
    db: &dyn Db,
    services: &Lookup<'_>,
    (unit, body, declarations): (Unit, &Body, &[Attr]),
    language: Name,
    names: &[(Symbol, Symbol)],
) -> Arc<Printed> {
    let format = &db.catalog().formats[language.as_str()];
    let is_own = format.family == db.constants().format.family;
    let is_shown = |&op: &Op| is_own || !body.traits(op).contains(Traits::FRAMING);
    let ops: Vec<Op> = body.ops_in(Body::TOP).filter(is_shown).collect();
    let (Some(&first), Some(&last)) = (ops.first(), ops.last()) else { return Arc::default() };

    let place = unit.place(db);
    let context = Context::reading(body, db.catalog(), services).in_table(place.table);
    let source = unit.entity().map(|entity| entity.source(db));
    // A document that is kept prints all, and so shows what this short cut must give.
    let text = source.filter(|_| !db.constants().keeps_ir).map(EntitySource::text);
    let context = context.with_declarations(declarations).with_source(text);
    let (kind, depth) = if is_own { (unit.kind(db), place.depth) } else { (0, 0) };
    let print = |empty, part| {
        context.print_renamed(empty, format, &ops, kind, Placement { depth, part }, names)
    };

    let is_container = match unit {
        Unit::Cut { is_container, .. } => is_container,
        _ => source.is_some_and(|source| source.part == Part::BEGIN),
    };
    let frame = (is_container && is_own)
        .then(|| [Part::BEGIN, Part::END].map(|part| print(Output::default(), part)));
    let like_source = source.map(|it| Output::expecting(Arc::clone(&it.buffer), it.range.clone()));
    Arc::new(Printed {
        text: print(like_source.unwrap_or_default(), Part::WHOLE),
        frame: frame.unwrap_or_default(),
        ends: Some((body.name(first), body.name(last))),
        findings: context.take_report().findings,
    })
}
