//! The iterated dominance frontier of one variable's definitions, found only as far as asked.
//!
//! Invariant: marked blocks are expanded deepest first, and a block's frontier is no deeper than
//! the block. So every merge point deeper than all pending blocks is already marked.

use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::MergePoints;
use phiral_views::Block;

/// Most variables have no more definitions and merge points.
const USUAL_MARKS: usize = 14;

/// Where the variable's value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Source {
    Undefined,
    /// The end of this block.
    Definition(Block),
    /// The start of this block.
    Merge(Block),
}

#[derive(Clone, Copy, Default)]
struct Mark {
    defines: bool,
    merges: bool,
}

/// Blocks are positions in the dominator tree's preorder.
#[derive(Default)]
pub(super) struct Frontier {
    marks: FxHashMap<u32, Mark>,
    /// The marked blocks that are not expanded yet, after their depths.
    pending: BinaryHeap<(u32, u32)>,
    /// The outermost subtrees whose edges were searched, from start to end.
    searched: BTreeMap<u32, u32>,
    /// From each listed position to the next, the nearest marked block at or above it.
    nearest: Vec<(u32, Option<u32>)>,
}

impl Frontier {
    pub(super) fn new(merges: &MergePoints, defining: impl Iterator<Item = u32>) -> Self {
        let mut frontier = Self::default();
        frontier.marks.reserve(USUAL_MARKS);
        frontier.pending.reserve(USUAL_MARKS);
        frontier.nearest.reserve(2 * USUAL_MARKS);
        defining.for_each(|at| frontier.mark(merges, at).defines = true);
        frontier.index_marks(merges);
        frontier
    }

    pub(super) fn source_at_start(&mut self, merges: &MergePoints, block: Block) -> Source {
        let Some(at) = merges.position(block) else { return Source::Undefined };
        let node = merges.node(at);
        while self.pending.peek().is_some_and(|&(depth, _)| depth >= node.depth) {
            self.grow(merges);
        }
        if self.marks.get(&at).is_some_and(|mark| mark.merges) {
            return Source::Merge(block);
        }
        node.parent.map_or(Source::Undefined, |parent| self.source_after(merges, parent))
    }

    pub(super) fn source_at_end(&mut self, merges: &MergePoints, block: Block) -> Source {
        merges.position(block).map_or(Source::Undefined, |at| self.source_after(merges, at))
    }

    fn source_after(&mut self, merges: &MergePoints, at: u32) -> Source {
        loop {
            let nearest = self.nearest[self.nearest.partition_point(|run| run.0 <= at) - 1].1;
            let nearest_depth = nearest.map(|mark| merges.node(mark).depth);
            if self.pending.peek().map(|&(depth, _)| depth) <= nearest_depth {
                return match nearest {
                    None => Source::Undefined,
                    Some(at) if self.marks[&at].defines => Source::Definition(merges.block(at)),
                    Some(at) => Source::Merge(merges.block(at)),
                };
            }
            self.grow(merges);
        }
    }

    fn mark(&mut self, merges: &MergePoints, at: u32) -> &mut Mark {
        self.marks.entry(at).or_insert_with(|| {
            self.pending.push((merges.node(at).depth, at));
            Mark::default()
        })
    }

    /// Expands the deepest pending block, and then enough others to pay for indexing the marks
    /// again. No question may ever need those, so one with many edges is put back.
    fn grow(&mut self, merges: &MergePoints) {
        let known = self.marks.len();
        if let Some((_, deepest)) = self.pending.pop() {
            self.expand(merges, deepest, &mut { usize::MAX });
        }
        let mut budget = 4 * known + 16;
        while let Some((depth, at)) = self.pending.pop() {
            if self.expand(merges, at, &mut budget).is_none() {
                self.pending.push((depth, at));
                break;
            }
        }
        if self.marks.len() > known {
            self.index_marks(merges);
        }
    }

    /// Marks the frontier of `at`, or a part of it if the budget runs out. Subtrees that were
    /// searched from deeper blocks hold no news.
    fn expand(&mut self, merges: &MergePoints, at: u32, budget: &mut usize) -> Option<()> {
        let node = merges.node(at);
        let mut from = at;
        while from < node.end {
            *budget = budget.checked_sub(1)?;
            let inner = self.searched.range(from..node.end).next();
            let (start, end) = inner.map_or((node.end, node.end), |(&start, &end)| (start, end));
            merges.targets(from..start, node.depth, |to| {
                self.mark(merges, to).merges = true;
                budget.checked_sub(1).map(|left| *budget = left)
            })?;
            if start < end {
                self.searched.remove(&start);
            }
            self.searched.insert(at, end);
            from = end;
        }
        Some(())
    }

    fn index_marks(&mut self, merges: &MergePoints) {
        let mut marked: SmallVec<[u32; USUAL_MARKS]> = self.marks.keys().copied().collect();
        marked.sort_unstable();
        self.nearest.clear();
        self.nearest.push((0, None));
        let mut open: SmallVec<[u32; USUAL_MARKS]> = SmallVec::new();
        for at in marked.into_iter().chain([u32::MAX]) {
            while let Some(&closed) = open.last().filter(|&&outer| merges.node(outer).end <= at) {
                open.pop();
                self.nearest.push((merges.node(closed).end, open.last().copied()));
            }
            open.push(at);
            self.nearest.push((at, Some(at)));
        }
    }
}
