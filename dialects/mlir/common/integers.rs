//! The rules of integer arithmetic that `arith` and `index` share.
//!
//! An `index` has 32 bits or 64, and its constants are kept in 64. A rule applies to one only if it
//! holds at both widths.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Constants;
use phiral_sdk::semantics::arithmetic::{Comparison, Int, IntFlags, IntOp};
use phiral_sdk::{Attr, Ir, NameMap, Op, Type, Value};

use super::{elementwise, filled_with_int, uniform, uniform_int};

const NARROW_INDEX: u32 = 32;
pub(crate) const WIDE_INDEX: u32 = 64;

/// What `op` computes, if it makes one integer of two.
#[inline]
pub fn int_op(ir: &Ir, op: Op) -> Option<IntOp> {
    static KINDS: NameMap<IntOp> = NameMap::new(&[
        ("arith.addi", IntOp::Add),
        ("index.add", IntOp::Add),
        ("arith.subi", IntOp::Sub),
        ("index.sub", IntOp::Sub),
        ("arith.muli", IntOp::Mul),
        ("index.mul", IntOp::Mul),
        ("arith.divsi", IntOp::SDiv),
        ("index.divs", IntOp::SDiv),
        ("arith.divui", IntOp::UDiv),
        ("index.divu", IntOp::UDiv),
        ("arith.ceildivsi", IntOp::SCeilDiv),
        ("index.ceildivs", IntOp::SCeilDiv),
        ("arith.ceildivui", IntOp::UCeilDiv),
        ("index.ceildivu", IntOp::UCeilDiv),
        ("arith.floordivsi", IntOp::SFloorDiv),
        ("index.floordivs", IntOp::SFloorDiv),
        ("arith.remsi", IntOp::SRem),
        ("index.rems", IntOp::SRem),
        ("arith.remui", IntOp::URem),
        ("index.remu", IntOp::URem),
        ("arith.andi", IntOp::And),
        ("index.and", IntOp::And),
        ("arith.ori", IntOp::Or),
        ("index.or", IntOp::Or),
        ("arith.xori", IntOp::Xor),
        ("index.xor", IntOp::Xor),
        ("arith.shli", IntOp::Shl),
        ("index.shl", IntOp::Shl),
        ("arith.shrsi", IntOp::AShr),
        ("index.shrs", IntOp::AShr),
        ("arith.shrui", IntOp::LShr),
        ("index.shru", IntOp::LShr),
        ("arith.maxsi", IntOp::SMax),
        ("index.maxs", IntOp::SMax),
        ("arith.maxui", IntOp::UMax),
        ("index.maxu", IntOp::UMax),
        ("arith.minsi", IntOp::SMin),
        ("index.mins", IntOp::SMin),
        ("arith.minui", IntOp::UMin),
        ("index.minu", IntOp::UMin),
    ]);
    KINDS.get(ir.op_name(op))
}

/// The operands of the op that defines `value`, if that computes `kind`.
pub(crate) fn operands_of(ir: &Ir, value: Value, kind: IntOp) -> Option<[Value; 2]> {
    let op = ir.defining_op(value).filter(|&op| int_op(ir, op) == Some(kind))?;
    ir.operands(op).try_into().ok()
}

/// `x`, if `value` is `x` with all bits flipped.
pub(crate) fn complement_of(ir: &Ir, value: Value) -> Option<Value> {
    let [x, mask] = operands_of(ir, value, IntOp::Xor)?;
    uniform_int(ir, mask)?.is_ones().then_some(x)
}

pub(crate) fn is_one(number: &Int) -> bool {
    number.to_u64() == Some(1)
}

/// The width of the constants of `ty`, or of its elements.
pub(crate) fn width_of(ty: Type) -> Option<u32> {
    Some(IntegerType::of_constants(ty.element_or_self())?.width).filter(|&width| width > 0)
}

fn narrowed(index: &Int) -> Int {
    index.resize(NARROW_INDEX, false)
}

/// What `decide` makes of constants of the type `ty`, if that is the same at every width of `ty`.
pub(crate) fn at_any_width<const N: usize, T: PartialEq>(
    ty: Type,
    numbers: [Int; N],
    decide: impl Fn([Int; N]) -> Option<T>,
) -> Option<T> {
    let narrow = ty.element_or_self().is_index().then(|| numbers.each_ref().map(narrowed));
    let answer = decide(numbers)?;
    narrow.is_none_or(|narrow| decide(narrow).as_ref() == Some(&answer)).then_some(answer)
}

/// `kind` of two constants of the type `ty`. None if that is poison or undefined.
pub(crate) fn compute(kind: IntOp, ty: Type, a: &Int, b: &Int) -> Option<Int> {
    // A promise that a flag breaks gives poison, and any number may stand for that.
    let result = kind.fold(a, b, IntFlags::empty()).ok()?;
    let is_portable = !ty.element_or_self().is_index()
        || (kind.fold(&narrowed(a), &narrowed(b), IntFlags::empty()).ok())
            .is_none_or(|narrow| narrow == narrowed(&result));
    is_portable.then_some(result)
}

