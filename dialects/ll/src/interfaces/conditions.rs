//! Comparisons of ranges, and what a branch or an `llvm.assume` tells of the values in its condition.

use phiral_sdk::dataflow::{Assumption, IntRange};
use phiral_sdk::{Ir, Op, Value};

use super::ranges;
use crate::prelude::*;

/// How many parts of one condition are looked at.
const MOST_PARTS: usize = 8;

/// Whether `predicate` holds, if that is the same for all numbers of the ranges.
pub(super) fn decide(predicate: IntPredicate, lhs: IntRange, rhs: IntRange) -> Option<bool> {
    if predicate.is_equality() {
        let are_equal = match lhs.intersection(rhs) {
            None => false,
            Some(_) => lhs.single().and(rhs.single()).map(|_| true)?,
        };
        return Some(are_equal == (predicate == IntPredicate::Eq));
    }
    let (a, b) = (lhs.bounds(predicate.is_signed()), rhs.bounds(predicate.is_signed()));
    let answers = [a.0.cmp(&b.1), a.1.cmp(&b.0)].map(|order| predicate.holds(order));
    (answers[0] == answers[1]).then_some(answers[0])
}

/// Where `x` lies if `x predicate bound` holds.
fn satisfying(predicate: IntPredicate, bound: IntRange) -> Option<IntRange> {
    use IntPredicate::*;
    let (least, greatest) = IntRange::full(bound.width())?.bounds(predicate.is_signed());
    let number = bound.bounds(predicate.is_signed()).0;
    let (low, high) = match predicate {
        Eq => (number, number),
        Ne => (number + 1, number + greatest),
        Ult | Slt => (least, number - 1),
        Ule | Sle => (least, number),
        Ugt | Sgt => (number + 1, greatest),
        Uge | Sge => (number, greatest),
    };
    IntRange::wrapping(bound.width(), low, high)
}

pub(super) fn assumptions(ir: &Ir, op: Op) -> Vec<Assumption> {
    let mut found = Vec::new();
    match (ir.opcode(op), ir.operands(op)) {
        (Some(Opcode::Br), &[condition]) => {
            take_apart(ir, condition, true, 0, &mut found);
            take_apart(ir, condition, false, 1, &mut found);
        }
        (Some(Opcode::Switch), &[value, ref cases @ ..]) => {
            let assume = |(successor, &case): (usize, &Value)| {
                Some(Assumption {
                    successor,
                    value,
                    range: ranges::of_constant(ir.constant_of(case)?)?,
                })
            };
            found.extend((1..).zip(cases).filter_map(assume));
        }
        (Some(Opcode::Call), &[_, condition, ..])
            if ir.view::<CallOp>(op).is_some_and(|it| it.is_intrinsic(ir, "assume")) =>
        {
            take_apart(ir, condition, true, 0, &mut found);
        }
        _ => {}
    }
    found.retain(|assumption| ir.as_constant(assumption.value).is_none());
    found
}

fn take_apart(
    ir: &Ir,
    condition: Value,
    holds: bool,
    successor: usize,
    found: &mut Vec<Assumption>,
) {
    let mut pending = vec![condition];
    let mut assume = |value, range: Option<IntRange>| {
        found.extend(range.map(|range| Assumption { successor, value, range }))
    };
    for _ in 0..MOST_PARTS {
        let Some(value) = pending.pop() else { return };
        assume(value, IntRange::wrapping(1, holds.into(), holds.into()));
        let Some(op) = ir.defining_op(value) else { continue };
        match (ir.opcode(op), ir.operands(op), holds) {
            (Some(Opcode::And), &[a, b], true) | (Some(Opcode::Or), &[a, b], false) => {
                pending.extend([a, b])
            }
            (Some(Opcode::Select), &[a, b, no], true) if ir.int_of(no) == Some(0) => {
                pending.extend([a, b])
            }
            (Some(Opcode::Select), &[a, yes, b], false) if ir.int_of(yes) == Some(-1) => {
                pending.extend([a, b])
            }
            (Some(Opcode::ICmp), &[a, b], _) => {
                let Some(stated) = ir.attr(op, &keys::PREDICATE).and_then(IntPredicate::from_attr)
                else {
                    continue;
                };
                let predicate = if holds { stated } else { stated.inverse() };
                for (value, predicate, other) in [(a, predicate, b), (b, predicate.swapped(), a)] {
                    let is_numeric = predicate.is_equality() || ir.type_of(value).is_int();
                    let bound =
                        ir.constant_of(other).and_then(ranges::of_constant).filter(|_| is_numeric);
                    assume(value, bound.and_then(|bound| satisfying(predicate, bound)));
                }
            }
            _ => {}
        }
    }
}
