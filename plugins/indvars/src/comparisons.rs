//! Folding comparisons that the ranges of the counters decide, and taking the extension off a
//! counter that is only extended to be compared.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Condition, Interval, Sign};
use phiral_sdk::{Op, OpView, Value};

use crate::Simplifier;

impl Simplifier<'_> {
    pub(crate) fn fold_comparison(&mut self, op: Op) -> Option<Value> {
        let compare = self.ir.view::<ICmpOp>(op)?;
        let (left, right) = (compare.lhs(self.ir), compare.rhs(self.ir));
        let exprs = (self.scev.of(self.ir, left)?, self.scev.of(self.ir, right)?);
        // More may be known where the result is read than where it is computed.
        let reader = self.ir.sole_user(self.ir.result(op));
        let place = reader.filter(|&it| !self.ir.is_phi(it) && self.contains(it)).unwrap_or(op);
        if self.is_only_counted_exit(place) {
            return None;
        }
        let predicate = compare.predicate(self.ir);
        let truth = self.facts_at(place).decides(predicate, left, right).or_else(|| {
            self.scev.decide_by_induction(self.ir, self.of, predicate, exprs.0, exprs.1)
        })?;
        self.ir.count("comparisons folded", 1);
        if self.exit_branch(self.block_of(place)).is_some() {
            self.scev.forget_loop(self.of);
        }
        Some(self.truth(truth))
    }

    /// The test that ends the loop goes both ways, unless its count is zero.
    fn is_only_counted_exit(&mut self, op: Op) -> bool {
        let mut exits = self.scev.exits(self.ir, self.of);
        let only = exits.next().filter(|exit| exit.is_exact && exits.next().is_none());
        only.is_some_and(|exit| self.terminator(exit.block) == op)
    }

    /// `icmp (zext %i), %n` becomes `icmp %i, (trunc %n)`, if `%n` fits.
    pub(crate) fn narrow_exit_comparisons(&mut self) {
        for &(block, _) in self.nest.exit_edges(self.of) {
            if let Some(branch) = self.exit_branch(block)
                && let Condition::Compare(compare, _) =
                    Condition::of(self.ir, branch.condition, true)
            {
                self.narrow_comparison(compare, 0).or_else(|| self.narrow_comparison(compare, 1));
            }
        }
    }

    fn narrow_comparison(&mut self, compare: ICmpOp, side: usize) -> Option<()> {
        let op = compare.op();
        let (extended, limit) = (self.ir.operand(op, side), self.ir.operand(op, 1 - side));
        let (sign, source) = crate::widen::extension(self.ir, self.ir.defining_op(extended)?)?;
        let narrow = self.scev.of(self.ir, source).filter(|&it| self.scev.has_recurrence(it))?;
        let room = Interval::full(sign, self.scev.width(narrow));
        if self.is_invariant(extended)
            || !self.is_invariant(limit)
            || !self.scev.facts_on_entry(self.ir, self.of)?.is_within(limit, sign, room)
        {
            return None;
        }
        let mut operands = [source; 2];
        operands[1 - side] =
            self.nest.compute(self.ir, op, Opcode::Trunc, self.ir.type_of(source), &[limit]);
        let predicate = compare.predicate(self.ir);
        let predicate = if sign == Sign::Unsigned { predicate.unsigned() } else { predicate };
        let narrowed = self.ir.before(op).icmp(predicate, operands[0], operands[1]);
        self.ir.name_after(narrowed, self.ir.result(op), "");
        self.replace(op, narrowed);
        self.ir.count("comparisons narrowed", 1);
        Some(())
    }
}
