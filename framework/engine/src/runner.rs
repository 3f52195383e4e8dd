//! Runs passes on one body, and keeps a record that a cache hit can replay.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use phiral_ir::{Body, Context, Finding, Services, Uncached};
use phiral_sdk::{Attr, Field, Ir, Op, Traits, name};
use rustc_hash::FxHashSet;

use crate::db::Constants;
use crate::pipeline::Step;
use crate::queries::read::symbols_in;
use crate::{Job, PassChecker, Verdict};

/// The text of a function after a pass that changed it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The position of the pass in the pipeline.
    pub step: usize,
    /// Its name.
    pub pass: String,
    /// The function's name without its sigil; none after a module pass.
    pub function: Option<String>,
    /// In the document's own format.
    pub text: Vec<u8>,
}

/// What the job's checker said of one change.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The pass.
    pub pass: String,
    /// The function's name without its sigil.
    pub function: String,
    /// The answer.
    pub verdict: Verdict,
}

#[derive(Default)]
pub(crate) struct Record {
    pub(crate) findings: Vec<Finding>,
    pub(crate) declarations: Vec<Attr>,
    /// By pass and name.
    pub(crate) statistics: Vec<(String, BTreeMap<String, u64>)>,
    pub(crate) times: Vec<(String, Duration)>,
    pub(crate) changes: Vec<Change>,
    pub(crate) judgements: Vec<Judgement>,
}

impl Record {
    pub(crate) fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

/// The functions with a body, at the top level or in modules there.
pub(crate) fn functions(body: &Body) -> Vec<Op> {
    let mut pending: Vec<Op> =
        body.ops_in(Body::TOP).filter(|&op| !body.regions(op).is_empty()).collect();
    pending.reverse();
    let mut found = Vec::new();
    while let Some(op) = pending.pop() {
        let traits = body.traits(op);
        let is_unknown = traits.contains(Traits::UNREGISTERED);
        if traits.contains(Traits::FUNCTION)
            || is_unknown && property(body, op, name!("function_type")).is_some()
        {
            found.extend(body.blocks_in(body.regions(op)[0]).next().map(|_| op));
        } else if is_unknown || traits.contains(Traits::SYMBOL_TABLE) {
            let start = pending.len();
            let blocks = body.regions(op).iter().flat_map(|&region| body.blocks_in(region));
            pending.extend(
                blocks
                    .flat_map(|block| body.ops_in(block))
                    .filter(|&op| !body.regions(op).is_empty()),
            );
            pending[start..].reverse();
        }
    }
    found
}

/// An attribute of `op`, or a field of a dictionary there, where MLIR's properties are kept.
fn property(body: &Body, op: Op, name: phiral_sdk::Name) -> Option<Attr> {
    let attrs = body.attrs(op);
    Field::find(attrs, name).or_else(|| attrs.iter().find_map(|field| field.value.field(name)))
}

pub(crate) fn function_name(body: &Body, function: Op) -> String {
    match property(body, function, phiral_sdk::SYM_NAME.get())
        .and_then(phiral_sdk::Symbol::defined_by)
    {
        Some(symbol) => symbol
            .number()
            .map_or_else(|| String::from_utf8_lossy(symbol.text()).into_owned(), |n| n.to_string()),
        None => body.name(function).to_string(),
    }
}

pub(crate) struct Runner<'a> {
    pub(crate) constants: &'a Constants,
    pub(crate) job: &'a Job,
    pub(crate) services: &'a dyn Services,
    /// The `Piece::kind` of the body, for printing.
    pub(crate) kind: u32,
}

