//! Which op holds which.

use std::collections::HashSet;

use phiral_sdk::abi::RawOp;
use phiral_sdk::{Block, Op, Span, Traits, Type, Value, name};

use super::Body;
use super::edit::bare_op;

/// The types of a function's arguments, and those with which it can be left.
type Signature = (Vec<Type>, HashSet<Vec<Type>>);

impl Body {
    /// The block that holds `op`.
    pub fn block_of(&self, op: Op) -> Block {
        self.op(op).block
    }

    /// The op whose region holds `op`.
    pub fn parent_op(&self, op: Op) -> Option<Op> {
        self.owner_of(self.op(op).block).some()
    }

    /// The last op of `block`, or none.
    pub fn last_op(&self, block: Block) -> Op {
        self.block(block).last
    }

    /// The block of an op that has one region of one block, and no values.
    pub fn only_block(&self, op: Op) -> Option<Block> {
        let &[region] = self.regions(op) else { return None };
        let block = self.region(region).first.some()?;
        let values = self.operands(op).len() + self.results(op).len() + self.arguments(block).len();
        (block == self.region(region).last && values == 0).then_some(block)
    }

    /// The ops directly in the regions of `op`.
    pub(crate) fn children(&self, op: Op) -> impl Iterator<Item = Op> + '_ {
        let blocks = self.regions(op).iter().flat_map(|&region| self.blocks_in(region));
        blocks.flat_map(|block| self.ops_in(block))
    }

    /// Whether any op is inside `op`.
    pub fn has_nested_ops(&self, op: Op) -> bool {
        self.children(op).next().is_some()
    }

    /// Whether `op` defines a value for its neighbours, or may use one of theirs.
    pub fn may_share_values(&self, op: Op) -> bool {
        self.operands(op).len() + self.results(op).len() > 0
            || !self.traits(op).contains(Traits::ISOLATED) && self.has_nested_ops(op)
    }

    /// The ops, at any depth, that have regions and are isolated from above.
    pub fn isolated_ops(&self) -> Vec<Op> {
        let mut owners: Vec<Op> = self.rows.regions.iter().map(|region| region.owner).collect();
        owners.retain(|&op| !self.is_erased(op) && self.traits(op).contains(Traits::ISOLATED));
        owners.dedup();
        owners
    }

    pub(crate) fn wrap_top_level(&mut self) -> Op {
        let ops: Vec<Op> = self.ops_in(Self::TOP).collect();
        let new = RawOp {
            span: ops.first().map_or_else(Span::default, |&first| self.span(first)),
            ..bare_op(name!("phiral.top_level"), &[], 1, Self::TOP)
        };
        let traits = Traits::ISOLATED | Traits::GRAPH_REGIONS | Traits::NO_TERMINATOR;
        let (wrapper, block) = (self.create_op(&new, traits), self.create_block());
        self.move_block(block, self.regions(wrapper)[0], Block::NONE);
        ops.into_iter().for_each(|op| self.move_op(op, block, Op::NONE));
        wrapper
    }

    pub(crate) fn unwrap_top_level(&mut self, wrapper: Op) {
        let ops: Vec<Op> = self.children(wrapper).collect();
        ops.into_iter().for_each(|op| self.move_op(op, Self::TOP, wrapper));
        self.erase_op(wrapper);
    }

    /// What the body of `function` takes and gives back, whatever its dialect.
    pub fn signature(&self, function: Op) -> Signature {
        let types = |values: &[Value]| values.iter().map(|&it| self.value(it).ty).collect();
        let blocks = || self.regions(function).iter().take(1).flat_map(|&it| self.blocks_in(it));
        let exits =
            blocks().map(|it| self.last_op(it)).filter(|&op| self.block_refs(op).is_empty());
        let given = exits.map(|op| self.operands(op)).filter(|values| !values.is_empty());
        (
            types(blocks().next().map_or(&[], |entry| self.arguments(entry))),
            given.map(types).collect(),
        )
    }
}
