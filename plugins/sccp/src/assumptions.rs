//! What the branches and assertions that dominate a use tell of the value that it reads.

use phiral_sdk::dataflow::{Assumption, IntRange, IntRanges};
use phiral_sdk::{Block, HandleMap, Ir, Op, Region, Use, Value};
use rustc_hash::FxHashMap;

/// Each use directly in `region` at which a value is known to lie in a range, definitions first.
pub(crate) fn at_uses(ir: &Ir, region: Region) -> Vec<(Use, IntRange)> {
    let tree = ir.dominators(region);
    let mut walk = Walk::default();
    // For each block on the way from the entry, how long the trail was before it.
    let mut marks: Vec<usize> = Vec::new();
    for &block in tree.preorder() {
        if let Some(mark) = marks.drain(tree.depth(block).unwrap_or_default()..).next() {
            walk.forget_since(mark);
        }
        marks.push(walk.trail.len());
        if let Some(entering) = walk.on_entry.remove(block) {
            entering.iter().for_each(|assumption| walk.assume(assumption));
        }
        ir.ops(block)
            .filter(|&op| !ir.is_phi(op) && !ir.is_debug(op))
            .for_each(|op| walk.visit(ir, block, op));
    }
    walk.found
}

#[derive(Default)]
struct Walk {
    known: HandleMap<Value, IntRange>,
    /// Each change to `known`, with what it replaced.
    trail: Vec<(Value, Option<IntRange>)>,
    /// For a block that only one edge leads to, what holds on that edge.
    on_entry: HandleMap<Block, Vec<Assumption>>,
    found: Vec<(Use, IntRange)>,
}

impl Walk {
    fn assume(&mut self, &Assumption { value, range, .. }: &Assumption) {
        let old = self.known.get(value).copied();
        self.trail.push((value, old));
        self.known.insert(value, old.and_then(|old| old.intersection(range)).unwrap_or(range));
    }

    fn forget_since(&mut self, mark: usize) {
        for (value, old) in self.trail.drain(mark..).rev() {
            *self.known.slot(value) = old;
        }
    }

    fn note(&mut self, ir: &Ir, site: Use) {
        let known = self.known.get(ir.operand(site.op, site.index as usize));
        self.found.extend(known.map(|&range| (site, range)));
    }

    fn visit(&mut self, ir: &Ir, block: Block, op: Op) {
        (0..ir.operands(op).len() as u32).for_each(|index| self.note(ir, Use { op, index }));
        let stated = ir.op_interface::<dyn IntRanges>(op).filter(|_| ir.results(op).is_empty());
        let assumptions = stated.map(|it| it.assumptions(ir, op)).unwrap_or_default();
        if ir.block_refs(op).is_empty() {
            assumptions.iter().for_each(|assumption| self.assume(assumption));
        } else {
            self.leave(ir, block, ir.block_refs(op), assumptions);
        }
    }

    fn leave(&mut self, ir: &Ir, block: Block, targets: &[Block], assumptions: Vec<Assumption>) {
        let mut edges: FxHashMap<Block, usize> = FxHashMap::default();
        targets.iter().for_each(|&to| *edges.entry(to).or_default() += 1);
        let mut on_edge: FxHashMap<Block, Vec<Assumption>> = FxHashMap::default();
        for assumption in assumptions {
            if let Some(&to) = targets.get(assumption.successor).filter(|to| edges[to] == 1) {
                on_edge.entry(to).or_default().push(assumption);
            }
        }
        for site in ir.block_uses(block).filter(|site| ir.is_phi(site.op)) {
            let mark = self.trail.len();
            let own = ir.block_of(site.op).and_then(|to| on_edge.get(&to));
            own.into_iter().flatten().for_each(|assumption| self.assume(assumption));
            self.note(ir, site);
            self.forget_since(mark);
        }
        for (to, assumptions) in on_edge {
            if ir.predecessors(to).nth(1).is_none() {
                self.on_entry.insert(to, assumptions);
            }
        }
    }
}
