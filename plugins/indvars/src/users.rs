//! Visiting what is computed from the loop's counters, and handing each op to its rewrite.

use phiral_ll::prelude::*;
use phiral_ll_scev::Defined;
use phiral_sdk::{Op, Value};
use rustc_hash::FxHashSet;

use crate::Simplifier;

/// What it may cost to compute before the loop a value that turns out to be invariant.
const INVARIANT_BUDGET: u32 = 4;

impl Simplifier<'_> {
    pub(crate) fn simplify_users(&mut self) {
        let mut pending: Vec<Op> = self.header_phis().into_iter().rev().collect();
        let mut seen: FxHashSet<Op> = pending.iter().copied().collect();
        while let Some(op) = pending.pop() {
            if self.ir.is_erased(op) {
                continue;
            }
            let Some(source) = self.simplify_user(op) else { continue };
            for user in self.ir.users(source) {
                // An address from an index is rarely compared, and costs more to read.
                let is_index =
                    self.ir.view::<GepOp>(user).is_some_and(|it| it.base(self.ir) != source);
                let is_wanted = !is_index || !self.ir.is_used(self.ir.result(user));
                if is_wanted
                    && !self.ir.results(user).is_empty()
                    && self.contains(user)
                    && seen.insert(user)
                {
                    pending.push(user);
                }
            }
        }
        for &(block, _) in self.nest.exit_edges(self.of) {
            let test = self.exit_branch(block).and_then(|it| self.ir.defining_op(it.condition));
            if let Some(test) = test.filter(|&it| self.contains(it) && seen.insert(it))
                && let Some(outcome) = self.fold_comparison(test)
            {
                self.replace_and_fold(test, outcome);
            }
        }
        for phi in self.header_phis() {
            self.strengthen_increment(phi);
        }
    }

    /// Rewrites `op` if it can, and returns the value whose users are worth a visit.
    fn simplify_user(&mut self, op: Op) -> Option<Value> {
        let value = self.ir.result(op);
        if !self.ir.is_used(value) {
            self.is_disposable(op).then(|| self.erase(op));
            return None;
        }
        let simpler = match self.ir.opcode(op)? {
            Opcode::ICmp => self.fold_comparison(op),
            Opcode::Call => return self.simplify_intrinsic(op),
            Opcode::Phi => self.sole_incoming(op).or_else(|| self.invariant_value(op)),
            opcode if opcode.is_division() => self.simplify_division(op, opcode),
            Opcode::Load | Opcode::Invoke | Opcode::CallBr => return None,
            _ => self.invariant_value(op),
        };
        if let Some(simpler) = simpler {
            self.replace_and_fold(op, simpler);
            return Some(simpler).filter(|&it| !self.is_invariant(it));
        }
        let (expr, block) = (self.scev.of(self.ir, value)?, self.block_of(op));
        let is_carried = self.ir.is_phi(op) && self.nest.carried_values(self.ir, op).is_some();
        let is_followed =
            if is_carried { block == self.header } else { self.scev.has_recurrence(expr) };
        is_followed.then_some(value)
    }

    /// What `op` is, if its changes cancel out, as in the difference of two counters.
    fn invariant_value(&mut self, op: Op) -> Option<Value> {
        let value = self.ir.result(op);
        let expr =
            self.scev.of(self.ir, value).filter(|&it| self.scev.is_invariant(it, self.of))?;
        let defined = Defined::by(self.ir, self.nest, &[value]);
        let expansion = self.plan_before_loop(expr, value, &defined, INVARIANT_BUDGET)?;
        self.ir.count("invariant values folded", 1);
        Some(expansion.build(self.ir))
    }
}
