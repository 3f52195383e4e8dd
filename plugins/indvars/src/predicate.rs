//! Deciding before an idle loop which exit it takes, and taking that in the first iteration.
//!
//! The loop does nothing but compute, so an exit that carries none of its values out cannot tell
//! in which iteration it is taken. It is the one taken if no later exit has a smaller count.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Defined, Exit, Expander, Sign};
use phiral_sdk::{Block, Value};

use crate::Simplifier;

/// What each of the two counts in one test may cost.
const BUDGET: u32 = 24;

impl Simplifier<'_> {
    pub(crate) fn predicate_exits(&mut self) {
        if self.scev.backedge_count(self.ir, self.of).is_none() {
            return;
        }
        let exits: Vec<Exit> = self.scev.exits(self.ir, self.of).collect();
        // The conditions stay until the end: their operands are what later counts are built from.
        let (mut conditions, mut tests, mut is_whole) = (Vec::new(), Vec::new(), false);
        for (index, &exit) in exits.iter().enumerate() {
            // An exit wins ties with those after it, so none may be decided while it is not.
            let Some(branch) = self.exit_branch(exit.block) else { break };
            if self.carries_values_out(exit.block, branch.outside) {
                break;
            }
            conditions.insert(0, branch.condition);
            is_whole = index + 1 == exits.len();
            if !is_whole {
                let Some(test) =
                    self.test_count(exit, &exits[index + 1..], &conditions, branch.stays_if)
                else {
                    break;
                };
                tests.push((branch, test));
            }
        }
        self.ir.count("exits decided before the loop", tests.len() + usize::from(is_whole));
        for (branch, test) in tests {
            self.set_use(branch.site(), test);
            self.scev.forget_loop(self.of);
        }
        if is_whole {
            self.fold_exit(exits[exits.len() - 1], false);
        }
    }

    fn carries_values_out(&self, from: Block, to: Block) -> bool {
        let mut carried = self.ir.phis(to).filter_map(|phi| self.ir.incoming_from(phi, from));
        carried.any(|value| !self.is_invariant(value))
    }

    /// An invariant condition that is `stays_if` unless `exit` is taken before all of `later`.
    /// It is read only where the old loop would have branched on all of `conditions`.
    fn test_count(
        &mut self,
        exit: Exit,
        later: &[Exit],
        conditions: &[Value],
        stays_if: bool,
    ) -> Option<Value> {
        let width = later.iter().chain([&exit]).map(|it| self.scev.width(it.count)).max()?;
        let own = self.scev.resize(exit.count, Sign::Unsigned, width);
        let counts: Vec<_> =
            later.iter().map(|it| self.scev.resize(it.count, Sign::Unsigned, width)).collect();
        let least = counts.into_iter().reduce(|a, b| self.scev.min(Sign::Unsigned, a, b))?;

        let (defined, before) =
            (Defined::by(self.ir, self.nest, conditions), self.terminator(self.preheader));
        let [own, least] = [own, least].map(|count| {
            Expander::new(self.scev, self.ir, before, &defined)
                .integer(count)
                .filter(|it| it.cost() <= BUDGET)
        });
        let operands = [own?, least?].map(|expansion| expansion.build(self.ir));
        Some(self.compare_before_loop(
            if stays_if { IntPredicate::Ugt } else { IntPredicate::Ule },
            operands,
        ))
    }
}
