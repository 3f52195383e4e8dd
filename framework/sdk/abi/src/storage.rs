//! [`BodyStorage`]: where the host keeps a body, so that the sdk reads it without a call.
//!
//! The getters of the host table give the same answers, and the sdk asks them about any handle that
//! has no row. So a host may change this layout: it then shows older plugins no rows at all.
//!
//! Row 0 of each table is a blank, which reads as "nothing".
#![allow(missing_docs)]

use std::ops::Range;

use crate::{
    Block, Field, Handle, Name, Op, RawLabel, Region, Rows, Slice, Span, Tagged, Traits, Type, Use,
    Value,
};

#[derive(Clone, PartialEq)]
#[repr(C)]
pub struct BodyStorage {
    pub ops: Rows<OpRow>,
    pub values: Rows<ValueRow>,
    pub blocks: Rows<BlockRow>,
    pub regions: Rows<RegionRow>,
    pub operands: References<Value>,
    /// Those of phis come second, so that finding predecessors never walks past them.
    pub block_refs: [References<Block>; 2],
    /// Results and block arguments.
    pub definitions: Rows<Value>,
    pub region_lists: Rows<Region>,
    pub attrs: Rows<Field>,
    pub label_text: Rows<u8>,
    /// By op, its form or 0. It ends after the last op that had one.
    pub forms: Rows<u32>,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct OpRow {
    pub traits: Traits,
    pub name: Name,
    /// None once it is erased.
    pub block: Block,
    pub previous: Op,
    pub next: Op,
    pub operands: List,
    pub results: List,
    pub attrs: List,
    pub block_refs: List,
    pub regions: List,
    /// Rises along a block, with gaps.
    pub order: u64,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct ValueRow {
    pub ty: Type,
    pub origin: Tagged,
    pub label: StoredLabel,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct BlockRow {
    pub region: Region,
    pub previous: Block,
    pub next: Block,
    pub first: Op,
    pub last: Op,
    pub arguments: List,
    pub label: StoredLabel,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct RegionRow {
    pub owner: Op,
    pub first: Block,
    pub last: Block,
}

/// A range of `label_text`, or one of the two special lengths.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct StoredLabel {
    pub start_or_number: u32,
    pub length: u32,
}

impl StoredLabel {
    pub const NONE: Self = Self { start_or_number: 0, length: 0 };
    pub const NUMBER_LENGTH: u32 = u32::MAX;
}

/// One of the many short lists that share a table.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct List {
    pub start: u32,
    /// The flag says that it has grown, and has room to spare.
    pub length_and_flag: u32,
}

impl List {
    pub const EMPTY: Self = Self { start: 0, length_and_flag: 0 };
    pub const GROWN: u32 = 1 << 31;

    #[inline(always)]
    pub fn length(self) -> usize {
        (self.length_and_flag & !Self::GROWN) as usize
    }

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length()
    }

    /// Its items in `table`.
    #[inline(always)]
    pub fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.range()]
    }
}

/// The operands, or the block references, of all ops. Link `i + 1` belongs to target slot `i`, so
/// that link 0 can end every chain and absorb writes to "none".
#[derive(Clone, PartialEq)]
#[repr(C)]
pub struct References<T: Copy> {
    pub targets: Rows<T>,
    pub links: Rows<Link>,
    /// By target, where the chain of its uses starts.
    pub first: Rows<u32>,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Link {
    pub user: Op,
    pub previous: u32,
    pub next: u32,
}

impl<T: Copy> References<T> {
    const fn none() -> Self {
        Self { targets: Rows::new(), links: Rows::new(), first: Rows::new() }
    }

    /// The link after that of item `index` of `list`, or 0.
    #[inline(always)]
    fn after(&self, list: List, index: u32) -> u32 {
        list.range().nth(index as usize).map_or(0, |slot| self.links[slot + 1].next)
    }
}

impl OpRow {
    #[inline]
    pub fn is_erased(&self) -> bool {
        self.block == Block::NONE
    }

    #[inline]
    pub fn precedes(&self, other: &Self) -> bool {
        self.block == other.block && !self.is_erased() && self.order < other.order
    }

    /// How many operands, results, regions and block references it has.
    #[inline]
    pub fn counts(&self) -> [usize; 4] {
        [self.operands, self.results, self.regions, self.block_refs].map(List::length)
    }
}

const NO_USE: Use = Use { op: Op::NONE, index: 0 };

/// A method that returns an option gives none for a handle that has no row.
impl BodyStorage {
    /// Rises with each change to this file's types, or to what they mean.
    pub const LAYOUT: u32 = 1;

