//! What is known of the lanes of a vector of integers.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Rewriter, Value};

/// The lanes of a constant, or just one if they are all equal. None if a lane is undefined.
fn constant_lanes(ir: &Ir, value: Value) -> Option<Vec<Constant>> {
    let constant = ir.constant_of(value)?;
    constant.uniform().map(|lane| vec![lane]).or_else(|| constant.lanes())
}

/// The lanes of a constant, sign-extended, or just one if they are all equal.
pub(crate) fn signed(ir: &Ir, value: Value) -> Option<Vec<i64>> {
    constant_lanes(ir, value)?.into_iter().map(Constant::as_i64).collect()
}

/// The lanes of a constant, zero-extended, or just one if they are all equal.
pub(crate) fn unsigned(ir: &Ir, value: Value) -> Option<Vec<u64>> {
    constant_lanes(ir, value)?.into_iter().map(Constant::as_u64).collect()
}

/// How many bits the greatest lane of a constant needs.
pub(crate) fn constant_bits(ir: &Ir, value: Value) -> Option<u32> {
    unsigned(ir, value)?.into_iter().map(|lane| u64::BITS - lane.leading_zeros()).max()
}

pub(crate) fn width(ir: &Ir, value: Value) -> u32 {
    ir.type_of(value).scalar_bits().unwrap_or(0)
}

/// How many low bits of each lane may be set.
pub(crate) fn significant_bits(ir: &Ir, value: Value) -> u32 {
    let known = ir.defining_op(value).and_then(|op| match (ir.opcode(op)?, ir.operands(op)) {
        (Opcode::ZExt, &[source]) => Some(width(ir, source)),
        (Opcode::And, &[lhs, rhs]) => constant_bits(ir, rhs).or_else(|| constant_bits(ir, lhs)),
        (Opcode::URem, &[_, divisor]) => constant_bits(ir, divisor),
        (Opcode::LShr, &[_, amount]) => {
            let least = unsigned(ir, amount)?.into_iter().min()?;
            width(ir, value).checked_sub(least.try_into().ok()?)
        }
        _ => None,
    });
    known.unwrap_or_else(|| width(ir, value))
}

/// The operand of `value`, if that is a cast by `opcode`.
pub(crate) fn cast_source(ir: &Ir, value: Value, opcode: Opcode) -> Option<Value> {
    let op = ir.defining_op(value)?;
    (ir.opcode(op) == Some(opcode)).then(|| ir.operand(op, 0))
}

/// The scalar that `value` has in each lane, unless that lane is poison.
pub(crate) fn splatted(ir: &Ir, value: Value) -> Option<Value> {
    let shuffle = ir.producer::<ShuffleOp>(value)?;
    let &[vector, _, mask] = ir.operands(shuffle.into()) else { return None };
    let insert = ir.producer::<InsertElementOp>(vector)?;
    let &[_, scalar, index] = ir.operands(insert.into()) else { return None };
    (ir.int_of(mask) == Some(0) && ir.int_of(index) == Some(0)).then_some(scalar)
}

/// `value` with lanes of `bits`: truncated, or widened by `extension`.
pub(crate) fn resize(rw: &mut Rewriter<'_>, value: Value, bits: u32, extension: Opcode) -> Value {
    if width(rw, value) == bits {
        return value;
    }
    if let Some(source) = cast_source(rw, value, extension).filter(|_| width(rw, value) > bits) {
        return resize_plainly(rw, source, bits, extension);
    }
    resize_plainly(rw, value, bits, extension)
}

fn resize_plainly(rw: &mut Rewriter<'_>, value: Value, bits: u32, extension: Opcode) -> Value {
    let opcode = match width(rw, value).cmp(&bits) {
        std::cmp::Ordering::Equal => return value,
        std::cmp::Ordering::Less => extension,
        std::cmp::Ordering::Greater => Opcode::Trunc,
    };
    let ty = rw.type_of(value).with_scalar(types::int(bits));
    let resized = rw.cast(opcode, Flags::NONE, value, ty);
    rw.folded(resized)
}

/// `lhs` and `rhs` combined without flags, so that it wraps, and folded if it can be.
pub(crate) fn combine(rw: &mut Rewriter<'_>, opcode: Opcode, lhs: Value, rhs: Value) -> Value {
    let combined = rw.binary(opcode, Flags::NONE, lhs, rhs);
    rw.folded(combined)
}

/// `value` times `factor`.
pub(crate) fn scale(rw: &mut Rewriter<'_>, value: Value, factor: i32) -> Value {
    let (opcode, amount) = match factor {
        1 => return value,
        2.. if factor.count_ones() == 1 => (Opcode::Shl, factor.trailing_zeros() as i32),
        _ => (Opcode::Mul, factor),
    };
    let ty = rw.type_of(value);
    let amount = rw.int(ty, amount);
    combine(rw, opcode, value, amount)
}
