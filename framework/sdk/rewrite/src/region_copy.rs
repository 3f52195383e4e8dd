//! Cloning regions, within one [`Ir`] or from one into another.

use phiral_views::{
    Attr, Block, Field, HandleMap, HandleSet, InsertPoint, Ir, Label, Name, Op, OpSpec, Region,
    Span, Type, Value,
};

/// What stands for each value, block and op of the original in a copy.
#[derive(Default)]
#[allow(missing_docs)]
pub struct Mapping {
    pub values: HandleMap<Value, Value>,
    pub blocks: HandleMap<Block, Block>,
    pub ops: HandleMap<Op, Op>,
}

/// Blocks with all inside them, held apart from the [`Ir`] that they came from, so that they can
/// be pasted any number of times, also into another function.
#[derive(Default)]
pub struct RegionCopy {
    /// Each block comes after the one that holds its owner.
    blocks: Vec<BlockCopy>,
    constants: Vec<(Value, Type, Attr)>,
    captures: Vec<(Value, Type)>,
}

struct BlockCopy {
    original: Block,
    /// The op that holds it, and the position of the region; none for an outermost block.
    owner: Option<(Op, usize)>,
    name: Option<Vec<u8>>,
    arguments: Vec<ValueCopy>,
    ops: Vec<OpCopy>,
}

struct ValueCopy {
    original: Value,
    ty: Type,
    name: Option<Vec<u8>>,
}

struct OpCopy {
    original: Op,
    name: Name,
    operands: Vec<Value>,
    results: Vec<ValueCopy>,
    attrs: Vec<Field>,
    block_refs: Vec<Block>,
    regions: u32,
    span: Span,
}

impl RegionCopy {
    /// A copy of all blocks of `region`.
    pub fn of(ir: &Ir, region: Region) -> Self {
        Self::of_blocks(ir, &ir.blocks(region).collect::<Vec<_>>())
    }

    /// A copy of some blocks of one region. Its phis lack the incomings from the other blocks.
    pub fn of_blocks(ir: &Ir, outermost: &[Block]) -> Self {
        let mut listed: Vec<(Block, Option<(Op, usize)>)> =
            outermost.iter().map(|&block| (block, None)).collect();
        let (mut copy, mut is_copied) = (Self::default(), HandleSet::default());
        outermost.iter().for_each(|&block| _ = is_copied.insert(block));
        while let Some(&(original, owner)) = listed.get(copy.blocks.len()) {
            let mut ops = Vec::new();
            for op in ir.ops(original) {
                for (position, &region) in ir.regions(op).iter().enumerate() {
                    for block in ir.blocks(region) {
                        is_copied.insert(block);
                        listed.push((block, Some((op, position))));
                    }
                }
                ops.push(OpCopy::of(ir, op, &is_copied));
            }
            let (name, arguments) = (text(ir.block_label(original)), ir.arguments(original));
            let arguments = arguments.iter().map(|&value| ValueCopy::of(ir, value)).collect();
            copy.blocks.push(BlockCopy { original, owner, name, arguments, ops });
        }
        let mut seen = HandleSet::default();
        for &value in copy.blocks.iter().flat_map(|block| &block.ops).flat_map(|op| &op.operands) {
            let is_inside = ir.defining_block(value).is_some_and(|block| is_copied.contains(block));
            if !is_inside && seen.insert(value) {
                match ir.as_constant(value) {
                    Some(content) => copy.constants.push((value, ir.type_of(value), content)),
                    None => copy.captures.push((value, ir.type_of(value))),
                }
            }
        }
        copy
    }

    /// The values that it uses but does not define, pooled constants aside, with their types.
    pub fn captures(&self) -> &[(Value, Type)] {
        &self.captures
    }

