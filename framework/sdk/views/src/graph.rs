//! Dominator trees and loop forests, as they were when a plugin asked for them.

use std::iter::successors;

use crate::abi::{RawLoop, TreeNode};
use crate::{Block, Handle, HandleMap, Ir, Op, Origin, Value};

/// A dominator or post-dominator tree. Blocks that the entry does not reach, and blocks made
/// after it was computed, are not in it.
#[derive(Debug)]
pub struct DominatorTree {
    preorder: Vec<Block>,
    nodes: Vec<Node>,
    positions: HandleMap<Block, u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Option<u32>,
    depth: u32,
    /// One past the position of the last descendant.
    end: u32,
}

impl DominatorTree {
    pub(crate) fn new(listed: &[TreeNode]) -> Self {
        let preorder: Vec<Block> = listed.iter().map(|node| node.block).collect();
        let mut positions = HandleMap::default();
        // From the last, which tends to be the highest, so that the table grows once.
        for (position, &block) in preorder.iter().enumerate().rev() {
            positions.insert(block, position as u32);
        }
        let mut nodes: Vec<Node> = Vec::with_capacity(listed.len());
        for (node, end) in listed.iter().zip(1..) {
            let parent = positions.get(node.parent).copied();
            let depth = parent.map_or(0, |parent| nodes[parent as usize].depth + 1);
            nodes.push(Node { parent, depth, end });
        }
        for index in (0..nodes.len()).rev() {
            if let Node { parent: Some(parent), end, .. } = nodes[index] {
                nodes[parent as usize].end = nodes[parent as usize].end.max(end);
            }
        }
        Self { preorder, nodes, positions }
    }

    /// The blocks of the tree, each directly before all that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The index of `block` in [`preorder`](Self::preorder).
    #[inline]
    pub fn position(&self, block: Block) -> Option<usize> {
        self.positions.get(block).map(|&position| position as usize)
    }

    /// Whether `block` is in the tree: for dominators, whether it is reachable.
    #[inline]
    pub fn contains(&self, block: Block) -> bool {
        self.positions.get(block).is_some()
    }

    /// The immediate dominator; none for a root.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        Some(self.preorder[self.nodes[self.position(block)?].parent? as usize])
    }

    /// How many blocks strictly dominate `block`.
    #[inline]
    pub fn depth(&self, block: Block) -> Option<usize> {
        Some(self.nodes[self.position(block)?].depth as usize)
    }

    /// The blocks that `block` immediately dominates.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let (first, end) = self.position(block).map_or((0, 0), |at| (at + 1, self.end(at)));
        let inside = move |position: usize| (position < end).then_some(position);
        successors(inside(first), move |&child| inside(self.end(child))).map(|at| self.preorder[at])
    }

    /// `block` and all that it dominates.
    pub fn subtree(&self, block: Block) -> &[Block] {
        self.position(block).map_or(&[], |at| &self.preorder[at..self.end(at)])
    }

    fn end(&self, position: usize) -> usize {
        self.nodes[position].end as usize
    }

    /// Whether both are in the tree, and `above` is `below` or an ancestor of it.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (Some(above), Some(below)) = (self.position(above), self.position(below)) else {
            return false;
        };
        (above..self.end(above)).contains(&below)
    }

    /// The deepest block that dominates both.
    pub fn common_dominator(&self, first: Block, second: Block) -> Option<Block> {
        let (first, second) = (self.position(first)?, self.position(second)?);
        let (mut above, below) = (first.min(second), first.max(second));
        while self.end(above) <= below {
            above = self.nodes[above].parent? as usize;
        }
        Some(self.preorder[above])
    }

    /// Whether `first` runs before `second` on every path to it. Both are in this tree's region.
    pub fn op_dominates(&self, ir: &Ir, first: Op, second: Op) -> bool {
        match (ir.block_of(first), ir.block_of(second)) {
            (Some(above), Some(below)) if above == below => ir.precedes(first, second),
            (Some(above), Some(below)) => self.dominates(above, below),
            _ => false,
        }
    }

    /// Whether `value`, a constant or a value of this region, is defined before `op` runs.
    /// A terminator's result counts in all its successors, whatever its dialect says of edges.
    pub fn is_available_at(&self, ir: &Ir, value: Value, op: Op) -> bool {
        match ir.origin(value) {
            Origin::Result(definer) => self.op_dominates(ir, definer, op),
            Origin::Argument(block) => ir.block_of(op).is_some_and(|at| self.dominates(block, at)),
            Origin::Constant(_) => true,
            Origin::Placeholder => false,
        }
    }
}

