//! Every edit to a body. Each one counts itself, so that caches can tell what is stale.

use phiral_sdk::abi::{
    BodyStorage, List, OpRow, RawOp, RegionRow, Slice, StoredLabel, Tag, Tagged, ValueRow,
};
use phiral_sdk::{Attr, Block, Field, Handle, Label, Name, Op, Region, Span, Traits, Type, Value};

use super::uses::UseLists;
use super::{BLANK_BLOCK, BLANK_OP, Body, NO_ORIGIN, pool};

/// An op called `name` that has nothing but `attrs` and `regions`, for the end of `block`.
pub(super) fn bare_op(name: Name, attrs: &[Field], regions: usize, block: Block) -> RawOp<'_> {
    RawOp {
        name,
        regions: regions as u32,
        operands: Slice::new(&[]),
        result_types: Slice::new(&[]),
        attributes: Slice::new(attrs),
        blocks: Slice::new(&[]),
        span: Span::default(),
        origin: Op::NONE,
        block,
        before: Op::NONE,
    }
}

#[inline(always)]
fn may_branch(traits: Traits) -> bool {
    traits.contains(Traits::TERMINATOR) || traits.contains(Traits::UNREGISTERED)
}

impl Body {
    /// Says that a reader has just made all of it, from the text of one entity.
    pub fn finish_reading(&mut self) {
        self.forget_edits();
        self.was_as_read = true;
    }

    /// Counts edits from here.
    pub fn forget_edits(&mut self) {
        self.was_as_read = self.is_as_read();
        (self.edits, self.is_rearranged, self.settled_at) = (0, false, Some(self.cfg_edits));
        self.edited = vec![false; self.rows.ops.len()];
    }

    #[inline]
    fn mark_edited(&mut self, op: Op) {
        self.forget_form(op);
        self.mark_edited_in_form(op);
    }

    #[inline]
    fn mark_edited_in_form(&mut self, op: Op) {
        if let Some(is_edited) = self.edited.get_mut(op.index()) {
            *is_edited = true;
        }
    }

    /// Says that the op around `block` has other blocks or arguments than it had.
    #[inline]
    fn mark_owner_edited(&mut self, block: Block) {
        self.mark_edited_in_form(self.owner_of(block));
    }

    #[inline]
    fn touch(&mut self, op: Op) {
        self.mark_edited(op);
        self.count_edit(op);
    }

    /// Counts the change of one operand of `op`.
    #[inline]
    fn touch_operand(&mut self, op: Op, keeps_form: bool) {
        if !keeps_form {
            self.forget_form(op);
        }
        self.mark_edited_in_form(op);
        self.count_edit(op);
    }

    #[inline(always)]
    fn count_edit(&mut self, op: Op) {
        self.edits += 1;
        if let Some(journal) = &mut self.journal {
            journal.push(op);
        }
    }

    /// Counts an edit to the place or the block references of `op`.
    #[inline]
    fn touch_edges(&mut self, op: Op) {
        self.cfg_edits += u64::from(may_branch(self.op(op).traits));
        self.touch(op);
    }

    /// Tells a watcher of the ops that are about to lose the uses at `indices` of `user`.
    #[inline]
    fn touch_definers(&mut self, user: Op, indices: std::ops::Range<usize>) {
        if let Some(journal) = &mut self.journal {
            let operands = self.rows.ops[user.index()].operands.of(&self.rows.operands.targets);
            let origins =
                operands[indices].iter().map(|value| self.rows.values[value.index()].origin);
            journal.extend(
                origins.filter(|from| from.tag == Tag::OP).map(|from| Op::from_raw(from.handle)),
            );
        }
    }

    #[inline(always)]
    fn create_value(&mut self, ty: Type, origin: Tagged) -> Value {
        self.rows.values.push(ValueRow { ty, origin, label: StoredLabel::NONE });
        self.rows.operands.add_target();
        Value::from_raw(self.rows.values.len() as u32 - 1)
    }

    /// Creates `new` in its block, where the op that it goes before must be. It has no origin.
    #[inline(never)]
    pub(crate) fn create_op(&mut self, new: &RawOp<'_>, traits: Traits) -> Op {
        let (op, rows) = (Op::from_raw(self.rows.ops.len() as u32), &self.rows);
        let block_refs = BodyStorage::block_refs_for(traits);
        // The row comes first, so that nothing has to wait in a register while its lists are filled.
        let data = OpRow {
            name: new.name,
            traits,
            span: new.span,
            results: pool::exact(rows.definitions.len(), new.result_types.get().len()),
            operands: pool::exact(rows.operands.targets.len(), new.operands.get().len()),
            attrs: pool::exact(rows.attrs.len(), new.attributes.get().len()),
            ..BLANK_OP
        };
        if new.before == Op::NONE {
            self.append_row(data, new.block);
        } else {
            self.insert_row(data, new.block, new.before);
        }
        self.seen_traits |= traits;
        self.cfg_edits += u64::from(may_branch(traits));
        for &ty in new.result_types.get() {
            let value = self.create_value(ty, Tagged { tag: Tag::OP, handle: op.raw() });
            self.rows.definitions.push(value);
        }
        self.rows.operands.add(op, new.operands.get());
        pool::add(&mut self.rows.attrs, new.attributes.get().iter().copied());
        if !new.blocks.get().is_empty() {
            self.rows.ops[op.index()].block_refs =
                self.rows.block_refs[block_refs].add(op, new.blocks.get());
        }
        if new.regions != 0 {
            self.create_regions(op, new.regions);
        }
        self.count_edit(op);
        op
    }

