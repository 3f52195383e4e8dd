//! Shows and judges what passes do, as far as the job asks.

use phiral_ir::{Body, Context, Finding, FormatEntry, Output};
use phiral_sdk::interfaces::Lower;
use phiral_sdk::semantics::lacks_meaning;
use phiral_sdk::{Ir, Op, Part, Placement, Symbol, lower_dialects};

use super::targets::function_name;
use crate::db::Constants;
use crate::entity::Place;
use crate::fresh::variant;
use crate::job::{Job, Verdict};
use crate::pipeline::Step;
use crate::record::{Judgement, Record};

/// Where the numbers start that fresh symbols show before they have their final names.
const FIRST_SHOWN_NUMBER: u32 = 1_000_000_000;

/// Of the passes on one unit.
pub(crate) struct Observer<'a> {
    pub(crate) constants: &'a Constants,
    pub(crate) job: &'a Job,
    /// The `Piece::kind` of the unit.
    pub(crate) kind: u32,
    pub(crate) place: Place,
}

impl Observer<'_> {
    /// The text of `target`, or of all the top-level ops, in the document's own format.
    pub(super) fn show(&self, context: &Context<'_>, target: Option<Op>) -> Vec<u8> {
        self.show_in(&self.constants.format, context, target).0
    }

    /// The text, and whether the format could spell all of it.
    fn show_in(
        &self,
        format: &FormatEntry,
        cx: &Context<'_>,
        target: Option<Op>,
    ) -> (Vec<u8>, bool) {
        let ops =
            target.map_or_else(|| cx.read(|body| body.ops_in(Body::TOP).collect()), |op| vec![op]);
        let fresh = &self.constants.fresh;
        let shown = |(symbol, number): (Symbol, u32)| {
            Some((symbol, variant(fresh.request(symbol)?.like, number)))
        };
        let symbols = cx.read(|body| fresh.among(body, &ops));
        let names: Vec<_> =
            symbols.into_iter().zip(FIRST_SHOWN_NUMBER..).filter_map(shown).collect();
        let kind = if format.family == self.constants.format.family { self.kind } else { 0 };
        let alone = Placement { depth: 0, part: Part::WHOLE };
        let text =
            cx.print_renamed(Output::default(), format, &ops, kind, alone, &names).into_bytes();
        (text, !cx.take_report().findings.iter().any(Finding::is_error))
    }

    /// Blames the pass of `step` for what the verifier has just found, if anything, and shows the
    /// top-level op that it is in.
    pub(crate) fn blame_for_errors(&self, context: &Context<'_>, step: &Step, record: &mut Record) {
        let findings = context.take_report().findings;
        let Some(first) = findings.into_iter().find(Finding::is_error) else { return };
        let message = format!("{} left invalid IR: {}", step.culprit(), first.message);
        let mut blame = Finding { notes: first.notes, ..Finding::blame(first.span, message) };
        let around = context.read(|body| {
            let holds_it =
                |&op: &Op| (body.span(op).start..body.span(op).end).contains(&first.span.start);
            body.ops_in(Body::TOP).find(holds_it)
        });
        // Invalid IR may have no spelling in its own format, but has one in a generic form.
        let formats = self.constants.registry.catalog.formats.values();
        let mut attempts = [&self.constants.format].into_iter().chain(formats);
        let spelled = |format| Some(self.show_in(format, context, around)).filter(|it| it.1);
        if let Some((text, _)) = attempts.find_map(spelled) {
            let text = String::from_utf8_lossy(&text);
            blame = blame.with_note(None, format!("this is what it left:\n{}", text.trim_end()));
        }
        record.findings.push(blame);
    }

    /// Has the job's checker compare `function` in two contexts.
    pub(crate) fn judge(
        &self,
        step: &Step,
        before: &Context<'_>,
        after: &Context<'_>,
        function: Op,
        record: &mut Record,
    ) {
        let Some(checker) = &self.job.checker else { return };
        let print = |ir: &Ir, ops: &[Op]| {
            Context::behind(ir, |context| {
                context.print(&self.constants.format, ops, 0).into_bytes()
            })
        };
        before.look_from_inside(function);
        after.look_from_inside(function);
        let check = |before: &Context<'_>, after: &Context<'_>, function: Op| {
            before.with_ir(|before| {
                after.with_ir(|after| {
                    checker.check(&step.pass.name, before, after, function, &print)
                })
            })
        };
        let needs_lowering = |ir: &Ir| {
            let offers_it = |op: Op| ir.op_interface::<dyn Lower>(op).is_some();
            ir.walk(function).into_iter().any(|op| offers_it(op) && lacks_meaning(ir, op))
        };
        let verdict = match before.with_ir(needs_lowering) || after.with_ir(needs_lowering) {
            false => check(before, after, function),
            true => before.with_copy(function, |before, copy| {
                after.with_copy(function, |after, _| {
                    let lower =
                        |ir: &mut Ir| lower_dialects(ir, lacks_meaning) && !ir.is_erased(copy);
                    match before.with_ir_mut(lower) && after.with_ir_mut(lower) {
                        true => check(before, after, copy),
                        false => Verdict::NotJudged("it cannot be lowered by itself".to_owned()),
                    }
                })
            }),
        };
        let reports = [before.take_report(), after.take_report()];
        record.findings.extend(reports.into_iter().flat_map(|report| report.findings));
        before.read(|body| self.note_verdict(step, (body, function), verdict, record));
    }

    pub(crate) fn note_verdict(
        &self,
        step: &Step,
        (body, op): (&Body, Op),
        verdict: Verdict,
        record: &mut Record,
    ) {
        let (pass, function) = (step.pass.name.clone(), function_name(body, op));
        if let Verdict::Differs { message, .. } = &verdict {
            let message =
                format!("{} changed the meaning of `@{function}`: {message}", step.culprit());
            record.findings.push(Finding::new(phiral_ir::Severity::Error, body.span(op), message));
        }
        record.judgements.push(Judgement {
            pass,
            invocation: step.invocation(),
            function,
            verdict,
        });
    }
}
