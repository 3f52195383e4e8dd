//! Simpler control flow within one region: no decided branch, no unreachable block, no argument
//! that is always one value, and no jump that can be saved.

use std::ops::Range;

use phiral_sdk::control_flow::{
    absorb_successor, fold_branch, is_jump, prune_phis, remove_unreachable_blocks,
};
use phiral_sdk::{Block, HandleSet, Ir, Op, Region, Role, Use, Value, fold_op};
use rustc_hash::FxHashMap;

/// Returns whether anything changed.
pub(crate) fn simplify(ir: &mut Ir, region: Region) -> bool {
    if ir.blocks(region).nth(1).is_none() {
        return false;
    }
    let mut has_changed = fold_branches(ir, region);
    let removed = remove_unreachable_blocks(ir, region);
    ir.count("blocks removed", removed);
    let order = ir.reverse_postorder(region);
    let mut merged = 0;
    for &block in &order {
        while ir.region_of(block).is_some() && absorb_successor(ir, block) {
            merged += 1;
        }
    }
    ir.count("blocks merged", merged);
    // The last of a chain first, so that each edge is redirected once.
    let (mut edges, mut later) = (Edges::default(), Vec::new());
    for &block in order[1..].iter().rev() {
        has_changed |=
            ir.region_of(block).is_some() && bypass(ir, block, &mut edges, &mut later).is_some();
    }
    later.sort_by_key(|it| it.edge.op);
    for run in later.chunk_by(|one, next| one.edge.op == next.edge.op) {
        let changes = run.iter().map(|it| (it.edge.index as usize, it.values.clone())).collect();
        ir.set_many_successor_operands(run[0].edge.op, changes);
        run.iter().for_each(|it| ir.set_block_ref(it.edge.op, it.edge.index as usize, it.target));
    }
    has_changed || removed + merged > 0
}

/// An edge of a switch that is to pass more or fewer values. All of one switch change in one edit.
struct Redirection {
    edge: Use,
    target: Block,
    values: Vec<Value>,
}

/// Where each branch keeps the operands for its successors, so that a wide one is asked once.
#[derive(Default)]
struct Edges(FxHashMap<Op, Vec<Option<Range<usize>>>>);

impl Edges {
    fn operands(&mut self, ir: &Ir, edge: Use) -> Option<Range<usize>> {
        self.0.entry(edge.op).or_insert_with(|| ir.successor_operands(edge.op))[edge.index as usize]
            .clone()
    }
}

fn edges_into(ir: &Ir, block: Block) -> impl Iterator<Item = Use> {
    ir.block_uses(block).take_while(|site| !ir.is_phi(site.op))
}

/// One sweep from the entry, in which a folded branch decides the values, and so the branches,
/// that come after it.
fn fold_branches(ir: &mut Ir, region: Region) -> bool {
    let dominators = ir.dominators(region);
    let (mut cut_off, mut edges, mut has_changed) = (HandleSet::default(), Edges::default(), false);
    for (index, block) in ir.reverse_postorder(region).into_iter().enumerate() {
        let is_live = |from: Block| dominators.contains(from) && !cut_off.contains(from);
        if index > 0 {
            if !ir
                .predecessors(block)
                .any(|from| is_live(from) && !dominators.dominates(block, from))
            {
                cut_off.insert(block);
                continue;
            }
            has_changed |= replace_fixed_arguments(ir, block, &mut edges, is_live).is_some();
        }
        if has_changed {
            prune_phis(ir, block, is_live);
            for op in ir.ops(block).collect::<Vec<_>>() {
                _ = !ir.is_erased(op) && fold_op(ir, op);
            }
        }
        if let Some(branch) = ir.last_op(block)
            && let Some(taken) = ir.taken_successor(branch)
            && fold_branch(ir, branch, taken)
        {
            ir.count("branches folded", 1);
            has_changed = true;
        }
    }
    has_changed
}

/// Replaces each argument of `block` that gets one value on all live edges by that value.
fn replace_fixed_arguments(
    ir: &mut Ir,
    block: Block,
    edges: &mut Edges,
    is_live: impl Fn(Block) -> bool,
) -> Option<()> {
    ir.arguments(block).first()?;
    let live = edges_into(ir, block).filter(|edge| ir.block_of(edge.op).is_some_and(&is_live));
    let firsts = live.map(|edge| Some((edge.op, edges.operands(ir, edge)?.start)));
    let firsts: Vec<(Op, usize)> = firsts.collect::<Option<_>>()?;
    let mut has_changed = false;
    for (offset, argument) in ir.arguments(block).to_vec().into_iter().enumerate() {
        let passed = firsts.iter().map(|&(branch, first)| ir.operand(branch, first + offset));
        let mut others = passed.filter(|&value| value != argument);
        if let Some(value) = others.next().filter(|&first| others.all(|value| value == first))
            && ir.defining_block(value) != Some(block)
            && ir.is_used(argument)
        {
            ir.replace_uses(argument, value);
            has_changed = true;
        }
    }
    has_changed.then_some(())
}

/// Points the edges into `block`, if it holds only a jump, at the target of that.
fn bypass(
    ir: &mut Ir,
    block: Block,
    edges: &mut Edges,
    later: &mut Vec<Redirection>,
) -> Option<()> {
    let jump = ir.first_op(block).filter(|&op| ir.next_op(op).is_none() && is_jump(ir, op))?;
    let (target, arguments) = (ir.block_refs(jump)[0], ir.arguments(block).to_vec());
    let is_plain = ir.attrs(jump).iter().all(|it| ir.attr_role(jump, it.name) != Role::Meaning);
    let is_local = |&argument: &Value| ir.uses(argument).all(|site| site.op == jump);
    if target == block
        || !is_plain
        || ir.phis(target).next().is_some()
        || !arguments.iter().all(is_local)
    {
        return None;
    }
    let offsets: FxHashMap<Value, usize> = arguments.into_iter().zip(0..).collect();
    let mut has_changed = false;
    for edge in edges_into(ir, block).collect::<Vec<_>>() {
        // A branch's own result may be defined on just one of its edges.
        let Some(old) = edges.operands(ir, edge).filter(|_| ir.results(edge.op).is_empty()) else {
            continue;
        };
        let translate = |value: &Value| {
            offsets.get(value).map_or(*value, |at| ir.operand(edge.op, old.start + at))
        };
        let values: Vec<Value> = ir.operands(jump).iter().map(translate).collect();
        let moves_others = values.len() != old.len();
        if moves_others && ir.block_refs(edge.op).len() > 2 {
            later.push(Redirection { edge, target, values });
        } else {
            ir.set_successor_operands(edge.op, edge.index as usize, old, values);
            ir.set_block_ref(edge.op, edge.index as usize, target);
            if moves_others {
                edges.0.remove(&edge.op);
            }
        }
        ir.count("jumps bypassed", 1);
        has_changed = true;
    }
    has_changed.then_some(())
}
