//! Bounds on what instructions give. A pointer counts as a number that is zero only if it is null.

use phiral_sdk::dataflow::{Assumption, IntRange, IntRanges};
use phiral_sdk::{Attr, Ir, Name, Op, Type, name};

use super::{Ll, conditions};
use crate::prelude::*;
use crate::{AttributeSet, Metadata};

type Bounds = (i128, i128);

pub(super) fn width(ty: Type) -> Option<u32> {
    if ty == types::ptr() { Some(64) } else { ty.scalar().int_width() }
}

pub(super) fn of_constant(constant: Constant) -> Option<IntRange> {
    let number = if constant.is_zero() { 0 } else { constant.uniform()?.as_i64()?.into() };
    IntRange::wrapping(width(constant.ty)?, number, number)
}

fn not_null() -> Option<IntRange> {
    IntRange::wrapping(64, 1, u64::MAX.into())
}

/// From `start` up to but excluding `end`, going round if need be.
fn half_open(width: u32, start: i64, end: i64) -> Option<IntRange> {
    let count = i128::from(end.wrapping_sub(start) as u64) & IntRange::full(width)?.bounds(false).1;
    IntRange::wrapping(width, start.into(), i128::from(start) + count - 1)
}

fn stated(ty: Type, get: impl Fn(Name) -> Option<&'static [Attr]>) -> Option<IntRange> {
    if ty == types::ptr() {
        return get(name!("nonnull")).and(not_null());
    }
    let [_, start, end] = get(name!("range"))? else { return None };
    half_open(width(ty)?, start.as_int()?, end.as_int()?)
}

fn attached(ir: &Ir, op: Op, ty: Type) -> Option<IntRange> {
    if ty == types::ptr() {
        return ir.attr(op, name!("!nonnull")).and(not_null());
    }
    let Metadata::Tuple(bounds) = Metadata::resolved(ir, ir.attr(op, name!("!range"))?) else {
        return None;
    };
    let number = |term: Attr| Constant::from_attr(term)?.as_i64();
    let ranges = bounds
        .as_chunks()
        .0
        .iter()
        .map(|&[start, end]| half_open(width(ty)?, number(start)?, number(end)?));
    ranges.reduce(|first, second| Some(first?.union(second?)))?
}

impl IntRanges for Ll {
    fn of_constant(&self, _: &Ir, ty: Type, content: Attr) -> Option<IntRange> {
        of_constant(Constant { ty, content })
    }

    fn constant(&self, _: &Ir, ty: Type, bits: u64) -> Option<Attr> {
        ty.scalar().is_int().then(|| Constant::int(ty, bits).content)
    }

    fn of_result(&self, ir: &Ir, op: Op, operands: Vec<Option<IntRange>>) -> Option<IntRange> {
        let (ty, opcode) = (ir.type_of(ir.result(op)), ir.opcode(op)?);
        let full = IntRange::full(width(ty)?)?;
        let operand = |index: usize| {
            (*operands.get(index)?)
                .or_else(|| IntRange::full(width(ir.type_of(ir.operand(op, index)))?))
        };
        let range = match opcode {
            _ if opcode.is_int_binary() => binary(opcode, ir.flags(op), operand(0)?, operand(1)?),
            Opcode::ZExt | Opcode::SExt | Opcode::Trunc => {
                let source = operand(0)?;
                in_both_readings(full, |signed| {
                    (opcode == Opcode::Trunc || signed == (opcode == Opcode::SExt))
                        .then(|| source.bounds(signed))
                })
            }
            Opcode::Select => match operand(0)?.single() {
                Some(condition) => operand(2 - condition as usize),
                None => Some(operand(1)?.union(operand(2)?)),
            },
            Opcode::ICmp => {
                let predicate = IntPredicate::from_attr(ir.attr(op, &keys::PREDICATE)?)?;
                let is_numeric =
                    predicate.is_equality() || ir.type_of(ir.operand(op, 0)) != types::ptr();
                let holds = conditions::decide(predicate, operand(0)?, operand(1)?)
                    .filter(|_| is_numeric)?;
                IntRange::wrapping(1, holds.into(), holds.into())
            }
            Opcode::Load => attached(ir, op, ty),
            Opcode::Call | Opcode::Invoke => {
                let call = ir.view::<CallOp>(op).filter(|call| !call.must_return_at_once(ir))?;
                let declared = AttributeSet::of(
                    call.callee_summary(ir).and_then(|it| it.field(&keys::RESULT_ATTRS)),
                );
                (call.intrinsic_base(ir).and_then(|name| intrinsic(name, full, &operand)))
                    .or_else(|| attached(ir, op, ty))
                    .or_else(|| {
                        stated(ty, |key| {
                            call.result_attrs(ir).get(ir, key).or(declared.get(ir, key))
                        })
                    })
            }
            _ => None,
        };
        range.filter(|&range| range != full)
    }

    fn of_parameters(&self, ir: &Ir, function: Op) -> Vec<Option<IntRange>> {
        let Some(function) = ir.view::<FuncOp>(function) else { return Vec::new() };
        let range = |(index, &value)| {
            stated(ir.type_of(value), |key| function.param_attrs(ir, index).get(ir, key))
        };
        function.params(ir).iter().enumerate().map(range).collect()
    }

