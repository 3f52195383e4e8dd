//! Which ops and values an effect depends on.
//!
//! An op is live if it cannot be removed and the op around it is live, or if something live reads
//! it. An operand that is only passed on is read once an argument or result that receives it is.

use phiral_views::interfaces::RegionBranch;
use phiral_views::{Block, HandleMap, HandleSet, Ir, Op, Origin, Traits, Use, Value};
use rustc_hash::FxHashMap;

use crate::RegionFlow;

#[derive(Default)]
pub(super) struct Liveness {
    live: HandleSet<Op>,
    read: HandleSet<Value>,
    /// The removable ops directly inside live ones.
    candidates: Vec<Op>,
    /// The blocks that could lose arguments, and the ops that could lose results.
    blocks: Vec<Block>,
    owners: Vec<Op>,
    /// Those arguments and results, with the values that are read once they are.
    inputs: HandleMap<Value, Vec<Value>>,
    /// The operands that are only passed on, each with an input that gets it.
    passed: FxHashMap<Use, Value>,
    passing_ops: Vec<Op>,
    positions: HandleMap<Op, Vec<u32>>,
    pending_ops: Vec<Op>,
    pending_values: Vec<Value>,
}

impl Liveness {
    pub(super) fn of(ir: &Ir, root: Op) -> Self {
        let mut liveness = Self::default();
        liveness.enter(ir, root);
        loop {
            if let Some(value) = liveness.pending_values.pop() {
                liveness.read(ir, value);
            } else if let Some(op) = liveness.pending_ops.pop() {
                if !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED) {
                    liveness.follow_regions(ir, op);
                    liveness.enter(ir, op);
                }
                liveness.read_operands(ir, op);
            } else {
                return liveness;
            }
        }
    }

    /// The dead ops that are inside no other dead op.
    pub(super) fn dead_ops(&self) -> impl Iterator<Item = Op> {
        self.candidates.iter().copied().filter(|&op| !self.live.contains(op))
    }

    /// The live ops that pass operands to dead inputs, with the sorted positions of those.
    pub(super) fn dead_operands(&self) -> impl Iterator<Item = (Op, Vec<usize>)> {
        self.passing_ops.iter().filter_map(|&op| {
            let is_dead = |&&index: &&u32| self.is_dead(self.passed[&Use { op, index }]);
            let dead = self.positions.get(op)?.iter().filter(is_dead);
            let mut dead: Vec<usize> = dead.map(|&index| index as usize).collect();
            dead.sort_unstable();
            (!dead.is_empty()).then_some((op, dead))
        })
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied()
    }

    pub(super) fn owners(&self) -> impl Iterator<Item = Op> {
        self.owners.iter().copied()
    }

    /// Whether `input` can be removed from its block or its op.
    pub(super) fn is_dead(&self, input: Value) -> bool {
        self.inputs.get(input).is_some() && !self.read.contains(input)
    }

    fn keep(&mut self, op: Op) {
        if self.live.insert(op) {
            self.pending_ops.push(op);
        }
    }

    /// Sorts out the ops directly inside the live `owner`.
    fn enter(&mut self, ir: &Ir, owner: Op) {
        let mut branches = FxHashMap::default();
        for &region in ir.regions(owner) {
            for (index, block) in ir.blocks(region).enumerate() {
                ir.ops(block).for_each(|op| self.classify(ir, op));
                if index == 0 || ir.arguments(block).is_empty() {
                    continue;
                }
                let first_operand = |site: Use| {
                    let ranges =
                        branches.entry(site.op).or_insert_with(|| ir.successor_operands(site.op));
                    Some((site.op, ranges[site.index as usize].as_ref()?.start as u32))
                };
                let edges = ir.block_uses(block).filter(|site| !ir.is_phi(site.op));
                if let Some(edges) = edges.map(first_operand).collect::<Option<Vec<_>>>() {
                    self.follow_edges(ir, block, &edges);
                }
            }
        }
    }

    fn follow_edges(&mut self, ir: &Ir, block: Block, edges: &[(Op, u32)]) {
        self.blocks.push(block);
        for (offset, &argument) in (0..).zip(ir.arguments(block)) {
            self.inputs.slot(argument).get_or_insert_default();
            for &(op, first) in edges {
                self.pass(ir, Use { op, index: first + offset }, argument);
            }
        }
    }

    fn follow_regions(&mut self, ir: &Ir, owner: Op) {
        let can_drop = |it: &dyn RegionBranch| it.can_drop_values(ir, owner);
        if ir.op_interface::<dyn RegionBranch>(owner).is_some_and(can_drop)
            && let Some(flow) = RegionFlow::of(ir, owner)
        {
            self.owners.push(owner);
            self.blocks.extend(ir.regions(owner).iter().filter_map(|&it| ir.entry_block(it)));
            self.pending_values.extend(flow.unset);
            flow.passed.into_iter().for_each(|(site, input)| self.pass(ir, site, input));
        }
    }

    fn pass(&mut self, ir: &Ir, site: Use, input: Value) {
        self.read_after(input, ir.operand(site.op, site.index as usize));
        if let Some(other) = self.passed.insert(site, input) {
            // The operand can only go for both.
            self.read_after(input, other);
            self.read_after(other, input);
        } else {
            let positions = self.positions.slot(site.op).get_or_insert_default();
            if positions.is_empty() {
                self.passing_ops.push(site.op);
            }
            positions.push(site.index);
        }
    }

    fn read_after(&mut self, input: Value, value: Value) {
        if self.read.contains(input) {
            self.pending_values.push(value);
        } else {
            self.inputs.slot(input).get_or_insert_default().push(value);
        }
    }

    fn classify(&mut self, ir: &Ir, op: Op) {
        if ir.is_debug(op) {
            // Only erasing an op tells its debug users, so an argument that they read must stay.
            let arguments = ir.operands(op).iter().filter(|&&v| ir.defining_op(v).is_none());
            self.pending_values.extend(arguments);
        } else if ir.is_removable(op) {
            self.candidates.push(op);
        } else {
            self.keep(op);
        }
    }

    fn read_operands(&mut self, ir: &Ir, op: Op) {
        let passes_some = self.positions.get(op).is_some();
        for (index, &value) in (0..).zip(ir.operands(op)) {
            if !passes_some || !self.passed.contains_key(&Use { op, index }) {
                self.read(ir, value);
            }
        }
    }

    fn read(&mut self, ir: &Ir, value: Value) {
        if self.read.insert(value) {
            if let Some(following) = self.inputs.get_mut(value) {
                self.pending_values.append(following);
            }
            if let Origin::Result(op) = ir.origin(value) {
                self.keep(op);
            }
        }
    }
}
