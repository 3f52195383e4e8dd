//! Runs the passes of one stage on one body.

mod observer;
mod targets;

use std::time::Instant;

use phiral_ir::{Body, Context, Finding, Services, Uncached};
use phiral_sdk::{Attr, Op, Traits};

pub(crate) use observer::Observer;
pub(crate) use targets::{Targets, function_name, functions};

use crate::job::{Passes, Verdict};
use crate::pipeline::Step;
use crate::record::{Change, Dump, Record};

pub(crate) struct Runner<'a> {
    pub(crate) observer: Observer<'a>,
    pub(crate) services: &'a dyn Services,
    pub(crate) steps: &'a [Step],
    pub(crate) targets: Targets,
    /// How many runs were numbered for bisecting before this body's first.
    pub(crate) earlier_runs: usize,
}

impl Runner<'_> {
    /// Runs the steps on a body from `fresh_body`, whose ops may name `declarations`. Also returns
    /// all the declarations that they may name afterwards.
    pub(crate) fn run(
        &self,
        mut fresh_body: impl FnMut() -> Body,
        declarations: &[Attr],
    ) -> (Body, Record, Vec<Attr>) {
        let job = self.observer.job;
        let is_observed = job.print_changed
            || job.checker.is_some()
            || job.print_before != Passes::None
            || job.print_after != Passes::None;
        let mut verify_each = job.verify_each || is_observed || self.steps.len() == 1;
        loop {
            let mut body = fresh_body();
            if let Some((record, visible)) = self.attempt(&mut body, declarations, verify_each) {
                return (body, record, visible);
            }
            // Something went wrong after several passes: go through them again to name the culprit.
            verify_each = true;
        }
    }

    /// None if the passes failed and, as they were not verified one by one, any may be to blame.
    fn attempt(
        &self,
        body: &mut Body,
        declarations: &[Attr],
        verify_each: bool,
    ) -> Option<(Record, Vec<Attr>)> {
        if body.edits() > 0 {
            body.forget_edits();
        }
        if body.may_have(Traits::USE_ORDER) {
            body.erase_all_with(Traits::USE_ORDER);
        }
        let mut record = Record { is_changed: body.edits() > 0, ..self.targets.record() };
        let catalog = &self.observer.constants.registry.catalog;
        let context = Context::editing(body, catalog, self.services);
        let mut context =
            context.in_table(self.observer.place.table).with_declarations(declarations);
        let mut is_unverified = false;
        for (index, step) in self.steps.iter().enumerate() {
            is_unverified |= self.step(&mut context, index, step, verify_each, &mut record);
            if record.has_errors() {
                return verify_each.then_some((record, Vec::new()));
            }
        }
        if is_unverified && !phiral_ir::verify_edits(&context) {
            return None;
        }
        record.declarations = context.declarations();
        Some((record, context.visible_declarations()))
    }

    /// Returns whether the pass has made changes that are not verified yet.
    fn step(
        &self,
        context: &mut Context<'_>,
        index: usize,
        step: &Step,
        verifies: bool,
        record: &mut Record,
    ) -> bool {
        let (observer, job) = (&self.observer, self.observer.job);
        let original = job.checker.as_ref().map(|_| context.read(Body::clone));
        let mut runs = Vec::new();
        for &target in self.targets.of_step(index) {
            let name = || target.map(|op| context.read(|body| function_name(body, op)));
            let number = self.earlier_runs + record.numbered_runs.len() + 1;
            let limit = job.bisect_limit.filter(|_| !step.pass.is_required);
            if limit.is_some_and(|limit| !record.admit(number, limit, &step.pass.name, name()))
                || target.is_some_and(|op| context.read(|body| body.is_erased(op)))
            {
                continue;
            }
            self.dump(context, step, target, false, record);
            let before = (job.print_changed && self.is_shown(context, target))
                .then(|| observer.show(context, target));
            let is_changed = self.run_pass(context, step, target, record);
            runs.push((target, is_changed, before, context.survey.was_used.take()));
        }
        let is_changed = runs.iter().any(|&(_, is_changed, ..)| is_changed);
        record.is_changed |= is_changed;
        if verifies && is_changed && !record.has_errors() {
            phiral_ir::verify_edits(context);
            observer.blame_for_errors(context, step, record);
        }
        if record.has_errors() {
            return false;
        }
        for (target, is_changed, before, has_used_survey) in runs {
            self.dump(context, step, target, true, record);
            if let Some(before) = before.filter(|_| is_changed) {
                let function = target.map(|op| context.read(|body| function_name(body, op)));
                let (pass, text) = (step.pass.name.clone(), observer.show(context, target));
                record.changes.push(Change { step: step.position, pass, function, text, before });
            }
            if let (Some(original), Some(function), true) = (&original, target, is_changed)
                && original.traits(function).contains(Traits::FUNCTION)
            {
                if has_used_survey {
                    let verdict =
                        Verdict::NotJudged("the pass relied on its callers or callees".to_owned());
                    observer.note_verdict(step, (original, function), verdict, record);
                    continue;
                }
                let services = Uncached(self.services);
                let before =
                    Context::reading(original, &observer.constants.registry.catalog, &services);
                let before = before.in_table(observer.place.table);
                let before = before.with_declarations(&context.visible_declarations());
                observer.judge(step, &before, context, function, record);
            }
        }
        is_changed && !verifies
    }

    /// Returns whether the pass has changed anything.
    fn run_pass(
        &self,
        context: &mut Context<'_>,
        step: &Step,
        target: Option<Op>,
        record: &mut Record,
    ) -> bool {
        let op = target.unwrap_or_else(|| context.wrap_top_level());
        let edits = context.read(Body::edits);
        let started = self.observer.job.time_passes.then(Instant::now);
        context.look_from_inside(op);
        context.survey.is_visible.set(step.surveys);
        context.run_pass(&step.pass, &step.options, Some(op));
        record.times.extend(started.map(|started| (step.pass.name.clone(), started.elapsed())));
        let is_changed = context.read(Body::edits) != edits;
        if context.read(|body| body.is_erased(op)) {
            let message = format!("{} erased its own function", step.culprit());
            record.findings.push(Finding::blame(context.read(|body| body.span(op)), message));
        } else if target.is_none() {
            context.unwrap_top_level(op);
        }
        record.add_report(step, context.take_report());
        is_changed
    }

    fn is_shown(&self, context: &Context<'_>, target: Option<Op>) -> bool {
        let name = target.map(|op| context.read(|body| function_name(body, op)));
        self.observer.job.prints_function(&name.unwrap_or_default())
    }

    fn dump(
        &self,
        context: &Context<'_>,
        step: &Step,
        target: Option<Op>,
        is_after: bool,
        record: &mut Record,
    ) {
        let job = self.observer.job;
        let wanted = if is_after { &job.print_after } else { &job.print_before };
        if wanted.has(|name| step.pass.is_called(name)) && self.is_shown(context, target) {
            let function = target.map(|op| context.read(|body| function_name(body, op)));
            let (pass, text) = (step.pass.name.clone(), self.observer.show(context, target));
            record.dumps.push(Dump { pass, is_after, function, text });
        }
    }
}
