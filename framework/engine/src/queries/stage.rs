//! What one stage makes of one unit. Each stage reads the version that the one before it left.

use std::sync::{Arc, LazyLock};

use phiral_ir::{Body, Context, Services};
use phiral_sdk::{Attr, Op, Symbol, Traits};

use super::bisect::runs_before;
use super::declared;
use super::lookup::{Lookup, declarations, is_sound};
use super::source::{parsed, source_body, verified};
use crate::db::Db;
use crate::job::Verdict;
use crate::pipeline::Step;
use crate::record::Record;
use crate::runner::{Observer, Runner, Targets, functions};
use crate::schedule::Stage;
use crate::version::{Held, Outcome, Revision, Unit, Version};

pub(crate) fn outcome(db: &dyn Db, version: Version, unit: Unit) -> &Outcome {
    static UNTOUCHED: LazyLock<Outcome> = LazyLock::new(Outcome::default);
    // Only an edit needs a query that hands on what another has found.
    if !db.constants().keeps_ir && !matches!(unit, Unit::Declared { .. }) {
        let is_untouched = match (version.stage(db), unit) {
            (Some(Stage::Module(_)), _) => !db.module(version).revisions.contains_key(&unit),
            (Some(Stage::Functions(steps)), Unit::Read(entity)) if steps.is_empty() => {
                let read = verified(db, entity);
                read.is_sound() && !read.has_use_orders
            }
            _ if let Some(ahead) = db.ahead(version, unit) => return &ahead.outcome,
            _ => false,
        };
        if is_untouched {
            return &UNTOUCHED;
        }
    }
    outcome_query(db, version, unit)
}

#[salsa::tracked(returns(ref), no_eq)]
fn outcome_query(db: &dyn Db, version: Version, unit: Unit) -> Outcome {
    match (version.stage(db), unit) {
        (_, Unit::Declared { stages, place }) if stages == version.stages => {
            declared::outcome(db, version, place)
        }
        (Some(Stage::Module(step)), _) => after_module_pass(db, version, unit, step),
        (Some(stage), _) if is_sound(db, version.previous(), unit) => {
            db.constants().executions.count_transform(unit);
            let services = Lookup::for_stage(db, version, unit);
            transform(db, version, version.previous(), unit, stage, &services)
        }
        _ => Outcome { has_failed: true, ..Outcome::default() },
    }
}

/// The version up to `version` in which `unit` got the body that it has there, and that body.
fn holder(db: &dyn Db, mut version: Version, unit: Unit) -> (Version, Option<&Held>) {
    while version.stages > 0 {
        if let Some(held) = &outcome(db, version, unit).body {
            return (version, Some(held));
        }
        version = version.previous();
    }
    (version, unit.entity().map(|entity| &parsed(db, entity).body))
}

pub(crate) fn body(db: &dyn Db, version: Version, unit: Unit) -> Arc<Body> {
    let (version, held) = holder(db, version, unit);
    let compute_again = || match (version.stage(db), unit) {
        (_, Unit::Declared { stages, place }) if stages == version.stages => {
            Arc::new(declared::body(db, version, place))
        }
        (Some(Stage::Module(_)), _) => revised(db, version, unit),
        (Some(stage), _) => {
            let services = Lookup::for_stage(db, version, unit).without_graphs();
            let again = transform(db, version, version.previous(), unit, stage, &services).body;
            again.unwrap_or_default().get_or(|| body(db, version.previous(), unit))
        }
        (None, Unit::Read(entity)) => source_body(db, entity),
        (None, _) => Arc::new(Body::with_capacity(0)),
    };
    match held {
        Some(held) if version.stages > 0 => held.get_or(compute_again),
        _ => compute_again(),
    }
}

/// Lets a document that is built once drop the IR of `unit` in `version`, and says whether it has.
/// What a walk of the call graph left stays: computing it again would take all its callees.
pub(crate) fn release(db: &dyn Db, version: Version, unit: Unit) -> bool {
    if db.constants().keeps_ir {
        return false;
    }
    let (version, held) = holder(db, version, unit);
    let held = held.filter(|_| !matches!(version.stage(db), Some(Stage::CallGraph(_))));
    held.map(Held::release).is_some()
}

/// Says that the IR of `unit` in `version` must wait for all other units. In a document that is
/// built once, that is when most memory is in use.
pub(crate) fn set_aside(db: &dyn Db, version: Version, unit: Unit) {
    if !db.constants().keeps_ir {
        holder(db, version, unit).1.into_iter().for_each(Held::compact);
    }
}

fn observer<'a>(db: &'a dyn Db, version: Version, unit: Unit) -> Observer<'a> {
    let job = &version.plan.schedule(db).job;
    Observer { constants: db.constants(), job, kind: unit.kind(db), place: unit.place(db) }
}

