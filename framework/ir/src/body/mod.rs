//! [`Body`]: the storage of one entity.
//!
//! Slot 0 of every table is a blank, so the handle 0 reads as "nothing" and needs no check.
//! Nothing is freed before the body is, so a stale handle finds an erased item, never another.
//! Methods that edit trust their handles: the host table has checked them.

mod copy;
mod edit;
mod layout;
mod nesting;
mod pool;
mod symbols;
mod uses;

use phiral_sdk::abi::{Tag, Tagged};
use phiral_sdk::{
    Attr, Block, Field, Handle, Label, Name, Op, Region, Span, Traits, Type, Use, Value,
};
use rustc_hash::FxHashMap;

pub use copy::Shell;
pub(crate) use edit::NewOp;
use pool::{List, Pool};
use uses::References;

/// The ops of one entity, with everything that they hold.
#[derive(Clone, PartialEq)]
pub struct Body {
    ops: Vec<OpData>,
    values: Vec<ValueData>,
    blocks: Vec<BlockData>,
    regions: Vec<RegionData>,
    operands: References<Value>,
    /// Those of phis come second, so that finding predecessors never walks past them.
    block_refs: [References<Block>; 2],
    /// Results and block arguments.
    definitions: Pool<Value>,
    region_lists: Pool<Region>,
    attrs: Pool<Field>,
    label_text: Vec<u8>,
    constants: FxHashMap<(Type, Attr), Value>,
    /// The traits of all ops that were ever created.
    seen_traits: Traits,
    edits: u64,
    cfg_edits: u64,
    /// Whether ops that were not edited themselves may have other ops around them now.
    pub(crate) is_rearranged: bool,
    /// The ops touched since a plugin last asked, while it watches.
    pub(crate) journal: Option<Vec<Op>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct OpData {
    pub(crate) name: Name,
    pub(crate) traits: Traits,
    pub(crate) span: Span,
    pub(crate) block: Block,
    pub(crate) previous: Op,
    pub(crate) next: Op,
    pub(crate) erased: bool,
    /// Whether it, or the type of one of its values, has changed since the body was read.
    pub(crate) is_edited: bool,
    /// Rises along a block, with gaps.
    pub(crate) order: u64,
    operands: List,
    results: List,
    block_refs: List,
    regions: List,
    attrs: List,
}

impl OpData {
    /// How many operands, results, regions and block references it has.
    #[inline]
    pub(crate) fn counts(&self) -> [usize; 4] {
        [self.operands.len(), self.results.len(), self.regions.len(), self.block_refs.len()]
    }

    const BLANK: Self = Self {
        name: Name::from_raw(0),
        traits: Traits::NONE,
        span: Span { start: 0, end: 0 },
        block: Block::NONE,
        previous: Op::NONE,
        next: Op::NONE,
        erased: true,
        is_edited: false,
        order: 0,
        operands: List::EMPTY,
        results: List::EMPTY,
        block_refs: List::EMPTY,
        regions: List::EMPTY,
        attrs: List::EMPTY,
    };
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ValueData {
    pub(crate) ty: Type,
    pub(crate) origin: Tagged,
    label: StoredLabel,
}

const NO_ORIGIN: Tagged = Tagged { tag: Tag::NONE, handle: 0 };

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BlockData {
    pub(crate) region: Region,
    pub(crate) previous: Block,
    pub(crate) next: Block,
    pub(crate) first: Op,
    pub(crate) last: Op,
    arguments: List,
    label: StoredLabel,
}

impl BlockData {
    const BLANK: Self = Self {
        region: Region::NONE,
        previous: Block::NONE,
        next: Block::NONE,
        first: Op::NONE,
        last: Op::NONE,
        arguments: List::EMPTY,
        label: StoredLabel::NONE,
    };
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RegionData {
    pub(crate) owner: Op,
    pub(crate) first: Block,
    pub(crate) last: Block,
}

/// A range of `label_text`, or one of the two special lengths.
#[derive(Clone, Copy, PartialEq)]
struct StoredLabel {
    start_or_number: u32,
    length: u32,
}

impl StoredLabel {
    const NONE: Self = Self { start_or_number: 0, length: 0 };
    const NUMBER_LENGTH: u32 = u32::MAX;
}

/// Which of `Body::block_refs` holds those of an op with these traits.
#[inline]
fn pool_for(traits: Traits) -> usize {
    traits.contains(Traits::PHI).into()
}

impl Body {
    /// The block that holds the top-level ops.
    pub const TOP: Block = Block::from_raw(1);

