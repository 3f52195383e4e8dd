//! What function passes have asked the module to declare. It joins the module, as one more unit in
//! each symbol table, when a module pass or the printer needs all of it.

use std::sync::Arc;

use phiral_ir::{Body, Context, Finding};
use phiral_sdk::{Attr, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::{Lookup, items};
use crate::db::Db;
use crate::entity::Place;
use crate::record::Record;
use crate::version::{Contents, Held, Item, Outcome, Plan, Unit, Version};

/// The summaries for each place, each symbol once. Their order does not depend on threads: named
/// ones by name, then fresh ones in the order of the module.
pub(super) fn declared(db: &dyn Db, version: Version) -> &FxHashMap<Place, Vec<Attr>> {
    declared_query(db, version.plan, version.stages)
}

#[salsa::tracked(returns(ref))]
fn declared_query(db: &dyn Db, plan: Plan, stages: usize) -> FxHashMap<Place, Vec<Attr>> {
    let version = Version { plan, stages };
    let mut all = FxHashMap::<Place, Vec<Attr>>::default();
    for item in items(db, version).iter() {
        let &Item::Ops { unit, place, .. } = item else { continue };
        for stages in version.base(db).stages + 1..=version.stages {
            let record = db.outcome(version.after(stages), unit).record.as_ref();
            if let Some(record) = record.filter(|record| !record.declarations.is_empty()) {
                all.entry(place).or_default().extend(&record.declarations);
            }
        }
    }
    all.values_mut().for_each(|summaries| put_in_order(db, summaries));
    all
}

pub(super) fn put_in_order(db: &dyn Db, summaries: &mut Vec<Attr>) {
    let mut seen = FxHashSet::default();
    summaries.retain(|&summary| seen.insert(Symbol::of_summary(summary)));
    summaries.sort_by_cached_key(|&summary| {
        Symbol::of_summary(summary).map(|symbol| match db.constants().fresh.request(symbol) {
            Some(_) => (true, symbol.space().to_string()),
            None => (false, symbol.to_string()),
        })
    });
}

/// All the items of `version`. What is declared in a table goes after its last function.
pub(crate) fn all_items(db: &dyn Db, version: Version) -> Arc<[Item]> {
    let (items, declared) = (items(db, version), declared(db, version));
    if declared.is_empty() {
        return Arc::clone(items);
    }
    let mut last = FxHashMap::<Place, (Contents, usize)>::default();
    for (index, item) in items.iter().enumerate() {
        if let &Item::Ops { place, contents, .. } = item {
            let best = last.entry(place).or_default();
            *best = (contents, index).max(*best);
        }
    }
    let mut all = Vec::with_capacity(items.len() + declared.len());
    for (index, &item) in items.iter().enumerate() {
        all.push(item);
        if let Item::Ops { place, .. } = item
            && last[&place].1 == index
            && declared.contains_key(&place)
        {
            let unit = Unit::Declared { stages: version.stages, place };
            all.push(Item::Ops { unit, place, contents: Contents::Definitions });
        }
    }
    all.into()
}

/// The unit that holds what is declared at `place`, verified.
pub(super) fn outcome(db: &dyn Db, version: Version, place: Place) -> Outcome {
    let summaries = declared(db, version).get(&place).map_or(&[][..], Vec::as_slice);
    let (body, services) = (body(db, version, place), Lookup::new(db, version));
    let context = Context::reading(&body, db.catalog(), &services).in_table(place.table);
    let context = context.with_declarations(summaries);
    let has_failed = !phiral_ir::verify(&context);
    let blame = |finding: Finding| Finding {
        message: format!("a pass has declared something invalid: {}", finding.message),
        ..finding
    };
    let findings = context.take_report().findings.into_iter().map(blame).collect();
    drop(context);
    Outcome {
        body: Some(Held::new(body)),
        record: Some(Arc::new(Record { findings, ..Record::default() })),
        declarations: summaries.into(),
        has_failed,
    }
}

pub(super) fn body(db: &dyn Db, version: Version, place: Place) -> Body {
    let mut body = Body::with_capacity(0);
    for &summary in declared(db, version).get(&place).into_iter().flatten() {
        body.declare(db.catalog(), summary, Body::TOP, None);
    }
    body
}
