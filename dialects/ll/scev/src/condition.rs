//! [`Condition`]: what it means for an `i1` to be true, or false.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Value};

/// How many negations in a row are looked through.
const NEGATIONS: usize = 4;

/// The top of a condition, with negations pushed inwards.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Condition {
    /// It always holds, or never.
    Constant(bool),
    /// The operands of this `icmp` are in this relation, which may be the inverse of its own.
    Compare(ICmpOp, IntPredicate),
    /// Both operands of this op, an `and`, an `or` or a `select`, have this truth value.
    Both(Op, [Value; 2], bool),
    /// At least one of them has it.
    Either(Op, [Value; 2], bool),
    /// Anything else.
    Other,
}

impl Condition {
    /// What it means that `value`, an `i1`, is `truth`.
    pub fn of(ir: &Ir, mut value: Value, mut truth: bool) -> Self {
        let literal = |value| Some(ir.as_constant(value)?.as_int()? != 0);
        for _ in 0..NEGATIONS {
            let Some(op) = ir.defining_op(value) else {
                return literal(value).map_or(Self::Other, |known| Self::Constant(known == truth));
            };
            if let Some(compare) = ir.view::<ICmpOp>(op) {
                let predicate = compare.predicate(ir);
                return Self::Compare(compare, if truth { predicate } else { predicate.inverse() });
            }
            let (is_and, parts) = match (ir.opcode(op), ir.operands(op)) {
                (Some(Opcode::And), &[left, right]) => (true, [left, right]),
                (Some(Opcode::Or), &[left, right]) => (false, [left, right]),
                (Some(Opcode::Select), &[left, right, no]) if literal(no) == Some(false) => {
                    (true, [left, right])
                }
                (Some(Opcode::Select), &[left, yes, right]) if literal(yes) == Some(true) => {
                    (false, [left, right])
                }
                (Some(Opcode::Xor), &[operand, ones]) if literal(ones) == Some(true) => {
                    (value, truth) = (operand, !truth);
                    continue;
                }
                _ => break,
            };
            return if is_and == truth { Self::Both } else { Self::Either }(op, parts, truth);
        }
        Self::Other
    }
}
