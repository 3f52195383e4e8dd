//! Cached analyses. An answer is always true of the IR at the moment of asking, so no pass
//! declares what it preserves.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::abi::host;
use crate::{Block, DominatorTree, Ir, Loops, Name, Op, Region};

/// The answers for one version of the control flow, so that asking again costs nothing.
#[derive(Default)]
pub(super) struct Snapshots {
    version: u64,
    trees: FxHashMap<(Region, bool), Rc<DominatorTree>>,
    loops: FxHashMap<Region, Rc<Loops>>,
}

impl Ir {
    /// A number that changes with every edit to blocks or edges.
    pub fn cfg_version(&self) -> u64 {
        host!(self.cfg_version())
    }

    fn current_snapshots(&self) -> std::cell::RefMut<'_, Snapshots> {
        let (mut snapshots, version) = (self.snapshots.borrow_mut(), self.cfg_version());
        if snapshots.version != version {
            *snapshots = Snapshots { version, ..Snapshots::default() };
        }
        snapshots
    }

    /// The reachable blocks of `region`, each before its successors, back edges aside.
    pub fn reverse_postorder(&self, region: Region) -> Vec<Block> {
        let order = host!(self.reverse_postorder(region)).lent().to_vec();
        self.stop_if_interrupted();
        order
    }

    /// The dominator tree of `region`. After an edit to blocks or edges, ask again: that takes
    /// time in the size of the region, so make such edits in batches.
    pub fn dominators(&self, region: Region) -> Rc<DominatorTree> {
        self.tree(region, false)
    }

    /// The post-dominator tree of `region`. It has every block; its roots are the exits, and one
    /// block of each endless loop.
    pub fn post_dominators(&self, region: Region) -> Rc<DominatorTree> {
        self.tree(region, true)
    }

    fn tree(&self, region: Region, post: bool) -> Rc<DominatorTree> {
        let build = || {
            let nodes = host!(self.dominators(region, post)).get();
            self.stop_if_interrupted();
            Rc::new(DominatorTree::new(nodes))
        };
        Rc::clone(self.current_snapshots().trees.entry((region, post)).or_insert_with(build))
    }

    /// The natural loops of `region`.
    pub fn loops(&self, region: Region) -> Rc<Loops> {
        let build = || {
            let forest = host!(self.loops(region));
            self.stop_if_interrupted();
            Rc::new(Loops::new(forest.loops.get(), forest.blocks.get()))
        };
        Rc::clone(self.current_snapshots().loops.entry(region).or_insert_with(build))
    }

    /// The result of a registered `Analysis` on `function` as it is now.
    pub fn analysis(&self, name: impl Into<Name>, function: Op) -> Vec<u8> {
        let name = name.into();
        let result = host!(self.analysis(name, function)).get().to_vec();
        self.stop_if_interrupted();
        result
    }
}