impl Runner<'_> {
    /// Runs `steps`, a part of the job's pipeline, on a body from `fresh_body`.
    pub(crate) fn run(&self, fresh_body: impl Fn() -> Body, steps: &[Step]) -> (Body, Record) {
        let job = self.job;
        let verify_each =
            job.verify_each || job.print_changed || job.checker.is_some() || steps.len() == 1;
        let mut body = fresh_body();
        if let Some(record) = self.attempt(&mut body, steps, verify_each) {
            return (body, record);
        }
        // Something went wrong after several passes: go through them again to name the culprit.
        let mut body = fresh_body();
        let record = self.attempt(&mut body, steps, true).unwrap_or_default();
        (body, record)
    }

    /// Runs a module pass. What it leaves goes to `review_module`, under its own symbols.
    pub(crate) fn run_unverified(&self, mut body: Body, step: &Step) -> (Body, Record) {
        let mut record = Record::default();
        let mut context =
            Context::editing(&mut body, &self.constants.registry.catalog, self.services);
        self.run_step(&mut context, step, &mut record);
        record.declarations = context.declarations();
        drop(context);
        (body, record)
    }

    pub(crate) fn review_module(&self, body: &Body, step: &Step, record: &mut Record) {
        let mut context = Context::reading(body, &self.constants.registry.catalog, self.services);
        let mut seen = FxHashSet::default();
        for repeated in symbols_in(body).filter(|it| !seen.insert(it.symbol) && !it.is_redefinable)
        {
            context.error(repeated.span, format!("`{}` is defined twice", repeated.symbol));
        }
        phiral_ir::verify(&context);
        blame_for_errors(&context, step, record);
        if self.job.print_changed && !record.has_errors() {
            record.changes.push(self.change(&mut context, step, None));
        }
        if self.job.checker.is_some() {
            let verdict = Verdict::NotJudged("a module pass may change any signature".to_owned());
            let unjudged = |function: Op| Judgement {
                pass: step.pass.name.clone(),
                function: function_name(body, function),
                verdict: verdict.clone(),
            };
            record.judgements.extend(functions(body).into_iter().map(unjudged));
        }
    }

    /// None if the passes failed and, as they were not verified one by one, any may be to blame.
    fn attempt(&self, body: &mut Body, steps: &[Step], verify_each: bool) -> Option<Record> {
        if body.may_have(Traits::USE_ORDER) {
            body.erase_all_with(Traits::USE_ORDER);
        }
        let (mut record, edits_at_start) = (Record::default(), body.edits());
        let mut context = Context::editing(body, &self.constants.registry.catalog, self.services);
        for step in steps {
            let before = self.job.checker.as_ref().map(|_| context.read(Body::clone));
            let changed = self.run_step(&mut context, step, &mut record);
            if verify_each && !changed.is_empty() && !record.has_errors() {
                phiral_ir::verify_edits(&context);
                blame_for_errors(&context, step, &mut record);
            }
            if record.has_errors() {
                return verify_each.then_some(record);
            }
            for function in changed {
                if self.job.print_changed {
                    record.changes.push(self.change(&mut context, step, function));
                }
                if let (Some(checker), Some(before), Some(function)) =
                    (&self.job.checker, &before, function)
                {
                    self.judge(checker.as_ref(), step, before, &context, function, &mut record);
                }
            }
        }
        if !verify_each
            && context.read(Body::edits) != edits_at_start
            && !phiral_ir::verify_edits(&context)
        {
            return None;
        }
        record.declarations = context.declarations();
        Some(record)
    }

    /// Returns the functions that changed; none stands for the module.
    fn run_step(
        &self,
        context: &mut Context<'_>,
        step: &Step,
        record: &mut Record,
    ) -> Vec<Option<Op>> {
        let (pass, started) = (&step.pass, self.job.time_passes.then(Instant::now));
        let mut targets = vec![None];
        if !pass.on_module {
            let wanted = |context: &Context<'_>, function: Op| {
                context.is_in_dialect(function, pass.dialect.as_deref())
                    && !context.traits(function).contains(Traits::NO_OPTIMIZE)
            };
            targets = context
                .read(functions)
                .into_iter()
                .filter(|&it| wanted(context, it))
                .map(Some)
                .collect();
        }
        targets.retain(|&target| {
            let edits = context.read(Body::edits);
            context.run_pass(pass, &step.options, target);
            if let Some(function) =
                target.filter(|&function| context.read(|body| body.is_erased(function)))
            {
                let span = context.read(|body| body.span(function));
                let message =
                    format!("the pass `{}` ({}) erased its own function", pass.name, pass.origin);
                record.findings.push(Finding::blame(span, message));
            }
            context.read(Body::edits) != edits
        });
        record.times.extend(started.map(|started| (pass.name.clone(), started.elapsed())));
        let report = context.take_report();
        record.findings.extend(report.findings.into_iter().map(
            |finding| match finding.is_error() {
                true => finding,
                false => {
                    Finding { message: format!("{} [{}]", finding.message, pass.name), ..finding }
                }
            },
        ));
        if !report.counts.is_empty() {
            record.statistics.push((pass.name.clone(), report.counts));
        }
        targets
    }

    fn change(&self, context: &mut Context<'_>, step: &Step, function: Option<Op>) -> Change {
        let ops = function
            .map_or_else(|| context.read(|body| body.ops_in(Body::TOP).collect()), |op| vec![op]);
        let text = context.print(&self.constants.format, &ops, self.kind);
        context.take_report();
        Change {
            step: self
                .job
                .pipeline
                .steps
                .iter()
                .position(|other| std::ptr::eq(other, step))
                .unwrap_or(0),
            pass: step.pass.name.clone(),
            function: function.map(|function| context.read(|body| function_name(body, function))),
            text,
        }
    }

    fn judge(
        &self,
        checker: &dyn PassChecker,
        step: &Step,
        before: &Body,
        after: &Context<'_>,
        function: Op,
        record: &mut Record,
    ) {
        let (pass, services) = (step.pass.name.clone(), Uncached(self.services));
        let print = |ir: &Ir, ops: &[Op]| {
            Context::behind(ir, |context| context.print(&self.constants.format, ops, 0))
        };
        let original = Context::reading(before, &self.constants.registry.catalog, &services);
        let original = original.with_declarations(&after.declarations());
        let verdict = original.with_ir(|before| {
            after.with_ir(|after| checker.check(&pass, before, after, function, &print))
        });
        let name = function_name(before, function);
        if let Verdict::Differs { message, .. } = &verdict {
            let message = format!(
                "the pass `{pass}` ({}) changed the meaning of `@{name}`: {message}",
                step.pass.origin
            );
            after.error(before.span(function), message);
        }
        record.findings.extend(
            [original.take_report(), after.take_report()].into_iter().flat_map(|it| it.findings),
        );
        record.judgements.push(Judgement { pass, function: name, verdict });
    }
}

/// Blames the pass of `step` for what the verifier has just found, if anything.
fn blame_for_errors(context: &Context<'_>, step: &Step, record: &mut Record) {
    if let Some(first) = context.take_report().findings.into_iter().find(Finding::is_error) {
        let (name, origin) = (&step.pass.name, &step.pass.origin);
        let message = format!("the pass `{name}` ({origin}) left invalid IR: {}", first.message);
        record.findings.push(Finding::blame(first.span, message));
    }
}
