//! An index of the edges at which paths meet.
//!
//! The dominance frontier of a block is where the edges from its subtree lead, as far as their
//! targets are no deeper than it. Frontiers can be quadratic in size, so none is stored: edges are
//! listed by the position of their source, under a tree of least target depths.

use std::ops::Range;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use phiral_views::{Block, DominatorTree, Ir, Region};

use super::small_frontier::SmallRegion;

/// So few are quicker to go through than to search.
const MOST_EDGES_SCANNED: usize = 32;

/// What all the [`SsaUpdater`](crate::SsaUpdater)s of one region share. It takes time in the size
/// of the region, and holds until a block or an edge changes.
#[derive(Debug)]
pub struct MergePoints {
    tree: Rc<DominatorTree>,
    nodes: Vec<Node>,
    /// The edges from position `p` are `first_edges[p]..first_edges[p + 1]`.
    first_edges: Vec<u32>,
    targets: Vec<u32>,
    /// A binary heap's layout: leaf `targets.len() + i` is the depth of `targets[i]`.
    least_depths: Vec<u32>,
    pub(super) small: Option<SmallRegion>,
}

/// A block, by its position in the dominator tree's preorder.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) parent: Option<u32>,
    pub(super) depth: u32,
    /// One past the position of its last descendant.
    pub(super) end: u32,
}

impl MergePoints {
    /// Indexes `region`, which has at least one block.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let tree = ir.dominators(region);
        let position = |block: Block| tree.position(block).map(|at| at as u32);
        let mut nodes: Vec<Node> = Vec::with_capacity(tree.preorder().len());
        for (&block, at) in tree.preorder().iter().zip(0..) {
            let parent = tree.parent(block).and_then(position);
            let depth = parent.map_or(0, |parent| nodes[parent as usize].depth + 1);
            nodes.push(Node { parent, depth, end: at + tree.subtree(block).len() as u32 });
        }
        let (mut first_edges, mut targets) =
            (Vec::with_capacity(nodes.len() + 1), Vec::with_capacity(nodes.len()));
        first_edges.push(0);
        for (&block, at) in tree.preorder().iter().zip(0..) {
            let successors = ir.successors(block).iter().filter_map(|&to| position(to));
            targets.extend(successors.filter(|&to| nodes[to as usize].parent != Some(at)));
            first_edges.push(targets.len() as u32);
        }
        let mut least_depths = Vec::with_capacity(2 * targets.len());
        least_depths.resize(targets.len(), 0);
        least_depths.extend(targets.iter().map(|&to| nodes[to as usize].depth));
        for index in (1..targets.len()).rev() {
            least_depths[index] = least_depths[2 * index].min(least_depths[2 * index + 1]);
        }
        let merges = Self { tree, nodes, first_edges, targets, least_depths, small: None };
        Self { small: SmallRegion::new(&merges), ..merges }
    }

    pub(super) fn entry(&self) -> Block {
        self.block(0)
    }

    pub(super) fn reaches(&self, block: Block) -> bool {
        self.tree.contains(block)
    }

    pub(super) fn position(&self, block: Block) -> Option<u32> {
        self.tree.position(block).map(|at| at as u32)
    }

    pub(super) fn block(&self, position: u32) -> Block {
        self.tree.preorder()[position as usize]
    }

    pub(super) fn node(&self, position: u32) -> Node {
        self.nodes[position as usize]
    }

    /// Where the edges of a block lead, other than to its children in the tree.
    pub(super) fn targets_of(&self, source: u32) -> &[u32] {
        let [start, end] = [source, source + 1].map(|at| self.first_edges[at as usize] as usize);
        &self.targets[start..end]
    }

    /// Calls `found` with the target of each edge from `sources` that is no deeper than `depth`,
    /// until it gives none.
    pub(super) fn targets(
        &self,
        sources: Range<u32>,
        depth: u32,
        mut found: impl FnMut(u32) -> Option<()>,
    ) -> Option<()> {
        let leaves = self.targets.len();
        let leaf = |source: u32| leaves + self.first_edges[source as usize] as usize;
        let (mut low, mut high) = (leaf(sources.start), leaf(sources.end));
        if high - low <= MOST_EDGES_SCANNED {
            let mut edges = (low..high).filter(|&leaf| self.least_depths[leaf] <= depth);
            return edges.try_for_each(|leaf| found(self.targets[leaf - leaves]));
        }
        let mut pending: SmallVec<[usize; 32]> = smallvec![];
        while low < high {
            pending.extend((low % 2 == 1).then_some(low));
            pending.extend((high % 2 == 1).then_some(high - 1));
            (low, high) = (low.div_ceil(2), high / 2);
        }
        while let Some(index) = pending.pop() {
            if self.least_depths[index] <= depth {
                match index.checked_sub(leaves) {
                    Some(edge) => found(self.targets[edge])?,
                    None => pending.extend([2 * index, 2 * index + 1]),
                }
            }
        }
        Some(())
    }
}
