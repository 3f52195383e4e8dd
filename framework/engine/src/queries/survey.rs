//! What a pass finds in the whole module before it runs on each function.
//!
//! A survey runs again after any edit. A function depends only on the fields that it has asked for.

use std::time::Instant;

use phiral_ir::{Body, Context, Finding};
use phiral_sdk::{Attr, Block, Name, Symbol};
use rustc_hash::FxHashMap;

use super::declared::all_items;
use super::lookup::Lookup;
use super::module_stage::Joined;
use crate::db::Db;
use crate::entity::{Entity, Place};
use crate::record::Record;
use crate::schedule::Stage;
use crate::version::{Plan, Version};

#[derive(Default)]
pub(crate) struct Survey {
    /// By the key of a symbol and the name of a field.
    fields: FxHashMap<(Symbol, Name), Attr>,
    /// Without its findings.
    pub(crate) record: Record,
    pub(crate) findings: Vec<(Option<Entity>, Finding)>,
}

/// The survey before the stage that leaves `version`.
pub(crate) fn survey(db: &dyn Db, version: Version) -> &Survey {
    survey_query(db, version.plan, version.stages)
}

#[salsa::tracked(returns(ref), no_eq)]
fn survey_query(db: &dyn Db, plan: Plan, stages: usize) -> Survey {
    let (version, mut survey) = (Version { plan, stages }, Survey::default());
    let Some(step) = version.stage(db).and_then(Stage::surveyor) else { return survey };
    let (before, started) = (version.previous(), Instant::now());
    let joined = Joined::bodies(db, before, &all_items(db, before));
    let (body, services) = (&joined.body, Lookup::new(db, before));
    let places: FxHashMap<Block, Place> =
        joined.containers.values().copied().chain([(Body::TOP, Place::default())]).collect();
    for (top, place) in joined.tables_for(step) {
        let context = Context::reading(body, db.catalog(), &services);
        let mut context = context.in_table(place.table).with_top(top, &joined.uses);
        for (op, field) in context.run_survey(&step.pass, &step.options) {
            if let Some((place, symbol)) = places.get(&body.block_of(op)).zip(body.symbol_of(op)) {
                survey.fields.insert((place.key(symbol), field.name), field.value);
            }
        }
        survey.record.add_report(step, context.take_report());
    }
    let relocated = |mut finding| (joined.relocate(&mut finding), finding);
    survey.findings = survey.record.findings.drain(..).map(relocated).collect();
    if plan.schedule(db).job.time_passes {
        survey.record.times.push((step.pass.name.clone(), started.elapsed()));
    }
    survey
}

/// Shields those who asked for one field from all else that the survey finds.
#[salsa::tracked(returns(copy))]
pub(crate) fn surveyed(db: &dyn Db, version: Version, key: Symbol, name: Name) -> Option<Attr> {
    survey(db, version).fields.get(&(key, name)).copied()
}
