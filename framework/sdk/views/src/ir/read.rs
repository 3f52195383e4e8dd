//! Reading ops, blocks and values. Everything here takes constant time, or time in the answer.

use std::fmt;
use std::num::NonZeroU32;

use crate::abi::{RawLabel, Slice, Tag, host};
use crate::{Attr, Block, Field, Handle, Ir, Name, Op, OpView, Region, Span, Traits, Type, Value};

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Origin {
    /// It is a result of this op.
    Result(Op),
    /// It is an argument of this block.
    Argument(Block),
    /// It is a pooled constant, which sits in no block and is available everywhere.
    Constant(Attr),
    /// It stands in for a value that is not built yet.
    Placeholder,
}

/// What [`Ir::parts`] returns.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OpParts<'ir> {
    /// As [`Ir::op_name`].
    pub name: Name,
    /// As [`Ir::block_of`].
    pub block: Option<Block>,
    /// As [`Ir::operands`].
    pub operands: &'ir [Value],
    /// As [`Ir::results`].
    pub results: &'ir [Value],
    /// As [`Ir::attrs`].
    pub attrs: &'ir [Field],
}

/// What a value or block is called. It is a wish: printers keep names distinct and renumber.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Label<'a> {
    /// It has no name.
    None,
    /// It has no name, and the source gave it this number.
    Number(u32),
    /// Its name, without a sigil or quotes.
    Text(&'a [u8]),
}

impl<'a> Label<'a> {
    #[doc(hidden)]
    #[inline]
    pub fn from_raw(raw: RawLabel<'a>) -> Self {
        match raw.text.get() {
            [] => u32::try_from(raw.number).map_or(Self::None, Self::Number),
            text => Self::Text(text),
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn raw(self) -> RawLabel<'a> {
        let (text, number): (&[u8], i64) = match self {
            Self::None => (&[], -1),
            Self::Number(number) => (&[], number.into()),
            Self::Text(text) => (text, -1),
        };
        RawLabel { text: Slice::new(text), number }
    }
}

impl<'a> From<&'a str> for Label<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("<unnamed>"),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => String::from_utf8_lossy(text).fmt(f),
        }
    }
}

impl Ir {
    /// The block that holds the top-level ops: this entity's, or in a module pass all of them.
    #[inline]
    pub fn top(&self) -> Block {
        host!(self.top())
    }

    /// The op's full name, such as `ll.add`.
    #[inline]
    pub fn op_name(&self, op: Op) -> Name {
        read!(self.ops[op], |row, _| row.name, or host!(self.op_name(op)))
    }

