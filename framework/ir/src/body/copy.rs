//! Copying ops from one body to another, to join a module's units and to part them again.

use phiral_sdk::abi::{RawOp, Slice, Tag};
use phiral_sdk::{Attr, Block, Field, Name, Op, SYM_NAME, Span, Symbol, Traits, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Body;
use super::edit::bare_op;

/// An op without its values, and with nothing in its regions but one empty block if they had any.
#[derive(Clone, PartialEq, Eq)]
pub struct Shell {
    name: Name,
    traits: Traits,
    attrs: Box<[Field]>,
    /// For each region, whether it has blocks.
    regions: SmallVec<[bool; 8]>,
}

impl Shell {
    /// The op's attributes.
    pub fn attrs(&self) -> &[Field] {
        &self.attrs
    }

    /// The symbol that the op defines.
    pub fn symbol(&self) -> Option<Symbol> {
        Symbol::defined_by(Field::find(&self.attrs, &SYM_NAME)?)
    }
}

impl Body {
    /// The shell of `op`.
    pub fn shell(&self, op: Op) -> Shell {
        let regions = self.regions(op).iter().map(|&it| self.region(it).first != Block::NONE);
        let (name, traits) = (self.name(op), self.traits(op));
        Shell { name, traits, attrs: self.attrs(op).into(), regions: regions.collect() }
    }

    /// Creates the op that `shell` describes, at the end of `block`.
    pub fn add_shell(&mut self, shell: &Shell, block: Block, span: Span) -> Op {
        let new = bare_op(shell.name, &shell.attrs, shell.regions.len(), block);
        let op = self.create_op(&RawOp { span, ..new }, shell.traits);
        for (index, _) in shell.regions.iter().enumerate().filter(|(_, has_blocks)| **has_blocks) {
            let block = self.create_block();
            self.move_block(block, self.regions(op)[index], Block::NONE);
        }
        op
    }

    /// A body of `op` alone, in which all spans are `span`, and the handle that it has there. That
    /// is the same for any op.
    pub fn extract(&self, op: Op, span: Span) -> (Self, Op) {
        let mut alone = Self::with_capacity(0);
        alone.append(self, &[op], Self::TOP, |_| span);
        alone.forget_edits();
        let op = alone.last_op(Self::TOP);
        (alone, op)
    }

    /// Copies `ops` of `source`, and all inside them, to the end of `block`. Equal IR gives equal
    /// copies, whatever edits it has been through.
    pub fn append(
        &mut self,
        source: &Self,
        ops: &[Op],
        block: Block,
        moved: impl Fn(Span) -> Span,
    ) {
        let mut values: FxHashMap<Value, Value> = FxHashMap::default();
        let mut blocks: FxHashMap<Block, Block> = FxHashMap::default();
        let mut copied = Vec::new();
        let mut pending = vec![(ops.to_vec(), block)];
        while let Some((ops, to)) = pending.pop() {
            for op in ops {
                let copy = self.copy_without_references(source, op, to, moved(source.span(op)));
                for (index, &result) in source.results(op).iter().enumerate() {
                    self.set_value_label(self.results(copy)[index], source.value_label(result));
                    values.insert(result, self.results(copy)[index]);
                }
                for (index, &region) in source.regions(op).iter().enumerate() {
                    // Of two blocks with one label the older keeps it, so their ages are copied too.
                    let mut by_age: Vec<Block> = source.blocks_in(region).collect();
                    by_age.sort_unstable();
                    for old in by_age {
                        blocks.insert(old, self.copy_without_ops(source, old, &mut values));
                    }
                    let start = pending.len();
                    for old in source.blocks_in(region) {
                        self.move_block(blocks[&old], self.regions(copy)[index], Block::NONE);
                        pending.push((source.ops_in(old).collect(), blocks[&old]));
                    }
                    // In the written order, so that use lists are as if the text had been read.
                    pending[start..].reverse();
                }
                copied.push((op, copy));
            }
        }
        for (op, copy) in copied {
            let mut translate = |value: &Value| match (values.get(value), source.value(*value)) {
                (Some(&copy), _) => copy,
                (None, data) if data.origin.tag == Tag::TERM => {
                    self.constant(data.ty, Attr::from_raw(data.origin.handle))
                }
                (None, data) => self.placeholder(data.ty),
            };
            let operands: SmallVec<[Value; 4]> =
                source.operands(op).iter().map(&mut translate).collect();
            // One that was not copied becomes a block in no region, which the verifier refuses.
            let target =
                |old: &Block| blocks.get(old).copied().unwrap_or_else(|| self.create_block());
            let targets: SmallVec<[Block; 4]> = source.block_refs(op).iter().map(target).collect();
            self.set_operands(copy, &operands);
            self.set_block_refs(copy, &targets);
        }
    }

    fn copy_without_ops(
        &mut self,
        source: &Self,
        block: Block,
        values: &mut FxHashMap<Value, Value>,
    ) -> Block {
        let copy = self.create_block();
        self.set_block_label(copy, source.block_label(block));
        for &argument in source.arguments(block) {
            let new = self.add_argument(copy, source.value(argument).ty);
            self.set_value_label(new, source.value_label(argument));
            values.insert(argument, new);
        }
        copy
    }

    fn copy_without_references(&mut self, source: &Self, op: Op, block: Block, span: Span) -> Op {
        let types: SmallVec<[_; 2]> =
            source.results(op).iter().map(|&v| source.value(v).ty).collect();
        let new = bare_op(source.name(op), source.attrs(op), source.regions(op).len(), block);
        self.create_op(&RawOp { span, result_types: Slice::new(&types), ..new }, source.traits(op))
    }
}
