//! Showing that a run never ends, since it is twice in one state or has no way out.

use phiral_sdk::semantics::Word;
use phiral_sdk::{Ir, Op};
use rustc_hash::FxHashSet;

/// All of a run but its memory, for which a count of changes stands.
#[derive(PartialEq)]
pub(crate) struct Moment {
    pub(crate) changes: u64,
    /// Where each frame and each entered region stands, and its counter.
    pub(crate) places: Vec<(usize, u64)>,
    pub(crate) registers: Vec<Word>,
}

/// Brent's search for a cycle: it keeps one moment for twice as long as the one before.
#[derive(Default)]
pub(crate) struct Cycle {
    kept: Option<Moment>,
    count: u64,
}

impl Cycle {
    /// Whether the run has been at `moment` before.
    pub(crate) fn closes(&mut self, moment: Moment) -> bool {
        if self.kept.as_ref() == Some(&moment) {
            return true;
        }
        self.count += 1;
        if self.count.is_power_of_two() {
            self.kept = Some(moment);
        }
        false
    }
}

/// Whether no path from `op` leads out of its region.
pub(crate) fn is_trapped(ir: &Ir, op: Op) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(ir.block_of(op)), FxHashSet::default());
    while let Some(block) = pending.pop() {
        let may_leave = |op| !ir.regions(op).is_empty();
        if ir.successors(block).is_empty() || ir.ops(block).any(may_leave) {
            return false;
        }
        pending.extend(ir.successors(block).iter().filter(|&&next| seen.insert(next)));
    }
    !seen.is_empty()
}