    /// The parts of `op` that are most often read together.
    #[inline(always)]
    pub fn parts(&self, op: Op) -> OpParts<'_> {
        let (name, block, operands, results, attrs) = read!(
            self.ops[op],
            |row, all| {
                let (operands, attrs) = (row.operands.of(&all.operands.targets), row.attrs.of(&all.attrs));
                (row.name, row.block, operands, row.results.of(&all.definitions), attrs)
            },
            or {
                let raw = host!(self.op_parts(op));
                (raw.name, raw.block, raw.operands.lent(), raw.results.lent(), raw.attributes.lent())
            }
        );
        OpParts { name, block: block.some(), operands, results, attrs }
    }

    /// A number that its reader gave to ops which are alike, so that their dialect can check or lay
    /// out one for all. It is only a hint, and any edit but one takes it away: an operand may become
    /// another of its type, if neither is a constant.
    #[inline]
    pub fn form(&self, op: Op) -> Option<NonZeroU32> {
        NonZeroU32::new(*self.storage().forms.get(op.index())?)
    }

    /// `op` as the typed view `V`, if it is one.
    #[inline]
    pub fn view<V: OpView>(&self, op: Op) -> Option<V> {
        V::of(self, op)
    }

    /// The op that defines `value` as the typed view `V`, if it is one.
    #[inline]
    pub fn producer<V: OpView>(&self, value: Value) -> Option<V> {
        V::of(self, self.defining_op(value)?)
    }

    /// All that holds of this op, with what its dialect says of the instance.
    #[inline]
    pub fn traits(&self, op: Op) -> Traits {
        match self.declared_traits(op) {
            declared if declared.contains(Traits::DYNAMIC) => host!(self.traits(op)),
            declared => declared,
        }
    }

    /// The traits of the op's definition alone. Cheaper than [`traits`](Self::traits).
    #[inline]
    pub fn declared_traits(&self, op: Op) -> Traits {
        read!(self.ops[op], |row, _| row.traits, or host!(self.declared_traits(op)))
    }

    /// Whether all of `wanted` hold of `op`.
    #[inline]
    pub fn has(&self, op: Op, wanted: Traits) -> bool {
        self.traits(op).contains(wanted)
    }

    /// Whether `op` is a phi.
    #[inline]
    pub fn is_phi(&self, op: Op) -> bool {
        self.declared_traits(op).contains(Traits::PHI)
    }

    /// Whether `op` only describes values to a debugger.
    #[inline]
    pub fn is_debug(&self, op: Op) -> bool {
        self.declared_traits(op).contains(Traits::DEBUG)
    }

    /// Whether `op` was erased. An erased op has no operands and no block, and cannot be edited.
    #[inline]
    pub fn is_erased(&self, op: Op) -> bool {
        read!(self.ops[op], |row, _| row.is_erased(), or host!(self.is_erased(op)))
    }

    /// The values that `op` reads.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        read!(self.ops[op], |row, all| row.operands.of(&all.operands.targets), or host!(self.operands(op)).lent())
    }

    /// One operand. Panics if there are fewer.
    #[inline]
    #[track_caller]
    pub fn operand(&self, op: Op, index: usize) -> Value {
        self.operands(op)[index]
    }

    /// The values that `op` defines.
    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        read!(self.ops[op], |row, all| row.results.of(&all.definitions), or host!(self.results(op)).lent())
    }

    /// The first result. Panics if there is none.
    #[inline]
    #[track_caller]
    pub fn result(&self, op: Op) -> Value {
        self.results(op)[0]
    }

    /// The blocks that `op` names: a terminator's successors, or a phi's incoming blocks.
    #[inline]
    pub fn block_refs(&self, op: Op) -> &[Block] {
        read!(self.ops[op], |row, all| all.block_refs_of(row), or host!(self.block_refs(op)).lent())
    }

    /// The regions that `op` owns.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        read!(self.ops[op], |row, all| row.regions.of(&all.region_lists), or host!(self.regions(op)).lent())
    }

    /// The first region, which is a function's body. Panics if there is none.
    #[inline]
    #[track_caller]
    pub fn body(&self, op: Op) -> Region {
        self.regions(op)[0]
    }

    /// The attributes, in the order that they were set.
    #[inline]
    pub fn attrs(&self, op: Op) -> &[Field] {
        read!(self.ops[op], |row, all| row.attrs.of(&all.attrs), or host!(self.attrs(op)).lent())
    }

    /// One attribute.
    #[inline]
    pub fn attr(&self, op: Op, name: impl Into<Name>) -> Option<Attr> {
        Field::find(self.attrs(op), name)
    }

    /// Where `op`, or the op that it was made from, stands in the source.
    #[inline]
    pub fn span(&self, op: Op) -> Span {
        read!(self.ops[op], |row, _| row.span, or host!(self.span(op)))
    }

    /// For a printer, the text that spans count in. A host gives it only while nothing has been
    /// edited, and need not.
    pub fn source_text(&self) -> Option<&[u8]> {
        Some(host!(self.source_text()).lent()).filter(|text| !text.is_empty())
    }

    /// The block that holds `op`; none if it is erased.
    #[inline]
    pub fn block_of(&self, op: Op) -> Option<Block> {
        read!(self.ops[op], |row, _| row.block, or host!(self.block_of(op))).some()
    }

    /// The op whose region holds `op`.
    #[inline]
    pub fn parent_op(&self, op: Op) -> Option<Op> {
        self.owner(self.region_of(self.block_of(op)?)?)
    }

    /// The op after `op` in its block.
    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        read!(self.ops[op], |row, _| row.next, or host!(self.next_op(op))).some()
    }

    /// The op before `op` in its block.
    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        read!(self.ops[op], |row, _| row.previous, or host!(self.previous_op(op))).some()
    }

    /// Whether both are in one block, and `first` strictly before `second`.
    #[inline]
    pub fn precedes(&self, first: Op, second: Op) -> bool {
        match [first, second].map(|op| self.storage().ops.get(op.index())) {
            [Some(first), Some(second)] => first.precedes(second),
            _ => super::rarely(|| host!(self.precedes(first, second))),
        }
    }

    /// The first op of `block`.
    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        read!(self.blocks[block], |row, _| row.first, or host!(self.first_op(block))).some()
    }

    /// The last op of `block`, which is its terminator if it has one.
    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        read!(self.blocks[block], |row, _| row.last, or host!(self.last_op(block))).some()
    }

    /// The arguments of `block`. Those of a function's entry block are its parameters.
    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        read!(self.blocks[block], |row, all| row.arguments.of(&all.definitions), or host!(self.arguments(block)).lent())
    }

    /// What `block` is called.
    #[inline]
    pub fn block_label(&self, block: Block) -> Label<'_> {
        Label::from_raw(
            read!(self.blocks[block], |row, all| all.label(row.label), or host!(self.block_label(block))),
        )
    }

    /// The region that holds `block`; none for [`top`](Self::top) or a block not placed.
    #[inline]
    pub fn region_of(&self, block: Block) -> Option<Region> {
        read!(self.blocks[block], |row, _| row.region, or host!(self.region_of(block))).some()
    }

    /// The block after `block` in the written order.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        read!(self.blocks[block], |row, _| row.next, or host!(self.next_block(block))).some()
    }

    /// The block before `block` in the written order.
    #[inline]
    pub fn previous_block(&self, block: Block) -> Option<Block> {
        read!(self.blocks[block], |row, _| row.previous, or host!(self.previous_block(block)))
            .some()
    }

    /// The first block of `region`.
    #[inline]
    pub fn entry_block(&self, region: Region) -> Option<Block> {
        read!(self.regions[region], |row, _| row.first, or host!(self.entry_block(region))).some()
    }

    /// The op that owns `region`.
    #[inline]
    pub fn owner(&self, region: Region) -> Option<Op> {
        read!(self.regions[region], |row, _| row.owner, or host!(self.owner(region))).some()
    }

    /// The type of `value`.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        read!(self.values[value], |row, _| row.ty, or host!(self.type_of(value)))
    }

    /// The type of each of `values`.
    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.type_of(value)).collect()
    }

    /// Where `value` comes from.
    #[inline]
    pub fn origin(&self, value: Value) -> Origin {
        let origin = read!(self.values[value], |row, _| row.origin, or host!(self.origin(value)));
        match origin.tag {
            Tag::OP => Origin::Result(Op::from_raw(origin.handle)),
            Tag::BLOCK => Origin::Argument(Block::from_raw(origin.handle)),
            Tag::TERM => Origin::Constant(Attr::from_raw(origin.handle)),
            _ => Origin::Placeholder,
        }
    }

    /// The op that `value` is a result of.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        if let Origin::Result(op) = self.origin(value) { Some(op) } else { None }
    }

    /// The block in which `value` is defined; none for a constant.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.origin(value) {
            Origin::Result(op) => self.block_of(op),
            Origin::Argument(block) => Some(block),
            Origin::Constant(_) | Origin::Placeholder => None,
        }
    }

    /// What `value` holds, if it is a pooled constant.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<Attr> {
        if let Origin::Constant(attr) = self.origin(value) { Some(attr) } else { None }
    }

    /// What `value` is called.
    #[inline]
    pub fn label(&self, value: Value) -> Label<'_> {
        Label::from_raw(
            read!(self.values[value], |row, all| all.label(row.label), or host!(self.label(value))),
        )
    }
}
