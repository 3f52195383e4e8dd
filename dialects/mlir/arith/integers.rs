//! Simpler forms of integer arithmetic. A new op has no flags, unless they are proved again.

use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{Int, IntFlags, IntOp};
use phiral_sdk::{Attr, Ir, Op, Value};

use super::casts::extend;
use super::*;
use crate::common::*;

pub(super) fn fold(ir: &mut Ir, op: Op, kind: IntOp) -> Option<Value> {
    fold_int(ir, op, kind).or_else(|| cancel_factor(ir, op, kind))
}

/// `(a * b) / b` is `a`, unless the product wraps.
fn cancel_factor(ir: &Ir, op: Op, kind: IntOp) -> Option<Value> {
    let promise = match kind {
        IntOp::SDiv => Overflow::NSW,
        IntOp::UDiv => Overflow::NUW,
        _ => return None,
    };
    let (product, divisor) = (ir.producer::<MuliOp>(ir.operand(op, 0))?, ir.operand(op, 1));
    let (a, b) = (product.lhs(ir), product.rhs(ir));
    let other = if b == divisor { Some(a) } else { (a == divisor).then_some(b) };
    other.filter(|_| product.overflow_flags(ir).contains(promise))
}

pub(super) fn simplify(ir: &mut Ir, op: Op, kind: IntOp) -> Option<()> {
    if let Some((inner, a, b)) = merge_constants(ir, op, kind) {
        keep_true_flags(ir, op, inner, |flag| kind.fold(&a, &b, flag).is_ok());
        return Some(());
    }
    let inverted = (kind == IntOp::Xor).then(|| invert_comparison(ir, op))??;
    replace(ir, op, inverted)
}

/// After the constants of `inner` and `op` are merged, a promise stands if both made it and the
/// merging `keeps` it.
fn keep_true_flags(ir: &mut Ir, op: Op, inner: Op, keeps: impl Fn(IntFlags) -> bool) {
    let Some(outer) = ir.view::<WrappingOp>(op) else { return };
    let mut flags = Overflow::NONE;
    if let Some(inner) = ir.view::<WrappingOp>(inner)
        && !ir.type_of(outer.result(ir)).element_or_self().is_index()
    {
        for (flag, promise) in [(Overflow::NSW, IntFlags::NSW), (Overflow::NUW, IntFlags::NUW)] {
            if keeps(promise) {
                flags = flags | (flag & inner.overflow_flags(ir) & outer.overflow_flags(ir));
            }
        }
    }
    outer.set_overflow_flags(ir, flags);
}

/// `!(a < b)` becomes `a >= b`.
fn invert_comparison(ir: &mut Ir, op: Op) -> Option<Value> {
    let inner = ir.producer::<CmpiOp>(complement_of(ir, ir.result(op))?)?;
    let (lhs, rhs, predicate) = (inner.lhs(ir), inner.rhs(ir), inner.predicate(ir).inverse());
    Some(CmpiOp::build(&mut ir.before(op), lhs, rhs, predicate).result(ir))
}

pub(super) fn simplify_wide_sum(ir: &mut Ir, op: AdduiExtendedOp) -> Option<()> {
    let (lhs, rhs, carry) = (op.lhs(ir), op.rhs(ir), op.carry(ir));
    if !ir.is_used(carry) {
        let sum = AddiOp::build(&mut ir.before(op), lhs, rhs).result(ir);
        replace_results(ir, op, vec![sum]);
    } else {
        uniform_int(ir, rhs).filter(Int::is_zero)?;
        let no = int_constant(ir, op.into(), ir.type_of(carry), &false.into())?;
        replace_results(ir, op, vec![lhs, no]);
    }
    Some(())
}

pub(super) fn simplify_wide_product(ir: &mut Ir, op: WideProductOp) -> Option<()> {
    let (lhs, rhs, ty) = (op.lhs(ir), op.rhs(ir), ir.type_of(op.low(ir)));
    if !ir.is_used(op.high(ir)) {
        let product = MuliOp::build(&mut ir.before(op), lhs, rhs).result(ir);
        replace_results(ir, op, vec![product]);
        return Some(());
    }
    let is_signed = ir.view::<MulsiExtendedOp>(op.into()).is_some();
    // One signed bit cannot hold 1, and `extsi` cannot give an index.
    let can_spread_sign = ty.element_or_self().int_width().is_some_and(|width| width > 1);
    let factor = uniform_int(ir, rhs)?;
    (factor.is_zero() || is_one(&factor) && (!is_signed || can_spread_sign)).then_some(())?;
    let zero = materialize(ir, op.into(), ty, Attr::zero(ty)?)?;
    let halves = if factor.is_zero() {
        [zero, zero]
    } else if is_signed {
        let sign = CmpiOp::build(&mut ir.before(op), lhs, zero, IntPredicate::Slt).result(ir);
        [lhs, extend(ir, op.into(), sign, ty, true)]
    } else {
        [lhs, zero]
    };
    replace_results(ir, op, halves.into());
    Some(())
}
