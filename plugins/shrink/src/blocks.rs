//! Taking out edges, blocks and regions.

use phiral_sdk::control_flow::{
    absorb_successor, fold_branch, prune_phis, remove_unreachable_blocks,
};
use phiral_sdk::{Block, HandleMap, InsertPoint, Ir, Op, Region, Traits, Value};

use crate::stand_in::{bypass, stand_in};
use crate::{Choice, all_ops, is_definition};

fn branches(ir: &Ir) -> impl Iterator<Item = Op> {
    all_ops(ir).filter(|&op| ir.has(op, Traits::TERMINATOR) && !ir.block_refs(op).is_empty())
}

fn region_around(ir: &Ir, op: Op) -> Option<Region> {
    ir.region_of(ir.block_of(op)?)
}

/// Makes `edit` to each branch, and then drops what its region no longer reaches.
fn cut_edges<T>(ir: &mut Ir, chosen: Vec<(Op, T)>, mut edit: impl FnMut(&mut Ir, Op, T)) {
    let (mut regions, mut targets) = (Vec::new(), Vec::new());
    for (branch, detail) in chosen {
        if !ir.is_erased(branch) && ir.can_jump(branch) {
            regions.extend(region_around(ir, branch));
            targets.extend(ir.block_refs(branch));
            edit(ir, branch, detail);
        }
    }
    targets.into_iter().for_each(|block| prune_phis(ir, block, |_| true));
    regions.sort_unstable();
    regions.dedup();
    regions.into_iter().rev().for_each(|region| _ = remove_unreachable_blocks(ir, region));
}

/// Puts a copy of one of its region's exits in the place of a branch.
pub(crate) fn leave_early(ir: &mut Ir, choice: &Choice) {
    let mut exits = HandleMap::default();
    for op in all_ops(ir).filter(|&op| ir.has(op, Traits::TERMINATOR)) {
        if let Some(region) = region_around(ir, op).filter(|_| ir.block_refs(op).is_empty()) {
            exits.insert(region, op);
        }
    }
    let with_exit = |branch: Op| Some((branch, *exits.get(region_around(ir, branch)?)?));
    let chosen = choice.among(ir, branches(ir).filter_map(with_exit));
    cut_edges(ir, chosen, |ir, branch, exit| {
        let types: Vec<_> = ir.operands(exit).iter().map(|&value| ir.type_of(value)).collect();
        let values: Option<Vec<Value>> = types.iter().map(|&ty| stand_in(ir, branch, ty)).collect();
        if let Some(values) = values.filter(|_| bypass(ir, branch)) {
            let copy = ir.clone_op(exit, InsertPoint::After(branch));
            ir.set_operands(copy, &values);
            ir.erase(branch);
        }
    });
}

/// Keeps one successor of a branch: first the first of each, then the second, and so on.
pub(crate) fn fold_branches(ir: &mut Ir, choice: &Choice) {
    let forks = branches(ir).filter(|&op| ir.block_refs(op).len() > 1);
    let ways = |op: Op| (0..ir.block_refs(op).len()).map(move |taken| (op, taken));
    let mut parts: Vec<(Op, usize)> = forks.flat_map(ways).collect();
    parts.sort_by_key(|&(_, taken)| taken);
    let chosen = choice.among(ir, parts);
    cut_edges(ir, chosen, |ir, branch, taken| _ = fold_branch(ir, branch, taken));
}

/// Joins a block with its only successor.
pub(crate) fn merge(ir: &mut Ir, choice: &Choice) {
    let is_link = |&block: &Block| matches!(*ir.successors(block), [next] if ir.predecessors(next).nth(1).is_none());
    let parts = branches(ir).filter_map(|op| ir.block_of(op)).filter(is_link);
    for block in choice.among(ir, parts).into_iter().rev() {
        if ir.region_of(block).is_some() {
            absorb_successor(ir, block);
        }
    }
}

/// Puts the ops of a region of one block in the place of the op that holds it.
pub(crate) fn dissolve_regions(ir: &mut Ir, choice: &Choice) {
    let only_block =
        |&region: &Region| ir.entry_block(region).filter(|&it| ir.next_block(it).is_none());
    let is_inner = |&op: &Op| !is_definition(ir, op) && !ir.has(op, Traits::TERMINATOR);
    let of = |op: Op| ir.regions(op).iter().filter_map(only_block).map(move |block| (op, block));
    let chosen = choice.among(ir, all_ops(ir).filter(is_inner).flat_map(of));
    for (op, block) in chosen.into_iter().rev() {
        if !ir.is_erased(op) {
            dissolve(ir, op, block);
        }
    }
}

fn dissolve(ir: &mut Ir, op: Op, block: Block) -> Option<()> {
    for argument in ir.arguments(block).to_vec() {
        if ir.is_used(argument) {
            let ty = ir.type_of(argument);
            let value = stand_in(ir, op, ty)?;
            ir.replace_uses(argument, value);
        }
    }
    while let Some(inner) = ir.first_op(block).filter(|&inner| !ir.has(inner, Traits::TERMINATOR)) {
        ir.move_op(inner, InsertPoint::Before(op));
    }
    bypass(ir, op).then(|| ir.erase(op))
}
