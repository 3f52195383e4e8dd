//! A stage of one module pass: join the units, run the pass, and cut the result into units again.
//!
//! A pass on symbols gets only outlines, so an edit that keeps those does not run it again. Either
//! way, a unit that comes out as it did the last time keeps all that later stages made of it.

mod cut;
mod join;
mod lines;
mod outlines;

use std::cell::OnceCell;
use std::time::Instant;

use phiral_ir::{Body, Context};
use phiral_sdk::abi::PassKind;
use phiral_sdk::{Block, Op};

pub(crate) use join::Joined;
pub(crate) use outlines::outline;

use super::bisect::runs_until;
use super::declared::{all_items, declared, put_in_order};
use super::lookup::Lookup;
use crate::db::{Db, Query};
use crate::entity::Place;
use crate::pipeline::Step;
use crate::record::{Reach, Record};
use crate::schedule::{Schedule, Stage};
use crate::version::{Contents, Module, Plan, Version};

pub(crate) fn module(db: &dyn Db, version: Version) -> &Module {
    module_query(db, version.plan, version.stages)
}

#[salsa::tracked(returns(ref), no_eq)]
fn module_query(db: &dyn Db, plan: Plan, stages: usize) -> Module {
    let version = Version { plan, stages };
    let Some(Stage::Module(step)) = version.stage(db) else { return Module::default() };
    db.count(Query::ModulePass);
    let (before, Schedule { job, stages, .. }) = (version.previous(), &**version.plan.schedule(db));
    let items = all_items(db, before);
    let mut joined = match step.pass.kind {
        PassKind::SYMBOLS => Joined::outlines(db, before, &items),
        _ => Joined::taking_bodies(db, before, &items),
    };

    let tables = joined.tables_for(step);
    let mut record = Record::default();
    record.counts.reach.push(Reach { targets: tables.len(), spared: 0 });
    let limit = job.bisect_limit.filter(|_| !step.pass.is_required);
    if limit.is_none_or(|it| record.admit(runs_until(db, version), it, &step.pass.name, None)) {
        let (started, mut fresh_count) = (Instant::now(), 0);
        for table in tables {
            run(db, version, step, &mut joined, table, &mut fresh_count, &mut record);
        }
        record.times.extend(job.time_passes.then(|| (step.pass.name.clone(), started.elapsed())));
    }
    record.is_changed = joined.body.edits() > 0;
    // What passes on functions do to summaries shows only once a module pass has listed them.
    let is_idle = step.pass.kind == PassKind::SYMBOLS
        && (before.base(db).stages..before.stages).all(|stage| stages[stage].steps().is_empty())
        && !record.is_changed
        && record.findings.is_empty()
        && !db.constants().keeps_ir
        && db.constants().fresh.is_empty();
    if is_idle {
        return Module { items, record, is_idle, ..Module::default() };
    }
    cut::into_units(db, version, step, &joined, record)
}

/// Runs the pass with `top` as its top block.
fn run(
    db: &dyn Db,
    version: Version,
    step: &Step,
    joined: &mut Joined,
    (top, place): (Block, Place),
    fresh_count: &mut u32,
    record: &mut Record,
) {
    let services = Lookup::for_module_pass(db, version);
    let pending = declared(db, version.previous()).get(&place).map_or(&[][..], Vec::as_slice);
    let lines = OnceCell::new();
    let position = |span| {
        let (file, first_line) =
            db.constants().source.filter(|_| step.pass.kind == PassKind::MODULE)?;
        lines
            .get_or_init(|| lines::Lines::of(db, first_line, &joined.stretches))
            .position(file, span)
    };
    let mut context = Context::editing(&mut joined.body, db.catalog(), &services)
        .in_table(place.table)
        .with_top(top, &joined.uses)
        .with_positions(&position)
        .with_declarations(pending);
    context.fresh_count.set(*fresh_count);
    context.run_pass(&step.pass, &step.options, None);
    *fresh_count = context.fresh_count.get();
    record.add_report(step, context.take_report());
    let mut summaries = context.declarations();
    drop(context);
    put_in_order(db, &mut summaries);
    let before = after_functions(&joined.body, top);
    summaries.iter().for_each(|&summary| joined.body.declare(db.catalog(), summary, top, before));
}

/// The op of `block` that follows its last function, or else its last op that is no framing.
fn after_functions(body: &Body, block: Block) -> Option<Op> {
    let weight = |&op: &Op| Contents::of([body.traits(op)].into_iter());
    let last = body.ops_in(block).max_by_key(weight)?;
    body.ops_in(block).skip_while(|&op| op != last).nth(1)
}
