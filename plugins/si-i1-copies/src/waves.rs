//! Which incomings of a phi a wave may pass one after another.
//!
//! At a divergent branch a wave takes both ways in turn. So on its way to a phi it may run through
//! several of the incoming blocks, and all but the first must merge into what came before.

use phiral_sdk::{Block, Ir};
use rustc_hash::FxHashSet;

use crate::flow::Flow;

/// The blocks that a wave may run between an incoming block and the phi, both included.
pub(crate) struct Passage<'a> {
    flow: &'a Flow,
    join: Block,
    /// Those that are known by name, the phi's own first.
    listed: Vec<Block>,
    members: FxHashSet<Block>,
    /// If set, all blocks between this branch and the phi belong as well, and no edge enters them.
    fork: Option<Block>,
}

impl<'a> Passage<'a> {
    pub(crate) fn new(ir: &Ir, flow: &'a Flow, join: Block, incoming: &[Block]) -> Self {
        let mut passage =
            Self { flow, join, listed: Vec::new(), members: FxHashSet::default(), fork: None };
        for &block in [join].iter().chain(incoming) {
            passage.add(block);
        }
        let rejoins = |&block: &Block| {
            block != join
                && flow.divergent.contains(block)
                && flow.post_dominators.dominates(join, block)
        };
        let forks: Vec<Block> = incoming.iter().copied().filter(rejoins).collect();
        // Naming every block inside would take quadratic time for a deep nest of ifs.
        passage.fork = forks.first().copied().filter(|&fork| encloses_all(flow, fork, join));
        let mut pending = if passage.fork.is_some() { Vec::new() } else { forks };
        let mut followed = FxHashSet::from_iter([join]);
        while let Some(block) = pending.pop() {
            if followed.insert(block) {
                passage.add(block);
                pending.extend(ir.successors(block));
            }
        }
        passage
    }

    fn add(&mut self, block: Block) {
        let is_new = self.members.insert(block);
        self.listed.extend(is_new.then_some(block));
    }

    fn contains(&self, block: Block) -> bool {
        let tree = &self.flow.dominators;
        let is_between = |fork| tree.dominates(fork, block) && !tree.dominates(self.join, block);
        self.members.contains(&block) || self.fork.is_some_and(is_between)
    }

    /// Whether a wave comes to `block` before any other incoming block. The phi's own block does
    /// when it repeats, since all lanes that go on then take its value.
    pub(crate) fn starts_at(&self, block: Block) -> bool {
        block == self.join || !self.is_continued_at(block)
    }

    fn is_continued_at(&self, block: Block) -> bool {
        self.flow.predecessors(block).any(|previous| self.contains(previous))
    }

    /// The blocks from which a wave enters midway, having passed no incoming block.
    pub(crate) fn side_entries(&self) -> Vec<Block> {
        let mut seen = FxHashSet::default();
        let midway = self.listed.iter().filter(|&&block| self.is_continued_at(block));
        let previous = midway.flat_map(|&block| self.flow.predecessors(block));
        previous.filter(|&block| !self.contains(block) && seen.insert(block)).collect()
    }
}

/// Whether `fork` and `join` are the only ways into and out of the blocks between them.
fn encloses_all(flow: &Flow, fork: Block, join: Block) -> bool {
    let repeats_only_whole = flow.runs_once(fork) || flow.bottom_of_loop(fork).is_some();
    flow.dominators.dominates(fork, join)
        && flow.loops.innermost(fork) == flow.loops.innermost(join)
        && repeats_only_whole
}
