//! Joining bodies, for work on a whole module.

use phiral_sdk::abi::Tag;
use phiral_sdk::{Attr, Block, HandleMap, Op, Span, Value};
use smallvec::SmallVec;

use super::{Body, NewOp};

impl Body {
    /// Copies all of `source`, which is verified, to the end of the top block. Spans move by
    /// `offset`.
    pub fn append(&mut self, source: &Self, offset: u32) {
        let mut values: HandleMap<Value, Value> = HandleMap::default();
        let mut blocks: HandleMap<Block, Block> = HandleMap::default();
        let mut copied = Vec::new();
        let mut pending = vec![(Self::TOP, Self::TOP)];
        while let Some((from, to)) = pending.pop() {
            blocks.insert(from, to);
            self.set_block_label(to, source.block_label(from));
            for &argument in source.arguments(from) {
                let copy = self.add_argument(to, source.value(argument).ty);
                self.set_value_label(copy, source.value_label(argument));
                values.insert(argument, copy);
            }
            for op in source.ops_in(from) {
                let copy = self.copy_without_references(source, op, to, offset);
                for (index, &result) in source.results(op).iter().enumerate() {
                    self.set_value_label(self.results(copy)[index], source.value_label(result));
                    values.insert(result, self.results(copy)[index]);
                }
                for (index, &region) in source.regions(op).iter().enumerate() {
                    for block in source.blocks_in(region) {
                        let new = self.create_block();
                        self.move_block(new, self.regions(copy)[index], Block::NONE);
                        pending.push((block, new));
                    }
                }
                copied.push((op, copy));
            }
        }
        for (op, copy) in copied {
            let mut translate = |&value: &Value| match (values.get(value), source.value(value)) {
                (Some(&copy), _) => copy,
                (None, data) if data.origin.tag == Tag::TERM => {
                    self.constant(data.ty, Attr::from_raw(data.origin.handle))
                }
                (None, data) => self.placeholder(data.ty),
            };
            let operands: SmallVec<[Value; 4]> =
                source.operands(op).iter().map(&mut translate).collect();
            let targets: SmallVec<[Block; 4]> = source
                .block_refs(op)
                .iter()
                .filter_map(|&block| blocks.get(block).copied())
                .collect();
            self.set_operands(copy, &operands);
            self.set_block_refs(copy, &targets);
        }
    }

    fn copy_without_references(&mut self, source: &Self, op: Op, block: Block, offset: u32) -> Op {
        let data = source.op(op);
        let types: SmallVec<[_; 2]> =
            source.results(op).iter().map(|&v| source.value(v).ty).collect();
        let new = NewOp {
            name: data.name,
            traits: data.traits,
            span: Span { start: data.span.start + offset, end: data.span.end + offset },
            operands: &[],
            result_types: &types,
            attrs: source.attrs(op),
            block_refs: &[],
            regions: source.regions(op).len() as u32,
        };
        self.create_op(&new, block, Op::NONE)
    }
}
