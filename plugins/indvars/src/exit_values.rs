//! Replacing the values that leave the loop by closed forms, where those are cheap.
//!
//! At an exit the loop has gone round as often as that exit's count says, whatever its other
//! exits are. So each exit is rewritten on its own.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Defined, Expander};
use phiral_sdk::{Block, Op, Use, Value};
use smallvec::SmallVec;

use crate::Simplifier;

/// What a closed form may cost if it may let the whole loop go.
const IDLE_BUDGET: u32 = 40;
/// What it may cost if it may let a counter go.
const COUNTER_BUDGET: u32 = 10;
/// What it may cost if the loop computes the value anyway.
const BUDGET: u32 = 3;

impl Simplifier<'_> {
    pub(crate) fn rewrite_exit_values(&mut self, is_idle: bool) {
        let mut exits: SmallVec<[Block; 4]> =
            self.nest.exit_edges(self.of).iter().map(|it| it.1).collect();
        exits.sort_unstable();
        exits.dedup();
        let by_exit: Vec<Vec<Op>> = exits.iter().map(|&it| self.ir.phis(it).collect()).collect();
        for mut left in by_exit {
            for phi in left.clone() {
                if self.ir.is_erased(phi) || self.ir.erase_if_dead(phi) > 0 {
                    continue;
                }
                while left.pop_if(|last| self.ir.is_erased(*last)).is_some() {}
                let last_phi = left.last().copied().unwrap_or(phi);
                for index in 0..self.ir.operands(phi).len() as u32 {
                    if !self.ir.is_erased(phi) {
                        self.rewrite_exit_value(Use { op: phi, index }, last_phi, is_idle);
                    }
                }
                if !self.ir.is_erased(phi)
                    && let Some(value) = self.sole_incoming(phi)
                {
                    self.replace(phi, value);
                }
            }
        }
    }

    fn rewrite_exit_value(&mut self, site: Use, last_phi: Op, is_idle: bool) -> Option<()> {
        let (value, from) =
            (self.ir.operand(site.op, site.index as usize), self.ir.use_block(site)?);
        let op = self.ir.defining_op(value).filter(|&op| self.contains(op))?;
        self.nest.loops().contains(self.of, from).then_some(())?;
        let after_loop = self.place_after_loop(site.op, last_phi);
        let closed = match self.carried_at_exit(op, from) {
            Some(carried) => carried,
            None => self.closed_form(op, from, after_loop, is_idle)?,
        };
        self.ir.count("exit values replaced", 1);
        if after_loop.is_some() {
            self.replace(site.op, closed);
            return Some(());
        }
        // A `switch` may come here by several edges, which must agree.
        let is_switch = self.ir.opcode(self.terminator(from)) != Some(Opcode::Br);
        let last = if is_switch { self.ir.operands(site.op).len() as u32 } else { site.index + 1 };
        for index in site.index..last {
            if self.ir.block_refs(site.op)[index as usize] == from {
                self.set_use(Use { index, ..site }, closed);
            }
        }
        Some(())
    }

    /// What a phi of the header, of any type, holds on leaving from `from`, if that is invariant.
    fn carried_at_exit(&mut self, phi: Op, from: Block) -> Option<Value> {
        (self.ir.is_phi(phi) && self.block_of(phi) == self.header).then_some(())?;
        let ([start, next], branch) = (self.carried(phi)?, self.terminator(from));
        // A test that never changes lets the loop out in the first iteration, or not at all.
        if matches!(self.ir.opcode(branch), Some(Opcode::Br | Opcode::Switch))
            && self.is_invariant(self.ir.operand(branch, 0))
            && self.nest.is_on_every_round(self.of, from)
        {
            return Some(start);
        }
        self.is_invariant(next).then_some(())?;
        let exit = self.scev.exits(self.ir, self.of).find(|it| it.block == from && it.is_exact)?;
        let none = self.scev.constant(0, self.scev.width(exit.count));
        let mut facts = self.scev.facts_on_entry(self.ir, self.of)?;
        facts.proves(IntPredicate::Ugt, exit.count, none).then_some(next)
    }

    fn closed_form(
        &mut self,
        op: Op,
        from: Block,
        after_loop: Option<Op>,
        is_idle: bool,
    ) -> Option<Value> {
        let (value, branch) = (self.ir.result(op), self.terminator(from));
        let expr = self.scev.exit_value(self.ir, self.of, from, value)?;
        let mut witnesses = SmallVec::<[Value; 2]>::from_slice(&[value]);
        if matches!(self.ir.opcode(branch), Some(Opcode::Br | Opcode::Switch)) {
            witnesses.extend(self.ir.operands(branch).first().copied());
        }
        let defined = Defined::by(self.ir, self.nest, &witnesses);
        let before = after_loop.unwrap_or_else(|| self.terminator(self.preheader));
        let expansion = Expander::new(self.scev, self.ir, before, &defined).like(expr, value)?;
        let cost = expansion.cost();
        let is_cheap = cost <= BUDGET
            || is_idle && cost <= IDLE_BUDGET
            || cost <= COUNTER_BUDGET && !self.has_effect_in_loop(op);
        let closed = is_cheap.then(|| expansion.build(self.ir))?;
        if cost > 0 && !self.ir.is_used(closed) && self.ir.defining_op(closed).is_some() {
            self.ir.name_after(closed, value, ".final");
        }
        Some(closed)
    }

    /// The first op after the phis of its block, if `phi` has one incoming and leaves no other loop.
    fn place_after_loop(&self, phi: Op, last_phi: Op) -> Option<Op> {
        let (block, loops) = (self.block_of(phi), self.nest.loops());
        if self.ir.operands(phi).len() > 1 || loops.innermost(block) != loops.parent(self.of) {
            return None;
        }
        let rest = std::iter::successors(Some(last_phi), |&op| self.ir.next_op(op));
        let mut rest = rest.filter(|&op| !self.ir.is_phi(op)).peekable();
        let (first, instruction) = (*rest.peek()?, rest.find(|&op| !self.ir.is_debug(op))?);
        phiral_ll::can_insert_before(self.ir, instruction).then_some(first)
    }

    /// Whether something in the loop other than a branch needs `root`.
    fn has_effect_in_loop(&self, root: Op) -> bool {
        let (mut found, mut next) = (vec![root], 0);
        while let Some(&op) = found.get(next) {
            next += 1;
            for user in self.ir.results(op).iter().flat_map(|&result| self.ir.users(result)) {
                if self.contains(user)
                    && self.ir.opcode(user) != Some(Opcode::Br)
                    && !found.contains(&user)
                {
                    if found.len() == 32 || !self.is_disposable(user) {
                        return true;
                    }
                    found.push(user);
                }
            }
        }
        false
    }
}
