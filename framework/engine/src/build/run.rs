//! Takes a module through the stages of a plan, on all threads.
//!
//! The queries alone would give the same answers. This only asks for them in an order that keeps
//! the threads busy and the stack shallow, and gathers what they have recorded.

use std::ops::RangeInclusive;
use std::sync::Arc;

use phiral_ir::Finding;
use phiral_sdk::Name;
use phiral_sdk::abi::PassKind;

use super::findings::Locator;
use super::leg::{Leg, Then};
use super::result::{Build, IdlePass, text_of};
use super::text;
use crate::database::Database;
use crate::db::Db;
use crate::diagnostic;
use crate::document::{Placed, Snapshot};
use crate::entity::Entity;
use crate::pipeline::Step;
use crate::queries::ahead::{needed_after_all, try_to_finish};
use crate::queries::call_graph::bottom_up;
use crate::queries::declared::all_items;
use crate::queries::lookup::items;
use crate::queries::source::verified;
use crate::queries::stage::outcome;
use crate::queries::survey::survey;
use crate::record::{Change, Counts, Dump, Reach};
use crate::schedule::{Schedule, Stage};
use crate::version::{Item, Plan, Unit, Version};

pub(super) struct Run<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) schedule: &'a Arc<Schedule>,
    plan: Plan,
    /// The one entity whose output is wanted, if not all are.
    only: Option<Entity>,
    pub(super) build: Build,
    locator: Locator<'a>,
    ready: text::Ready,
    /// Whether a pass on functions has declared anything so far.
    has_declared: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, plan: Plan, only: Option<Entity>) -> Self {
        let (schedule, locator) = (plan.schedule(&snapshot.db), Locator::new(&snapshot.entities));
        let (build, ready) = Default::default();
        Self { snapshot, schedule, plan, only, build, locator, ready, has_declared: false }
    }

    pub(super) fn finish(mut self) -> Build {
        diagnostic::tidy(&mut self.build.diagnostics);
        self.build.settle_statistics();
        self.build.numbered_runs.sort_by_key(|run| run.number);
        if !self.build.succeeded() {
            self.build.pieces.clear();
            self.build.idle_passes.clear();
        }
        self.build
    }

    pub(super) fn ask<R: Send>(&self, query: impl FnOnce(&Database) -> R + Send) -> R {
        self.snapshot.workers.run(&self.snapshot.db, query)
    }

    fn add_findings(&mut self, entity: Option<Entity>, findings: &[Finding]) {
        let diagnostics = findings.iter().filter_map(|it| self.locator.diagnose(entity, it));
        self.build.diagnostics.extend(diagnostics);
    }

    /// Runs all the stages, and returns the version that they leave unless there is an error.
    pub(super) fn stages(&mut self) -> Option<Version> {
        if !self.is_safe_to_transform() {
            self.build.diagnostics = self.snapshot.diagnostics();
            return None;
        }
        let (stages, mut first) = (&self.schedule.stages, 0);
        loop {
            let is_local =
                |stage: &&Stage| matches!(stage, Stage::Functions(_)) && stage.surveyor().is_none();
            let last = first + stages[first..].iter().take_while(is_local).count();
            let (version, next) = (Version { plan: self.plan, stages: last }, stages.get(last));
            self.each_unit(first..=last, version, next)?;
            first = last + 1;
            match next {
                None => return Some(version),
                Some(Stage::Module(step)) => self.module_pass(version.after(first), step)?,
                Some(Stage::Functions(_)) => self.survey(version.after(first))?,
                Some(_) => self.walk_call_graph(version.after(first)),
            }
        }
    }

    /// Passes trust the types and globals that they look up, so those are verified first.
    fn is_safe_to_transform(&self) -> bool {
        let Snapshot { db, workers, entities, redefinitions, .. } = self.snapshot;
        let is_sound =
            |db: &Database, it: &Placed| it.has_body || verified(db, it.entity).is_sound();
        (redefinitions.is_empty() || self.only.is_some())
            && (self.schedule.stages.is_empty()
                || workers.map(db, entities, is_sound).into_iter().all(|sound| sound))
    }

    /// Takes each unit through `stages`, the last of which leaves `version`, and readies it for
    /// the stage that is `next`.
    fn each_unit(
        &mut self,
        stages: RangeInclusive<usize>,
        version: Version,
        next: Option<&Stage>,
    ) -> Option<()> {
        let is_end = next.is_none() && self.schedule.later.is_none();
        let then = match next {
            Some(Stage::CallGraph(_)) => Then::FindCallees,
            Some(Stage::Module(step)) if step.pass.kind == PassKind::SYMBOLS => Then::Outline,
            _ if is_end && !self.schedule.job.disable_output => Then::Print(self.output_language()),
            _ => Then::Nothing,
        };
        let items = self.ask(|db| Arc::clone(items(db, version)));
        let mut units: Vec<Unit> = items.iter().filter_map(Item::unit).collect();
        units.retain(|unit| !is_end || self.only.is_none() || unit.entity() == self.only);
        let Snapshot { db, workers, .. } = self.snapshot;
        let mut found =
            Leg { stages: stages.clone(), version, then, is_end }.run(db, workers, &units);
        if let Then::Print(language) = then {
            let printed = found.iter_mut().flat_map(|it| it.printed.drain(..));
            self.ready.reserve(units.len());
            self.ready.extend(printed.map(|(unit, text)| ((version, unit, language), text)));
        }

        for (index, stage) in stages.enumerate() {
            let stage = version.after(stage).stage(db);
            let steps =
                stage.filter(|it| !matches!(it, Stage::Module(_))).map_or(&[][..], Stage::steps);
            let mut counts =
                Counts { reach: vec![Reach::default(); steps.len()], ..Counts::default() };
            for gathered in found.iter().map(|it| &it.by_stage[index]) {
                counts.add(&gathered.counts);
                for (unit, record) in &gathered.records {
                    self.add_findings(unit.entity(), &record.findings);
                    self.build.add_record(record);
                    self.has_declared |= !record.declarations.is_empty();
                }
            }
            self.build.add_statistics(&counts);
            self.build.succeeded().then_some(())?;
            steps.iter().zip(counts.reach).for_each(|(step, reach)| self.note_if_idle(step, reach));
            if let Some(Stage::Module(step)) = stage {
                self.show_module_pass(version.after(version.base(db).stages), step);
            }
        }
        match next {
            Some(Stage::CallGraph(_)) => Some(()),
            _ if !self.has_declared || is_end && self.only.is_some() => Some(()),
            _ => self.verify_declared(version),
        }
    }

    fn verify_declared(&mut self, version: Version) -> Option<()> {
        let findings: Vec<Finding> = self.ask(|db| {
            let is_new = |unit: &Unit| matches!(unit, Unit::Declared { stages, .. } if *stages == version.stages);
            let items = all_items(db, version);
            let units = items.iter().filter_map(Item::unit).filter(is_new);
            let records = units.filter_map(|unit| outcome(db, version, unit).record.clone());
            records.flat_map(|record| record.findings.clone()).collect()
        });
        self.add_findings(None, &findings);
        self.build.succeeded().then_some(())
    }

    /// Runs the stage that leaves `version`, one height after another.
    fn walk_call_graph(&self, version: Version) {
        let Snapshot { db, workers, .. } = self.snapshot;
        let order = self.ask(|db| bottom_up(db, version).to_vec());
        let heights: Vec<_> = order.chunk_by(|left, right| left.1 == right.1).collect();
        // A long chain of calls would wake the threads for each of its links.
        for levels in heights.chunk_by(|lower, higher| lower.len() + higher.len() == 2) {
            let transform =
                |db: &Database, &(unit, _): &(Unit, u32)| _ = outcome(db, version, unit);
            match levels {
                [level] => _ = workers.map(db, level, transform),
                _ => self.ask(|db| levels.iter().for_each(|level| transform(db, &level[0]))),
            }
        }
    }

    /// Runs the survey before the stage that leaves `version`.
    fn survey(&mut self, version: Version) -> Option<()> {
        self.ask(|db| _ = survey(db, version));
        let found = survey(&self.snapshot.db, version);
        for (entity, finding) in &found.findings {
            self.add_findings(*entity, std::slice::from_ref(finding));
        }
        self.build.add_record(&found.record);
        self.build.add_statistics(&found.record.counts);
        self.build.succeeded().then_some(())
    }

    /// Runs the pass that leaves `version`. Each unit is verified when it next moves on.
    fn module_pass(&mut self, version: Version, step: &Step) -> Option<()> {
        let Snapshot { db, workers, .. } = self.snapshot;
        // The pass takes one thread. The others finish what it is sure to keep.
        let chores: Vec<_> =
            [None].into_iter().chain(needed_after_all(db).into_iter().map(Some)).collect();
        workers.map(db, &chores, |db, chore| match *chore {
            None => _ = db.module(version),
            Some(unit) => _ = try_to_finish(db, version.previous(), unit),
        });
        let module = db.module(version);
        for (entity, finding) in &module.findings {
            self.add_findings(*entity, std::slice::from_ref(finding));
        }
        self.build.add_record(&module.record);
        self.build.add_statistics(&module.record.counts);
        self.note_if_idle(step, module.record.counts.reach[0]);
        if self.schedule.job.print_before.has(|name| step.pass.is_called(name)) {
            let (pass, text) = (step.pass.name.clone(), self.shown(version.previous()));
            self.build.dumps.push(Dump { pass, is_after: false, function: None, text });
        }
        self.build.succeeded().then_some(())
    }

    fn show_module_pass(&mut self, version: Version, step: &Step) {
        let (job, pass) = (&self.schedule.job, || step.pass.name.clone());
        if job.print_after.has(|name| step.pass.is_called(name)) {
            let text = self.shown(version);
            self.build.dumps.push(Dump { pass: pass(), is_after: true, function: None, text });
        }
        if job.print_changed && self.snapshot.db.module(version).record.is_changed {
            let (text, before) = (self.shown(version), self.shown(version.previous()));
            let change = Change { step: step.position, pass: pass(), function: None, text, before };
            self.build.changes.extend((change.text != change.before).then_some(change));
        }
    }

    fn note_if_idle(&mut self, step: &Step, Reach { targets, spared }: Reach) {
        if targets > spared || self.only.is_some() {
            return;
        }
        let mut looked_for = match step.pass.kind {
            PassKind::MODULE | PassKind::SYMBOLS => "symbol table".to_owned(),
            PassKind::CONTAINERS => "function or other code".to_owned(),
            _ => "function with a body".to_owned(),
        };
        looked_for.extend(step.pass.dialect.iter().map(|it| format!(" of the dialect `{it}`")));
        if !step.anchors.is_empty() {
            let names: Vec<_> =
                step.anchors.iter().map(|it| it.map_or("any", Name::as_str)).collect();
            looked_for += &format!(" at `{}`", names.join("/"));
        }
        let idle = IdlePass { pass: step.pass.name.clone(), looked_for, spared };
        if !self.build.idle_passes.contains(&idle) {
            self.build.idle_passes.push(idle);
        }
    }

    /// The text of `version` in the document's own format, as far as the job shows functions.
    fn shown(&self, version: Version) -> Vec<u8> {
        let is_shown =
            |db: &Database, unit| text::has_shown_function(db, version, unit, &self.schedule.job);
        let language = Name::new(self.snapshot.language());
        text_of(&self.pieces(version, language, Some(&is_shown)).0)
    }

    fn pieces(&self, version: Version, language: Name, is_wanted: text::Filter<'_>) -> text::Text {
        let has_declared = self.has_declared;
        let items = self.ask(|db| match has_declared {
            true => all_items(db, version).to_vec(),
            false => items(db, version).to_vec(),
        });
        text::pieces(self.snapshot, &self.ready, (version, items), language, is_wanted)
    }

    fn output_language(&self) -> Name {
        Name::new(self.schedule.job.emit.as_deref().unwrap_or(self.snapshot.language()))
    }

    /// Makes `version` the output.
    pub(super) fn print(&mut self, version: Version) {
        if !self.schedule.job.disable_output {
            self.print_in(version, self.output_language(), self.only);
        }
    }

    pub(super) fn print_in(&mut self, version: Version, language: Name, only: Option<Entity>) {
        let (pieces, findings) = match only {
            Some(entity) => text::pieces_of(self.snapshot, version, language, entity),
            None => self.pieces(version, language, None),
        };
        self.build.pieces = pieces;
        findings
            .iter()
            .for_each(|(unit, printed)| self.add_findings(unit.entity(), &printed.findings));
    }
}
