//! Instructions on constants, lane by lane.
//!
//! Flags are ignored, since any value refines the poison that they could give. A division that
//! traps, an `undef` lane and an integer wider than 128 bits are left as they are.

use phiral_sdk::Type;

use crate::prelude::*;
use crate::{FloatKind, FloatPredicate};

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

/// The signed and the unsigned value of an integer of at most 128 bits.
fn readings(constant: Constant) -> Option<(i128, u128)> {
    constant.ty.int_width().filter(|&width| width <= 128)?;
    constant.as_i128().zip(constant.as_u128())
}

pub(super) fn binary(opcode: Opcode, lhs: Constant, rhs: Constant) -> Option<Constant> {
    by_lane(lhs.ty, [lhs, rhs], |ty, [lhs, rhs]| {
        if opcode.is_division() {
            readings(rhs).filter(|&(divisor, _)| divisor != 0)?;
        }
        if lhs.is_poison() || rhs.is_poison() {
            return Some(Constant::poison(ty));
        }
        scalar_binary(opcode, ty, readings(lhs)?, readings(rhs)?)
    })
}

fn scalar_binary(
    opcode: Opcode,
    ty: Type,
    lhs: (i128, u128),
    rhs: (i128, u128),
) -> Option<Constant> {
    let ((a, unsigned_a), (b, unsigned_b), width) = (lhs, rhs, ty.int_width()?);
    if opcode.is_shift() && unsigned_b >= width.into() {
        return Some(Constant::poison(ty));
    }
    let overflows = a == i128::MIN >> (128 - width) && b == -1;
    let value = match opcode {
        Opcode::Add => a.wrapping_add(b),
        Opcode::Sub => a.wrapping_sub(b),
        Opcode::Mul => a.wrapping_mul(b),
        Opcode::UDiv => (unsigned_a / unsigned_b) as i128,
        Opcode::URem => (unsigned_a % unsigned_b) as i128,
        Opcode::SDiv if !overflows => a / b,
        Opcode::SRem if !overflows => a % b,
        Opcode::Shl => a << unsigned_b,
        Opcode::LShr => (unsigned_a >> unsigned_b) as i128,
        Opcode::AShr => a >> unsigned_b,
        Opcode::And => a & b,
        Opcode::Or => a | b,
        Opcode::Xor => a ^ b,
        _ => return None,
    };
    Some(Constant::int(ty, value))
}

pub(super) fn icmp(predicate: IntPredicate, ty: Type, operands: [Constant; 2]) -> Option<Constant> {
    by_strict_lane(ty, operands, |_, [lhs, rhs]| {
        let (lhs, rhs) = (readings(lhs)?, readings(rhs)?);
        let order = if predicate.is_signed() { lhs.0.cmp(&rhs.0) } else { lhs.1.cmp(&rhs.1) };
        Some(Constant::bool(predicate.holds(order)))
    })
}

/// The value of a `float` or a `double`, unless it is subnormal: a function may flush those.
fn float_value(constant: Constant) -> Option<f64> {
    match (constant.ty.kind(), constant.kind()) {
        (TypeKind::Float(FloatKind::Float), ConstantKind::Float(bits)) => {
            Some(f32::from_bits(bits as u32)).filter(|value| !value.is_subnormal()).map(f64::from)
        }
        (TypeKind::Float(FloatKind::Double), ConstantKind::Float(bits)) => {
            Some(f64::from_bits(bits as u64)).filter(|value| !value.is_subnormal())
        }
        _ => None,
    }
}

pub(super) fn fcmp(
    predicate: FloatPredicate,
    ty: Type,
    operands: [Constant; 2],
) -> Option<Constant> {
    by_strict_lane(ty, operands, |_, [lhs, rhs]| {
        Some(Constant::bool(predicate.holds(float_value(lhs)?.partial_cmp(&float_value(rhs)?))))
    })
}

pub(super) fn fneg(operand: Constant) -> Option<Constant> {
    by_strict_lane(operand.ty, [operand], |ty, [lane]| match (ty.kind(), lane.kind()) {
        (TypeKind::Float(format), ConstantKind::Float(bits)) if format != FloatKind::PpcFp128 => {
            Some(Constant::float(ty, bits ^ 1 << (format.bits() - 1)))
        }
        _ => None,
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
    by_strict_lane(ty, [operand], |ty, [lane]| match (opcode, lane.kind(), ty.kind()) {
        (Opcode::Trunc | Opcode::SExt, ..) => Some(Constant::big_int(ty, &lane.as_big_int()?)),
        (Opcode::ZExt, ..) => Some(Constant::big_int(ty, &lane.as_u128()?.into())),
        (Opcode::BitCast, ConstantKind::Float(bits), TypeKind::Int(..=64)) => {
            Some(Constant::int(ty, bits as i128))
        }
        (Opcode::BitCast, _, TypeKind::Float(format)) if format.bits() <= 64 => {
            Some(Constant::float(ty, lane.as_u128()?))
        }
        _ => None,
    })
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
