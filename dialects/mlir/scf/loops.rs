//! Simpler forms of `scf.for` and `scf.while`.

use std::collections::HashMap;

use phiral_sdk::{Ir, Op, Value};

use super::regions::*;
use super::{ForOp, WhileOp};
use crate::arith::CmpiOp;
use crate::common::{bool_constant, replace_results};

pub(super) fn simplify_for(ir: &mut Ir, op: ForOp) -> Option<()> {
    let (block, end) = contents(ir, op.body(ir))?;
    let results = match op.trips(ir) {
        Some(0) => op.inits(ir).to_vec(),
        Some(1) => unwrap_block(ir, block, &[&[op.lower(ir)], op.inits(ir)].concat(), op.into()),
        trips => {
            // A loop that is sure to run gives what it yields from outside.
            let mut has_changed = merge_twins(ir, op, end);
            for (position, result) in op.outputs(ir).to_vec().into_iter().enumerate() {
                let value = ir.operand(end, position);
                if trips.is_some() && ir.defining_block(value) != Some(block) {
                    has_changed |= bypass(ir, result, value);
                }
            }
            return has_changed.then_some(());
        }
    };
    replace_results(ir, op, results);
    Some(())
}

/// Two carried values that start the same and go on the same are one.
fn merge_twins(ir: &mut Ir, op: ForOp, end: Op) -> bool {
    let Some(block) = ir.block_of(end) else { return false };
    let inits = op.inits(ir).to_vec();
    let (mut firsts, mut has_changed) = (HashMap::with_capacity(inits.len()), false);
    for (position, init) in inits.into_iter().enumerate() {
        let first = *firsts.entry((init, ir.operand(end, position))).or_insert(position);
        if first != position {
            has_changed |= bypass(ir, op.outputs(ir)[position], op.outputs(ir)[first]);
            has_changed |=
                bypass(ir, ir.arguments(block)[position + 1], ir.arguments(block)[first + 1]);
        }
    }
    has_changed
}

pub(super) fn simplify_while(ir: &mut Ir, op: WhileOp) -> Option<()> {
    let (_, test) = contents(ir, op.before(ir))?;
    let (&condition, passed) = ir.operands(test).split_first()?;
    let (passed, results) = (passed.to_vec(), op.outputs(ir).to_vec());
    let arguments = ir.arguments(ir.entry_block(op.after(ir))?).to_vec();
    let (mut firsts, mut has_changed) = (HashMap::new(), false);
    for (position, value) in passed.into_iter().enumerate() {
        let (argument, result) = (arguments[position], results[position]);
        let first = *firsts.entry(value).or_insert(position);
        has_changed |= bypass(ir, argument, arguments[first]) | bypass(ir, result, results[first]);
        let mut decided = repeated_tests(ir, condition, value, argument);
        if value == condition {
            decided.extend([(argument, true), (result, false)]);
        }
        for (known, truth) in decided {
            if ir.is_used(known) {
                let constant = bool_constant(ir, op.into(), truth)?;
                has_changed |= bypass(ir, known, constant);
            }
        }
    }
    has_changed.then_some(())
}

/// The comparisons of `argument`, which is `value` in the second region, that `condition` answers.
fn repeated_tests(ir: &Ir, condition: Value, value: Value, argument: Value) -> Vec<(Value, bool)> {
    let Some(held) = ir.producer::<CmpiOp>(condition) else { return Vec::new() };
    let answer = |user: Op| {
        let test = ir.view::<CmpiOp>(user)?;
        let outside = |it: Value| if it == argument { value } else { it };
        ([test.lhs(ir), test.rhs(ir)].map(outside) == [held.lhs(ir), held.rhs(ir)]).then_some(())?;
        let holds = test.predicate(ir) == held.predicate(ir);
        (holds || test.predicate(ir) == held.predicate(ir).inverse())
            .then(|| (test.result(ir), holds))
    };
    ir.users(argument).filter_map(answer).collect()
}
