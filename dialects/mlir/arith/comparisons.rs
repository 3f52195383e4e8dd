//! Simpler forms of comparisons.

use std::cmp::Ordering;

use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{Float, FloatClass, Int, Rounding};
use phiral_sdk::{Ir, Value};

use super::casts::extension;
use super::{CmpfOp, CmpiOp, IntPredicate, SitofpOp, UitofpOp};
use crate::common::*;

impl IntPredicate {
    /// The one that holds just where this one fails.
    #[must_use]
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        self.partner([(Eq, Ne), (Slt, Sge), (Sle, Sgt), (Ult, Uge), (Ule, Ugt)])
    }

    /// The one that gives the same answer for swapped operands.
    #[must_use]
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        self.partner([(Slt, Sgt), (Sle, Sge), (Ult, Ugt), (Ule, Uge)])
    }

    fn partner<const N: usize>(self, pairs: [(Self, Self); N]) -> Self {
        let pair = pairs.into_iter().find(|&(a, b)| a == self || b == self);
        pair.map_or(self, |(a, b)| if a == self { b } else { a })
    }
}

pub(super) fn fold(ir: &mut Ir, op: CmpiOp) -> Option<Value> {
    let comparison = op.predicate(ir).comparison();
    tested_bit(ir, op).or_else(|| fold_comparison(ir, op.into(), comparison))
}

/// `bit != 0`, `ext(bit) != 0` and `bit == 1` are `bit`.
fn tested_bit(ir: &Ir, op: CmpiOp) -> Option<Value> {
    let (lhs, number) = (op.lhs(ir), uniform_int(ir, op.rhs(ir))?);
    let bit = match op.predicate(ir) {
        IntPredicate::Ne if number.is_zero() => extension(ir, lhs).map_or(lhs, |it| it.0),
        IntPredicate::Eq if number.is_ones() => lhs,
        _ => return None,
    };
    (ir.type_of(bit) == ir.type_of(op.result(ir))).then_some(bit)
}

pub(super) fn simplify_int(ir: &mut Ir, op: CmpiOp) -> Option<()> {
    let predicate = op.predicate(ir);
    if move_constant_right(ir, op.into()).is_some() {
        op.set_predicate(ir, predicate.swapped());
        return Some(());
    }
    // Extensions of one kind are equal if what they extend is.
    let ((a, signed), (b, other)) = (extension(ir, op.lhs(ir))?, extension(ir, op.rhs(ir))?);
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    (is_equality && signed == other && ir.type_of(a) == ir.type_of(b))
        .then(|| ir.set_operands(op.into(), &[a, b]))
}

/// `sitofp(x) < 2.5` becomes `x <= 2`.
pub(super) fn simplify_float(ir: &mut Ir, op: CmpfOp) -> Option<()> {
    let (lhs, bound) = (op.lhs(ir), uniform_float(ir, op.rhs(ir))?);
    let signed = ir.producer::<SitofpOp>(lhs).map(|it| (it.input(ir), true));
    let (x, signed) = signed.or_else(|| Some((ir.producer::<UitofpOp>(lhs)?.input(ir), false)))?;
    let (ty, kind) = (ir.type_of(x), ir.type_of(lhs).element_or_self().as_float()?);
    let (width, format) = (width_of(ty)?, kind.format()?);
    let float = |number: &Int| Float::from_int(format, number, signed);
    let (least, greatest) = (Int::least(width, signed), Int::greatest(width, signed));

    // What the comparison says of a number that is less than the bound, equal, and greater.
    let comparison = op.predicate(ir).comparison();
    let [less, equal, greater] = [-1.0, 0.0, 1.0].map(|number| {
        comparison.holds(Float::from_f64(format, number), Float::from_f64(format, 0.0))
    });
    let floor = bound.round(Rounding::Down);
    let equal = if floor.compare(bound)? == Ordering::Equal { equal } else { less };
    let simpler = if bound.compare(float(&greatest))?.is_gt() {
        constant_like(ir, op.into(), &less.into())?
    } else if bound.compare(float(&least))?.is_lt() {
        constant_like(ir, op.into(), &greater.into())?
    } else if less == equal && equal == greater {
        constant_like(ir, op.into(), &less.into())?
    } else {
        // Rounding keeps the order, and must not bring two integers together at the bound.
        let floor = floor.to_big().filter(|_| !bound.is(FloatClass::INFINITE))?;
        (floor.bits() <= kind.precision().into()).then_some(())?;
        let predicate = match (less, equal, greater, signed) {
            (false, true, false, _) => IntPredicate::Eq,
            (true, false, true, _) => IntPredicate::Ne,
            (true, false, _, true) => IntPredicate::Slt,
            (true, false, _, false) => IntPredicate::Ult,
            (true, true, _, true) => IntPredicate::Sle,
            (true, true, _, false) => IntPredicate::Ule,
            (false, false, _, true) => IntPredicate::Sgt,
            (false, false, _, false) => IntPredicate::Ugt,
            (false, true, _, true) => IntPredicate::Sge,
            (false, true, _, false) => IntPredicate::Uge,
        };
        let floor = int_constant(ir, op.into(), ty, &Int::from_big(width, &floor))?;
        CmpiOp::build(&mut ir.before(op), x, floor, predicate).result(ir)
    };
    replace(ir, op, simpler)
}
