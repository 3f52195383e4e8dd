//! Folders: each finds a value that may replace an op's result.

use phiral_sdk::semantics::arithmetic::IntOp;
use phiral_sdk::{Ir, Op, Value};

use crate::{AddOp, ConstantOp, MulOp, SubOp, compute};

fn number(ir: &Ir, value: Value) -> Option<i64> {
    ir.producer::<ConstantOp>(value)?.number(ir)
}

fn constant(ir: &mut Ir, op: impl Into<Op>, how: IntOp, lhs: i64, rhs: i64) -> Option<Value> {
    let op = op.into();
    let ty = ir.type_of(ir.result(op));
    Some(ConstantOp::build(&mut ir.before(op), ty, compute(how, lhs, rhs, ty)?).result(ir))
}

pub(crate) fn add(ir: &mut Ir, op: AddOp) -> Option<Value> {
    match (number(ir, op.lhs(ir)), number(ir, op.rhs(ir))) {
        (Some(lhs), Some(rhs)) => constant(ir, op, IntOp::Add, lhs, rhs),
        (Some(0), _) => Some(op.rhs(ir)),
        (_, Some(0)) => Some(op.lhs(ir)),
        _ => None,
    }
}

pub(crate) fn sub(ir: &mut Ir, op: SubOp) -> Option<Value> {
    match (number(ir, op.lhs(ir)), number(ir, op.rhs(ir))) {
        (Some(lhs), Some(rhs)) => constant(ir, op, IntOp::Sub, lhs, rhs),
        (_, Some(0)) => Some(op.lhs(ir)),
        _ if op.lhs(ir) == op.rhs(ir) => constant(ir, op, IntOp::Sub, 0, 0),
        _ => None,
    }
}

pub(crate) fn mul(ir: &mut Ir, op: MulOp) -> Option<Value> {
    match (number(ir, op.lhs(ir)), number(ir, op.rhs(ir))) {
        (Some(lhs), Some(rhs)) => constant(ir, op, IntOp::Mul, lhs, rhs),
        (Some(1), _) | (_, Some(0)) => Some(op.rhs(ir)),
        (_, Some(1)) | (Some(0), _) => Some(op.lhs(ir)),
        _ => None,
    }
}
