//! Hoisting out of an op that is a loop, to just before it.

use phiral_sdk::interfaces::LoopLike;
use phiral_sdk::memory::LastWrite;
use phiral_sdk::{Block, InsertPoint, Ir, Op, Traits, Value};

use crate::mobility::{Mobility, completes, inputs, mobility};
use crate::reads::Reads;

/// Returns how many ops left `owner`.
pub(crate) fn hoist(ir: &mut Ir, owner: Op, reads: &Reads) -> usize {
    let Some(stated) = ir.op_interface::<dyn LoopLike>(owner) else { return 0 };
    let regions = stated.loop_regions(ir, owner);
    let runs = regions.len() == 1
        && ir.has(owner, Traits::RECURSIVE_EFFECTS)
        && stated.trip_count(ir, owner).is_some_and(|count| count > 0);
    let mut hoisted = 0;
    for region in regions {
        let mut blocks: Vec<Block> = ir.blocks(region).collect();
        if blocks.len() > 1 {
            blocks = ir.reverse_postorder(region);
        }
        for (index, block) in blocks.into_iter().enumerate() {
            let mut is_sure = runs && index == 0;
            for op in ir.ops(block).collect::<Vec<_>>() {
                let can_move = |mobility| match mobility {
                    Mobility::Anywhere => true,
                    Mobility::WhereSureToRun => is_sure,
                    Mobility::Read => is_sure && is_written_before(ir, owner, op, reads),
                    Mobility::Guard => false,
                };
                let is_fixed = || inputs(ir, op).into_iter().all(|it| is_outside(ir, owner, it));
                if mobility(ir, op, &reads.alias).is_some_and(|it| is_fixed() && can_move(it)) {
                    ir.move_op(op, InsertPoint::Before(owner));
                    hoisted += 1;
                } else {
                    is_sure = is_sure && completes(ir, op, &reads.alias);
                }
            }
        }
    }
    hoisted
}

/// A last write dominates its read, so if it is inside `owner` at all, it is directly so.
fn is_written_before(ir: &Ir, owner: Op, read: Op, reads: &Reads) -> bool {
    match reads.last_write(ir, read) {
        Some(LastWrite::Entry) => true,
        Some(LastWrite::At(write)) => write != owner && ir.parent_op(write) != Some(owner),
        Some(LastWrite::Before(block) | LastWrite::Around(block)) => {
            ir.region_of(block).and_then(|region| ir.owner(region)) != Some(owner)
        }
        None => false,
    }
}

/// `value` is in sight directly in a region of `owner`, so it is not from a deeper one.
fn is_outside(ir: &Ir, owner: Op, value: Value) -> bool {
    ir.defining_block(value).and_then(|block| ir.owner(ir.region_of(block)?)) != Some(owner)
}
