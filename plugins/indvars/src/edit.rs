//! What all rewrites share: finding the parts of the loop, and editing so that scalar evolution
//! forgets exactly what changed.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Defined, Expander, Expansion, Expr, Facts, Place};
use phiral_sdk::{Block, InsertPoint, Op, OpView, Traits, Use, Value};
use smallvec::SmallVec;

use crate::Simplifier;

/// A conditional branch that leaves the loop one way and stays in it the other.
#[derive(Clone, Copy)]
pub(crate) struct ExitBranch {
    pub(crate) op: Op,
    pub(crate) condition: Value,
    /// The value of the condition for which it stays.
    pub(crate) stays_if: bool,
    pub(crate) outside: Block,
}

impl ExitBranch {
    pub(crate) fn site(self) -> Use {
        Use { op: self.op, index: 0 }
    }
}

impl Simplifier<'_> {
    pub(crate) fn header_phis(&self) -> SmallVec<[Op; 8]> {
        self.ir.phis(self.header).collect()
    }

    /// The value that enters a phi of the header, and the one that comes round.
    pub(crate) fn carried(&self, phi: Op) -> Option<[Value; 2]> {
        Some([self.ir.incoming_from(phi, self.preheader)?, self.ir.incoming_from(phi, self.latch)?])
    }

    pub(crate) fn contains(&self, op: Op) -> bool {
        self.ir.block_of(op).is_some_and(|block| self.nest.loops().contains(self.of, block))
    }

    pub(crate) fn is_invariant(&self, value: Value) -> bool {
        self.nest.loops().is_invariant(self.ir, self.of, value)
    }

    pub(crate) fn block_of(&self, op: Op) -> Block {
        self.ir.block_of(op).expect("the op is in a block")
    }

    pub(crate) fn terminator(&self, block: Block) -> Op {
        self.ir.last_op(block).expect("a verified block has a terminator")
    }

    /// The branch that ends `block`, if it is an exit of this loop and in no inner one.
    pub(crate) fn exit_branch(&self, block: Block) -> Option<ExitBranch> {
        let (branch, loops) =
            (self.ir.view::<BranchOp>(self.terminator(block))?, self.nest.loops());
        let stays_if = loops.contains(self.of, branch.if_true(self.ir));
        let outside = if stays_if { branch.if_false(self.ir) } else { branch.if_true(self.ir) };
        let condition = branch.condition(self.ir)?;
        (loops.innermost(block) == Some(self.of) && !loops.contains(self.of, outside))
            .then_some(ExitBranch { op: branch.op(), condition, stays_if, outside })
    }

    pub(crate) fn facts_at(&mut self, op: Op) -> Facts<'_> {
        let place = Place::In(self.block_of(op));
        self.scev.facts_at(self.ir, place)
    }

    /// A plan that computes `expr` before the loop, with the type of `model`, within `budget`.
    pub(crate) fn plan_before_loop(
        &mut self,
        expr: Expr,
        model: Value,
        defined: &Defined,
        budget: u32,
    ) -> Option<Expansion> {
        let before = self.terminator(self.preheader);
        let expansion = Expander::new(self.scev, self.ir, before, defined).like(expr, model)?;
        (expansion.cost() <= budget).then_some(expansion)
    }

    /// An `icmp` of invariant operands, outside as many loops as it can be.
    pub(crate) fn compare_before_loop(
        &mut self,
        predicate: IntPredicate,
        operands: [Value; 2],
    ) -> Value {
        let place = self.nest.hoisted(self.ir, self.terminator(self.preheader), &operands);
        let mut rewriter = self.ir.before(place);
        let compare = rewriter.icmp(predicate, operands[0], operands[1]);
        rewriter.folded(compare)
    }

    pub(crate) fn truth(&mut self, truth: bool) -> Value {
        Constant::bool(truth).value(self.ir)
    }

    /// Replaces the result of `op`, and erases it and what only it used.
    pub(crate) fn replace(&mut self, op: Op, new: Value) {
        let old = self.ir.result(op);
        self.scev.forget(self.ir, old);
        self.ir.replace_uses(old, new);
        self.erase(op);
    }

    /// Erases `op` and what only it used.
    pub(crate) fn erase(&mut self, op: Op) {
        let operands = SmallVec::<[Value; 4]>::from_slice(self.ir.operands(op));
        self.ir.erase(op);
        operands.into_iter().for_each(|operand| self.erase_if_unused(operand));
    }

    pub(crate) fn set_use(&mut self, site: Use, new: Value) {
        let old = self.ir.operand(site.op, site.index as usize);
        if let Some(&result) = self.ir.results(site.op).first() {
            self.scev.forget(self.ir, result);
        }
        self.ir.set_use(site, new);
        self.erase_if_unused(old);
    }

    pub(crate) fn erase_if_unused(&mut self, value: Value) {
        if let Some(op) = self.ir.defining_op(value) {
            self.ir.erase_if_dead(op);
        }
    }

    /// Replaces the result of `op`. What that lets fold is folded, and what it makes invariant
    /// leaves the loop.
    pub(crate) fn replace_and_fold(&mut self, op: Op, new: Value) {
        let mut pending: Vec<Op> = self.ir.users(self.ir.result(op)).collect();
        self.replace(op, new);
        while let Some(user) = pending.pop() {
            let &[result] = self.ir.results(user) else { continue };
            if !self.contains(user) || self.ir.is_phi(user) {
                continue;
            }
            if let Some(folded) = self.ir.fold(user) {
                pending.extend(self.ir.users(result));
                self.replace(user, folded);
            } else if self.ir.operands(user).iter().all(|&operand| self.is_invariant(operand))
                && self.ir.opcode(user).is_some_and(|opcode| !opcode.is_call())
                && self.ir.has(user, Traits::SPECULATABLE)
            {
                pending.extend(self.ir.users(result));
                self.scev.forget(self.ir, result);
                let place = self.nest.hoisted(
                    self.ir,
                    self.terminator(self.preheader),
                    self.ir.operands(user),
                );
                self.ir.move_op(user, InsertPoint::Before(place));
                self.ir.remove_attr(user, &keys::DBG);
            }
        }
    }
}
