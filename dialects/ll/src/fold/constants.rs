//! Instructions on constants, lane by lane.
//!
//! Flags are ignored, since any value refines what they could give. A division that traps, an
//! `undef` lane and a subnormal float, which a function may flush, are left as they are.

use phiral_sdk::Type;
use phiral_sdk::semantics::arithmetic::{
    Comparison, Fault, Float, FloatClass, FloatComparison, FloatMode, FloatOp, Int, IntFlags,
};

use crate::FloatPredicate;
use crate::prelude::*;

/// Wider integers are left alone, since their products and quotients take too long.
const WIDEST: u32 = 1 << 12;

/// The constant of type `ty` whose each lane is `lane` of that lane of the `operands`.
fn by_lane<const N: usize>(
    ty: Type,
    operands: [Constant; N],
    lane: impl Fn(Type, [Constant; N]) -> Option<Constant>,
) -> Option<Constant> {
    let at = |pick: &dyn Fn(Constant) -> Option<Constant>| {
        let mut picked = operands;
        for operand in &mut picked {
            *operand = pick(*operand)?;
        }
        Some(picked)
    };
    if !ty.is_vector() {
        return lane(ty, operands);
    }
    if let Some(uniform) = at(&Constant::uniform) {
        return Some(Constant::splat(ty, lane(ty.scalar(), uniform)?));
    }
    let lanes =
        (0..ty.lanes()?).map(|index| lane(ty.scalar(), at(&|operand| operand.lane(index))?));
    Some(Constant::aggregate(ty, &lanes.collect::<Option<Vec<_>>>()?))
}

/// As [`by_lane`], where a poison lane of any operand gives a poison lane.
fn by_strict_lane<const N: usize>(
    ty: Type,
    operands: [Constant; N],
    lane: impl Fn(Type, [Constant; N]) -> Option<Constant>,
) -> Option<Constant> {
    by_lane(ty, operands, |ty, operands| {
        let is_poison = operands.iter().any(|operand| operand.is_poison());
        if is_poison { Some(Constant::poison(ty)) } else { lane(ty, operands) }
    })
}

pub(super) fn int(constant: Constant) -> Option<Int> {
    constant.ty.int_width().filter(|&width| width <= WIDEST).and_then(|_| constant.to_int())
}

fn float(constant: Constant) -> Option<Float> {
    constant.to_float().filter(|value| !value.is(FloatClass::SUBNORMAL))
}

fn int_result(ty: Type, result: Result<Int, Fault>) -> Option<Constant> {
    match result {
        Ok(value) => Some(value.into()),
        Err(Fault::Poison) => Some(Constant::poison(ty)),
        Err(Fault::Undefined) => None,
    }
}

fn float_result(ty: Type, value: Float) -> Option<Constant> {
    (!value.is(FloatClass::SUBNORMAL)).then(|| Constant::float(ty, value.to_bits()))
}

pub(super) fn binary(opcode: Opcode, lhs: Constant, rhs: Constant) -> Option<Constant> {
    by_lane(lhs.ty, [lhs, rhs], |ty, [lhs, rhs]| {
        if opcode.is_division() {
            int(rhs).filter(|divisor| !divisor.is_zero())?;
        }
        if lhs.is_poison() || rhs.is_poison() {
            return Some(Constant::poison(ty));
        }
        match opcode.int_op() {
            Some(op) => int_result(ty, op.fold(&int(lhs)?, &int(rhs)?, IntFlags::empty())),
            None => float_result(ty, opcode.float_op()?.fold(&[float(lhs)?, float(rhs)?])),
        }
    })
}

pub(super) fn icmp(predicate: IntPredicate, ty: Type, operands: [Constant; 2]) -> Option<Constant> {
    by_strict_lane(ty, operands, |_, [lhs, rhs]| {
        Some(Constant::bool(Comparison::from(predicate).holds(&int(lhs)?, &int(rhs)?)))
    })
}

pub(super) fn fcmp(
    predicate: FloatPredicate,
    ty: Type,
    operands: [Constant; 2],
) -> Option<Constant> {
    by_strict_lane(ty, operands, |_, [lhs, rhs]| {
        Some(Constant::bool(FloatComparison::from(predicate).holds(float(lhs)?, float(rhs)?)))
    })
}

pub(super) fn fneg(operand: Constant) -> Option<Constant> {
    by_strict_lane(operand.ty, [operand], |ty, [lane]| {
        Some(Constant::float(ty, FloatOp::Neg.fold(&[lane.to_float()?]).to_bits()))
    })
}

pub(super) fn cast(opcode: Opcode, operand: Constant, ty: Type) -> Option<Constant> {
    if operand.is_poison() && ty != types::x86_amx() {
        return Some(Constant::poison(ty));
    }
    let same_shape = operand.ty.with_scalar(ty.scalar()) == ty;
    if !same_shape {
        let is_plain = ty.scalar_bits().is_some();
        return (operand.is_zero() && is_plain).then(|| Constant::zero(ty));
    }
    by_strict_lane(ty, [operand], |ty, [lane]| scalar_cast(opcode, lane, ty))
}

fn scalar_cast(opcode: Opcode, source: Constant, ty: Type) -> Option<Constant> {
    use Opcode::*;
    let signed = matches!(opcode, FPToSI | SIToFP);
    match (opcode, ty.kind()) {
        (_, TypeKind::Int(width @ ..=WIDEST)) if let Some(cast) = opcode.int_cast() => {
            int_result(ty, cast.fold(&int(source)?, width, IntFlags::empty()))
        }
        (FPToUI | FPToSI, TypeKind::Int(width @ ..=WIDEST)) => {
            int_result(ty, FloatMode::fold_to_int(float(source)?, width, signed))
        }
        (UIToFP | SIToFP, TypeKind::Float(kind)) => {
            float_result(ty, Float::from_int(kind.format()?, &int(source)?, signed))
        }
        (FPTrunc | FPExt, TypeKind::Float(kind)) => {
            float_result(ty, float(source)?.convert(kind.format()?))
        }
        (BitCast, TypeKind::Int(..=64)) => Some(Int::from(source.to_float()?).into()),
        (BitCast, TypeKind::Float(kind)) if kind.bits() <= 64 => {
            Some(Constant::float(ty, source.as_u128()?))
        }
        _ => None,
    }
}

pub(super) fn select(operands: [Constant; 3]) -> Option<Constant> {
    by_lane(operands[1].ty, operands, |ty, [condition, if_true, if_false]| match condition.kind() {
        ConstantKind::Int(0) => Some(if_false),
        ConstantKind::Int(_) => Some(if_true),
        ConstantKind::Poison => Some(Constant::poison(ty)),
        _ => None,
    })
}

/// Whether no part of `constant` can be undef or poison.
pub(super) fn is_well_defined(constant: Constant) -> bool {
    use ConstantKind::*;
    let is_plain = |part: Constant| {
        matches!(part.kind(), Int(_) | BigInt(_) | Float(_) | Null | Zero | String(_) | Global(_))
    };
    match constant.kind() {
        Splat(lane) => is_plain(lane),
        Aggregate(members) => members.iter().all(is_plain),
        _ => is_plain(constant),
    }
}
