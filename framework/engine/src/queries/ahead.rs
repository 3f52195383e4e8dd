//! Finishes a function before the last pass on symbols has run, so that its IR need not wait.
//!
//! Invariant: this never shows. The work counts only if that pass then leaves the function alone,
//! and every symbol that any such work asked for has the answer that it had, since plugins carry
//! answers from one function to the next. Else it is done again.

use std::cell::Cell;
use std::num::NonZeroU64;
use std::sync::{Arc, MutexGuard, PoisonError};

use phiral_ir::{Body, Context, Services};
use phiral_sdk::interfaces::Linkage;
use phiral_sdk::{Attr, Ir, Name, Op, Symbol, Traits, Visibility, name};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lookup::{Lookup, Questions, declarations};
use super::module_stage::outline;
use super::print::print;
use super::stage::{release, transform};
use crate::db::{Db, HeadStart, Query};
use crate::version::{Ahead, Module, Outcome, Plan, Unit, Version};

/// After so many functions whose passes could not run ahead, no more are tried.
const MOST_FAILURES: usize = 8;
const USUAL_QUESTIONS: usize = 28;

fn head_start(db: &dyn Db) -> MutexGuard<'_, HeadStart> {
    db.constants().head_start.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Finishes `unit`, which waits in the version `waiting`, if that is likely to count. Says
/// whether it has. One that `may_wait` is left to be finished while the pass runs.
pub(crate) fn go_ahead(db: &dyn Db, waiting: Version, unit: Unit, may_wait: bool) -> bool {
    let is_needed = !db.constants().keeps_ir
        && waiting.plan.schedule(db).last_wait() == Some(waiting.stages)
        && has_needed_function(db, waiting, unit);
    if is_needed && may_wait {
        head_start(db).held_back.push(unit);
    }
    is_needed && !may_wait && try_to_finish(db, waiting, unit)
}

/// The units that were held back, and those that were passed over and that later ones need.
pub(crate) fn needed_after_all(db: &dyn Db) -> Vec<Unit> {
    let mut start = head_start(db);
    let passed_over = std::mem::take(&mut start.passed_over).into_iter();
    let mut needed = std::mem::take(&mut start.held_back);
    needed.extend(passed_over.filter(|it| !start.needs.is_undecided(it.1)).map(|(unit, _)| unit));
    needed
}

/// Says whether it has.
pub(crate) fn try_to_finish(db: &dyn Db, waiting: Version, unit: Unit) -> bool {
    let is_worth_trying = head_start(db).failures < MOST_FAILURES
        && db.constants().fresh.is_empty()
        && declarations(db, waiting, unit).is_empty();
    if !is_worth_trying {
        return false;
    }
    head_start(db).units.insert(unit);
    let is_done = attempt(db, waiting, unit).finished.is_some();
    if !is_done {
        head_start(db).failures += 1;
    }
    is_done
}

/// What was made of `unit` ahead of time, if it is what the stages up to `version` would make.
pub(crate) fn confirmed(db: &dyn Db, version: Version, unit: Unit) -> Option<&Ahead> {
    (!db.constants().keeps_ir).then_some(())?;
    let schedule = version.plan.schedule(db);
    schedule.last_wait().filter(|_| version.stages == schedule.stages.len())?;
    confirmed_units(db, version.plan).get(&unit).map(|ahead| &**ahead)
}

#[salsa::tracked(returns(ref), no_eq)]
fn confirmed_units(db: &dyn Db, plan: Plan) -> FxHashMap<Unit, Arc<Ahead>> {
    let schedule = plan.schedule(db);
    let Some(stages) = schedule.last_wait() else { return FxHashMap::default() };
    let (waiting, after_pass) = (Version { plan, stages }, Version { plan, stages: stages + 1 });
    let (units, lookup) = (head_start(db).units.clone(), Lookup::new(db, after_pass));
    let attempts: Vec<_> = units.iter().map(|&unit| (unit, attempt(db, waiting, unit))).collect();
    let is_same = |&(key, answer): &(Symbol, Option<Attr>)| lookup.symbol(key) == answer;
    let Module { revisions, is_idle, .. } = db.module(after_pass);
    if !is_idle && !attempts.iter().all(|(_, attempt)| attempt.answers.iter().all(is_same)) {
        return FxHashMap::default();
    }
    let kept = attempts.into_iter().filter(|(unit, _)| !revisions.contains_key(unit));
    let confirmed: FxHashMap<_, _> =
        kept.filter_map(|(unit, attempt)| Some((unit, attempt.finished.clone()?))).collect();
    for &unit in confirmed.keys() {
        db.count(Query::Print);
        if schedule.stages.len() > after_pass.stages {
            db.constants().executions.count_transform(unit);
        }
    }
    confirmed
}

