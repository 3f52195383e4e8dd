//! Rewriting an exit test against its count: `counter != its last value`.
//!
//! It uses a counter that the loop has, and never adds one. If it can use one that is needed
//! anyway, a counter that only served the old test dies.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Condition, Defined, Exit, Expr, Interval, Node, Sign};
use phiral_sdk::{Op, Value};
use smallvec::{SmallVec, smallvec};

use crate::Simplifier;
use crate::edit::ExitBranch;
use crate::poison::Weakening;

/// What the last value may cost.
const BUDGET: u32 = 10;
/// How many counters are considered, and how many addresses vouch for them.
const CANDIDATES: usize = 8;

/// A counter that steps by one, up or down.
#[derive(Clone, Copy)]
struct Counter {
    phi: Op,
    /// Whether it would die with the old test.
    only_tests: bool,
}

impl Simplifier<'_> {
    /// Returns whether any was rewritten.
    pub(crate) fn rewrite_exit_tests(&mut self) -> bool {
        let exits = self.scev.exits(self.ir, self.of).filter(|exit| exit.is_exact);
        let rewritten = exits.filter(|&exit| self.rewrite_exit_test(exit).is_some()).count();
        self.ir.count("exit tests rewritten", rewritten);
        rewritten > 0
    }

    fn rewrite_exit_test(&mut self, exit: Exit) -> Option<()> {
        let branch = self.exit_branch(exit.block).filter(|it| !self.is_invariant(it.condition))?;
        let phis = self.header_phis().into_iter();
        let counters: SmallVec<[Counter; CANDIDATES]> =
            phis.filter_map(|phi| self.counter(phi, branch)).take(CANDIDATES).collect();
        let can_retire = |phi| self.all_that_depends_on(phi, Some(branch.op)).is_some();
        if counters.iter().any(|it| !it.only_tests) && self.ir.phis(self.header).any(can_retire) {
            let defined = self.defined_at(branch);
            let mut needed = counters.iter().filter(|it| !it.only_tests);
            if needed.any(|&counter| self.test_with(counter, exit, branch, &defined).is_some()) {
                return Some(());
            }
        }
        if self.is_plain_equality(branch) {
            return None;
        }
        let defined = Defined::by(self.ir, self.nest, &[branch.condition]);
        let is_tested = |it: &Counter| defined.values().contains(&self.ir.result(it.phi));
        let tested: SmallVec<[Counter; 2]> =
            counters.iter().copied().filter(|it| is_tested(it)).collect();
        tested.into_iter().find_map(|counter| self.test_with(counter, exit, branch, &defined))
    }

    fn counter(&mut self, phi: Op, branch: ExitBranch) -> Option<Counter> {
        let expr = self.scev.of(self.ir, self.ir.result(phi))?;
        let recurrence = self.scev.as_affine(expr).filter(|found| found.of == self.of)?;
        self.scev.as_number(recurrence.step, Sign::Signed).filter(|step| step.abs() == 1)?;
        Some(Counter { phi, only_tests: self.all_that_depends_on(phi, Some(branch.op)).is_some() })
    }

    /// Whether the test already compares a counter, or its increment, with an invariant.
    fn is_plain_equality(&self, branch: ExitBranch) -> bool {
        let Condition::Compare(compare, IntPredicate::Ne | IntPredicate::Eq) =
            Condition::of(self.ir, branch.condition, branch.stays_if)
        else {
            return false;
        };
        let is_counter = |value: Value| {
            self.ir
                .phis(self.header)
                .any(|phi| self.ir.result(phi) == value || self.ir.operands(phi).contains(&value))
        };
        let (left, right) = (compare.lhs(self.ir), compare.rhs(self.ir));
        self.is_invariant(right) && is_counter(left) || self.is_invariant(left) && is_counter(right)
    }

    /// What is not poison at the branch: its condition, and each address that was accessed.
    fn defined_at(&self, branch: ExitBranch) -> Defined {
        let (tree, at) = (self.nest.dominators(), self.block_of(branch.op));
        let blocks =
            self.nest.loops().own_blocks(self.of).iter().filter(|&&it| tree.dominates(it, at));
        let addresses = blocks.flat_map(|&block| self.ir.ops(block)).filter_map(|op| {
            match self.ir.opcode(op)? {
                Opcode::Load | Opcode::Store => self.ir.operands(op).last().copied(),
                _ => None,
            }
        });
        let mut witnesses: SmallVec<[Value; 16]> = smallvec![branch.condition];
        witnesses.extend(addresses.filter(|&it| !self.is_invariant(it)).take(CANDIDATES));
        Defined::by(self.ir, self.nest, &witnesses)
    }

    fn test_with(
        &mut self,
        counter: Counter,
        exit: Exit,
        branch: ExitBranch,
        defined: &Defined,
    ) -> Option<()> {
        let (tested, weakening) = self.tested_value(counter, branch, defined)?;
        let expr = self.scev.of(self.ir, tested)?;
        self.stays_distinct(expr, exit.count).then_some(())?;
        let last = self.scev.after_iterations(expr, self.of, exit.count)?;
        let limit = match self.scev.node(last) {
            // A comparison does not ask which object a pointer is derived from.
            Node::Value(value)
                if self.nest.is_usable_at(self.ir, value, self.terminator(self.preheader))
                    && self.ir.type_of(value) == self.ir.type_of(tested)
                    && defined.contains(self.ir, value) =>
            {
                value
            }
            _ => self.plan_before_loop(last, tested, defined, BUDGET)?.build(self.ir),
        };
        self.weaken(weakening);
        let predicate = if branch.stays_if { IntPredicate::Ne } else { IntPredicate::Eq };
        let test = self.ir.before(branch.op).icmp(predicate, tested, limit);
        self.ir.name_after(test, branch.condition, "");
        if let Some(location) =
            self.ir.defining_op(branch.condition).and_then(|op| self.ir.attr(op, &keys::DBG))
        {
            self.ir.set_attr(self.ir.defining_op(test)?, &keys::DBG, location);
        }
        self.set_use(branch.site(), test);
        Some(())
    }

    /// The counter or its increment, whichever a branch can read without meeting poison. The last
    /// increment often wraps, harmlessly until a branch reads it.
    fn tested_value(
        &mut self,
        counter: Counter,
        branch: ExitBranch,
        defined: &Defined,
    ) -> Option<(Value, Weakening)> {
        let (value, [start, next]) = (self.ir.result(counter.phi), self.carried(counter.phi)?);
        let has_next = self.nest.is_usable_at(self.ir, next, branch.op);
        if has_next && defined.contains(self.ir, next) {
            return Some((next, Weakening::default()));
        } else if defined.contains(self.ir, value) {
            return Some((value, Weakening::default()));
        }
        // Its flags may go, but an address keeps its `inbounds`.
        let increment = self.ir.defining_op(next)?;
        if self.ir.type_of(value).is_pointer() && !self.ir.flags(increment).is_empty()
            || !defined.contains(self.ir, start)
        {
            return None;
        }
        let mut weakening = Weakening::default();
        self.plan_weakening(next, &Defined::default(), Some(value), &mut weakening)?;
        Some((if has_next { next } else { value }, weakening))
    }

    /// Whether the counter cannot come to its last value early, by wrapping all the way round.
    fn stays_distinct(&mut self, counter: Expr, count: Expr) -> bool {
        let width = self.scev.width(counter);
        width >= self.scev.width(count)
            || self.scev.facts_on_entry(self.ir, self.of).is_some_and(|mut facts| {
                facts.is_within(count, Sign::Unsigned, Interval::full(Sign::Unsigned, width))
            })
    }
}
