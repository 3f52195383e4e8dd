//! `arith`, `index` and `ub`.

use phiral_ll::FloatPredicate;
use phiral_ll::prelude::*;
use phiral_mlir::arith::{self, Fastmath, Overflow, Rounding};
use phiral_mlir::{index, int_op, ub};
use phiral_sdk::semantics::arithmetic::IntOp;
use phiral_sdk::{Attr, Conversion, Ir, Lowering, Op, OpView, Rewriter, Type, Value};

use super::libc::intrinsic;
use super::types::{constant, converted_types};

pub(super) fn patterns(conversion: Conversion<'_>) -> Conversion<'_> {
    conversion
        .with(literal::<arith::ConstantOp>)
        .with(literal::<index::ConstantOp>)
        .with(literal::<index::BoolConstantOp>)
        .with(|lowering, _: index::SizeofOp| Some(lowering.int(types::i64(), 64)))
        .with(poison)
        .with(integers::<arith::IntBinaryOp>)
        .with(integers::<index::BinaryOp>)
        .with(wide_sum)
        .with(wide_product)
        .with(|lowering, op: arith::CmpiOp| {
            let keyword = op.predicate(lowering).keyword();
            compare(lowering, op.op(), keyword)
        })
        .with(|lowering, op: index::CmpOp| {
            let keyword = op.pred(lowering).keyword();
            compare(lowering, op.op(), keyword)
        })
        .with(compare_floats)
        .with(select)
        .with(negate)
        .with(floats)
        .with(cast::<arith::CastOp>)
        .with(cast::<index::CastOp>)
}

pub(super) fn result_type(ir: &Ir, op: impl OpView) -> Type {
    ir.type_of(ir.result(op.op()))
}

pub(super) fn operands<const N: usize>(ir: &Ir, op: Op) -> Option<[Value; N]> {
    ir.operands(op).try_into().ok()
}

fn flags_of(ir: &Ir, op: Op) -> Flags {
    let (overflow, fast) = (
        ir.attr(op, "overflowFlags").and_then(Overflow::of),
        ir.attr(op, "fastmath").and_then(Fastmath::of),
    );
    let (overflow, fast) = (overflow.unwrap_or_default(), fast.unwrap_or_default());
    let all = [
        (overflow.contains(Overflow::NSW), Flags::NSW),
        (overflow.contains(Overflow::NUW), Flags::NUW),
        (ir.attr(op, "isExact").is_some(), Flags::EXACT),
        (fast.contains(Fastmath::REASSOC), Flags::REASSOC),
        (fast.contains(Fastmath::NNAN), Flags::NNAN),
        (fast.contains(Fastmath::NINF), Flags::NINF),
        (fast.contains(Fastmath::NSZ), Flags::NSZ),
        (fast.contains(Fastmath::ARCP), Flags::ARCP),
        (fast.contains(Fastmath::CONTRACT), Flags::CONTRACT),
        (fast.contains(Fastmath::AFN), Flags::AFN),
    ];
    all.into_iter().filter(|it| it.0).fold(Flags::NONE, |flags, it| flags | it.1)
}

/// `value`, whose instruction gets the flags of `op`.
pub(super) fn flagged(ir: &mut Ir, op: Op, value: Value) -> Value {
    let flags = if ir.attrs(op).is_empty() { Flags::NONE } else { flags_of(ir, op) };
    if let Some(instruction) = ir.defining_op(value).filter(|_| flags != Flags::NONE) {
        ir.set_flags(instruction, flags);
    }
    value
}

fn literal<V: OpView>(lowering: &mut Lowering<'_>, op: V) -> Option<Value> {
    let found = constant(result_type(lowering, op), lowering.attr(op.op(), "value")?);
    Some(
        found
            .or_else(|| lowering.decline("its value is neither a number nor `dense`"))?
            .value(lowering),
    )
}

fn poison(lowering: &mut Lowering<'_>, op: ub::PoisonOp) -> Option<Value> {
    let ty = result_type(lowering, op);
    let parts: Vec<Value> =
        converted_types(lowering, ty)?.into_iter().map(|it| lowering.poison(it)).collect();
    Some(lowering.join(ty, &parts))
}

fn integers<V: OpView>(lowering: &mut Lowering<'_>, op: V) -> Option<Value> {
    let ([a, b], kind) = (operands(lowering, op.op())?, int_op(lowering, op.op())?);
    let opcode = match kind {
        IntOp::SMax => return Some(intrinsic(lowering, "smax", &[a, b])),
        IntOp::SMin => return Some(intrinsic(lowering, "smin", &[a, b])),
        IntOp::UMax => return Some(intrinsic(lowering, "umax", &[a, b])),
        IntOp::UMin => return Some(intrinsic(lowering, "umin", &[a, b])),
        IntOp::UCeilDiv | IntOp::SCeilDiv | IntOp::SFloorDiv => {
            return Some(rounded_quotient(lowering, kind, a, b));
        }
        IntOp::Add => Opcode::Add,
        IntOp::Sub => Opcode::Sub,
        IntOp::Mul => Opcode::Mul,
        IntOp::And => Opcode::And,
        IntOp::Or => Opcode::Or,
        IntOp::Xor => Opcode::Xor,
        IntOp::Shl => Opcode::Shl,
        IntOp::LShr => Opcode::LShr,
        IntOp::AShr => Opcode::AShr,
        IntOp::UDiv => Opcode::UDiv,
        IntOp::SDiv => Opcode::SDiv,
        IntOp::URem => Opcode::URem,
        IntOp::SRem => Opcode::SRem,
        _ => return None,
    };
    let value = lowering.binary(opcode, Flags::NONE, a, b);
    Some(flagged(lowering, op.op(), value))
}

/// The quotient towards zero, and one further where it is inexact and has been rounded the wrong way.
fn rounded_quotient(rw: &mut Rewriter<'_>, kind: IntOp, a: Value, b: Value) -> Value {
    let (ty, is_signed) = (rw.type_of(a), kind != IntOp::UCeilDiv);
    let (quotient, rest) =
        if is_signed { (rw.sdiv(a, b), rw.srem(a, b)) } else { (rw.udiv(a, b), rw.urem(a, b)) };
    let zero = rw.zero(ty);
    let mut moves = rw.icmp(IntPredicate::Ne, rest, zero);
    if is_signed {
        let signs = rw.xor(a, b);
        let side = if kind == IntOp::SFloorDiv { IntPredicate::Slt } else { IntPredicate::Sge };
        let is_on_that_side = rw.icmp(side, signs, zero);
        moves = rw.and(moves, is_on_that_side);
    }
    let step = resize(rw, moves, ty, false);
    if kind == IntOp::SFloorDiv { rw.sub(quotient, step) } else { rw.add(quotient, step) }
}

pub(super) fn resize(rw: &mut Rewriter<'_>, value: Value, ty: Type, is_signed: bool) -> Value {
    match rw.type_of(value).scalar_bits().cmp(&ty.scalar_bits()) {
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Greater => rw.trunc(value, ty),
        std::cmp::Ordering::Less if is_signed => rw.sext(value, ty),
        std::cmp::Ordering::Less => rw.zext(value, ty),
    }
}

fn wide_sum(lowering: &mut Lowering<'_>, op: arith::AdduiExtendedOp) -> Option<()> {
    let [a, b] = operands(lowering, op.op())?;
    let sum = lowering.add(a, b);
    let carry = lowering.icmp(IntPredicate::Ult, sum, a);
    lowering.replace_with(op, &[sum, carry]);
    Some(())
}

fn wide_product(lowering: &mut Lowering<'_>, op: arith::WideProductOp) -> Option<()> {
    let (ty, is_signed) =
        (result_type(lowering, op), lowering.view::<arith::MulsiExtendedOp>(op.op()).is_some());
    let width = ty.scalar_bits()?;
    let wide = ty.with_scalar(types::int(2 * width));
    let [a, b] = operands(lowering, op.op())?.map(|it| resize(lowering, it, wide, is_signed));
    let (product, distance) = (lowering.mul(a, b), lowering.int(wide, width));
    let high = lowering.lshr(product, distance);
    let halves = [product, high].map(|it| lowering.trunc(it, ty));
    lowering.replace_with(op, &halves);
    Some(())
}

fn compare(lowering: &mut Lowering<'_>, op: Op, keyword: &str) -> Option<Value> {
    let [a, b] = operands(lowering, op)?;
    Some(lowering.icmp(IntPredicate::from_attr(Attr::string(keyword))?, a, b))
}

fn compare_floats(lowering: &mut Lowering<'_>, op: arith::CmpfOp) -> Option<Value> {
    let ([a, b], keyword) = (operands(lowering, op.op())?, op.predicate(lowering).keyword());
    let value = lowering.fcmp(FloatPredicate::from_attr(Attr::string(keyword))?, a, b);
    Some(flagged(lowering, op.op(), value))
}

fn select(lowering: &mut Lowering<'_>, op: arith::SelectOp) -> Option<Value> {
    let ([condition, a, b], ty) = (operands(lowering, op.op())?, result_type(lowering, op));
    let pairs = lowering.parts(a).into_iter().zip(lowering.parts(b));
    let parts: Vec<Value> = pairs.map(|(a, b)| lowering.select(condition, a, b)).collect();
    Some(lowering.join(ty, &parts))
}

fn negate(lowering: &mut Lowering<'_>, op: arith::NegfOp) -> Option<Value> {
    let (operand, ty) = (op.operand(lowering), result_type(lowering, op));
    let value = lowering.instruction(Opcode::FNeg, ty, &[operand], &[]);
    Some(flagged(lowering, op.op(), value))
}

fn floats(lowering: &mut Lowering<'_>, op: arith::FloatBinaryOp) -> Option<Value> {
    let [a, b] = operands(lowering, op.op())?;
    let value = match &lowering.op_name(op.op()).as_str()["arith.".len()..] {
        "addf" => lowering.binary(Opcode::FAdd, Flags::NONE, a, b),
        "subf" => lowering.binary(Opcode::FSub, Flags::NONE, a, b),
        "mulf" => lowering.binary(Opcode::FMul, Flags::NONE, a, b),
        "divf" => lowering.binary(Opcode::FDiv, Flags::NONE, a, b),
        "remf" => lowering.binary(Opcode::FRem, Flags::NONE, a, b),
        extreme => intrinsic(lowering, extreme.strip_suffix('f')?, &[a, b]),
    };
    Some(flagged(lowering, op.op(), value))
}

fn cast<V: OpView>(lowering: &mut Lowering<'_>, op: V) -> Option<Value> {
    let ([input], ty) = (operands(lowering, op.op())?, result_type(lowering, op));
    if ty.kind() == TypeKind::Foreign {
        return lowering.decline("it casts a memref");
    }
    let rounding = lowering.attr(op.op(), "roundingmode").and_then(Rounding::of);
    let opcode = match lowering.op_name(op.op()).as_str().rsplit('.').next()? {
        "extsi" | "index_cast" | "casts" => return Some(resize(lowering, input, ty, true)),
        "extui" | "index_castui" | "castu" => return Some(resize(lowering, input, ty, false)),
        _ if lowering.type_of(input) == ty => return Some(input),
        _ if !matches!(rounding, None | Some(Rounding::ToNearestEven)) => {
            return lowering.decline("it rounds in another way than to the nearest");
        }
        "trunci" => Opcode::Trunc,
        "extf" => Opcode::FPExt,
        "truncf" => Opcode::FPTrunc,
        "sitofp" => Opcode::SIToFP,
        "uitofp" => Opcode::UIToFP,
        "fptosi" => Opcode::FPToSI,
        "fptoui" => Opcode::FPToUI,
        _ => Opcode::BitCast,
    };
    let value = lowering.cast(opcode, Flags::NONE, input, ty);
    Some(flagged(lowering, op.op(), value))
}
