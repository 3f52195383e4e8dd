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
        .or_else(|| merge_with_previous(ir, op))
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

/// Two neighbours with the same condition, or with opposite ones, become one.
fn merge_with_previous(ir: &mut Ir, op: IfOp) -> Option<()> {
    let previous = ir.view::<IfOp>(ir.previous_op(op.into())?)?;
    let (first, second) = (previous.condition(ir), op.condition(ir));
    let mut later = [op.then_region(ir), op.else_region(ir)];
    if complement_of(ir, first) == Some(second) || complement_of(ir, second) == Some(first) {
        later.reverse();
    } else if first != second {
        return None;
    }
    let earlier_results = previous.outputs(ir).to_vec();
    for (into, from) in [previous.then_region(ir), previous.else_region(ir)].into_iter().zip(later)
    {
        if let Some(block) = ir.entry_block(from) {
            append(ir, into, block, &earlier_results, op.into());
        }
    }
    let types = ir.types_of(&[&earlier_results, op.outputs(ir)].concat());
    let merged = with_results(ir, previous.into(), &types);
    let mut results = ir.results(merged).to_vec();
    replace_results(ir, op, results.split_off(earlier_results.len()));
    replace_results(ir, previous, results);
    Some(())
}

/// Moves the ops of `block` to the end of `region`, which has given `results`, and yields what
/// both did.
fn append(ir: &mut Ir, region: Region, block: Block, results: &[Value], origin: Op) {
    let end = contents(ir, region).map(|(_, end)| end).unwrap_or_else(|| {
        let empty = ir.append_block(region);
        let rewriter = &mut ir.at(InsertPoint::End(empty));
        rewriter.locate_at(origin);
        YieldOp::build(rewriter, &[]).into()
    });
    let mut yielded = ir.operands(end).to_vec();
    let known: HashMap<Value, Value> = results.iter().copied().zip(yielded.clone()).collect();
    for op in ops_within(ir, block) {
        for position in 0..ir.operands(op).len() {
            if let Some(&value) = known.get(&ir.operand(op, position)) {
                ir.set_operand(op, position, value);
            }
        }
    }
    yielded.extend(unwrap_block(ir, block, &[], end));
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