    #[inline(never)]
    fn create_regions(&mut self, owner: Op, count: u32) {
        let first = self.rows.regions.len() as u32;
        let empty = RegionRow { owner, first: Block::NONE, last: Block::NONE };
        (0..count).for_each(|_| self.rows.regions.push(empty));
        self.rows.ops[owner.index()].regions =
            pool::add(&mut self.rows.region_lists, (first..first + count).map(Region::from_raw));
    }

    pub(crate) fn move_op(&mut self, op: Op, block: Block, before: Op) {
        if op != before {
            if !self.regions(op).is_empty() {
                self.rearrange();
            }
            self.settled_at = None;
            self.unlink_op(op);
            self.link_op(op, block, before);
            self.touch_edges(op);
        }
    }

    /// Erases `op` and all inside it.
    pub fn erase_op(&mut self, op: Op) {
        if self.op(op).regions.length() > 0 {
            self.erase_inside(op);
        }
        self.erase_row(op);
    }

    #[inline(never)]
    fn erase_inside(&mut self, root: Op) {
        let (mut next, mut pending) = (Some(root), Vec::new());
        while let Some(op) = next {
            for index in 0..self.regions(op).len() {
                while let Some(block) = self.region(self.regions(op)[index]).first.some() {
                    pending.extend(self.ops_in(block));
                    self.unlink_block(block);
                    self.cfg_edits += 1;
                }
            }
            if op != root {
                self.erase_row(op);
            }
            next = pending.pop();
        }
    }

    #[inline]
    fn erase_row(&mut self, op: Op) {
        if self.results(op).iter().any(|it| self.rows.operands.first[it.index()] != 0) {
            self.settled_at = None;
        }
        self.has_leftovers = true;
        self.touch_definers(op, 0..self.op(op).operands.length());
        self.touch_edges(op);
        self.unlink_op(op);
        let data = &mut self.rows.ops[op.index()];
        self.rows.operands.clear(std::mem::replace(&mut data.operands, List::EMPTY));
        self.rows.block_refs[BodyStorage::block_refs_for(data.traits)]
            .clear(std::mem::replace(&mut data.block_refs, List::EMPTY));
    }

    /// Erases every op that has `traits`.
    pub fn erase_all_with(&mut self, traits: Traits) {
        for op in (1..self.rows.ops.len() as u32).map(Op::from_raw) {
            if !self.is_erased(op) && self.op(op).traits.contains(traits) {
                self.erase_op(op);
            }
        }
    }