    /// Builds the blocks in `region`, before `before` or else last, and returns the outermost.
    ///
    /// An argument that is in `mapping` already is not built. A capture or a successor from
    /// outside stays as it is unless it is in `mapping`, as it must be for another function.
    pub fn paste(
        &self,
        ir: &mut Ir,
        region: Region,
        before: Option<Block>,
        mapping: &mut Mapping,
    ) -> Vec<Block> {
        for &(original, ty, content) in &self.constants {
            mapping.values.insert(original, ir.constant(ty, content));
        }
        let (mut outermost, mut built) = (Vec::new(), Vec::new());
        for copy in &self.blocks {
            let block = ir.create_block();
            match copy.owner.and_then(|(op, at)| Some(ir.regions(*mapping.ops.get(op)?)[at])) {
                Some(inner) => ir.move_block(block, inner, None),
                None => {
                    ir.move_block(block, region, before);
                    outermost.push(block);
                }
            }
            mapping.blocks.insert(copy.original, block);
            if let Some(name) = &copy.name {
                ir.set_block_label(block, Label::Text(name));
            }
            for argument in &copy.arguments {
                if mapping.values.get(argument.original).is_none() {
                    let value = ir.add_argument(block, argument.ty);
                    argument.bind(ir, value, mapping);
                }
            }
            built.extend(copy.ops.iter().map(|op| (op, op.build(ir, block, mapping))));
        }
        // A use may come before its definition, so ops are linked only once all exist.
        for (copy, op) in built {
            copy.link(ir, op, mapping);
        }
        outermost
    }
}

/// Copies `op` with all inside it to `point`, such as a function or a structured loop. The copy
/// reads what `mapping` has for a value, and is then added to it.
pub fn copy_op(ir: &mut Ir, op: Op, point: InsertPoint, mapping: &mut Mapping) -> Op {
    let regions: Vec<RegionCopy> =
        ir.regions(op).iter().map(|&it| RegionCopy::of(ir, it)).collect();
    let copy = ir.clone_op(op, point);
    let operands = ir.operands(op).iter().map(|&it| *mapping.values.get(it).unwrap_or(&it));
    ir.set_operands(copy, &operands.collect::<Vec<_>>());
    for (&old, &new) in ir.results(op).iter().zip(ir.results(copy)) {
        mapping.values.insert(old, new);
    }
    for (blocks, region) in regions.iter().zip(ir.regions(copy).to_vec()) {
        blocks.paste(ir, region, None, mapping);
    }
    mapping.ops.insert(op, copy);
    copy
}

/// Numbers belong to the text that they were read from.
fn text(label: Label<'_>) -> Option<Vec<u8>> {
    if let Label::Text(text) = label { Some(text.to_vec()) } else { None }
}

impl ValueCopy {
    fn of(ir: &Ir, original: Value) -> Self {
        Self { original, ty: ir.type_of(original), name: text(ir.label(original)) }
    }

    fn bind(&self, ir: &mut Ir, value: Value, mapping: &mut Mapping) {
        mapping.values.insert(self.original, value);
        if let Some(name) = &self.name {
            ir.set_label(value, Label::Text(name));
        }
    }
}

impl OpCopy {
    fn of(ir: &Ir, op: Op, is_copied: &HandleSet<Block>) -> Self {
        let (operands, block_refs) = if ir.is_phi(op) {
            ir.incomings(op).filter(|&(_, from)| is_copied.contains(from)).unzip()
        } else {
            (ir.operands(op).to_vec(), ir.block_refs(op).to_vec())
        };
        Self {
            original: op,
            name: ir.op_name(op),
            operands,
            results: ir.results(op).iter().map(|&value| ValueCopy::of(ir, value)).collect(),
            attrs: ir.attrs(op).to_vec(),
            block_refs,
            regions: ir.regions(op).len() as u32,
            span: ir.span(op),
        }
    }

    fn build(&self, ir: &mut Ir, block: Block, mapping: &mut Mapping) -> Op {
        let types: Vec<Type> = self.results.iter().map(|result| result.ty).collect();
        let spec = OpSpec::new(self.name).results(&types).attrs(&self.attrs);
        let op = ir.create_op(InsertPoint::End(block), spec.regions(self.regions).span(self.span));
        for (index, result) in self.results.iter().enumerate() {
            let value = ir.results(op)[index];
            result.bind(ir, value, mapping);
        }
        mapping.ops.insert(self.original, op);
        op
    }

    fn link(&self, ir: &mut Ir, op: Op, mapping: &Mapping) {
        let values = self.operands.iter().map(|&it| *mapping.values.get(it).unwrap_or(&it));
        ir.set_operands(op, &values.collect::<Vec<_>>());
        if !self.block_refs.is_empty() {
            let blocks = self.block_refs.iter().map(|&it| *mapping.blocks.get(it).unwrap_or(&it));
            ir.set_block_refs(op, &blocks.collect::<Vec<_>>());
        }
    }
}