/// Runs `stage`, which leaves `version`, on the body that `unit` has in `before`.
pub(super) fn transform(
    db: &dyn Db,
    version: Version,
    before: Version,
    unit: Unit,
    stage: &Stage,
    services: &Lookup<'_>,
) -> Outcome {
    let (steps, observer) = (stage.steps(), observer(db, version, unit));
    let (given, declarations) = (body(db, before, unit), declarations(db, before, unit));
    let context = Context::reading(&given, db.catalog(), services).in_table(observer.place.table);
    let targets = Targets::new(&context, &given, observer.place, steps);
    drop(context);
    if targets.is_empty() && !(version.stages == 1 && given.may_have(Traits::USE_ORDER)) {
        let record = targets.has_spared().then(|| Arc::new(targets.record()));
        return Outcome { record, declarations, ..Outcome::default() };
    }
    drop(given);

    // In a walk of the call graph, the others of a cycle still need the body as it was.
    let mut is_taken = false;
    let private_copy = || {
        let shared = body(db, before, unit);
        is_taken |= matches!(stage, Stage::Functions(_)) && release(db, before, unit);
        Arc::unwrap_or_clone(shared)
    };
    let earlier_runs = observer.job.bisect_limit.map_or(0, |_| runs_before(db, version, unit));
    let runner = Runner { observer, services, steps, targets, earlier_runs };
    let (body, record, visible) = runner.run(private_copy, &declarations);

    let is_named = |summary: &Attr| {
        Symbol::of_summary(*summary).is_some_and(|it| db.constants().fresh.request(it).is_none())
    };
    Outcome {
        body: (record.is_changed || is_taken).then(|| Held::new(body)),
        declarations: visible.into_iter().filter(is_named).collect(),
        has_failed: record.has_errors(),
        record: Some(Arc::new(record)),
    }
}

/// Shields a unit from what a module pass does to the others.
#[salsa::tracked(returns(ref))]
fn revision(db: &dyn Db, version: Version, unit: Unit) -> Option<Arc<Revision>> {
    db.module(version).revisions.get(&unit).cloned()
}

fn revised(db: &dyn Db, version: Version, unit: Unit) -> Arc<Body> {
    let changes = match revision(db, version, unit).as_deref() {
        Some(Revision::Body(body)) => return Arc::clone(body),
        Some(Revision::Patch(changes)) if !changes.is_empty() => changes,
        _ => return body(db, version.previous(), unit),
    };
    let mut body = Body::clone(&body(db, version.previous(), unit));
    let ops: Vec<Op> = body.ops_in(Body::TOP).collect();
    for (position, attrs) in changes {
        match attrs {
            Some(attrs) => body.set_attrs(ops[*position], attrs),
            None => body.erase_op(ops[*position]),
        }
    }
    Arc::new(body)
}

/// The module pass has run. What is left for each unit is to verify and judge what it did there.
fn after_module_pass(db: &dyn Db, version: Version, unit: Unit, step: &Step) -> Outcome {
    if revision(db, version, unit).is_none() {
        return Outcome::default();
    }
    let (body, observer) = (revised(db, version, unit), observer(db, version, unit));
    let (services, mut record) = (Lookup::new(db, version), Record::default());
    let context = Context::reading(&body, db.catalog(), &services).in_table(observer.place.table);
    phiral_ir::verify(&context);
    observer.blame_for_errors(&context, step, &mut record);
    drop(context);
    if observer.job.checker.is_some() && !record.has_errors() {
        let earlier = Lookup::new(db, version.previous());
        for function in functions(&body) {
            judge(&observer, step, (&earlier, &services), (&body, function), &mut record);
        }
    }
    let (has_failed, record) = (record.has_errors(), Some(Arc::new(record)));
    Outcome { body: Some(Held::new(body)), record, has_failed, ..Outcome::default() }
}

/// Has the job's checker compare `function` with the one that had its name before a module pass.
fn judge(
    observer: &Observer<'_>,
    step: &Step,
    (earlier, later): (&dyn Services, &dyn Services),
    (body, function): (&Body, Op),
    record: &mut Record,
) {
    let key = body.symbol_of(function).map(|symbol| observer.place.key(symbol));
    let Some(original) = key.and_then(|key| earlier.definition(key)) else { return };
    // Alone in a body, each has the same handle.
    let span = body.span(function);
    let (before, op) = original.body.extract(original.op, span);
    let (after, _) = body.extract(function, span);
    if before == after || functions(&before).is_empty() {
        return;
    }
    // A lowering changes the types, and keeps the bits.
    if !step.pass.is_required && before.signature(op) != after.signature(op) {
        let verdict = Verdict::NotJudged("the pass changed its signature".to_owned());
        return observer.note_verdict(step, (&after, op), verdict, record);
    }
    let (catalog, table) = (&observer.constants.registry.catalog, observer.place.table);
    let context = Context::reading(&before, catalog, earlier).in_table(table);
    let context = context.with_declarations(&original.declarations);
    let changed = Context::reading(&after, catalog, later).in_table(table);
    observer.judge(step, &context, &changed, op, record);
}
