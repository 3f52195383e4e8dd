//! Making room for new code in a block or on an edge.

use phiral_views::{Block, Ir, Op};

use super::{can_splice_blocks, split_from};

/// Moves `op` and all after it to a new block, to which the old one then jumps. It declines for a
/// phi, and in a region that cannot have a second block.
pub fn split_block(ir: &mut Ir, op: Op) -> Option<Block> {
    let block = ir.block_of(op).filter(|_| !ir.is_phi(op) && can_splice_blocks(ir, op))?;
    let rest = split_from(ir, block, Some(op))?;
    ir.jump(op, block, rest, &[]);
    Some(rest)
}

/// Leads the edge from `branch` to its successor at `position` through a new block, which only
/// jumps on. It declines for an edge that cannot be pointed elsewhere, such as one that unwinds.
pub fn split_edge(ir: &mut Ir, branch: Op, position: usize) -> Option<Block> {
    let (from, &to) = (ir.block_of(branch)?, ir.block_refs(branch).get(position)?);
    let passed = ir.successor_operands(branch).swap_remove(position)?;
    let (region, next) = (ir.region_of(from).filter(|_| ir.can_jump(branch))?, ir.next_block(from));
    let (arguments, middle) = (ir.operands(branch)[passed.clone()].to_vec(), ir.create_block());
    ir.move_block(middle, region, next);
    ir.jump(branch, middle, to, &arguments);
    if !arguments.is_empty() {
        ir.set_successor_operands(branch, position, passed, Vec::new());
    }
    ir.set_block_ref(branch, position, middle);
    // A phi has one incoming for each edge, so those of other edges from the same block stay.
    for phi in ir.phis(to).collect::<Vec<_>>() {
        if let Some(index) = ir.block_refs(phi).iter().position(|&source| source == from) {
            ir.set_block_ref(phi, index, middle);
        }
    }
    Some(middle)
}