/// One loop of a [`Loops`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Loop(u32);

impl Handle for Loop {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The natural loops of a region. Cycles with several entries are not loops.
#[derive(Debug)]
pub struct Loops {
    loops: Vec<RawLoop>,
    depths: Vec<u32>,
    blocks: Vec<Block>,
    /// For each block in a loop: its position in `blocks`, and its innermost loop.
    places: HandleMap<Block, (u32, Loop)>,
}

impl Loops {
    pub(crate) fn new(loops: &[RawLoop], blocks: &[Block]) -> Self {
        let mut depths: Vec<u32> = Vec::with_capacity(loops.len());
        let mut places = HandleMap::default();
        for (index, this) in loops.iter().enumerate() {
            depths.push(this.parent.checked_sub(1).map_or(1, |outer| depths[outer as usize] + 1));
            let own_end = loops.get(index + 1).map_or(this.end, |next| next.start);
            for position in this.start..own_end {
                places.insert(blocks[position as usize], (position, Loop(index as u32)));
            }
        }
        Self { loops: loops.to_vec(), depths, blocks: blocks.to_vec(), places }
    }

    /// Every loop, each before those inside it. Siblings come in reverse postorder.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        (0..self.loops.len() as u32).map(Loop)
    }

    /// The innermost loop around `block`.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.places.get(block).map(|&(_, innermost)| innermost)
    }

    /// The block through which control enters.
    #[inline]
    pub fn header(&self, of: Loop) -> Block {
        self.blocks(of)[0]
    }

    /// The loop around it.
    #[inline]
    pub fn parent(&self, of: Loop) -> Option<Loop> {
        self.loops[of.index()].parent.checked_sub(1).map(Loop)
    }

    /// 1 for an outermost loop.
    #[inline]
    pub fn depth(&self, of: Loop) -> usize {
        self.depths[of.index()] as usize
    }

    /// Its [`own_blocks`](Self::own_blocks), then those of the loops inside it.
    #[inline]
    pub fn blocks(&self, of: Loop) -> &[Block] {
        let this = self.loops[of.index()];
        &self.blocks[this.start as usize..this.end as usize]
    }

    /// Its blocks that are in no inner loop, in reverse postorder: the header first.
    pub fn own_blocks(&self, of: Loop) -> &[Block] {
        let this = self.loops[of.index()];
        let end = self.loops.get(of.index() + 1).map_or(this.end, |next| next.start);
        &self.blocks[this.start as usize..end as usize]
    }

    /// Whether `block` is in the loop, at any depth.
    #[inline]
    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        let this = self.loops[outer.index()];
        self.places.get(block).is_some_and(|(at, _)| (this.start..this.end).contains(at))
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn encloses(&self, outer: Loop, inner: Loop) -> bool {
        let this = self.loops[outer.index()];
        (this.start..this.end).contains(&self.loops[inner.index()].start)
    }

    /// Whether `value` is defined outside the loop.
    #[inline]
    pub fn is_invariant(&self, ir: &Ir, of: Loop, value: Value) -> bool {
        ir.defining_block(value).is_none_or(|block| !self.contains(of, block))
    }

    /// The only block inside the loop that branches to its header.
    pub fn latch(&self, ir: &Ir, of: Loop) -> Option<Block> {
        only(ir.predecessors(self.header(of)).filter(|&block| self.contains(of, block)))
    }

    /// The only block outside the loop that branches to its header.
    pub fn entering_block(&self, ir: &Ir, of: Loop) -> Option<Block> {
        only(ir.predecessors(self.header(of)).filter(|&block| !self.contains(of, block)))
    }

    /// The entering block, if it branches nowhere else.
    pub fn preheader(&self, ir: &Ir, of: Loop) -> Option<Block> {
        self.entering_block(ir, of).filter(|&block| ir.successors(block).len() == 1)
    }

    /// The edges that leave the loop, as (inside, outside).
    pub fn exit_edges(&self, ir: &Ir, of: Loop) -> Vec<(Block, Block)> {
        let edges = |&from: &Block| ir.successors(from).iter().map(move |&to| (from, to));
        self.blocks(of).iter().flat_map(edges).filter(|&(_, to)| !self.contains(of, to)).collect()
    }
}

fn only(mut blocks: impl Iterator<Item = Block>) -> Option<Block> {
    blocks.next().filter(|&first| blocks.all(|other| other == first))
}