    /// An empty body, with room for about `ops` ops.
    pub fn with_capacity(ops: usize) -> Self {
        fn table<T>(blank: T, capacity: usize) -> Vec<T> {
            let mut table = Vec::with_capacity(capacity + 2);
            table.push(blank);
            table
        }
        let value =
            ValueData { ty: Type::from_raw(0), origin: NO_ORIGIN, label: StoredLabel::NONE };
        let region = RegionData { owner: Op::NONE, first: Block::NONE, last: Block::NONE };
        let mut body = Self {
            ops: table(OpData::BLANK, ops),
            values: table(value, ops),
            blocks: table(BlockData::BLANK, ops / 6),
            regions: table(region, 0),
            operands: References::with_capacity(ops * 2, ops),
            block_refs: [(); 2].map(|()| References::with_capacity(ops / 4, ops / 6)),
            definitions: Pool::with_capacity(ops),
            region_lists: Pool::with_capacity(0),
            attrs: Pool::with_capacity(ops * 2),
            label_text: Vec::new(),
            constants: FxHashMap::default(),
            seen_traits: Traits::NONE,
            edits: 0,
            cfg_edits: 0,
            is_rearranged: false,
            journal: None,
        };
        body.create_block();
        body
    }

    /// A count that rises with every edit.
    pub fn edits(&self) -> u64 {
        self.edits
    }

    pub(crate) fn cfg_edits(&self) -> u64 {
        self.cfg_edits
    }

    /// False if no op has `traits`.
    pub fn may_have(&self, traits: Traits) -> bool {
        self.seen_traits.contains(traits)
    }

    #[inline]
    pub(crate) fn has_op(&self, op: Op) -> bool {
        op.index() != 0 && op.index() < self.ops.len()
    }

    #[inline]
    pub(crate) fn has_value(&self, value: Value) -> bool {
        value.index() != 0 && value.index() < self.values.len()
    }

    #[inline]
    pub(crate) fn has_block(&self, block: Block) -> bool {
        block.index() != 0 && block.index() < self.blocks.len()
    }

    #[inline]
    pub(crate) fn has_region(&self, region: Region) -> bool {
        region.index() != 0 && region.index() < self.regions.len()
    }

    /// More than there are ops.
    pub(crate) fn op_limit(&self) -> usize {
        self.ops.len()
    }

    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub(crate) fn op(&self, op: Op) -> &OpData {
        &self.ops[op.index()]
    }

    #[inline]
    pub(crate) fn value(&self, value: Value) -> &ValueData {
        &self.values[value.index()]
    }

    #[inline]
    pub(crate) fn block(&self, block: Block) -> &BlockData {
        &self.blocks[block.index()]
    }

    #[inline]
    pub(crate) fn region(&self, region: Region) -> &RegionData {
        &self.regions[region.index()]
    }

    /// The op's full name.
    pub fn name(&self, op: Op) -> Name {
        self.op(op).name
    }

    /// The traits of the op's definition.
    pub fn traits(&self, op: Op) -> Traits {
        self.op(op).traits
    }

    /// The op's place in the source.
    pub fn span(&self, op: Op) -> Span {
        self.op(op).span
    }

    /// Whether `op` is erased.
    pub fn is_erased(&self, op: Op) -> bool {
        self.op(op).erased
    }

    #[inline]
    pub(crate) fn operands(&self, op: Op) -> &[Value] {
        self.operands.targets(self.op(op).operands)
    }

