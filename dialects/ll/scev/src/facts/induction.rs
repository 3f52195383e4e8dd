//! Proofs by induction over the iterations of a loop.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Loop};

use super::guards::Tested;
use crate::{Expr, Interval, Recurrence, ScalarEvolution, Sign};

impl ScalarEvolution {
    /// Whether `expr` is an affine recurrence that stays in the range of its type, in the reading
    /// `sign`, in every iteration that starts. Its step is read as signed, so an unsigned counter
    /// may count down. The increment of the last iteration may still wrap.
    pub fn never_wraps(&mut self, ir: &Ir, expr: Expr, sign: Sign) -> bool {
        let Some(recurrence) = self.as_affine(expr) else { return false };
        if let Some(&known) = self.never_wraps.get(&(expr, sign)) {
            return known;
        }
        let proved = self.nested(|scev| {
            scev.never_wraps.insert((expr, sign), false);
            let next = scev.add(expr, recurrence.step);
            let proved = scev.every_step_fits(ir, expr, sign).is_some()
                || scev.first_step_fits(ir, recurrence, sign).is_some()
                    && scev.every_step_fits(ir, next, sign).is_some();
            scev.never_wraps.insert((expr, sign), proved);
            proved
        });
        proved == Some(true)
    }

    /// Whether `expr` is within a step of a counter that a test on every way round compares, and may
    /// so keep from wrapping in the reading `sign`, if one is given. Of any other, induction shows no
    /// more than the counts of the exits do.
    pub(super) fn is_tested(&mut self, ir: &Ir, expr: Expr, sign: Option<Sign>) -> bool {
        let Some(own) = self.as_affine(expr) else { return false };
        self.tested_counters(ir, own.of).into_iter().any(|Tested { counter, holds_back }| {
            counter.step == own.step
                && sign.is_none_or(|sign| holds_back[sign as usize])
                && [0, 1, -1]
                    .into_iter()
                    .any(|steps| self.add_multiple(counter.start, own.step, steps) == own.start)
        })
    }

    /// Whether `step` is the step of `counter`, and adding it never wraps, even the last time.
    pub(super) fn no_increment_wraps(
        &mut self,
        ir: &Ir,
        counter: Expr,
        step: Expr,
        sign: Sign,
    ) -> bool {
        let Some(recurrence) = self.as_affine(counter).filter(|it| it.step == step) else {
            return false;
        };
        let next = self.add(counter, step);
        (sign == Sign::Signed || self.bounds(step).is_non_negative())
            && self.is_tested(ir, next, Some(sign))
            && self.never_wraps(ir, next, sign)
            && self.nested(|scev| scev.first_step_fits(ir, recurrence, sign)).flatten().is_some()
    }

    fn first_step_fits(&mut self, ir: &Ir, recurrence: Recurrence, sign: Sign) -> Option<()> {
        let Recurrence { of, start, step } = recurrence;
        let room = Interval::full(sign, self.width(start));
        let mut facts = self.facts_on_entry(ir, of)?;
        let [start] = facts.prepare([start.into()], sign)?;
        let [step] = facts.prepare([step.into()], Sign::Signed)?;
        facts.fits(&start.plus(&step, 1)?, room).then_some(())
    }

    /// Whether the step that goes round cannot wrap, given that none before it has.
    fn every_step_fits(&mut self, ir: &Ir, expr: Expr, sign: Sign) -> Option<()> {
        let recurrence = self.as_affine(expr)?;
        let room = Interval::full(sign, self.width(expr));
        let mut facts = self.facts_on_backedge(ir, recurrence.of)?;
        facts.prepare([recurrence.start.into()], sign)?;
        let [step] = facts.prepare([recurrence.step.into()], Sign::Signed)?;
        if let Some(unrolled) = facts.unrolled(recurrence, sign) {
            facts.identify(expr, sign, unrolled);
        }
        let [current] = facts.prepare([expr.into()], sign)?;
        facts.fits(&current.plus(&step, 1)?, room).then_some(())
    }

    /// The outcome of a comparison in every iteration of the loop, if the first has one and each
    /// hands it on to the next.
    pub fn decide_by_induction(
        &mut self,
        ir: &Ir,
        of: Loop,
        predicate: IntPredicate,
        left: Expr,
        right: Expr,
    ) -> Option<bool> {
        if !self.is_tested(ir, left, None) && !self.is_tested(ir, right, None) {
            return None;
        }
        let none = self.constant(0, 1);
        let (next_left, next_right) = (self.shifted(left, of, 1)?, self.shifted(right, of, 1)?);
        let first_left = self.after_iterations(left, of, none)?;
        let first_right = self.after_iterations(right, of, none)?;
        let truth = self.facts_on_entry(ir, of)?.decides(predicate, first_left, first_right)?;
        let holding = if truth { predicate } else { predicate.inverse() };
        let mut facts = self.facts_on_backedge(ir, of)?;
        facts.assume(holding, left, right);
        facts.proves(holding, next_left, next_right).then_some(truth)
    }
}
