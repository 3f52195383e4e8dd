//! Hoisting out of the natural loops of a region.
//!
//! One walk from the entry plans the outermost loop that each op can leave, so that it moves once
//! however deep the nest is, and only the loops that lose an op get a preheader.

use phiral_sdk::{Block, HandleMap, HandleSet, InsertPoint, Ir, Loop, Loops, Op, Region, Value};

use crate::mobility::{Mobility, completes, inputs, mobility};
use crate::preheader::Preheaders;

/// Returns how many ops left a loop.
pub(crate) fn hoist(ir: &mut Ir, region: Region) -> usize {
    if ir.blocks(region).nth(1).is_none() {
        return 0;
    }
    let loops = ir.loops(region);
    let mut preheaders = Preheaders::new(ir, &loops);
    let moves = plan(ir, region, &loops, &preheaders);
    for &(op, out_of) in &moves {
        if let Some(end) = preheaders.end_of(ir, out_of) {
            ir.move_op(op, InsertPoint::Before(end));
        }
    }
    moves.len()
}

fn plan(ir: &Ir, region: Region, loops: &Loops, preheaders: &Preheaders<'_>) -> Vec<(Op, Loop)> {
    let mut sure = HandleSet::default();
    loops.iter().for_each(|each| mark_sure_ops(ir, loops, each, &mut sure));
    let (mut moves, mut nest) = (Vec::new(), Vec::new());
    let mut left: HandleMap<Op, Loop> = HandleMap::default();
    for block in ir.reverse_postorder(region) {
        let Some(innermost) = loops.innermost(block) else { continue };
        update_nest(loops, innermost, &mut nest);
        for op in ir.ops(block) {
            let outermost = match mobility(ir, op) {
                Mobility::Anywhere => 0,
                Mobility::WhereSureToRun if sure.contains(op) => nest.len() - 1,
                _ => continue,
            };
            let depth = |value: Value| {
                let home = match ir.defining_op(value).and_then(|definer| left.get(definer)) {
                    Some(&out_of) => loops.parent(out_of),
                    None => ir.defining_block(value).and_then(|it| loops.innermost(it)),
                };
                home.map_or(0, |home| nest.partition_point(|&around| loops.encloses(around, home)))
            };
            let first = inputs(ir, op).into_iter().map(depth).fold(outermost, usize::max);
            if let Some(&out_of) = nest[first..].iter().find(|&&it| preheaders.is_possible(it)) {
                left.insert(op, out_of);
                moves.push((op, out_of));
            }
        }
    }
    moves
}

/// Makes `nest` list the loops from an outermost one down to `innermost`.
fn update_nest(loops: &Loops, innermost: Loop, nest: &mut Vec<Loop>) {
    let kept = nest.partition_point(|&around| loops.encloses(around, innermost));
    nest.truncate(kept);
    let around = std::iter::successors(Some(innermost), |&inner| loops.parent(inner));
    nest.extend(around.take(loops.depth(innermost) - kept));
    nest[kept..].reverse();
}

/// Marks ops that run whenever control enters the loop `of`.
fn mark_sure_ops(ir: &Ir, loops: &Loops, of: Loop, sure: &mut HandleSet<Op>) {
    // The edges out of the blocks so far that have not led to one of them. A block is sure if all
    // lead to it. One that exits, repeats or enters an inner loop stays open for good.
    let (mut open, mut open_into) = (0, HandleMap::<Block, usize>::default());
    for &block in loops.own_blocks(of) {
        open -= open_into.remove(block).unwrap_or(0);
        let is_sure = open == 0;
        for op in ir.ops(block) {
            if is_sure {
                sure.insert(op);
            }
            let is_branch = || ir.successor_operands(op).iter().all(Option::is_some);
            if !(if ir.next_op(op).is_some() { completes(ir, op) } else { is_branch() }) {
                return;
            }
        }
        for &to in ir.successors(block) {
            *open_into.slot(to).get_or_insert(0) += 1;
            open += 1;
        }
    }
}
