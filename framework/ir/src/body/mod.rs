//! [`Body`]: the storage of one entity.
//!
//! Nothing is freed before the body is, so a stale handle finds an erased item, never another.
//! Methods that edit trust their handles: the host table has checked them.

mod copy;
mod edit;
mod forms;
mod layout;
mod nesting;
mod pool;
mod symbols;
mod uses;

use phiral_sdk::abi::{
    BlockRow, BodyStorage, List, OpRow, References, RegionRow, Rows, StoredLabel, Tag, Tagged,
    ValueRow,
};
use phiral_sdk::{
    Attr, Block, Field, Handle, Label, Name, Op, Region, Span, Traits, Type, Use, Value,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use copy::Shell;
use uses::UseLists;

/// The ops of one entity, with everything that they hold.
#[derive(Clone, PartialEq)]
pub struct Body {
    /// What plugins read in place.
    pub(crate) rows: BodyStorage,
    constants: FxHashMap<(Type, Attr), Value>,
    /// The traits of all ops that were ever created.
    seen_traits: Traits,
    /// By each op that was there when edits were last forgotten: whether it, or the type of one of
    /// its values, has changed since.
    edited: Vec<bool>,
    edits: u64,
    cfg_edits: u64,
    /// Whether ops that were not edited themselves may have other ops around them now.
    pub(crate) is_rearranged: bool,
    /// What `cfg_edits` was when edits were last forgotten; none if a definition has since moved,
    /// or gone while it was used.
    settled_at: Option<u64>,
    /// Whether it was just as a reader left it when edits were last forgotten.
    was_as_read: bool,
    /// Whether an op was ever erased, or given other attributes, which leaves old ones in the tables.
    has_leftovers: bool,
    /// The ops touched since a plugin last asked, while it watches.
    pub(crate) journal: Option<Vec<Op>>,
}

const BLANK_OP: OpRow = OpRow {
    name: Name::from_raw(0),
    traits: Traits::NONE,
    span: Span { start: 0, end: 0 },
    block: Block::NONE,
    previous: Op::NONE,
    next: Op::NONE,
    order: 0,
    operands: List::EMPTY,
    results: List::EMPTY,
    block_refs: List::EMPTY,
    regions: List::EMPTY,
    attrs: List::EMPTY,
};

const BLANK_BLOCK: BlockRow = BlockRow {
    region: Region::NONE,
    previous: Block::NONE,
    next: Block::NONE,
    first: Op::NONE,
    last: Op::NONE,
    arguments: List::EMPTY,
    label: StoredLabel::NONE,
};

const NO_ORIGIN: Tagged = Tagged { tag: Tag::NONE, handle: 0 };
const NO_USE: Use = Use { op: Op::NONE, index: 0 };

/// A table that holds only its `blank`, and has room for `more` rows.
fn table<T: Copy>(blank: T, more: usize) -> Rows<T> {
    let mut table = room_for(more + 2);
    table.push(blank);
    table
}

/// With few distinct sizes, a body mostly gets the memory that an earlier one has just freed.
fn room_for<T: Copy>(rows: usize) -> Rows<T> {
    let bytes = if rows == 0 { 0 } else { (rows * size_of::<T>()).next_power_of_two() };
    Vec::with_capacity(bytes / size_of::<T>()).into()
}

impl Body {
    /// The block that holds the top-level ops.
    pub const TOP: Block = Block::from_raw(1);

    /// An empty body, with room for about `ops` ops.
    pub fn with_capacity(ops: usize) -> Self {
        Self::with_room(ops, ops)
    }

    /// The same for ops that have only attributes.
    pub fn for_definitions(ops: usize) -> Self {
        Self::with_room(ops, 0)
    }

    fn with_room(ops: usize, code: usize) -> Self {
        let value = ValueRow { ty: Type::from_raw(0), origin: NO_ORIGIN, label: StoredLabel::NONE };
        let region = RegionRow { owner: Op::NONE, first: Block::NONE, last: Block::NONE };
        let rows = BodyStorage {
            ops: table(BLANK_OP, ops),
            values: table(value, code),
            blocks: table(BLANK_BLOCK, code / 6),
            regions: table(region, 0),
            operands: References::with_capacity(code * 2, code),
            block_refs: [(); 2].map(|()| References::with_capacity(code / 4, code / 6)),
            definitions: room_for(code),
            region_lists: Rows::new(),
            attrs: room_for(ops * 2),
            label_text: Rows::new(),
            forms: Rows::new(),
        };
        let mut body = Self {
            rows,
            constants: FxHashMap::with_capacity_and_hasher((code / 8).min(1 << 10), FxBuildHasher),
            seen_traits: Traits::NONE,
            edited: Vec::new(),
            edits: 0,
            cfg_edits: 0,
            is_rearranged: false,
            settled_at: None,
            was_as_read: false,
            has_leftovers: false,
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

    /// Whether `op` is new or has changed, since the body was read.
    #[inline]
    pub(crate) fn is_edited(&self, op: Op) -> bool {
        self.edited.get(op.index()) != Some(&false)
    }

    pub(crate) fn is_as_read(&self) -> bool {
        self.was_as_read && self.edits == 0
    }

    /// Whether each op that is not edited still has all the definitions before it that it had.
    pub(crate) fn keeps_dominance(&self) -> bool {
        self.settled_at == Some(self.cfg_edits)
    }

    /// False if no op has `traits`.
    pub fn may_have(&self, traits: Traits) -> bool {
        self.seen_traits.contains(traits)
    }

    #[inline]
    pub(crate) fn has_op(&self, op: Op) -> bool {
        op.index() != 0 && op.index() < self.rows.ops.len()
    }

    #[inline]
    pub(crate) fn has_value(&self, value: Value) -> bool {
        (1..self.rows.values.len()).contains(&value.index())
    }

    #[inline]
    pub(crate) fn has_block(&self, block: Block) -> bool {
        block.index() != 0 && block.index() < self.rows.blocks.len()
    }

    #[inline]
    pub(crate) fn has_region(&self, region: Region) -> bool {
        region.index() != 0 && region.index() < self.rows.regions.len()
    }

    /// More than there are ops.
    pub(crate) fn op_limit(&self) -> usize {
        self.rows.ops.len()
    }

    pub(crate) fn block_count(&self) -> usize {
        self.rows.blocks.len()
    }

    #[inline]
    pub(crate) fn op(&self, op: Op) -> &OpRow {
        &self.rows.ops[op.index()]
    }

    #[inline]
    pub(crate) fn value(&self, value: Value) -> &ValueRow {
        &self.rows.values[value.index()]
    }

    #[inline]
    pub(crate) fn block(&self, block: Block) -> &BlockRow {
        &self.rows.blocks[block.index()]
    }

    #[inline]
    pub(crate) fn region(&self, region: Region) -> &RegionRow {
        &self.rows.regions[region.index()]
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
        self.op(op).is_erased()
    }

    #[inline]
    pub(crate) fn operands(&self, op: Op) -> &[Value] {
        self.op(op).operands.of(&self.rows.operands.targets)
    }

    /// The op's results.
    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        self.op(op).results.of(&self.rows.definitions)
    }

    #[inline]
    pub(crate) fn block_refs(&self, op: Op) -> &[Block] {
        self.rows.block_refs_of(self.op(op))
    }

    /// The op's regions.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.op(op).regions.of(&self.rows.region_lists)
    }

    /// The op's attributes.
    #[inline]
    pub fn attrs(&self, op: Op) -> &[Field] {
        self.op(op).attrs.of(&self.rows.attrs)
    }

    #[inline]
    pub(crate) fn arguments(&self, block: Block) -> &[Value] {
        self.block(block).arguments.of(&self.rows.definitions)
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
        self.rows.first_use(value).unwrap_or(NO_USE)
    }

    #[inline]
    pub(crate) fn next_use(&self, site: Use) -> Use {
        self.rows.next_use(site).unwrap_or(NO_USE)
    }

    #[inline]
    pub(crate) fn first_block_use(&self, block: Block) -> Use {
        self.rows.first_block_use(block).unwrap_or(NO_USE)
    }

    #[inline]
    pub(crate) fn next_block_use(&self, site: Use) -> Use {
        self.rows.next_block_use(site).unwrap_or(NO_USE)
    }

    #[inline]
    pub(crate) fn value_label(&self, value: Value) -> Label<'_> {
        Label::from_raw(self.rows.label(self.value(value).label))
    }

    #[inline]
    pub(crate) fn block_label(&self, block: Block) -> Label<'_> {
        Label::from_raw(self.rows.label(self.block(block).label))
    }

    #[inline(always)]
    fn store_label(&mut self, label: Label<'_>) -> StoredLabel {
        match label {
            Label::None => StoredLabel::NONE,
            Label::Number(number) => {
                StoredLabel { start_or_number: number, length: StoredLabel::NUMBER_LENGTH }
            }
            Label::Text(text) => {
                let start_or_number = self.rows.label_text.len() as u32;
                self.rows.label_text.as_vec(|all| all.extend_from_slice(text));
                StoredLabel { start_or_number, length: text.len() as u32 }
            }
        }
    }
}