    /// The op's results.
    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        self.definitions.get(self.op(op).results)
    }

    #[inline]
    pub(crate) fn block_refs(&self, op: Op) -> &[Block] {
        let data = self.op(op);
        self.block_refs[pool_for(data.traits)].targets(data.block_refs)
    }

    /// The op's regions.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.region_lists.get(self.op(op).regions)
    }

    /// The op's attributes.
    #[inline]
    pub fn attrs(&self, op: Op) -> &[Field] {
        self.attrs.get(self.op(op).attrs)
    }

    #[inline]
    pub(crate) fn arguments(&self, block: Block) -> &[Value] {
        self.definitions.get(self.block(block).arguments)
    }

    /// The ops of `block`, in order.
    #[inline]
    pub fn ops_in(&self, block: Block) -> impl Iterator<Item = Op> + '_ {
        std::iter::successors(self.block(block).first.some(), |&op| self.op(op).next.some())
    }

    /// The blocks of `region`, in order.
    #[inline]
    pub fn blocks_in(&self, region: Region) -> impl Iterator<Item = Block> + '_ {
        std::iter::successors(self.region(region).first.some(), |&at| self.block(at).next.some())
    }

    /// The op whose region holds `block`, or none.
    #[inline]
    pub(crate) fn owner_of(&self, block: Block) -> Op {
        self.region(self.block(block).region).owner
    }

    /// Where control goes from `block`.
    #[inline]
    pub(crate) fn successors(&self, block: Block) -> &[Block] {
        let last = self.block(block).last;
        let traits = self.op(last).traits;
        let branches = traits.contains(Traits::TERMINATOR) || traits.contains(Traits::UNREGISTERED);
        if branches { self.block_refs(last) } else { &[] }
    }

    #[inline]
    pub(crate) fn first_use(&self, value: Value) -> Use {
        self.operands.first(value, |op| self.op(op).operands)
    }

    #[inline]
    pub(crate) fn next_use(&self, site: Use) -> Use {
        self.operands.next(site, |op| self.op(op).operands)
    }

    #[inline]
    pub(crate) fn first_block_use(&self, block: Block) -> Use {
        let [others, phis] = &self.block_refs;
        let first = others.first(block, |op| self.op(op).block_refs);
        first.op.some().map_or_else(|| phis.first(block, |op| self.op(op).block_refs), |_| first)
    }

    #[inline]
    pub(crate) fn next_block_use(&self, site: Use) -> Use {
        let pool = pool_for(self.traits(site.op));
        let next = self.block_refs[pool].next(site, |op| self.op(op).block_refs);
        match self.block_refs(site.op).get(site.index as usize) {
            Some(&block) if next.op == Op::NONE && pool == 0 => {
                self.block_refs[1].first(block, |op| self.op(op).block_refs)
            }
            _ => next,
        }
    }

    #[inline]
    pub(crate) fn value_label(&self, value: Value) -> Label<'_> {
        self.load_label(self.value(value).label)
    }

    #[inline]
    pub(crate) fn block_label(&self, block: Block) -> Label<'_> {
        self.load_label(self.block(block).label)
    }

    #[inline]
    fn load_label(&self, stored: StoredLabel) -> Label<'_> {
        match stored.length {
            0 => Label::None,
            StoredLabel::NUMBER_LENGTH => Label::Number(stored.start_or_number),
            length => {
                Label::Text(&self.label_text[stored.start_or_number as usize..][..length as usize])
            }
        }
    }

    #[inline(always)]
    fn store_label(&mut self, label: Label<'_>) -> StoredLabel {
        match label {
            Label::None => StoredLabel::NONE,
            Label::Number(number) => {
                StoredLabel { start_or_number: number, length: StoredLabel::NUMBER_LENGTH }
            }
            Label::Text(text) => {
                let start_or_number = self.label_text.len() as u32;
                self.label_text.extend_from_slice(text);
                StoredLabel { start_or_number, length: text.len() as u32 }
            }
        }
    }
}