    /// One without rows.
    pub const fn none() -> Self {
        Self {
            ops: Rows::new(),
            values: Rows::new(),
            blocks: Rows::new(),
            regions: Rows::new(),
            operands: References::none(),
            block_refs: [References::none(), References::none()],
            definitions: Rows::new(),
            region_lists: Rows::new(),
            attrs: Rows::new(),
            label_text: Rows::new(),
            forms: Rows::new(),
        }
    }

    /// Which of `block_refs` holds those of an op with these traits.
    #[inline(always)]
    pub fn block_refs_for(traits: Traits) -> usize {
        traits.contains(Traits::PHI).into()
    }

    #[inline(always)]
    pub fn block_refs_of(&self, op: &OpRow) -> &[Block] {
        op.block_refs.of(&self.block_refs[Self::block_refs_for(op.traits)].targets)
    }

    #[inline(always)]
    pub fn label(&self, stored: StoredLabel) -> RawLabel<'_> {
        let StoredLabel { start_or_number, length } = stored;
        let (text, number) = match length {
            StoredLabel::NUMBER_LENGTH => (&[][..], start_or_number.into()),
            _ => (&self.label_text[start_or_number as usize..][..length as usize], -1),
        };
        RawLabel { text: Slice::new(text), number }
    }

    #[inline(always)]
    fn site(&self, links: &[Link], link: u32, list_of: impl Fn(&OpRow) -> List) -> Use {
        if link == 0 {
            return NO_USE;
        }
        let op = links[link as usize].user;
        Use { op, index: link - list_of(&self.ops[op.index()]).start - 1 }
    }

    /// Where the chain of the uses of `value` starts.
    #[inline(always)]
    pub fn first_link(&self, value: Value) -> Option<u32> {
        self.operands.first.get(value.index()).copied()
    }

    /// The use at `link` of such a chain, which then moves on. None at its end.
    #[inline(always)]
    pub fn take_use(&self, link: &mut u32) -> Option<Use> {
        let Link { user, next, .. } =
            *self.operands.links.get(*link as usize).filter(|_| *link != 0)?;
        let start = self.ops.get(user.index()).map_or(0, |op| op.operands.start);
        Some(Use { op: user, index: std::mem::replace(link, next) - start - 1 })
    }

    #[inline]
    pub fn first_use(&self, value: Value) -> Option<Use> {
        let link = *self.operands.first.get(value.index())?;
        Some(self.site(&self.operands.links, link, |op| op.operands))
    }

    #[inline]
    pub fn next_use(&self, site: Use) -> Option<Use> {
        let link = self.operands.after(self.ops.get(site.op.index())?.operands, site.index);
        Some(self.site(&self.operands.links, link, |op| op.operands))
    }

    /// The ops other than phis that name `block`, once for each time, the newest first.
    #[inline]
    pub fn branches_to(&self, block: Block) -> Option<impl Iterator<Item = &OpRow>> {
        let References { links, first, .. } = &self.block_refs[0];
        let mut next = *first.get(block.index())?;
        Some(std::iter::from_fn(move || {
            let link = links.get(next as usize).filter(|_| next != 0)?;
            next = link.next;
            self.ops.get(link.user.index())
        }))
    }

    #[inline]
    pub fn first_block_use(&self, block: Block) -> Option<Use> {
        let [others, phis] = &self.block_refs;
        let list = if *others.first.get(block.index())? == 0 { phis } else { others };
        Some(self.site(&list.links, list.first[block.index()], |op| op.block_refs))
    }

    #[inline]
    pub fn next_block_use(&self, site: Use) -> Option<Use> {
        let op = self.ops.get(site.op.index())?;
        let (own, phis) = (&self.block_refs[Self::block_refs_for(op.traits)], &self.block_refs[1]);
        let (list, link) = match own.after(op.block_refs, site.index) {
            0 if !op.traits.contains(Traits::PHI) => {
                let block = op.block_refs.of(&own.targets).get(site.index as usize);
                (phis, block.map_or(0, |block| phis.first[block.index()]))
            }
            link => (own, link),
        };
        Some(self.site(&list.links, link, |op| op.block_refs))
    }
}
