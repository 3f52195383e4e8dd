//! Pasting the planned part of a callee beside a call, simplifying it there, and connecting it.
//!
//! Until the dialect has agreed, the copy is unreachable and can be erased without a trace.

use phiral_views::{Block, Ir, Label, Op, Region, Traits};
use rustc_hash::FxHashSet;

use super::plan::Plan;
use super::{arguments, label, rules};
use crate::control_flow::{
    absorb_successor, can_splice_blocks, fold_branch, prune_phis, replace_with_blocks,
};
use crate::{Mapping, RegionCopy, fold_op};

/// The blocks of the copy lie between `first` and `end`, also those that are split off later.
struct Copy {
    first: Block,
    end: Option<Block>,
    ops: Vec<Op>,
    returns: Vec<Op>,
}

impl Copy {
    fn blocks(&self, ir: &Ir) -> Vec<Block> {
        let blocks = std::iter::successors(Some(self.first), |&block| ir.next_block(block));
        blocks.take_while(|&block| Some(block) != self.end).collect()
    }
}

/// Returns the ops of the copy, some of which are erased by now; none if `call` stays. `labels`
/// has the names of the caller's blocks.
pub(super) fn inline(
    ir: &mut Ir,
    call: Op,
    plan: &Plan,
    body: &RegionCopy,
    labels: &mut FxHashSet<Vec<u8>>,
) -> Option<Vec<Op>> {
    let home = ir.block_of(call)?;
    let (region, mut mapping) = (ir.region_of(home)?, Mapping::default());
    let needs_jumps = plan.blocks.len() > 1 || plan.returns.len() != 1;
    if needs_jumps && !ir.can_jump(call) {
        return None;
    }
    let can_splice = can_splice_blocks(ir, call);
    // Only a use that needs no dominance can name a value of a block that is ruled out.
    for &(value, ty) in body.captures() {
        mapping.values.insert(value, ir.undefined(ty, home)?);
    }
    let nowhere = ir.create_block();
    plan.ruled_out.iter().for_each(|&block| _ = mapping.blocks.insert(block, nowhere));
    let copy = paste(ir, call, region, plan, body, &mut mapping)?;
    let is_simplified = simplify(ir, call, plan, &copy, &mapping).is_some();
    let blocks = copy.blocks(ir);
    let can_stay = |&op: &Op| ir.is_erased(op) || rules(ir, op).can_inline(ir, op, call);
    let fits = is_simplified
        && (can_splice || (blocks.len(), copy.returns.len()) == (1, 1))
        && copy.ops.iter().all(can_stay);
    let adapted = fits.then(|| rules(ir, call).adapt(ir, call, blocks.clone())).flatten();
    let Some(call) = adapted.filter(|&call| !ir.has(call, Traits::TERMINATOR)) else {
        blocks.into_iter().rev().for_each(|block| ir.erase_block(block));
        return None;
    };
    let blocks = copy.blocks(ir);
    for &block in &blocks {
        // Something may refer to a block of the caller by its name.
        if label(ir, block).is_some_and(|name| !labels.insert(name)) {
            ir.set_block_label(block, Label::None);
        }
    }
    let returns = copy.returns.iter().filter(|&&op| !ir.is_erased(op));
    let exits: Vec<_> = returns.map(|&op| (op, 0..ir.operands(op).len())).collect();
    replace_with_blocks(ir, call, &blocks, &exits);
    Some(copy.ops)
}

fn paste(
    ir: &mut Ir,
    call: Op,
    region: Region,
    plan: &Plan,
    body: &RegionCopy,
    mapping: &mut Mapping,
) -> Option<Copy> {
    let end = ir.next_block(ir.block_of(call)?);
    let first = body.paste(ir, region, end, mapping)[0];
    let copies = |ops: &[Op]| -> Vec<Op> {
        ops.iter().filter_map(|&op| mapping.ops.get(op).copied()).collect()
    };
    let (ops, span) = (copies(&plan.ops), ir.span(call));
    // The callee's spans are places in another entity.
    ops.iter().for_each(|&op| ir.set_span(op, span));
    Some(Copy { first, end, ops, returns: copies(&plan.returns) })
}

/// Fails if a branch that the plan counts on cannot be folded.
fn simplify(ir: &mut Ir, call: Op, plan: &Plan, copy: &Copy, mapping: &Mapping) -> Option<()> {
    let passed = ir.arguments(copy.first).iter().copied().zip(arguments(ir, call)?.iter().copied());
    for (index, (parameter, argument)) in passed.collect::<Vec<_>>().into_iter().enumerate() {
        if !rules(ir, call).converts_argument(ir, call, index) {
            ir.replace_uses(parameter, argument);
        }
    }
    for &(branch, taken) in &plan.decided {
        fold_branch(ir, *mapping.ops.get(branch)?, taken).then_some(())?;
    }
    let order: Vec<Block> =
        plan.order.iter().filter_map(|&it| mapping.blocks.get(it).copied()).collect();
    order.iter().for_each(|&block| prune_phis(ir, block, |_| true));
    for block in order {
        while ir.region_of(block).is_some() && absorb_successor(ir, block) {}
    }
    for &op in &copy.ops {
        _ = !ir.is_erased(op) && fold_op(ir, op);
    }
    for &op in copy.ops.iter().rev() {
        ir.erase_if_dead(op);
    }
    Some(())
}
