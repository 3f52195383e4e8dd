//! `cse`: replaces a pure op by an equal one that dominates it, in any dialect.
//!
//! Blocks are visited in the dominator tree's preorder, and an op's regions right after the op.
//! A block is open from its visit to the end of its subtree, and never again, so the table needs
//! no scopes: an entry counts while its block is open, and is overwritten afterwards.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use phiral_sdk::{Block, HandleSet, Ir, Op, Pass, Region, Traits};

phiral_sdk::register!(Pass::on_functions("cse", "Merges ops that compute the same thing", run));

/// What is left to do, the next step on top.
enum Step {
    Open(Block),
    /// Visit this op and the rest of its block.
    Resume(Op),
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

struct Eliminator {
    table: HashTable<Seen>,
    open: HandleSet<Block>,
    steps: Vec<Step>,
    barrier: Op,
    merged: usize,
}

fn run(ir: &mut Ir, function: Op) {
    let (table, open) = (HashTable::new(), HandleSet::default());
    let mut pass = Eliminator { table, open, steps: Vec::new(), barrier: function, merged: 0 };
    pass.schedule_regions(ir, function);
    while let Some(step) = pass.steps.pop() {
        match step {
            Step::Open(block) => {
                pass.open.insert(block);
                pass.steps.extend(ir.first_op(block).map(Step::Resume));
            }
            Step::Resume(op) => pass.visit_from(ir, op),
            Step::Close(block) => _ = pass.open.remove(block),
            Step::Within(barrier) => pass.barrier = barrier,
        }
    }
    ir.count("ops merged", pass.merged);
}

impl Eliminator {
    fn visit_from(&mut self, ir: &mut Ir, first: Op) {
        let mut next = Some(first);
        while let Some(op) = next {
            next = ir.next_op(op);
            if !ir.regions(op).is_empty() {
                self.steps.extend(next.map(Step::Resume));
                return self.schedule_regions(ir, op);
            }
            if can_merge(ir, op)
                && let Some(earlier) = self.find_or_remember(ir, op)
            {
                merge(ir, earlier, op);
                self.merged += 1;
            }
        }
    }

    fn find_or_remember(&mut self, ir: &Ir, op: Op) -> Option<Op> {
        let (hash, barrier) = (ir.computation_hash(op) ^ spread(self.barrier), self.barrier);
        let matches = |seen: &Seen| {
            seen.hash == hash && seen.barrier == barrier && ir.computes_same(seen.op, op)
        };
        match self.table.entry(hash, matches, |seen| seen.hash) {
            Entry::Vacant(vacant) => _ = vacant.insert(Seen { hash, op, barrier }),
            Entry::Occupied(mut occupied) => {
                let earlier = &mut occupied.get_mut().op;
                if ir.block_of(*earlier).is_some_and(|block| self.open.contains(block)) {
                    return Some(*earlier);
                }
                *earlier = op;
            }
        }
        None
    }

    fn schedule_regions(&mut self, ir: &Ir, owner: Op) {
        let traits = ir.traits(owner);
        // An unknown op may well be isolated.
        if traits.contains(Traits::ISOLATED) || traits.contains(Traits::UNREGISTERED) {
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

fn spread(barrier: Op) -> u64 {
    (phiral_sdk::Handle::index(barrier) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn can_merge(ir: &Ir, op: Op) -> bool {
    !ir.results(op).is_empty() && {
        let traits = ir.traits(op);
        traits.contains(Traits::PURE) && !traits.contains(Traits::TERMINATOR)
    }
}

fn merge(ir: &mut Ir, earlier: Op, later: Op) {
    ir.intersect_hints(earlier, later);
    for index in 0..ir.results(later).len() {
        ir.replace_uses(ir.results(later)[index], ir.results(earlier)[index]);
    }
    ir.erase(later);
}
