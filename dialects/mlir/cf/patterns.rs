//! Simpler branches, beyond those that a constant decides.

use std::collections::HashSet;

use phiral_sdk::interfaces::Canonicalize;
use phiral_sdk::{Attr, Block, Ir, Op, Value};

use super::{AssertOp, BrOp, CondBrOp, SwitchOp};
use crate::arith::SelectOp;
use crate::common::{assume_within, complement_of};
use crate::ub::UnreachableOp;

pub(super) struct Patterns;

impl Canonicalize for Patterns {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        let outcome = if let Some(branch) = ir.view(op) {
            join_edges(ir, branch)
                .or_else(|| avoid_unreachable(ir, branch))
                .or_else(|| drop_negation(ir, branch))
                .or_else(|| spread_truth(ir, branch))
        } else if let Some(switch) = ir.view(op) {
            follow_earlier_switch(ir, switch).or_else(|| drop_default_cases(ir, switch))
        } else {
            let holds =
                |it: &AssertOp| ir.constant_value(it.condition(ir)) == Some(Attr::bool(true));
            ir.view::<AssertOp>(op).filter(holds).map(|_| ir.erase(op))
        };
        outcome.is_some()
    }
}

fn replace_by_jump(ir: &mut Ir, op: impl Into<Op>, to: Block, arguments: &[Value]) {
    let op = op.into();
    BrOp::build(&mut ir.before(op), arguments, to);
    ir.erase(op);
}

fn edges(ir: &Ir, op: CondBrOp) -> [(Block, Vec<Value>); 2] {
    [
        (op.if_true(ir), op.true_arguments(ir).to_vec()),
        (op.if_false(ir), op.false_arguments(ir).to_vec()),
    ]
}

fn edge_count_is(ir: &Ir, block: Block, count: usize) -> bool {
    ir.block_uses(block).take(count + 1).count() == count
}

/// Two edges to one block become a jump. Arguments that differ are selected, if the block can then
/// be merged with this one.
fn join_edges(ir: &mut Ir, op: CondBrOp) -> Option<()> {
    (op.if_true(ir) == op.if_false(ir)).then_some(())?;
    let ([(to, if_true), (_, if_false)], condition) = (edges(ir, op), op.condition(ir));
    (if_true == if_false || edge_count_is(ir, to, 2)).then_some(())?;
    let mut choose = |(yes, no): (Value, Value)| match yes == no {
        true => yes,
        false => SelectOp::build(&mut ir.before(op), condition, yes, no).result(ir),
    };
    let arguments: Vec<Value> = if_true.into_iter().zip(if_false).map(&mut choose).collect();
    replace_by_jump(ir, op, to, &arguments);
    Some(())
}

fn avoid_unreachable(ir: &mut Ir, op: CondBrOp) -> Option<()> {
    let never_runs =
        |&block: &Block| ir.first_op(block).and_then(|it| ir.view::<UnreachableOp>(it));
    let avoided = ir.block_refs(op.into()).iter().position(|it| never_runs(it).is_some())?;
    let (to, arguments) = &edges(ir, op)[1 - avoided];
    replace_by_jump(ir, op, *to, arguments);
    Some(())
}

fn drop_negation(ir: &mut Ir, op: CondBrOp) -> Option<()> {
    let condition = complement_of(ir, op.condition(ir))?;
    let [(if_true, true_arguments), (if_false, false_arguments)] = edges(ir, op);
    let weights: Option<Vec<i64>> = op.branch_weights(ir).map(|it| it.into_iter().rev().collect());
    ir.set_operand(op.into(), 0, condition);
    ir.set_block_refs(op.into(), &[if_false, if_true]);
    op.set_true_arguments(ir, &false_arguments);
    op.set_false_arguments(ir, &true_arguments);
    op.set_branch_weights(ir, weights.as_deref());
    Some(())
}

/// A block that only one of the edges leads to knows the condition.
fn spread_truth(ir: &mut Ir, op: CondBrOp) -> Option<()> {
    [(op.if_true(ir), true), (op.if_false(ir), false)].into_iter().find_map(|(block, truth)| {
        (edge_count_is(ir, block, 1) && ir.block_of(op.into()) != Some(block)).then_some(())?;
        assume_within(ir, block, op.condition(ir), truth, op.into())
    })
}

fn drop_default_cases(ir: &mut Ir, op: SwitchOp) -> Option<()> {
    let mut cases = op.cases(ir)?;
    // Of two cases with one value the first counts, so the second must not come to light.
    let (count, mut seen) = (cases.len(), HashSet::new());
    cases.retain(|case| {
        seen.insert(case.value)
            && (case.destination != op.otherwise(ir) || case.arguments != op.default_arguments(ir))
    });
    if cases.is_empty() {
        let (to, arguments) = (op.otherwise(ir), op.default_arguments(ir).to_vec());
        replace_by_jump(ir, op, to, &arguments);
        return Some(());
    }
    (cases.len() < count).then(|| op.set_cases(ir, &cases))
}

/// A switch that only one edge of another leads to, on the same flag, knows something of that.
fn follow_earlier_switch(ir: &mut Ir, op: SwitchOp) -> Option<()> {
    let block = ir.block_of(op.into()).filter(|&block| edge_count_is(ir, block, 1))?;
    let edge = ir.block_uses(block).next().filter(|edge| edge.op != op.into())?;
    let earlier = ir.view::<SwitchOp>(edge.op).filter(|it| it.flag(ir) == op.flag(ir))?;
    let (values, mut cases) = (earlier.case_values(ir), op.cases(ir)?);
    let values = phiral_sdk::builtin::Dense::of(values?)?;
    let Some(taken) = (edge.index as usize).checked_sub(1) else {
        let (excluded, count): (HashSet<Attr>, usize) = (values.elements().collect(), cases.len());
        cases.retain(|case| !excluded.contains(&case.value));
        return (cases.len() < count).then(|| op.set_cases(ir, &cases));
    };
    let (to, arguments) = match cases.into_iter().find(|it| Some(it.value) == values.get(taken)) {
        Some(case) => (case.destination, case.arguments),
        None => (op.otherwise(ir), op.default_arguments(ir).to_vec()),
    };
    replace_by_jump(ir, op, to, &arguments);
    Some(())
}
