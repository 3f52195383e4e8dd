//! The slots that read a body.

use phiral_sdk::abi::{RawLabel, Slice, Tagged};
use phiral_sdk::{Block, Field, Label, Name, Op, Region, Span, Traits, Type, Use, Value};

use super::lend;
use crate::Body;

#[inline]
fn lend_label(label: Label<'_>) -> RawLabel<'static> {
    let raw = label.raw();
    RawLabel { text: lend(raw.text.get()), number: raw.number }
}

slots! {
    fn top(_cx) -> Block { Body::TOP }
    fn op_name(cx, op: Op) -> Name { cx.body().op(cx.known(op)).name }
    fn traits(cx, op: Op) -> Traits { cx.traits(cx.known(op)) }
    fn declared_traits(cx, op: Op) -> Traits { cx.body().op(cx.known(op)).traits }
    fn is_erased(cx, op: Op) -> bool { cx.body().op(cx.known(op)).erased }
    fn operands(cx, op: Op) -> Slice<'static, Value> { lend(cx.body().operands(cx.known(op))) }
    fn results(cx, op: Op) -> Slice<'static, Value> { lend(cx.body().results(cx.known(op))) }
    fn block_refs(cx, op: Op) -> Slice<'static, Block> { lend(cx.body().block_refs(cx.known(op))) }
    fn regions(cx, op: Op) -> Slice<'static, Region> { lend(cx.body().regions(cx.known(op))) }
    fn attrs(cx, op: Op) -> Slice<'static, Field> { lend(cx.body().attrs(cx.known(op))) }
    fn span(cx, op: Op) -> Span { cx.body().op(cx.known(op)).span }
    fn block_of(cx, op: Op) -> Block { cx.body().op(cx.known(op)).block }
    fn next_op(cx, op: Op) -> Op { cx.body().op(cx.known(op)).next }
    fn previous_op(cx, op: Op) -> Op { cx.body().op(cx.known(op)).previous }

    fn precedes(cx, first: Op, second: Op) -> bool {
        let (first, second) = (cx.body().op(cx.known(first)), cx.body().op(cx.known(second)));
        first.block == second.block && first.block != Block::NONE && first.order < second.order
    }

    fn first_op(cx, block: Block) -> Op { cx.body().block(cx.known(block)).first }
    fn last_op(cx, block: Block) -> Op { cx.body().block(cx.known(block)).last }
    fn region_of(cx, block: Block) -> Region { cx.body().block(cx.known(block)).region }
    fn next_block(cx, block: Block) -> Block { cx.body().block(cx.known(block)).next }
    fn previous_block(cx, block: Block) -> Block { cx.body().block(cx.known(block)).previous }

    fn arguments(cx, block: Block) -> Slice<'static, Value> {
        lend(cx.body().arguments(cx.known(block)))
    }

    fn block_label(cx, block: Block) -> RawLabel<'static> {
        lend_label(cx.body().block_label(cx.known(block)))
    }

    fn entry_block(cx, region: Region) -> Block { cx.body().region(cx.known(region)).first }
    fn owner(cx, region: Region) -> Op { cx.body().region(cx.known(region)).owner }
    fn type_of(cx, value: Value) -> Type { cx.body().value(cx.known(value)).ty }
    fn origin(cx, value: Value) -> Tagged { cx.body().value(cx.known(value)).origin }

    fn label(cx, value: Value) -> RawLabel<'static> {
        lend_label(cx.body().value_label(cx.known(value)))
    }

    fn first_use(cx, value: Value) -> Use { cx.body().first_use(cx.known(value)) }
    fn next_use(cx, site: Use) -> Use { cx.body().next_use(Use { op: cx.known(site.op), ..site }) }
    fn first_block_use(cx, block: Block) -> Use { cx.body().first_block_use(cx.known(block)) }

    fn next_block_use(cx, site: Use) -> Use {
        cx.body().next_block_use(Use { op: cx.known(site.op), ..site })
    }
}
