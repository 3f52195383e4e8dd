//! Removing counters that only feed themselves, and other ops that lead nowhere.

use phiral_ll::prelude::*;
use phiral_sdk::{Op, Traits, Use};
use smallvec::{SmallVec, smallvec};

use crate::Simplifier;

/// How many ops a cycle may have.
const CYCLE: usize = 64;

impl Simplifier<'_> {
    pub(crate) fn remove_dead_cycles(&mut self) {
        for phi in self.header_phis() {
            if !self.ir.is_erased(phi)
                && let Some(cycle) = self.all_that_depends_on(phi, None)
            {
                let operands: Vec<_> =
                    cycle.iter().flat_map(|&op| self.ir.operands(op)).copied().collect();
                cycle.into_iter().for_each(|op| self.ir.erase(op));
                operands.into_iter().for_each(|operand| self.erase_if_unused(operand));
                self.ir.count("dead counters removed", 1);
            }
        }
    }

    /// `root` and its users, theirs and so on, if all but `ignored` could be erased.
    pub(crate) fn all_that_depends_on(
        &self,
        root: Op,
        ignored: Option<Op>,
    ) -> Option<SmallVec<[Op; 16]>> {
        let mut found: SmallVec<[Op; 16]> = smallvec![root];
        // Going deep first comes to a branch or a store soonest.
        let mut pending = found.clone();
        while let Some(op) = pending.pop() {
            for &result in self.ir.results(op) {
                for Use { op: user, .. } in self.ir.uses(result) {
                    let traits = self.ir.declared_traits(user);
                    if traits.contains(Traits::DEBUG)
                        || Some(user) == ignored
                        || found.contains(&user)
                    {
                        continue;
                    }
                    let may_go =
                        traits.contains(Traits::REMOVABLE) || traits.contains(Traits::DYNAMIC);
                    if may_go && found.len() == CYCLE {
                        let message = format_args!(
                            "this value is taken to be needed: the limit is a dead cycle of {CYCLE} ops"
                        );
                        self.ir.remark(found[0], message);
                        return None;
                    }
                    may_go.then(|| found.push(user))?;
                    pending.push(user);
                }
            }
        }
        // Nearly every search ends early at a branch or a store, so the dearer test comes last.
        found[1..].iter().all(|&op| self.is_disposable(op)).then_some(found)
    }

    /// Calls of functions are left to `dce`.
    pub(crate) fn is_disposable(&self, op: Op) -> bool {
        self.ir.view::<CallOp>(op).is_none_or(|call| call.intrinsic(self.ir).is_some())
            && self.ir.has(op, Traits::REMOVABLE)
    }
}