    fn assumptions(&self, ir: &Ir, op: Op) -> Vec<Assumption> {
        conditions::assumptions(ir, op)
    }
}

/// Narrows `full` by the exact bounds that each reading gives, cut to its width.
fn in_both_readings(full: IntRange, exact: impl Fn(bool) -> Option<Bounds>) -> Option<IntRange> {
    let ranges = [false, true].into_iter().filter_map(exact);
    ranges
        .filter_map(|(low, high)| IntRange::wrapping(full.width(), low, high))
        .try_fold(full, IntRange::intersection)
}

/// The bounds of a function that is monotonic in each argument.
fn corners(a: Bounds, b: Bounds, apply: impl Fn(i128, i128) -> Option<i128>) -> Option<Bounds> {
    let all = [apply(a.0, b.0)?, apply(a.0, b.1)?, apply(a.1, b.0)?, apply(a.1, b.1)?];
    Some((all.into_iter().min()?, all.into_iter().max()?))
}

/// The bits that are one in every number of `range`, and those that are one in some.
fn bits(range: IntRange) -> Bounds {
    let (low, high) = range.bounds(false);
    let varying = (1 << (i128::BITS - (low ^ high).leading_zeros())) - 1;
    (low & !varying, high | varying)
}

fn binary(opcode: Opcode, flags: Flags, lhs: IntRange, rhs: IntRange) -> Option<IntRange> {
    let full = IntRange::full(lhs.width())?;
    // Any larger shift is poison, and a division by zero never ends well.
    let amounts = || {
        Some((rhs.bounds(false).0, rhs.bounds(false).1.min((lhs.width() - 1).into())))
            .filter(|it| it.0 <= it.1)
    };
    in_both_readings(full, |signed| {
        let (a, b, limits) = (lhs.bounds(signed), rhs.bounds(signed), full.bounds(signed));
        let ((all_a, some_a), (all_b, some_b)) = (bits(lhs), bits(rhs));
        let exact = match (opcode, signed) {
            (Opcode::Add, _) => (a.0 + b.0, a.1 + b.1),
            (Opcode::Sub, _) => (a.0 - b.1, a.1 - b.0),
            (Opcode::Mul, _) => corners(a, b, i128::checked_mul)?,
            (Opcode::Shl, _) => corners(a, amounts()?, |a, by| a.checked_mul(1 << by))?,
            (Opcode::LShr, false) | (Opcode::AShr, true) => {
                corners(a, amounts()?, |a, by| Some(a >> by))?
            }
            (Opcode::UDiv, false) => corners(a, (b.0.max(1), b.1), i128::checked_div)?,
            (Opcode::SDiv, true) if b.0 > 0 || b.1 < 0 => corners(a, b, i128::checked_div)?,
            (Opcode::SDiv, true) => (a.0.min(-a.1), a.1.max(-a.0)),
            (Opcode::URem, false) if a.1 < b.0 => a,
            (Opcode::URem, false) => (0, a.1.min(b.1 - 1)),
            (Opcode::SRem, true) => {
                let most = b.1.max(-b.0) - 1;
                (a.0.max(-most).min(0), a.1.min(most).max(0))
            }
            (Opcode::And, false) => (all_a & all_b, (some_a & some_b).min(a.1).min(b.1)),
            (Opcode::Or, false) => ((all_a | all_b).max(a.0).max(b.0), some_a | some_b),
            (Opcode::Xor, false) if b.0 == limits.1 => (limits.1 - a.1, limits.1 - a.0),
            (Opcode::Xor, false) => {
                (all_a & !some_b | all_b & !some_a, (some_a | some_b) & !(all_a & all_b))
            }
            _ => return None,
        };
        let cannot_wrap = flags.contains(if signed { Flags::NSW } else { Flags::NUW });
        Some(if cannot_wrap { (exact.0.max(limits.0), exact.1.min(limits.1)) } else { exact })
    })
}

/// The call's argument `i` is `operand(i + 1)`.
fn intrinsic(
    name: &str,
    full: IntRange,
    operand: &dyn Fn(usize) -> Option<IntRange>,
) -> Option<IntRange> {
    in_both_readings(full, |signed| {
        let (a, limits) = (operand(1)?.bounds(signed), full.bounds(signed));
        let b = || Some(operand(2)?.bounds(signed));
        let clamp = |number: i128| number.clamp(limits.0, limits.1);
        match (name, signed) {
            ("umin", false) | ("smin", true) => corners(a, b()?, |a, b| Some(a.min(b))),
            ("umax", false) | ("smax", true) => corners(a, b()?, |a, b| Some(a.max(b))),
            ("uadd.sat", false) | ("sadd.sat", true) => corners(a, b()?, |a, b| Some(clamp(a + b))),
            ("usub.sat", false) | ("ssub.sat", true) => corners(a, b()?, |a, b| Some(clamp(a - b))),
            ("abs", true) => {
                let least_is_poison = operand(2)?.single() == Some(1);
                let high = a.1.max(-a.0);
                Some((a.0.max(-a.1).max(0), if least_is_poison { clamp(high) } else { high }))
            }
            ("ctpop" | "ctlz" | "cttz", false) => Some((0, full.width().into())),
            _ => None,
        }
    })
}
