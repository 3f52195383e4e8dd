//! `cse`: replaces an op by an equal one that dominates it, in any dialect. It must be pure, or
//! only read memory that nothing has written in between. A load also gets what was just stored.
//!
//! ```text
//! %a = load %p; store %x, %q; %b = load %p; %c = load %q; use %b, %c
//!   =>   %a = load %p; store %x, %q; use %a, %x
//! ```
//!
//! Blocks are visited in the dominator tree's preorder, and an op's regions right after the op.
//! A block is open from its visit to the end of its subtree, and never again, so the table needs
//! no scopes: an entry counts while its block is open, and is overwritten afterwards.

mod memory;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use phiral_sdk::memory::{AliasAnalysis, Memory};
use phiral_sdk::{Block, HandleSet, Ir, Op, Pass, Region, Traits, Value};
use rustc_hash::FxBuildHasher;

use memory::Contents;

phiral_sdk::register!(Pass::on_containers("cse", "Merges ops that compute the same thing", run));

/// Room for so many spares most functions the growth of a table.
const USUAL_OPS: usize = 112;

/// What is left to do, the next step on top.
enum Step {
    Open(Block),
    /// Visit this op and the rest of its block.
    Resume(Op),
    /// The regions of this op are done.
    Leave(Op),
    Close(Block),
    /// From here on, only ops that were seen under this op, or none, are in sight.
    Within(Op),
}

struct Seen {
    hash: u64,
    op: Op,
    /// The innermost op around it that values cannot be carried into.
    barrier: Op,
}

struct Eliminator<'a> {
    table: HashTable<Seen>,
    open: HandleSet<Block>,
    steps: Vec<Step>,
    barrier: Op,
    contents: Contents<'a>,
    /// The ops that got a known value in place of a load. Folding them may reveal more addresses.
    may_fold: HandleSet<Op>,
    merged: usize,
    loads: usize,
}

fn run(ir: &mut Ir, root: Op) {
    let (alias, table, open) =
        (AliasAnalysis::new(root), HashTable::with_capacity(USUAL_OPS), HandleSet::default());
    let (contents, steps, may_fold) =
        (Contents::new(root, &alias), Vec::new(), HandleSet::default());
    let mut pass =
        Eliminator { table, open, steps, barrier: root, contents, may_fold, merged: 0, loads: 0 };
    pass.schedule_regions(ir, root);
    while let Some(step) = pass.steps.pop() {
        match step {
            Step::Open(block) => {
                pass.open.insert(block);
                pass.steps.extend(ir.first_op(block).map(Step::Resume));
            }
            Step::Resume(op) => pass.visit_from(ir, op),
            Step::Leave(owner) => pass.steps.extend(ir.next_op(owner).map(Step::Resume)),
            Step::Close(block) => _ = pass.open.remove(block),
            Step::Within(barrier) => pass.barrier = barrier,
        }
    }
    ir.count("ops merged", pass.merged);
    ir.count("loads replaced", pass.loads);
}

