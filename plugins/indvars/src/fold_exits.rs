//! Folding the exits whose counts show that they are taken at once, or never.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Exit, Sign};
use smallvec::SmallVec;

use crate::Simplifier;

/// How many blocks above a loop are searched for a constant branch.
const DOMINATORS: usize = 6;

impl Simplifier<'_> {
    pub(crate) fn fold_exits(&mut self) {
        let exits: SmallVec<[Exit; 4]> = self.scev.exits(self.ir, self.of).collect();
        let is_zero = |exit: &&Exit| self.scev.as_number(exit.count, Sign::Unsigned) == Some(0);
        let first_taken =
            exits.iter().find(is_zero).or(exits.first().filter(|_| self.is_never_entered()));
        for (index, &exit) in exits.iter().enumerate().filter(|(_, exit)| exit.is_exact) {
            let others = exits.iter().enumerate().filter(|other| other.0 != index);
            if others.into_iter().any(|(at, &other)| self.comes_first(other, exit, at < index)) {
                self.fold_exit(exit, true);
            }
        }
        if let Some(&exit) = first_taken {
            self.fold_exit(exit, false);
            self.enter_only_once();
        }
    }

    /// Whether the way to the loop is cut by a constant branch, such as a folded exit.
    fn is_never_entered(&self) -> bool {
        let tree = self.nest.dominators();
        let blocks = std::iter::successors(Some(self.preheader), |&block| tree.parent(block));
        blocks.take(DOMINATORS).any(|block| {
            let mut edges = self.ir.predecessors(block);
            let only = edges.next().filter(|_| edges.next().is_none());
            let branch = only.and_then(|from| self.ir.view::<BranchOp>(self.terminator(from)));
            branch.is_some_and(|branch| {
                let literal =
                    branch.condition(self.ir).and_then(|it| self.ir.as_constant(it)?.as_int());
                literal.is_some_and(|bit| (bit != 0) != (branch.if_true(self.ir) == block))
            })
        })
    }

    /// Whether the loop leaves at `first` before it would at `second`.
    fn comes_first(&mut self, first: Exit, second: Exit, wins_ties: bool) -> bool {
        let width = self.scev.width(first.count).max(self.scev.width(second.count));
        let [first, second] =
            [first, second].map(|it| self.scev.resize(it.count, Sign::Unsigned, width));
        let predicate = if wins_ties { IntPredicate::Ule } else { IntPredicate::Ult };
        self.scev
            .facts_on_entry(self.ir, self.of)
            .is_some_and(|mut it| it.proves(predicate, first, second))
    }

    pub(crate) fn fold_exit(&mut self, exit: Exit, stays: bool) {
        if let Some(branch) = self.exit_branch(exit.block) {
            let outcome = self.truth(stays == branch.stays_if);
            self.ir.count("exits folded", usize::from(outcome != branch.condition));
            self.set_use(branch.site(), outcome);
            self.scev.forget_loop(self.of);
        }
    }

    /// For a loop that never goes round: its phis are what enters them.
    fn enter_only_once(&mut self) {
        for phi in self.header_phis() {
            if !self.ir.is_erased(phi)
                && let Some([start, _]) = self.carried(phi)
            {
                self.replace_and_fold(phi, start);
            }
        }
    }
}
