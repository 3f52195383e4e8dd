//! The slots that edit a body. Each states what must hold of its handles, then the edit.
//!
//! A slice that a plugin passes in must not be one that the host lent it: edits move those.

use phiral_sdk::abi::{RawLabel, RawOp, Slice, Tag};
use phiral_sdk::{Attr, Block, Field, Label, Name, Op, Region, Role, Span, Type, Value};
use smallvec::SmallVec;

use super::access::Checked;
use super::lend;
use crate::{Body, Context};

#[inline]
fn all_in<H: Checked>(handles: &[H], body: &Body) -> bool {
    handles.iter().all(|handle| handle.is_in(body))
}

/// The block that an op goes to, if `block` and `before` describe a place.
#[inline]
fn destination(body: &Body, block: Block, before: Op) -> Option<Block> {
    match before.some() {
        Some(before) if before.is_live(body) => body.op(before).block.some(),
        Some(_) => None,
        None => block.is_in(body).then_some(block),
    }
}

#[inline(always)]
fn create(cx: &Context<'_>, raw: &RawOp<'_>, form: u32) -> Op {
    let is_sound = |body: &Body| {
        raw.block.is_in(body) && all_in(raw.operands.get(), body) && all_in(raw.blocks.get(), body)
    };
    cx.edit(
        "create_op",
        is_sound,
        #[inline(always)]
        |body| {
            let op = body.create_op(raw, cx.catalog.traits_of(raw.name));
            body.give_form(op, form);
            op
        },
    )
    .unwrap_or(Op::NONE)
}

#[inline(always)]
fn create_of_form(cx: &Context<'_>, raw: &RawOp<'_>, form: u32) -> Op {
    match (raw.origin, raw.before) {
        (Op::NONE, Op::NONE) => create(cx, raw, form),
        _ => create_beside_others(cx, raw),
    }
}

/// Creates `raw` in the block of the op that it goes before. It gets the span of its origin, and
/// those location attributes that it lacks.
#[inline(never)]
fn create_beside_others(cx: &Context<'_>, raw: &RawOp<'_>) -> Op {
    let block = destination(cx.body(), raw.block, raw.before).unwrap_or(Block::NONE);
    if raw.origin == Op::NONE {
        return create(cx, &RawOp { block, ..*raw }, 0);
    }
    let mut attrs = SmallVec::<[Field; 8]>::from_slice(raw.attributes.get());
    let origin = cx.known(raw.origin);
    for field in cx.body().attrs(origin) {
        let is_location = |op: Name| cx.catalog.role(op, field.name) == Role::Location;
        if is_location(raw.name)
            && is_location(cx.body().name(origin))
            && Field::find(&attrs, field.name).is_none()
        {
            attrs.push(*field);
        }
    }
    let (span, attributes) = (cx.body().span(origin), Slice::new(&attrs));
    create(cx, &RawOp { block, span, attributes, ..*raw }, 0)
}

#[inline(always)]
fn label_value(cx: &Context<'_>, value: Value, label: Label<'_>) {
    let set = |body: &mut Body| {
        // A builder may fold to a constant, which all its users share and which has no name.
        if body.value(value).origin.tag != Tag::TERM {
            body.set_value_label(value, label);
        }
    };
    cx.edit("set_label", |body| value.is_in(body), set);
}

