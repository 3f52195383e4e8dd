//! Numbers for the runs of passes that are not required: by stage, then by unit, then by pass.
//!
//! A stage's runs are counted before it starts, so the numbers do not depend on threads.

use phiral_ir::Context;
use rustc_hash::FxHashMap;

use super::call_graph::bottom_up;
use super::lookup::{Lookup, is_sound, items};
use crate::db::Db;
use crate::runner::Targets;
use crate::schedule::Stage;
use crate::version::{Item, Plan, Unit, Version};

#[derive(PartialEq, Default)]
struct Numbers {
    /// How many runs come before each unit's.
    before: FxHashMap<Unit, usize>,
    total: usize,
}

fn numbers(db: &dyn Db, version: Version) -> &Numbers {
    numbers_query(db, version.plan, version.stages)
}

#[salsa::tracked(returns(ref))]
fn numbers_query(db: &dyn Db, plan: Plan, stages: usize) -> Numbers {
    let version = Version { plan, stages };
    let mut numbers = Numbers { total: runs_until(db, version.previous()), ..Numbers::default() };
    let units: Vec<Unit> = match version.stage(db) {
        Some(Stage::Module(step)) => {
            numbers.total += usize::from(!step.pass.is_required);
            return numbers;
        }
        Some(Stage::CallGraph(_)) => bottom_up(db, version).iter().map(|&(unit, _)| unit).collect(),
        _ => Vec::new(),
    };
    for unit in units.into_iter().chain(items(db, version).iter().filter_map(Item::unit)) {
        numbers.before.entry(unit).or_insert_with(|| {
            let runs = runs_on(db, version, unit);
            numbers.total += runs;
            numbers.total - runs
        });
    }
    numbers
}

#[salsa::tracked(returns(copy))]
fn runs_on(db: &dyn Db, version: Version, unit: Unit) -> usize {
    let (steps, before) = (version.stage(db).map_or(&[][..], Stage::steps), version.previous());
    if !is_sound(db, before, unit) {
        return 0;
    }
    let (body, services, place) = (db.body(before, unit), Lookup::new(db, before), unit.place(db));
    let context = Context::reading(&body, db.catalog(), &services).in_table(place.table);
    Targets::new(&context, &body, place, steps).optional_runs(steps)
}

/// How many runs it takes to get to `version`.
pub(crate) fn runs_until(db: &dyn Db, version: Version) -> usize {
    match version.stages {
        0 => version.plan.schedule(db).earlier_runs,
        _ => numbers(db, version).total,
    }
}

/// How many runs come before those that leave `version` of `unit`.
#[salsa::tracked(returns(copy))]
pub(super) fn runs_before(db: &dyn Db, version: Version, unit: Unit) -> usize {
    numbers(db, version).before.get(&unit).copied().unwrap_or_default()
}
