//! The ops that the driver has yet to visit.
//!
//! Unreachable blocks stay out: there an op may use its own result, and no rewrite need end.

use std::collections::VecDeque;

use phiral_views::{Block, HandleSet, Ir, Op};

/// How many users of a changed op are visited at once. Any others wait for the next sweep, so a
/// value with many uses costs little each time that it loses one.
const EAGER_USERS: usize = 8;
/// An op with more operands and successors is visited again only after all others. A visit takes time
/// in their number, and each of them may be about to change.
const WIDEST_EAGER_OP: usize = 32;

#[derive(Default)]
pub(super) struct Worklist {
    stack: Vec<Op>,
    wide: VecDeque<Op>,
    queued: HandleSet<Op>,
    unreachable: HandleSet<Block>,
}

impl Worklist {
    /// Every reachable op inside `root`, to be popped definitions first, or else users first.
    pub(super) fn of(ir: &Ir, root: Op, users_first: bool) -> Self {
        let mut list = Self::default();
        let mut regions = ir.regions(root).to_vec();
        while let Some(region) = regions.pop() {
            let mut blocks: Vec<Block> = ir.blocks(region).collect();
            if blocks.len() > 1 {
                blocks.iter().for_each(|&block| _ = list.unreachable.insert(block));
                blocks = ir.reverse_postorder(region);
                blocks.iter().for_each(|&block| _ = list.unreachable.remove(block));
            }
            for op in blocks.into_iter().flat_map(|block| ir.ops(block)) {
                list.push(op);
                regions.extend(ir.regions(op));
            }
        }
        if !users_first {
            list.stack.reverse();
        }
        list
    }

    pub(super) fn len(&self) -> usize {
        self.stack.len()
    }

    fn push(&mut self, op: Op) {
        if self.queued.insert(op) {
            self.stack.push(op);
        }
    }

    /// Queues ops that changed, the earliest on top, above their users.
    pub(super) fn revisit(&mut self, ir: &Ir, changed: &[Op]) {
        let changed = changed.iter().rev().filter(|&&op| !ir.is_erased(op));
        for &op in changed.clone() {
            let uses = ir.results(op).iter().flat_map(|&value| ir.uses(value));
            for site in uses.take(EAGER_USERS) {
                if !self.defers(ir, site.op) {
                    self.push(site.op);
                }
            }
        }
        for &op in changed {
            if !self.defers(ir, op) {
                // An older entry further down is skipped when its turn comes.
                self.queued.insert(op);
                self.stack.push(op);
            }
        }
    }

    fn defers(&mut self, ir: &Ir, op: Op) -> bool {
        let is_wide = ir.operands(op).len() + ir.block_refs(op).len() > WIDEST_EAGER_OP;
        if is_wide && self.queued.insert(op) {
            self.wide.push_back(op);
        }
        is_wide
    }

    pub(super) fn pop(&mut self, ir: &Ir) -> Option<Op> {
        loop {
            let op = self.stack.pop().or_else(|| self.wide.pop_front())?;
            if self.queued.remove(op)
                && ir.block_of(op).is_some_and(|block| !self.unreachable.contains(block))
            {
                return Some(op);
            }
        }
    }
}
