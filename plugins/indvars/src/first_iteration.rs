//! Hoisting an exit test that can only fail in the first iteration, such as the range check of a
//! counter that moves away from its limit.
//!
//! An iteration other than the first comes after one that passed the test. If that shows that it
//! passes too, the test always has the outcome that it had the first time.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Condition, Defined, Expr, Place, Sign};
use phiral_sdk::{Block, Use, Value};

use crate::Simplifier;

/// How many `and`s deep a condition is taken apart.
const DEPTH: usize = 4;
/// What the first value of an operand may cost.
const BUDGET: u32 = 4;

/// An exit's block, and what else must hold for one part of its condition to matter.
struct Context {
    block: Block,
    truth: bool,
    siblings: Vec<Value>,
}

impl Simplifier<'_> {
    pub(crate) fn hoist_first_iteration_tests(&mut self) {
        for &(block, _) in self.nest.exit_edges(self.of) {
            if let Some(branch) = self.exit_branch(block)
                && self.nest.is_on_every_round(self.of, block)
            {
                let mut context = Context { block, truth: branch.stays_if, siblings: Vec::new() };
                self.hoist_part(branch.site(), &mut context, DEPTH);
            }
        }
    }

    fn hoist_part(&mut self, site: Use, context: &mut Context, depth: usize) {
        let part = self.ir.operand(site.op, site.index as usize);
        match Condition::of(self.ir, part, context.truth) {
            Condition::Compare(compare, predicate) => {
                if let Some(first) = self.first_outcome(compare, predicate, context) {
                    self.set_use(site, first);
                    self.scev.forget_loop(self.of);
                    self.ir.count("exit tests hoisted", 1);
                }
            }
            Condition::Both(op, ..)
                if depth > 0
                    && self.ir.result(op) == part
                    && self.ir.sole_user(part).is_some()
                    && self.contains(op) =>
            {
                let is_lazy = self.ir.opcode(op) == Some(Opcode::Select);
                let second = if is_lazy && !context.truth { 2 } else { 1 };
                for (index, sibling) in [(0, second), (second, 0)] {
                    // The second part of a `select` may be poison where the first decides.
                    let known = context.siblings.len();
                    context
                        .siblings
                        .extend((!is_lazy || index > 0).then(|| self.ir.operand(op, sibling)));
                    self.hoist_part(Use { op, index: index as u32 }, context, depth - 1);
                    context.siblings.truncate(known);
                }
            }
            _ => {}
        }
    }

    /// The comparison in the first iteration, if it is the same in all that matter.
    fn first_outcome(
        &mut self,
        compare: ICmpOp,
        predicate: IntPredicate,
        context: &Context,
    ) -> Option<Value> {
        let (ir, of) = (&*self.ir, self.of);
        let operands = [compare.lhs(ir), compare.rhs(ir)];
        let (left, right) = (self.scev.of(ir, operands[0])?, self.scev.of(ir, operands[1])?);
        let gap = self.scev.subtract(right, left);
        if self.scev.is_invariant(left, of) && self.scev.is_invariant(right, of)
            || self.approaches(predicate, gap) && context.siblings.is_empty()
        {
            return None;
        }
        let none = self.scev.constant(0, 1);
        let previous = (self.scev.shifted(left, of, -1)?, self.scev.shifted(right, of, -1)?);
        let first = (
            self.scev.after_iterations(left, of, none)?,
            self.scev.after_iterations(right, of, none)?,
        );

        let mut facts = self.scev.facts_at(ir, Place::In(context.block));
        context.siblings.iter().for_each(|&sibling| facts.assume_condition(sibling, context.truth));
        facts.assume_later_iteration(of);
        facts.assume(predicate, first.0, first.1);
        let mut is_proved = facts.proves(predicate, operands[0], operands[1]);
        if !is_proved {
            facts.assume(predicate, previous.0, previous.1);
            is_proved = facts.proves(predicate, operands[0], operands[1]);
        }
        drop(facts);
        is_proved.then_some(())?;

        let defined = Defined::by(ir, self.nest, &operands);
        let left = self.plan_before_loop(first.0, operands[0], &defined, BUDGET)?;
        let right = self.plan_before_loop(first.1, operands[1], &defined, BUDGET)?;
        let firsts = [left.build(self.ir), right.build(self.ir)];
        let hoisted = self.compare_before_loop(
            if context.truth { predicate } else { predicate.inverse() },
            firsts,
        );
        if self.ir.defining_op(hoisted).is_some() {
            self.ir.name_after(hoisted, compare.result(self.ir), ".first");
        }
        Some(hoisted)
    }

    /// Whether the operands come closer with each iteration, as those of most tests do.
    fn approaches(&self, predicate: IntPredicate, gap: Expr) -> bool {
        let step =
            self.scev.as_affine(gap).and_then(|it| self.scev.as_number(it.step, Sign::Signed));
        step.is_some_and(|step| predicate.is_equality() || predicate.holds(step.cmp(&0)))
    }
}
