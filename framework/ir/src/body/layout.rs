//! The order of ops in blocks, and of blocks in regions: doubly linked lists.
//!
//! Invariant: `order` rises strictly along a block, so comparing two ops takes constant time.

use phiral_sdk::abi::OpRow;
use phiral_sdk::{Block, Handle, Op, Region};

use super::Body;

const ORDER_GAP: u64 = 1 << 30;

impl Body {
    /// Stores a new op, and links it last in `block`. Readers make nearly all ops this way.
    #[inline(always)]
    pub(super) fn append_row(&mut self, row: OpRow, block: Block) {
        let op = Op::from_raw(self.rows.ops.len() as u32);
        let ends = &mut self.rows.blocks[block.index()];
        let previous = std::mem::replace(&mut ends.last, op);
        let before = &mut self.rows.ops[previous.index()];
        *(if previous == Op::NONE { &mut ends.first } else { &mut before.next }) = op;
        let order = before.order + ORDER_GAP;
        self.rows.ops.push(OpRow { block, previous, order, ..row });
    }

    /// Stores a new op, and links it before `next`.
    #[inline(always)]
    pub(super) fn insert_row(&mut self, row: OpRow, block: Block, next: Op) {
        self.rows.ops.push(row);
        self.link_op(Op::from_raw(self.rows.ops.len() as u32 - 1), block, next);
    }

    /// Links `op`, which is in no block, before `next`, or last if that is none.
    #[inline(never)]
    pub(super) fn link_op(&mut self, op: Op, block: Block, next: Op) {
        let previous = match next.some() {
            Some(next) => std::mem::replace(&mut self.rows.ops[next.index()].previous, op),
            None => std::mem::replace(&mut self.rows.blocks[block.index()].last, op),
        };
        match previous.some() {
            Some(previous) => self.rows.ops[previous.index()].next = op,
            None => self.rows.blocks[block.index()].first = op,
        }
        let floor = self.op(previous).order;
        let data = &mut self.rows.ops[op.index()];
        (data.block, data.previous, data.next, data.order) =
            (block, previous, next, floor + ORDER_GAP);
        if next.some().is_some() {
            self.spread_orders(op, floor);
        }
    }

    /// Numbers `op` above `floor`. Crowded ops after it are spread over a range that is at least
    /// the square of their count, which keeps the amortized cost logarithmic (Dietz and Sleator).
    #[inline(never)]
    fn spread_orders(&mut self, op: Op, floor: u64) {
        let (mut count, mut limit) = (1, self.op(op).next);
        while limit.some().is_some() && self.op(limit).order - floor <= count * count {
            (count, limit) = (count + 1, self.op(limit).next);
        }
        let step =
            limit.some().map_or(ORDER_GAP, |limit| (self.op(limit).order - floor) / (count + 1));
        let mut current = op;
        for position in 1..=count {
            self.rows.ops[current.index()].order = floor + position * step;
            current = self.op(current).next;
        }
    }

    #[inline]
    pub(super) fn unlink_op(&mut self, op: Op) {
        let data = &mut self.rows.ops[op.index()];
        let (block, previous, next) = (data.block, data.previous, data.next);
        (data.block, data.previous, data.next) = (Block::NONE, Op::NONE, Op::NONE);
        if block.some().is_none() {
            return;
        }
        match previous.some() {
            Some(previous) => self.rows.ops[previous.index()].next = next,
            None => self.rows.blocks[block.index()].first = next,
        }
        match next.some() {
            Some(next) => self.rows.ops[next.index()].previous = previous,
            None => self.rows.blocks[block.index()].last = previous,
        }
    }

    pub(super) fn link_block(&mut self, block: Block, region: Region, next: Block) {
        let previous = match next.some() {
            Some(next) => std::mem::replace(&mut self.rows.blocks[next.index()].previous, block),
            None => std::mem::replace(&mut self.rows.regions[region.index()].last, block),
        };
        match previous.some() {
            Some(previous) => self.rows.blocks[previous.index()].next = block,
            None => self.rows.regions[region.index()].first = block,
        }
        let data = &mut self.rows.blocks[block.index()];
        (data.region, data.previous, data.next) = (region, previous, next);
    }

    pub(super) fn unlink_block(&mut self, block: Block) {
        let data = &mut self.rows.blocks[block.index()];
        let (region, previous, next) = (data.region, data.previous, data.next);
        (data.region, data.previous, data.next) = (Region::NONE, Block::NONE, Block::NONE);
        if region.some().is_none() {
            return;
        }
        match previous.some() {
            Some(previous) => self.rows.blocks[previous.index()].next = next,
            None => self.rows.regions[region.index()].first = next,
        }
        match next.some() {
            Some(next) => self.rows.blocks[next.index()].previous = previous,
            None => self.rows.regions[region.index()].last = previous,
        }
    }

    /// Whether `op` holds `block`, at any depth.
    pub(crate) fn encloses(&self, op: Op, block: Block) -> bool {
        let outward = |&owner: &Op| self.owner_of(self.op(owner).block).some();
        !self.regions(op).is_empty()
            && std::iter::successors(self.owner_of(block).some(), outward).any(|owner| owner == op)
    }
}