/// The constant that a cast between integer types, or to or from `index`, gives.
pub(crate) fn evaluate_resize(to: Type, operands: &[Option<Attr>], signed: bool) -> Option<Attr> {
    elementwise(to, operands, |it| {
        let (from, width) = (it[0].value_type()?, width_of(to)?);
        let resized = at_any_width(from, [it[0].to_int()?], |[it]| Some(it.resize(width, signed)))?;
        Some(Attr::from_int(&resized, to.element_or_self()))
    })
}

/// Whether a cast from `outer` to `inner` and back gives every number back.
pub(crate) fn survives(outer: Type, inner: Type) -> bool {
    let is_index = |ty: Type| ty.element_or_self().is_index();
    let room = if is_index(inner) { Some(NARROW_INDEX) } else { width_of(inner) };
    width_of(outer) <= room
}

/// Whether `number` is the least, or the greatest, at every width of `ty`.
fn is_extreme(ty: Type, number: &Int, extreme: fn(u32, bool) -> Int, signed: bool) -> bool {
    at_any_width(ty, [number.clone()], |[it]| Some(it == extreme(it.width(), signed))) == Some(true)
}

/// Whether `number` on the right leaves the left operand as it is.
fn is_neutral(kind: IntOp, ty: Type, number: &Int) -> bool {
    use IntOp::*;
    match kind {
        Add | Sub | Or | Xor | Shl | LShr | AShr | UMax => number.is_zero(),
        Mul | SDiv | UDiv | SCeilDiv | UCeilDiv | SFloorDiv => is_one(number),
        And | UMin => number.is_ones(),
        SMax => is_extreme(ty, number, Int::least, true),
        SMin => is_extreme(ty, number, Int::greatest, true),
        _ => false,
    }
}

/// Whether `number` on either side is the result, whatever the other operand is.
fn is_absorbing(kind: IntOp, ty: Type, number: &Int) -> bool {
    match kind {
        IntOp::Mul | IntOp::And | IntOp::UMin => number.is_zero(),
        IntOp::Or | IntOp::UMax => number.is_ones(),
        IntOp::SMin => is_extreme(ty, number, Int::least, true),
        IntOp::SMax => is_extreme(ty, number, Int::greatest, true),
        _ => false,
    }
}

/// The constant that `kind` gives, where the operands that are known decide it.
pub(crate) fn evaluate_int(kind: IntOp, ty: Type, operands: &[Option<Attr>]) -> Option<Attr> {
    let known = |at: usize| uniform((*operands.get(at)?)?)?.to_int();
    if let Some(number) = (0..2).filter_map(known).find(|it| is_absorbing(kind, ty, it)) {
        return filled_with_int(ty, &number);
    } else if matches!(kind, IntOp::SRem | IntOp::URem) && known(1).is_some_and(|it| is_one(&it)) {
        return Attr::zero(ty);
    }
    elementwise(ty, operands, |it| {
        let result = compute(kind, ty, &it[0].to_int()?, &it[1].to_int()?)?;
        Some(Attr::from_int(&result, ty.element_or_self()))
    })
}

/// The constant that a comparison gives, where both operands are known.
pub(crate) fn evaluate_comparison(
    comparison: Comparison,
    ty: Type,
    operands: &[Option<Attr>],
) -> Option<Attr> {
    elementwise(ty, operands, |it| {
        let numbers = [it[0].to_int()?, it[1].to_int()?];
        at_any_width(it[0].value_type()?, numbers, |[a, b]| Some(comparison.holds(&a, &b)))
            .map(Attr::bool)
    })
}

/// Builds `number` as the constant of the dialect of `op`, with the type of its result.
pub(crate) fn constant_like(ir: &mut Ir, op: Op, number: &Int) -> Option<Value> {
    let ty = ir.type_of(ir.result(op));
    let dialect = ir.op_interface::<dyn Constants>(op)?;
    dialect.materialize(ir, op, ty, filled_with_int(ty, number)?)
}

