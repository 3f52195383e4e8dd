//! Hoisting out of an op that is a loop, to just before it.

use phiral_sdk::interfaces::LoopLike;
use phiral_sdk::{Block, InsertPoint, Ir, Op, Traits, Value};

use crate::mobility::{Mobility, completes, inputs, mobility};

/// Returns how many ops left `owner`.
pub(crate) fn hoist(ir: &mut Ir, owner: Op) -> usize {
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
                let can_move = match mobility(ir, op) {
                    Mobility::Nowhere => false,
                    Mobility::WhereSureToRun => is_sure,
                    Mobility::Anywhere => true,
                };
                if can_move && inputs(ir, op).into_iter().all(|it| is_outside(ir, owner, it)) {
                    ir.move_op(op, InsertPoint::Before(owner));
                    hoisted += 1;
                } else {
                    is_sure = is_sure && completes(ir, op);
                }
            }
        }
    }
    hoisted
}

/// `value` is in sight directly in a region of `owner`, so it is not from a deeper one.
fn is_outside(ir: &Ir, owner: Op, value: Value) -> bool {
    ir.defining_block(value).and_then(|block| ir.owner(ir.region_of(block)?)) != Some(owner)
}
