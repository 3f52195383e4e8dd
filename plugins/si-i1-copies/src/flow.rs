//! What the pass knows of the control flow, which it never changes.

use std::iter::successors;
use std::rc::Rc;

use phiral_mir::amdgpu::has_divergent_branch;
use phiral_sdk::{
    Block, DominatorTree, HandleMap, HandleSet, Ir, Loop, Loops, MergePoints, Region,
};

pub(crate) struct Flow {
    pub(crate) dominators: Rc<DominatorTree>,
    pub(crate) post_dominators: Rc<DominatorTree>,
    pub(crate) loops: Rc<Loops>,
    pub(crate) merge_points: MergePoints,
    /// The blocks at whose end lanes may part ways.
    pub(crate) divergent: HandleSet<Block>,
    /// `Ir::predecessors` takes time for each phi that names the block, and the pass adds many.
    predecessors: HandleMap<Block, Vec<Block>>,
    /// Whether every cycle is a natural loop.
    is_reducible: bool,
    /// The loops that lanes may leave at different times.
    divergent_loops: HandleSet<Loop>,
    /// For each loop that has one: the block that alone repeats it and alone leaves it.
    bottoms: HandleMap<Loop, Block>,
}

impl Flow {
    pub(crate) fn new(ir: &Ir, body: Region) -> Self {
        let mut flow = Self {
            dominators: ir.dominators(body),
            post_dominators: ir.post_dominators(body),
            loops: ir.loops(body),
            merge_points: MergePoints::new(ir, body),
            divergent: HandleSet::default(),
            predecessors: HandleMap::default(),
            is_reducible: true,
            divergent_loops: HandleSet::default(),
            bottoms: HandleMap::default(),
        };
        for block in ir.blocks(body) {
            for &next in ir.successors(block) {
                flow.predecessors.slot(next).get_or_insert_default().push(block);
            }
        }
        let (mut seen, mut exits) = (HandleSet::default(), HandleMap::default());
        for block in ir.reverse_postorder(body) {
            seen.insert(block);
            if ir.successors(block).len() > 1 && has_divergent_branch(ir, block) {
                flow.divergent.insert(block);
            }
            for &next in ir.successors(block) {
                flow.is_reducible &= !seen.contains(next) || flow.dominators.dominates(next, block);
                flow.note_exit(block, next, &mut exits);
            }
        }
        for this in flow.loops.iter() {
            let latch = flow
                .loops
                .latch(ir, this)
                .filter(|&latch| flow.loops.innermost(latch) == Some(this));
            *flow.bottoms.slot(this) = latch.filter(|_| exits.get(this) == Some(&latch));
        }
        flow
    }

    /// `exits` has, for each loop, the only block that leaves it, or none if there are several.
    fn note_exit(&mut self, from: Block, to: Block, exits: &mut HandleMap<Loop, Option<Block>>) {
        let loops = Rc::clone(&self.loops);
        let around = successors(loops.innermost(from), |&inner| loops.parent(inner));
        for left in around.take_while(|&left| !loops.contains(left, to)) {
            let only = exits.slot(left).get_or_insert(Some(from));
            *only = only.filter(|&earlier| earlier == from);
            if self.divergent.contains(from) {
                self.divergent_loops.insert(left);
            }
        }
    }

    /// The outermost loop that lanes leave at different times on their way from `from` to any of
    /// `readers`.
    pub(crate) fn divergent_loop_left(
        &self,
        from: Block,
        readers: impl IntoIterator<Item = Block>,
    ) -> Option<Loop> {
        let (mut around, mut found) = (self.loops.innermost(from), None);
        for reader in readers {
            while let Some(left) = around.filter(|&left| !self.loops.contains(left, reader)) {
                found = self.divergent_loops.contains(left).then_some(left).or(found);
                around = self.loops.parent(left);
            }
        }
        found
    }

    pub(crate) fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        self.predecessors.get(block).into_iter().flatten().copied()
    }

    /// Whether no path leads from `block` back to it.
    pub(crate) fn runs_once(&self, block: Block) -> bool {
        self.is_reducible && self.loops.innermost(block).is_none()
            || !self.dominators.contains(block)
    }

    /// The block that every way from `block` back to it, or out of its loop, goes through.
    pub(crate) fn bottom_of_loop(&self, block: Block) -> Option<Block> {
        self.bottoms.get(self.loops.innermost(block)?).copied().filter(|_| self.is_reducible)
    }
}
