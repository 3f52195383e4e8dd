//! Edits to blocks and edges in any dialect, through [`Branch`] and
//! [`Jumps`](phiral_views::interfaces::Jumps).
//!
//! Removing an edge leaves the phis of its target as they are, so that many edges into one block
//! cost no more than its phis are wide: end with [`prune_phis`] or [`remove_unreachable_blocks`].

mod splice;
mod split;

use phiral_views::interfaces::Branch;
use phiral_views::{Block, HandleSet, InsertPoint, Ir, Op, Region, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub use splice::{can_splice_blocks, replace_with_blocks};
pub use split::{split_block, split_edge};

/// Whether `op` does nothing but go to its one successor, with its operands as the arguments.
pub fn is_jump(ir: &Ir, op: Op) -> bool {
    let is_sure = |branch: &dyn Branch| branch.taken_successor(ir, op, Vec::new()) == Some(0);
    ir.block_refs(op).len() == 1
        && ir.results(op).is_empty()
        && ir.op_interface::<dyn Branch>(op).is_some_and(is_sure)
        && ir.successor_operands(op)[0].as_ref().is_some_and(|it| it.len() == ir.operands(op).len())
}

/// Replaces `branch` by a jump to the successor at `taken`, and returns whether it did.
pub fn fold_branch(ir: &mut Ir, branch: Op, taken: usize) -> bool {
    let (Some(from), Some(&to)) = (ir.block_of(branch), ir.block_refs(branch).get(taken)) else {
        return false;
    };
    let arguments = match ir.successor_operands(branch).swap_remove(taken) {
        Some(range) => ir.operands(branch)[range].to_vec(),
        None if ir.arguments(to).is_empty() => Vec::new(),
        None => return false,
    };
    let is_jump = ir.block_refs(branch).len() == 1 && arguments.len() == ir.operands(branch).len();
    if is_jump || !ir.results(branch).is_empty() || ir.jump(branch, from, to, &arguments).is_none()
    {
        return false;
    }
    ir.erase(branch);
    true
}

/// Drops the incomings of the phis of `block` whose edge is gone, or starts in no live block.
pub fn prune_phis(ir: &mut Ir, block: Block, is_live: impl Fn(Block) -> bool) {
    let phis: Vec<Op> = ir.phis(block).collect();
    let Some(&first) = phis.first() else { return };
    let sources: Vec<Block> = ir.predecessors(block).filter(|&from| is_live(from)).collect();
    if sources.len() == ir.operands(first).len() {
        return;
    }
    for phi in phis {
        let mut edges: FxHashMap<Block, usize> = FxHashMap::default();
        sources.iter().for_each(|&from| *edges.entry(from).or_default() += 1);
        let has_edge = |(_, from): &(Value, Block)| {
            edges.get_mut(from).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        };
        let kept: Vec<(Value, Block)> = ir.incomings(phi).filter(has_edge).collect();
        if kept.len() < ir.operands(phi).len() {
            ir.set_incomings(phi, &kept);
        }
    }
}

/// Erases the blocks of `region` that its entry does not reach, prunes the phis of the others, and
/// returns how many went. It leaves a dialect that cannot jump alone, since that may name its
/// blocks in other ways than by edges.
pub fn remove_unreachable_blocks(ir: &mut Ir, region: Region) -> usize {
    let first_branch = ir.entry_block(region).and_then(|entry| ir.last_op(entry));
    if ir.blocks(region).nth(1).is_none() || !first_branch.is_some_and(|op| ir.can_jump(op)) {
        return 0;
    }
    let (order, mut reachable) = (ir.reverse_postorder(region), HandleSet::default());
    order.iter().for_each(|&block| _ = reachable.insert(block));
    for &block in &order {
        prune_phis(ir, block, |from| reachable.contains(from));
    }
    let dead: Vec<Block> = ir.blocks(region).filter(|&block| !reachable.contains(block)).collect();
    let ops = dead.iter().flat_map(|&block| ir.ops(block));
    let results: Vec<Value> = ops.flat_map(|op| ir.results(op)).copied().collect();
    dead.iter().for_each(|&block| ir.erase_block(block));
    // Only a use that needs no dominance can be left.
    for value in results {
        if ir.is_used(value)
            && let ty = ir.type_of(value)
            && let Some(undefined) = ir.undefined(ty, order[0])
        {
            ir.replace_uses(value, undefined);
        }
    }
    dead.len()
}

/// Makes the phis that take a value from `old` take it from `new`, which has got its terminator.
fn rename_incomings(ir: &mut Ir, old: Block, new: Block) {
    let mut seen = FxHashSet::default();
    let targets = ir.successors(new).iter().filter(|&&to| seen.insert(to));
    let phis: Vec<Op> = targets.flat_map(|&to| ir.phis(to)).collect();
    let width: usize = phis.iter().map(|&phi| ir.operands(phi).len()).sum();
    // Either the phis or the block's predecessors may be very many, so search the shorter list.
    let sites: Vec<Use> = if ir.block_uses(old).nth(width).is_some() {
        let incomings = |op: Op| {
            (0..).zip(ir.block_refs(op)).map(move |(index, &from)| (Use { op, index }, from))
        };
        phis.into_iter().flat_map(incomings).filter(|it| it.1 == old).map(|it| it.0).collect()
    } else {
        ir.block_uses(old).filter(|site| ir.is_phi(site.op)).collect()
    };
    sites.into_iter().for_each(|site| ir.set_block_ref(site.op, site.index as usize, new));
}

/// Moves the ops after `op` to a new block after its own, which is left without a terminator.
pub fn split_after(ir: &mut Ir, op: Op) -> Option<Block> {
    split_from(ir, ir.block_of(op)?, ir.next_op(op))
}

fn split_from(ir: &mut Ir, block: Block, mut first: Option<Op>) -> Option<Block> {
    let (region, next, rest) = (ir.region_of(block)?, ir.next_block(block), ir.create_block());
    ir.move_block(rest, region, next);
    while let Some(op) = first {
        first = ir.next_op(op);
        ir.move_op(op, InsertPoint::End(rest));
    }
    rename_incomings(ir, block, rest);
    Some(rest)
}

/// If `block` ends in a jump that is the only edge into its target, puts the ops of that target in
/// the jump's place, and returns true. The target's phis must have been pruned.
pub fn absorb_successor(ir: &mut Ir, block: Block) -> bool {
    let (&[next], Some(jump)) = (ir.successors(block), ir.last_op(block)) else { return false };
    if next == block || ir.predecessors(next).nth(1).is_some() || !is_jump(ir, jump) {
        return false;
    }
    for (argument, value) in ir.arguments(next).to_vec().into_iter().zip(ir.operands(jump).to_vec())
    {
        ir.replace_uses(argument, value);
    }
    for phi in ir.phis(next).collect::<Vec<_>>() {
        if let Some(value) = ir.incoming_from(phi, block) {
            ir.replace(phi, value);
        }
    }
    ir.erase(jump);
    while let Some(op) = ir.first_op(next) {
        ir.move_op(op, InsertPoint::End(block));
    }
    rename_incomings(ir, next, block);
    ir.erase_block(next);
    true
}