/// A value that `op`, which computes `kind`, is sure to equal.
pub(crate) fn fold_int(ir: &mut Ir, op: Op, kind: IntOp) -> Option<Value> {
    use IntOp::*;
    let [lhs, rhs]: [Value; 2] = ir.operands(op).try_into().ok()?;
    let ty = ir.type_of(lhs);
    if uniform_int(ir, rhs).is_some_and(|number| is_neutral(kind, ty, &number)) {
        return Some(lhs);
    }
    // The other operand of the op that gives `value`, if one of them is `known`.
    let partner = |value, kind, known| {
        let [a, b] = operands_of(ir, value, kind)?;
        if b == known { Some(a) } else { (a == known).then_some(b) }
    };
    let either_way =
        |rule: &dyn Fn(Value, Value) -> Option<Value>| rule(lhs, rhs).or_else(|| rule(rhs, lhs));
    let are_opposite =
        || complement_of(ir, lhs) == Some(rhs) || complement_of(ir, rhs) == Some(lhs);
    match kind {
        Sub | Xor if lhs == rhs => constant_like(ir, op, &Int::zero(width_of(ty)?)),
        And if are_opposite() => constant_like(ir, op, &Int::zero(width_of(ty)?)),
        Or if are_opposite() => constant_like(ir, op, &Int::ones(width_of(ty)?)),
        And | Or | SMin | SMax | UMin | UMax if lhs == rhs => Some(lhs),
        And | Or | SMin | SMax | UMin | UMax => either_way(&|a, b| partner(a, kind, b).map(|_| a)),
        Xor => either_way(&|a, b| partner(a, Xor, b)),
        Add => either_way(&|a, b| operands_of(ir, a, Sub).filter(|it| it[1] == b).map(|it| it[0])),
        Sub => partner(lhs, Add, rhs)
            .or_else(|| operands_of(ir, rhs, Sub).filter(|it| it[0] == lhs).map(|it| it[1])),
        _ => None,
    }
}

/// The answer of `op`, a comparison, where it follows from the form of the operands.
pub(crate) fn fold_comparison(ir: &mut Ir, op: Op, comparison: Comparison) -> Option<Value> {
    let [lhs, rhs]: [Value; 2] = ir.operands(op).try_into().ok()?;
    let holds = match lhs == rhs {
        true => comparison.holds(&Int::zero(1), &Int::zero(1)),
        false => compare_clamped(ir, comparison, lhs, uniform_int(ir, rhs)?)?,
    };
    constant_like(ir, op, &holds.into())
}

/// `max(x, 5) < 3` is false.
fn compare_clamped(ir: &Ir, comparison: Comparison, value: Value, bound: Int) -> Option<bool> {
    use Comparison::*;
    let clamp = ir.defining_op(value)?;
    let (signed, is_floor) = match int_op(ir, clamp)? {
        IntOp::SMax => (true, true),
        IntOp::UMax => (false, true),
        IntOp::SMin => (true, false),
        IntOp::UMin => (false, false),
        _ => return None,
    };
    let limit = uniform_int(ir, ir.operand(clamp, 1))?;
    at_any_width(ir.type_of(value), [limit, bound], |[limit, bound]| {
        let (low, high) = match (is_floor, limit.width()) {
            (true, width) => (limit, Int::greatest(width, signed)),
            (false, width) => (Int::least(width, signed), limit),
        };
        if matches!(comparison, Eq | Ne) {
            let is_outside =
                bound.compare(&low, signed).is_lt() || bound.compare(&high, signed).is_gt();
            return is_outside.then_some(comparison == Ne);
        }
        let answer = comparison.holds(&low, &bound);
        let is_monotonic = matches!(comparison, Sgt | Sge | Slt | Sle) == signed;
        (is_monotonic && answer == comparison.holds(&high, &bound)).then_some(answer)
    })
}

/// `(x + a) + b` becomes `x + (a + b)`, and so for each op that associates. Returns the inner op,
/// `a` and `b`, since the flags of `op` may no longer hold.
pub(crate) fn merge_constants(ir: &mut Ir, op: Op, kind: IntOp) -> Option<(Op, Int, Int)> {
    use IntOp::*;
    matches!(kind, Add | Mul | And | Or | Xor | SMin | SMax | UMin | UMax).then_some(())?;
    let (lhs, b) = (ir.operand(op, 0), uniform_int(ir, ir.operand(op, 1))?);
    let (inner, [x, a]) = (ir.defining_op(lhs)?, operands_of(ir, lhs, kind)?);
    let a = uniform_int(ir, a).filter(|_| inner != op)?;
    let merged = compute(kind, ir.type_of(x), &a, &b)?;
    let merged = constant_like(ir, op, &merged)?;
    ir.set_operands(op, &[x, merged]);
    Some((inner, a, b))
}

/// Swaps the operands of a comparison whose only constant is on the left.
pub(crate) fn move_constant_right(ir: &mut Ir, op: Op) -> Option<()> {
    let [lhs, rhs]: [Value; 2] = ir.operands(op).try_into().ok()?;
    (ir.constant_value(lhs).is_some() && ir.constant_value(rhs).is_none())
        .then(|| ir.set_operands(op, &[rhs, lhs]))
}

/// Whether a division cannot trap, since its divisor is a harmless constant.
pub(crate) fn is_safe_division(ir: &Ir, op: Op) -> bool {
    let is_unsigned = matches!(int_op(ir, op), Some(IntOp::UDiv | IntOp::UCeilDiv | IntOp::URem));
    let is_harmless = |[it]: [Int; 1]| Some(!it.is_zero() && (is_unsigned || !it.is_ones()));
    let &[_, divisor] = ir.operands(op) else { return false };
    uniform_int(ir, divisor).and_then(|it| at_any_width(ir.type_of(divisor), [it], is_harmless))
        == Some(true)
}
