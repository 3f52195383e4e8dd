//! The slots that read a body.

use std::ffi::c_void;

use phiral_sdk::abi::{BodyStorage, RawLabel, RawOpParts, Slice, Tagged};
use phiral_sdk::{Block, Field, Label, Name, Op, Region, Span, Traits, Type, Use, Value};

use super::lend;
use crate::Body;

#[inline]
fn lend_label(label: Label<'_>) -> RawLabel<'static> {
    let raw = label.raw();
    RawLabel { text: lend(raw.text.get()), number: raw.number }
}

/// Defines slots that read what one handle stands for. A foreign handle reads as the blank one.
macro_rules! getters {
    ($(fn $name:ident($body:ident, $handle:ident: $type:ty) -> $result:ty $read:block)*) => {
        slots! {$(
            fn $name(cx, handle: $type) -> $result {
                let ($body, $handle) = (cx.body(), cx.known(handle));
                $read
            }
        )*}
    };
}

getters! {
    fn op_name(body, op: Op) -> Name { body.op(op).name }
    fn declared_traits(body, op: Op) -> Traits { body.op(op).traits }
    fn is_erased(body, op: Op) -> bool { body.op(op).is_erased() }
    fn operands(body, op: Op) -> Slice<'static, Value> { lend(body.operands(op)) }
    fn results(body, op: Op) -> Slice<'static, Value> { lend(body.results(op)) }
    fn block_refs(body, op: Op) -> Slice<'static, Block> { lend(body.block_refs(op)) }
    fn regions(body, op: Op) -> Slice<'static, Region> { lend(body.regions(op)) }
    fn attrs(body, op: Op) -> Slice<'static, Field> { lend(body.attrs(op)) }
    fn span(body, op: Op) -> Span { body.op(op).span }
    fn block_of(body, op: Op) -> Block { body.op(op).block }
    fn next_op(body, op: Op) -> Op { body.op(op).next }
    fn previous_op(body, op: Op) -> Op { body.op(op).previous }

    fn op_parts(body, op: Op) -> RawOpParts<'static> {
        let (operands, results) = (lend(body.operands(op)), lend(body.results(op)));
        let attributes = lend(body.attrs(op));
        RawOpParts { name: body.op(op).name, block: body.op(op).block, operands, results, attributes }
    }

    fn first_op(body, block: Block) -> Op { body.block(block).first }
    fn last_op(body, block: Block) -> Op { body.block(block).last }
    fn region_of(body, block: Block) -> Region { body.block(block).region }
    fn next_block(body, block: Block) -> Block { body.block(block).next }
    fn previous_block(body, block: Block) -> Block { body.block(block).previous }
    fn arguments(body, block: Block) -> Slice<'static, Value> { lend(body.arguments(block)) }
    fn block_label(body, block: Block) -> RawLabel<'static> { lend_label(body.block_label(block)) }
    fn first_block_use(body, block: Block) -> Use { body.first_block_use(block) }

    fn entry_block(body, region: Region) -> Block { body.region(region).first }
    fn owner(body, region: Region) -> Op { body.region(region).owner }

    fn type_of(body, value: Value) -> Type { body.value(value).ty }
    fn origin(body, value: Value) -> Tagged { body.value(value).origin }
    fn label(body, value: Value) -> RawLabel<'static> { lend_label(body.value_label(value)) }
    fn first_use(body, value: Value) -> Use { body.first_use(value) }
}

slots! {
    fn top(cx) -> Block { cx.scope.top.unwrap_or(Body::TOP) }

    fn storage(cx, layout: u32) -> *const c_void {
        if layout == BodyStorage::LAYOUT { cx.access.storage().cast() } else { std::ptr::null() }
    }

    fn traits(cx, op: Op) -> Traits { cx.traits(cx.known(op)) }

    fn precedes(cx, first: Op, second: Op) -> bool {
        cx.body().op(cx.known(first)).precedes(cx.body().op(cx.known(second)))
    }

    fn next_use(cx, site: Use) -> Use { cx.body().next_use(Use { op: cx.known(site.op), ..site }) }

    fn next_block_use(cx, site: Use) -> Use {
        cx.body().next_block_use(Use { op: cx.known(site.op), ..site })
    }
}
