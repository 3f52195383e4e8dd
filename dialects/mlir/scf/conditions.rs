//! Simpler forms of `scf.if`.

use std::collections::HashMap;

use phiral_sdk::{Block, InsertPoint, Ir, Op, Region, Value};

use super::regions::*;
use super::{IfOp, YieldOp};
use crate::arith::SelectOp;
use crate::common::*;

pub(super) fn simplify(ir: &mut Ir, op: IfOp) -> Option<()> {
    drop_idle_else(ir, op)
        .or_else(|| drop_negation(ir, op))
        .or_else(|| select_results(ir, op))
        .or_else(|| merge_with_following(ir, op))
        .or_else(|| spread_truth(ir, op))
        .or_else(|| merge_with_nested(ir, op))
}

fn drop_idle_else(ir: &mut Ir, op: IfOp) -> Option<()> {
    let block = ir.entry_block(op.else_region(ir))?;
    (op.outputs(ir).is_empty() && is_idle(ir, op.else_region(ir))).then(|| ir.erase_block(block))
}

fn drop_negation(ir: &mut Ir, op: IfOp) -> Option<()> {
    let condition = complement_of(ir, op.condition(ir))?;
    let (first, second) = (op.then_region(ir), op.else_region(ir));
    let (then_block, else_block) = (ir.entry_block(first)?, ir.entry_block(second)?);
    ir.move_block(then_block, second, None);
    ir.move_block(else_block, first, None);
    ir.set_operand(op.into(), 0, condition);
    Some(())
}

/// A result that both regions take from outside is an `arith.select`.
fn select_results(ir: &mut Ir, op: IfOp) -> Option<()> {
    let (then_block, then_end) = contents(ir, op.then_region(ir))?;
    let (else_block, else_end) = contents(ir, op.else_region(ir))?;
    let (condition, mut has_changed) = (op.condition(ir), false);
    for (position, result) in op.outputs(ir).to_vec().into_iter().enumerate() {
        let (yes, no) = (ir.operand(then_end, position), ir.operand(else_end, position));
        if ir.is_used(result)
            && ir.defining_block(yes) != Some(then_block)
            && ir.defining_block(no) != Some(else_block)
        {
            let selected = SelectOp::build(&mut ir.before(op), condition, yes, no).result(ir);
            has_changed |= bypass(ir, result, selected);
        }
    }
    has_changed.then_some(())
}

/// Each region knows the condition.
fn spread_truth(ir: &mut Ir, op: IfOp) -> Option<()> {
    [(op.then_region(ir), true), (op.else_region(ir), false)].into_iter().find_map(
        |(region, truth)| {
            assume_within(ir, ir.entry_block(region)?, op.condition(ir), truth, op.into())
        },
    )
}

/// Neighbours with the same condition, or with the opposite one, become one. All go in one step,
/// since each step has the merged op looked through again.
fn merge_with_following(ir: &mut Ir, op: IfOp) -> Option<()> {
    let condition = op.condition(ir);
    let aligned = |next: Op| {
        let next = ir.view::<IfOp>(next)?;
        let (own, yes, no) = (next.condition(ir), next.then_region(ir), next.else_region(ir));
        let is_opposite =
            complement_of(ir, condition) == Some(own) || complement_of(ir, own) == Some(condition);
        if is_opposite {
            Some((next, [no, yes]))
        } else {
            (own == condition).then_some((next, [yes, no]))
        }
    };
    let rest = std::iter::successors(ir.next_op(op.into()), |&it| ir.next_op(it));
    let following: Vec<(IfOp, [Region; 2])> = rest.map_while(aligned).collect();
    following.first()?;
    for (side, into) in [op.then_region(ir), op.else_region(ir)].into_iter().enumerate() {
        let block_of =
            |&(next, regions): &(IfOp, [Region; 2])| Some((next, ir.entry_block(regions[side])?));
        let blocks: Vec<_> = following.iter().filter_map(block_of).collect();
        append(ir, op, into, &blocks);
    }
    let all: Vec<IfOp> = [op].into_iter().chain(following.iter().map(|it| it.0)).collect();
    let outputs: Vec<Value> = all.iter().flat_map(|it| it.outputs(ir)).copied().collect();
    let merged = with_results(ir, op.into(), &ir.types_of(&outputs));
    let mut results = ir.results(merged).to_vec();
    for part in all.into_iter().rev() {
        let own = results.split_off(results.len() - part.outputs(ir).len());
        replace_results(ir, part, own);
    }
    Some(())
}

/// Moves the ops of `blocks` to the end of `region` of `op`, which then yields what all did.
fn append(ir: &mut Ir, op: IfOp, region: Region, blocks: &[(IfOp, Block)]) {
    let Some(&(origin, _)) = blocks.first() else { return };
    let end = contents(ir, region).map(|(_, end)| end).unwrap_or_else(|| {
        let empty = ir.append_block(region);
        let rewriter = &mut ir.at(InsertPoint::End(empty));
        rewriter.locate_at(origin.into());
        YieldOp::build(rewriter, &[]).into()
    });
    let mut yielded = ir.operands(end).to_vec();
    let mut known: HashMap<Value, Value> =
        op.outputs(ir).iter().copied().zip(yielded.clone()).collect();
    for &(owner, block) in blocks {
        for user in ops_within(ir, block) {
            for position in 0..ir.operands(user).len() {
                if let Some(&value) = known.get(&ir.operand(user, position)) {
                    ir.set_operand(user, position, value);
                }
            }
        }
        let given = unwrap_block(ir, block, &[], end);
        known.extend(owner.outputs(ir).iter().copied().zip(given.clone()));
        yielded.extend(given);
    }
    ir.set_operands(end, &yielded);
}

/// `if a { if b { .. } }` becomes `if a && b { .. }`.
fn merge_with_nested(ir: &mut Ir, op: IfOp) -> Option<()> {
    let (block, end) = contents(ir, op.then_region(ir))?;
    let inner = ir.view::<IfOp>(ir.first_op(block).filter(|&it| ir.next_op(it) == Some(end))?)?;
    (is_idle(ir, op.else_region(ir)) && is_idle(ir, inner.else_region(ir))).then_some(())?;
    let fallback =
        |op: IfOp, position| Some(ir.operand(contents(ir, op.else_region(ir))?.1, position));
    for (position, &value) in ir.operands(end).iter().enumerate() {
        let nested = inner.outputs(ir).iter().position(|&result| result == value);
        let if_inner_fails = nested.map_or(Some(value), |nested| fallback(inner, nested));
        if ir.is_used(op.outputs(ir)[position]) && if_inner_fails != fallback(op, position) {
            return None;
        }
    }
    // Not `andi`: the inner condition may be poison where the outer one fails.
    let (outer, nested) = (op.condition(ir), inner.condition(ir));
    let (inner_block, no) =
        (ir.entry_block(inner.then_region(ir))?, bool_constant(ir, op.into(), false)?);
    let both = SelectOp::build(&mut ir.before(op), outer, nested, no).result(ir);
    let results = unwrap_block(ir, inner_block, &[], inner.into());
    replace_results(ir, inner, results);
    ir.set_operand(op.into(), 0, both);
    Some(())
}