/// New whenever an attempt might come out differently.
#[salsa::tracked(returns(copy))]
fn stamp(db: &dyn Db, plan: Plan, stages: usize) -> NonZeroU64 {
    // Making a lookup is depending on the schedule and on all symbols.
    _ = (plan.schedule(db), Lookup::new(db, Version { plan, stages }));
    crate::stamp::fresh()
}

/// Dead code is not worth the passes, and they should not even see it.
fn has_needed_function(db: &dyn Db, waiting: Version, unit: Unit) -> bool {
    let (body, place, lookup) = (db.body(waiting, unit), unit.place(db), Lookup::new(db, waiting));
    let context = Context::reading(&body, db.catalog(), &lookup).in_table(place.table);
    let may_go = |ir: &Ir, op: Op| {
        let stated = ir.op_interface::<dyn Linkage>(op).and_then(|it| it.is_discardable(ir, op));
        stated.unwrap_or_else(|| ir.visibility(op) != Visibility::Public)
    };
    let mut has_one = false;
    for (op, outlined) in body.ops_in(Body::TOP).zip(outline(db, waiting, unit)) {
        let globals = outlined.uses.iter().filter(|symbol| symbol.space() == name!("@"));
        let uses: Vec<Symbol> = globals.map(|&symbol| place.key(symbol)).collect();
        let is_function = body.traits(op).contains(Traits::FUNCTION) && body.has_nested_ops(op);
        if is_function || !uses.is_empty() {
            let discardable =
                body.symbol_of(op).filter(|_| is_function && context.with_ir(|ir| may_go(ir, op)));
            let (key, mut start) = (discardable.map(|it| place.key(it)), head_start(db));
            if !start.needs.meet(key, uses) {
                let is_alone = body.ops_in(Body::TOP).count() == 1;
                start.passed_over.extend(key.filter(|_| is_alone).map(|key| (unit, key)));
                return false;
            }
            has_one |= is_function;
        }
    }
    has_one
}

struct Attempt {
    /// None if the work has failed, or has asked for more than summaries.
    finished: Option<Arc<Ahead>>,
    /// The symbols that it asked for, by their names from the root, and the summaries that it got.
    answers: Vec<(Symbol, Option<Attr>)>,
}

#[salsa::tracked(returns(ref), no_eq)]
fn attempt(db: &dyn Db, waiting: Version, unit: Unit) -> Attempt {
    let summaries = FxHashMap::with_capacity_and_hasher(USUAL_QUESTIONS, FxBuildHasher).into();
    let has_others = Cell::default();
    let questions =
        Questions { stamp: stamp(db, waiting.plan, waiting.stages), summaries, has_others };
    let services =
        Lookup::for_stage(db, waiting.after(waiting.stages + 1), unit).noting(&questions);
    let finished = finish(db, waiting, unit, &services)
        .filter(|_| !questions.has_others.get() && db.constants().fresh.is_empty());
    if finished.is_some() {
        release(db, waiting, unit);
    }
    Attempt {
        finished: finished.map(Arc::new),
        answers: questions.summaries.take().into_iter().collect(),
    }
}

fn finish(db: &dyn Db, waiting: Version, unit: Unit, services: &Lookup<'_>) -> Option<Ahead> {
    let schedule = waiting.plan.schedule(db);
    let outcome = match schedule.stages.get(waiting.stages + 1) {
        Some(stage) => {
            transform(db, waiting.after(waiting.stages + 2), waiting, unit, stage, services)
        }
        None => Outcome::default(),
    };
    (!outcome.has_failed).then_some(())?;
    let given = || db.body(waiting, unit);
    let body = outcome.body.as_ref().map_or_else(given, |held| held.get_or(given));
    let language = Name::new(schedule.job.emit.as_ref().unwrap_or(&db.constants().format.name));
    let printed = print(db, services, (unit, &body, &outcome.declarations), language, &[]);
    Some(Ahead { outcome: outcome.without_ir(), language, printed })
}
