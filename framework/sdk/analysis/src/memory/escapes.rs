//! From when on other code may reach a local object.
//!
//! The blocks of a function are ranked so that no edge leads to a lower rank, and a cycle shares
//! one. What first happens at a higher rank than an op cannot have happened when the op runs.

use std::iter::successors;

use phiral_views::{Block, HandleMap, Ir, Op, Traits, Value};
use rustc_hash::FxHashSet;

use super::{Memory, PointerUse};

/// How many uses are followed from one object past a phi or a select, which others may share.
const MOST_SHARED_USES: usize = 512;

/// When something may first happen.
#[derive(Clone, Copy)]
pub(super) enum Onset {
    Never,
    At(Op),
    Always,
}

pub(super) struct Timeline {
    root: Op,
    ranks: HandleMap<Block, usize>,
    /// For each rank.
    is_cycle: Vec<bool>,
}

impl Timeline {
    /// In reverse postorder, the unranked blocks that reach a block are its strong component.
    pub(super) fn new(ir: &Ir, root: Op) -> Self {
        let (mut ranks, mut is_cycle) = (HandleMap::default(), Vec::new());
        let order = match *ir.regions(root) {
            [body] if !ir.has(root, Traits::GRAPH_REGIONS) => ir.reverse_postorder(body),
            _ => Vec::new(),
        };
        let mut unranked: FxHashSet<Block> = order.iter().copied().collect();
        for first in order {
            if !unranked.remove(&first) {
                continue;
            }
            let (mut pending, mut repeats) = (vec![first], false);
            while let Some(block) = pending.pop() {
                ranks.insert(block, is_cycle.len());
                repeats |= ir.successors(block).contains(&first);
                pending.extend(ir.predecessors(block).filter(|from| unranked.remove(from)));
            }
            is_cycle.push(repeats);
        }
        Self { root, ranks, is_cycle }
    }

    /// The op directly in the function that is or holds `op`, with its rank.
    fn place(&self, ir: &Ir, op: Op) -> Option<(Op, usize)> {
        let mut around = successors(Some(op), |&inner| ir.parent_op(inner));
        let outer = around.find(|&it| ir.parent_op(it) == Some(self.root))?;
        Some((outer, *self.ranks.get(ir.block_of(outer)?)?))
    }

    /// Whether `op` may run more than once.
    pub(super) fn may_repeat(&self, ir: &Ir, op: Op) -> bool {
        self.place(ir, op).is_none_or(|(outer, rank)| outer != op || self.is_cycle[rank])
    }

    /// Whether it may have happened by the end of `op`.
    pub(super) fn has_begun(&self, ir: &Ir, onset: Onset, op: Op) -> bool {
        let Onset::At(first) = onset else { return matches!(onset, Onset::Always) };
        let Some(((first, from), (op, rank))) = self.place(ir, first).zip(self.place(ir, op))
        else {
            return true;
        };
        from < rank || from == rank && (self.is_cycle[rank] || !ir.precedes(op, first))
    }

    /// The onset of what happens at `onset` and also at `op`.
    pub(super) fn earlier(&self, ir: &Ir, onset: Onset, op: Op) -> Onset {
        match self.place(ir, op) {
            None => Onset::Always,
            Some(_) if self.has_begun(ir, onset, op) => onset,
            Some(_) => Onset::At(op),
        }
    }

    pub(super) fn escape_of(&self, ir: &Ir, object: Value) -> Onset {
        let (mut onset, mut budget) = (Onset::Never, MOST_SHARED_USES);
        let (mut pending, mut seen) = (vec![(object, false)], FxHashSet::default());
        while let Some((pointer, is_shared)) = pending.pop() {
            for site in ir.uses(pointer).filter(|site| !ir.is_debug(site.op)) {
                budget -= usize::from(is_shared);
                if budget == 0 {
                    let message = format_args!(
                        "this object is taken to escape: the limit is {MOST_SHARED_USES} uses past a phi or a select"
                    );
                    ir.remark(ir.defining_op(object).unwrap_or(self.root), message);
                    return Onset::Always;
                }
                let stated = ir.op_interface::<dyn Memory>(site.op);
                let stated = stated.filter(|_| self.runs_in_place(ir, site.op));
                match stated.map_or(PointerUse::Escapes, |it| it.pointer_use(ir, site)) {
                    PointerUse::Escapes => onset = self.earlier(ir, onset, site.op),
                    PointerUse::Derives if seen.insert(site.op) => {
                        let merges = site.index > 0 || ir.is_phi(site.op);
                        let results = ir.results(site.op).iter();
                        pending.extend(results.map(|&result| (result, is_shared || merges)));
                    }
                    _ => {}
                }
            }
        }
        onset
    }

    /// An op of unknown effects may keep its regions, and run them later or on another thread.
    fn runs_in_place(&self, ir: &Ir, op: Op) -> bool {
        successors(ir.parent_op(op), |&inner| ir.parent_op(inner))
            .take_while(|&owner| owner != self.root)
            .all(|owner| ir.has(owner, Traits::RECURSIVE_EFFECTS))
    }
}