    #[inline]
    pub(crate) fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        let old = self.operands(op)[index];
        if old != value {
            self.touch_definers(op, index..index + 1);
            self.rows.operands.set(self.rows.ops[op.index()].operands, index, value);
            self.touch_operand(op, self.are_alike(old, value));
        }
    }

    pub(crate) fn set_operands(&mut self, op: Op, values: &[Value]) {
        self.touch_definers(op, 0..self.operands(op).len());
        let list = &mut self.rows.ops[op.index()].operands;
        *list = self.rows.operands.assign(*list, op, values);
        self.touch(op);
    }

    pub(crate) fn push_operand(&mut self, op: Op, value: Value) {
        let list = &mut self.rows.ops[op.index()].operands;
        *list = self.rows.operands.push(*list, op, value);
        self.touch(op);
    }

    #[inline]
    pub(crate) fn replace_uses(&mut self, old: Value, new: Value) {
        let keeps_forms = self.are_alike(old, new);
        while old != new
            && let Some(user) = self.rows.operands.move_one(old, new)
        {
            self.touch_operand(user, keeps_forms);
        }
        if let (Some(journal), Tagged { tag: Tag::OP, handle }) =
            (&mut self.journal, self.rows.values[old.index()].origin)
        {
            journal.push(Op::from_raw(handle));
        }
    }

    pub(crate) fn set_block_ref(&mut self, op: Op, index: usize, block: Block) {
        let data = &self.rows.ops[op.index()];
        self.rows.block_refs[BodyStorage::block_refs_for(data.traits)].set(
            data.block_refs,
            index,
            block,
        );
        self.touch_edges(op);
    }

    pub(crate) fn set_block_refs(&mut self, op: Op, blocks: &[Block]) {
        let data = &mut self.rows.ops[op.index()];
        data.block_refs = self.rows.block_refs[BodyStorage::block_refs_for(data.traits)].assign(
            data.block_refs,
            op,
            blocks,
        );
        self.touch_edges(op);
    }

    pub(crate) fn push_block_ref(&mut self, op: Op, block: Block) {
        let data = &mut self.rows.ops[op.index()];
        data.block_refs = self.rows.block_refs[BodyStorage::block_refs_for(data.traits)].push(
            data.block_refs,
            op,
            block,
        );
        self.touch_edges(op);
    }

    pub(crate) fn set_attr(&mut self, op: Op, name: Name, value: Option<Attr>) {
        let list = self.op(op).attrs;
        let position = self.attrs(op).iter().position(|field| field.name == name);
        self.rows.ops[op.index()].attrs = match (position, value) {
            (None, None) => return,
            (Some(index), Some(value)) if self.attrs(op)[index].value == value => return,
            (Some(index), Some(value)) => {
                self.rows.attrs[list.range()][index].value = value;
                list
            }
            (Some(index), None) => pool::remove(&mut self.rows.attrs, list, index),
            (None, Some(value)) => pool::push(&mut self.rows.attrs, list, Field { name, value }),
        };
        self.has_leftovers = true;
        self.touch(op);
    }

    /// Replaces all the attributes of `op`.
    pub fn set_attrs(&mut self, op: Op, attrs: &[Field]) {
        self.rows.ops[op.index()].attrs = pool::add(&mut self.rows.attrs, attrs.iter().copied());
        self.has_leftovers = true;
        self.touch(op);
    }

    pub(crate) fn set_span(&mut self, op: Op, span: Span) {
        (self.rows.ops[op.index()].span, self.was_as_read) = (span, false);
    }

    #[inline]
    pub(crate) fn create_block(&mut self) -> Block {
        self.rows.blocks.push(BLANK_BLOCK);
        self.rows.block_refs.iter_mut().for_each(UseLists::add_target);
        Block::from_raw(self.rows.blocks.len() as u32 - 1)
    }

    pub(crate) fn move_block(&mut self, block: Block, region: Region, before: Block) {
        if block != before {
            let data = self.block(block);
            if data.region != region && data.first != Op::NONE {
                self.rearrange();
            }
            self.mark_owner_edited(block);
            self.unlink_block(block);
            self.link_block(block, region, before);
            self.mark_owner_edited(block);
            (self.edits, self.cfg_edits) = (self.edits + 1, self.cfg_edits + 1);
        }
    }

    pub(crate) fn erase_block(&mut self, block: Block) {
        while let Some(op) = self.block(block).last.some() {
            self.erase_op(op);
        }
        self.mark_owner_edited(block);
        self.unlink_block(block);
        (self.edits, self.cfg_edits) = (self.edits + 1, self.cfg_edits + 1);
    }

    pub(crate) fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let value = self.create_value(ty, Tagged { tag: Tag::BLOCK, handle: block.raw() });
        let list = &mut self.rows.blocks[block.index()].arguments;
        *list = pool::push(&mut self.rows.definitions, *list, value);
        self.mark_owner_edited(block);
        self.edits += 1;
        value
    }

    pub(crate) fn remove_argument(&mut self, block: Block, index: usize) {
        let value = self.arguments(block)[index];
        (self.rows.values[value.index()].origin, self.settled_at) = (NO_ORIGIN, None);
        let list = &mut self.rows.blocks[block.index()].arguments;
        *list = pool::remove(&mut self.rows.definitions, *list, index);
        self.mark_owner_edited(block);
        self.edits += 1;
    }

    #[inline]
    pub(crate) fn constant(&mut self, ty: Type, content: Attr) -> Value {
        if let Some(&known) = self.constants.get(&(ty, content)) {
            return known;
        }
        let value = self.create_value(ty, Tagged { tag: Tag::TERM, handle: content.raw() });
        self.constants.insert((ty, content), value);
        value
    }

    pub(crate) fn placeholder(&mut self, ty: Type) -> Value {
        self.create_value(ty, NO_ORIGIN)
    }

    pub(crate) fn set_type(&mut self, value: Value, ty: Type) {
        self.rows.values[value.index()].ty = ty;
        match self.value(value).origin {
            Tagged { tag: Tag::OP, handle } => self.mark_edited(Op::from_raw(handle)),
            Tagged { tag: Tag::BLOCK, handle } => self.mark_owner_edited(Block::from_raw(handle)),
            _ => {}
        }
        let mut site = self.first_use(value);
        while let Some(user) = site.op.some() {
            self.mark_edited(user);
            site = self.next_use(site);
        }
        self.edits += 1;
    }

    #[inline]
    pub(crate) fn set_value_label(&mut self, value: Value, label: Label<'_>) {
        self.rows.values[value.index()].label = self.store_label(label);
        self.edits += 1;
    }

    pub(crate) fn set_block_label(&mut self, block: Block, label: Label<'_>) {
        self.rows.blocks[block.index()].label = self.store_label(label);
        self.edits += 1;
    }
}
