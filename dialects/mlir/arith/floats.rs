//! Simpler forms of float arithmetic. Each keeps NaNs, infinities and the sign of zero, unless a
//! flag lets it go.

use phiral_sdk::semantics::arithmetic::{Float, FloatClass, FloatOp};
use phiral_sdk::{Ir, Op, Value};

use super::evaluate::float_op;
use super::{Fastmath, FloatBinaryOp, NegfOp};
use crate::common::uniform_float;

fn negated(ir: &Ir, value: Value) -> Option<Value> {
    Some(ir.producer::<NegfOp>(value)?.operand(ir))
}

pub(super) fn fold(ir: &Ir, op: Op) -> Option<Value> {
    use FloatOp::*;
    let kind = float_op(ir, op)?;
    let Some(op) = ir.view::<FloatBinaryOp>(op) else { return negated(ir, ir.operand(op, 0)) };
    let (lhs, rhs, flags) = (op.lhs(ir), op.rhs(ir), op.fastmath(ir));
    if lhs == rhs && matches!(kind, Minimum | Maximum | MinNum | MaxNum) {
        return Some(lhs);
    }
    let number = uniform_float(ir, rhs)?;
    let (is_zero, is_negative) = (number.is(FloatClass::ZERO), number.is_negative());
    let is_neutral = match kind {
        Add => is_zero && (is_negative || flags.contains(Fastmath::NSZ)),
        Sub => is_zero && (!is_negative || flags.contains(Fastmath::NSZ)),
        Mul if is_zero && flags.contains(Fastmath::NNAN | Fastmath::NSZ) => return Some(rhs),
        Mul | Div => number.to_bits() == Float::from_f64(number.format(), 1.0).to_bits(),
        Minimum => number.is(FloatClass::INFINITE) && !is_negative,
        Maximum => number.is(FloatClass::INFINITE) && is_negative,
        MinNum | MaxNum => number.is(FloatClass::NAN),
        _ => false,
    };
    is_neutral.then_some(lhs)
}

/// `-a * -b` becomes `a * b`, and so for a quotient.
pub(super) fn cancel_signs(ir: &mut Ir, op: Op) -> Option<()> {
    float_op(ir, op).filter(|kind| matches!(kind, FloatOp::Mul | FloatOp::Div))?;
    let operands = [negated(ir, ir.operand(op, 0))?, negated(ir, ir.operand(op, 1))?];
    ir.set_operands(op, &operands);
    Some(())
}