impl Eliminator<'_> {
    fn visit_from(&mut self, ir: &mut Ir, first: Op) {
        let mut next = Some(first);
        while let Some(op) = next {
            next = ir.next_op(op);
            if !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED) {
                self.steps.push(Step::Leave(op));
                return self.schedule_regions(ir, op);
            }
            // Asking the dialect about an instance costs most, so it comes last.
            let traits = ir.declared_traits(op);
            let is_always_pure = traits.contains(Traits::PURE);
            if traits.contains(Traits::TERMINATOR)
                || !is_always_pure && self.visit_transfer(ir, op)
                || ir.results(op).is_empty()
            {
                continue;
            }
            if self.may_fold.contains(op)
                && ir.has(op, Traits::PURE)
                && !ir.is_phi(op)
                && let Some(value) = ir.fold(op)
                && ir.results(op) != [value]
            {
                self.replace(ir, op, value);
            } else if let Some(earlier) = self.find_or_remember(ir, op, is_always_pure) {
                merge(ir, earlier, op);
                self.merged += 1;
            }
        }
    }

    /// Returns whether `op` is a load or a store.
    fn visit_transfer(&mut self, ir: &mut Ir, op: Op) -> bool {
        let Some(transfer) = ir.op_interface::<dyn Memory>(op).and_then(|it| it.transfer(ir, op))
        else {
            return false;
        };
        let is_open = |ir: &Ir, op| ir.block_of(op).is_some_and(|block| self.open.contains(block));
        if let Some((earlier, value)) =
            self.contents.find_or_remember(ir, op, &transfer, self.barrier, is_open)
        {
            if ir.results(earlier) == [value] {
                ir.intersect_hints(earlier, op);
            }
            self.replace(ir, op, value);
            self.loads += 1;
        }
        true
    }

    fn replace(&mut self, ir: &mut Ir, op: Op, value: Value) {
        ir.users(ir.result(op)).for_each(|user| _ = self.may_fold.insert(user));
        ir.replace(op, value);
    }

    fn find_or_remember(&mut self, ir: &Ir, op: Op, is_always_pure: bool) -> Option<Op> {
        let barrier = self.barrier;
        let hash = ir.computation_hash(op) ^ FxBuildHasher.hash_one(barrier);
        let matches = |seen: &Seen| {
            seen.hash == hash && seen.barrier == barrier && ir.computes_same(seen.op, op)
        };
        match self.table.entry(hash, matches, |seen| seen.hash) {
            Entry::Vacant(vacant) => _ = vacant.insert(Seen { hash, op, barrier }),
            Entry::Occupied(mut occupied) => {
                let seen = occupied.get_mut();
                let is_open = ir.block_of(seen.op).is_some_and(|block| self.open.contains(block));
                let is_repeatable =
                    |op| ir.has(op, Traits::PURE) || self.contents.is_repeatable(ir, op);
                let gives_same = || {
                    is_repeatable(op)
                        && is_repeatable(seen.op)
                        && (ir.has(op, Traits::PURE) || self.contents.is_unchanged(ir, seen.op, op))
                };
                if is_open && (is_always_pure || gives_same()) {
                    return Some(seen.op);
                }
                seen.op = op;
            }
        }
        None
    }

    fn schedule_regions(&mut self, ir: &Ir, owner: Op) {
        // An unknown op may well be isolated.
        if ir.has(owner, Traits::UNREGISTERED) {
            self.steps.push(Step::Within(self.barrier));
            self.barrier = owner;
        }
        let start = self.steps.len();
        for &region in ir.regions(owner) {
            self.list_blocks(ir, region);
        }
        self.steps[start..].reverse();
    }

    /// Appends the steps for `region`, first to last. Each unreachable block stands alone.
    fn list_blocks(&mut self, ir: &Ir, region: Region) {
        let alone = |block: Block| [Step::Open(block), Step::Close(block)];
        if ir.blocks(region).nth(1).is_none() {
            return self.steps.extend(ir.blocks(region).flat_map(alone));
        }
        let tree = ir.dominators(region);
        let mut path: Vec<Block> = Vec::new();
        for &block in tree.preorder() {
            let depth = tree.depth(block).unwrap_or_default();
            self.steps.extend(path.drain(depth..).map(Step::Close));
            self.steps.push(Step::Open(block));
            path.push(block);
        }
        self.steps.extend(path.into_iter().map(Step::Close));
        self.steps.extend(ir.blocks(region).filter(|&block| !tree.contains(block)).flat_map(alone));
    }
}

fn merge(ir: &mut Ir, earlier: Op, later: Op) {
    ir.intersect_hints(earlier, later);
    for index in 0..ir.results(later).len() {
        ir.replace_uses(ir.results(later)[index], ir.results(earlier)[index]);
    }
    ir.erase(later);
}