slots! {
    fn create_op(cx, raw: &RawOp<'_>) -> Op { create_of_form(cx, raw, 0) }
    fn create_op_of_form(cx, raw: &RawOp<'_>, form: u32) -> Op { create_of_form(cx, raw, form) }

    fn set_form(cx, op: Op, form: u32) {
        cx.edit("set_form", |body| op.is_live(body), |body| body.set_form(op, form));
    }

    fn move_op(cx, op: Op, block: Block, before: Op) {
        let block = destination(cx.body(), block, before).unwrap_or(Block::NONE);
        let is_sound = |body: &Body| op.is_live(body) && block.is_in(body) && !body.encloses(op, block);
        cx.edit("move_op", is_sound, |body| body.move_op(op, block, before));
    }

    fn erase_op(cx, op: Op) {
        cx.edit("erase_op", |body| op.is_live(body), |body| body.erase_op(op));
    }

    fn set_operand(cx, op: Op, index: u32, value: Value) {
        let index = index as usize;
        let is_sound = |body: &Body| op.is_in(body) && index < body.operands(op).len() && value.is_in(body);
        cx.edit("set_operand", is_sound, |body| body.set_operand(op, index, value));
    }

    fn set_operands(cx, op: Op, values: Slice<'_, Value>) {
        let is_sound = |body: &Body| op.is_live(body) && all_in(values.get(), body);
        cx.edit("set_operands", is_sound, |body| body.set_operands(op, values.get()));
    }

    fn push_operand(cx, op: Op, value: Value) {
        let is_sound = |body: &Body| op.is_live(body) && value.is_in(body);
        cx.edit("push_operand", is_sound, |body| body.push_operand(op, value));
    }

    fn set_block_ref(cx, op: Op, index: u32, block: Block) {
        let index = index as usize;
        let is_sound = |body: &Body| op.is_in(body) && index < body.block_refs(op).len() && block.is_in(body);
        cx.edit("set_block_ref", is_sound, |body| body.set_block_ref(op, index, block));
    }

    fn set_block_refs(cx, op: Op, blocks: Slice<'_, Block>) {
        let is_sound = |body: &Body| op.is_live(body) && all_in(blocks.get(), body);
        cx.edit("set_block_refs", is_sound, |body| body.set_block_refs(op, blocks.get()));
    }

    fn push_block_ref(cx, op: Op, block: Block) {
        let is_sound = |body: &Body| op.is_live(body) && block.is_in(body);
        cx.edit("push_block_ref", is_sound, |body| body.push_block_ref(op, block));
    }

    fn set_attr(cx, op: Op, name: Name, value: Attr) {
        cx.edit("set_attr", |body| op.is_live(body), |body| body.set_attr(op, name, value.some()));
    }

    fn set_span(cx, op: Op, span: Span) {
        cx.edit("set_span", |body| op.is_live(body), |body| body.set_span(op, span));
    }

    fn create_block(cx) -> Block {
        cx.edit("create_block", |_| true, Body::create_block).unwrap_or(Block::NONE)
    }

    fn move_block(cx, block: Block, region: Region, before: Block) {
        let is_sound = |body: &Body| {
            let holds_region = || {
                let outward = |&inner: &Block| body.op(body.owner_of(inner)).block.some();
                let around = body.op(body.region(region).owner).block.some();
                body.block(block).first.some().is_some()
                    && std::iter::successors(around, outward).any(|outer| outer == block)
            };
            block.is_in(body) && block != Body::TOP && region.is_in(body) && !holds_region()
                && before.some().is_none_or(|next| next.is_in(body) && body.block(next).region == region)
        };
        cx.edit("move_block", is_sound, |body| body.move_block(block, region, before));
    }

    fn erase_block(cx, block: Block) {
        let is_sound = |body: &Body| block.is_in(body) && block != Body::TOP;
        cx.edit("erase_block", is_sound, |body| body.erase_block(block));
    }

    fn add_argument(cx, block: Block, ty: Type) -> Value {
        let add = |body: &mut Body| body.add_argument(block, ty);
        cx.edit("add_argument", |body| block.is_in(body), add).unwrap_or(Value::NONE)
    }

    fn remove_argument(cx, block: Block, index: u32) {
        let index = index as usize;
        let is_sound = |body: &Body| block.is_in(body) && index < body.arguments(block).len();
        cx.edit("remove_argument", is_sound, |body| body.remove_argument(block, index));
    }

    fn set_block_label(cx, block: Block, label: RawLabel<'_>) {
        let set = |body: &mut Body| body.set_block_label(block, Label::from_raw(label));
        cx.edit("set_block_label", |body| block.is_in(body), set);
    }

    fn constant(cx, ty: Type, content: Attr) -> Value {
        cx.edit("constant", |_| true, |body| body.constant(ty, content)).unwrap_or(Value::NONE)
    }

    fn placeholder(cx, ty: Type) -> Value {
        cx.edit("placeholder", |_| true, |body| body.placeholder(ty)).unwrap_or(Value::NONE)
    }

    fn set_type(cx, value: Value, ty: Type) {
        let is_sound = |body: &Body| value.is_in(body) && body.value(value).origin.tag != Tag::TERM;
        cx.edit("set_type", is_sound, |body| body.set_type(value, ty));
    }

    fn set_label(cx, value: Value, label: RawLabel<'_>) {
        label_value(cx, value, Label::from_raw(label));
    }

    fn set_number(cx, value: Value, number: u32) {
        label_value(cx, value, Label::Number(number));
    }

    fn replace_uses(cx, old: Value, new: Value) {
        let done = cx.edit("replace_uses", |body| all_in(&[old, new], body), |body| body.replace_uses(old, new));
        if cx.wants_mentions && done.is_some() && cx.is_placeholder(old) {
            cx.resolved.borrow_mut().insert(old, new);
        }
    }

    fn watch_changes(cx, on: bool) {
        cx.edit("watch_changes", |_| true, |body| body.journal = on.then(Vec::new));
    }

    fn take_changes(cx) -> Slice<'static, Op> {
        let mut changes = cx.changes.borrow_mut();
        changes.clear();
        cx.edit("take_changes", |_| true, |body| {
            if let Some(journal) = &mut body.journal {
                std::mem::swap(journal, &mut changes);
            }
        });
        lend(&changes)
    }
}
