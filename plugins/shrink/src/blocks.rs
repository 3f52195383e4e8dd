//! Taking out edges, blocks and regions.

use phiral_sdk::control_flow::{
    absorb_successor, fold_branch, prune_phis, remove_unreachable_blocks,
};
use phiral_sdk::{Block, HandleMap, InsertPoint, Ir, Op, Region, Traits, Value};

use crate::stand_in::{bypass, stand_in};
use crate::{Choice, all_ops, is_definition, rules};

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

/// Puts a copy of one of its region's exits, or else a new one, in the place of a branch.
pub(crate) fn leave_early(ir: &mut Ir, choice: &Choice) {
    let mut exits = HandleMap::default();
    for op in all_ops(ir).filter(|&op| ir.has(op, Traits::TERMINATOR)) {
        if let Some(region) = region_around(ir, op).filter(|_| ir.block_refs(op).is_empty()) {
            exits.insert(region, op);
        }
    }
    let with_exit =
        |branch: Op| (branch, region_around(ir, branch).and_then(|it| exits.get(it).copied()));
    let chosen = choice.among(ir, branches(ir).map(with_exit));
    cut_edges(ir, chosen, |ir, branch, exit| {
        if bypass(ir, branch) && add_exit(ir, branch, exit).is_some() {
            ir.erase(branch);
        }
    });
}

fn add_exit(ir: &mut Ir, after: Op, model: Option<Op>) -> Option<()> {
    let Some(model) = model else {
        let (owner, block) = (ir.parent_op(after)?, ir.block_of(after)?);
        return rules(ir, owner).leave(ir, owner, block).then_some(());
    };
    let types: Vec<_> = ir.types_of(ir.operands(model));
    let values: Vec<Value> =
        types.iter().map(|&ty| stand_in(ir, after, ty)).collect::<Option<_>>()?;
    let copy = ir.clone_op(model, InsertPoint::After(after));
    ir.set_operands(copy, &values);
    Some(())
}

/// Leaves the function in the place of a fork, but keeps the blocks that this cuts off.
pub(crate) fn strand_successors(ir: &mut Ir, choice: &Choice) {
    for fork in choice.among(ir, branches(ir).filter(|&op| ir.block_refs(op).len() > 1)) {
        let targets = ir.block_refs(fork).to_vec();
        if bypass(ir, fork) && add_exit(ir, fork, None).is_some() {
            ir.erase(fork);
            targets.into_iter().for_each(|block| prune_phis(ir, block, |_| true));
        }
    }
}

/// Erases the blocks that nothing names.
pub(crate) fn erase_stranded(ir: &mut Ir, choice: &Choice) {
    let can_jump = |&op: &Op| ir.has(op, Traits::TERMINATOR) && ir.can_jump(op);
    let is_stranded = |&block: &Block| {
        ir.previous_block(block).is_some() && ir.predecessors(block).next().is_none()
    };
    let blocks = all_ops(ir).filter(can_jump).filter_map(|op| ir.block_of(op));
    for block in choice.among(ir, blocks.filter(is_stranded)).into_iter().rev() {
        let (ops, targets): (Vec<Op>, _) = (ir.ops(block).collect(), ir.successors(block).to_vec());
        ops.into_iter().for_each(|op| _ = bypass(ir, op));
        ir.erase_block(block);
        targets.into_iter().for_each(|target| prune_phis(ir, target, |_| true));
    }
}

/// Takes single edges from a branch that stays.
pub(crate) fn drop_edges(ir: &mut Ir, choice: &Choice) {
    let later = |op: Op| (1..ir.block_refs(op).len()).map(move |at| (op, at));
    let chosen = choice.among(ir, branches(ir).flat_map(later));
    let runs = chosen.chunk_by(|one, next| one.0 == next.0);
    let runs = runs.map(|run| (run[0].0, run.iter().map(|&(_, at)| at).collect())).collect();
    cut_edges(ir, runs, |ir, branch, positions: Vec<usize>| {
        if !rules(ir, branch).drop_successors(ir, branch, positions.clone()) {
            positions.into_iter().for_each(|at| _ = follow_first_edge(ir, branch, at));
        }
    });
}

fn follow_first_edge(ir: &mut Ir, branch: Op, successor: usize) -> Option<()> {
    let (from, to, passed) =
        (ir.block_of(branch)?, ir.block_refs(branch)[0], ir.successor_operands(branch));
    if ir.block_refs(branch)[successor] == to {
        return None;
    }
    let values = ir.operands(branch)[passed[0].clone()?].to_vec();
    ir.set_successor_operands(branch, successor, passed[successor].clone()?, values);
    ir.set_block_ref(branch, successor, to);
    for phi in ir.phis(to).collect::<Vec<_>>() {
        ir.add_incoming(phi, ir.incoming_from(phi, from)?, from);
    }
    Some(())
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
