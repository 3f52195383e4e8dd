//! Simpler forms of complex arithmetic. Each is exact, unless a flag lets it be less.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Canonicalize, Constants};
use phiral_sdk::{Attr, Ir, Op, Type, Value};

use super::*;
use crate::arith::{self, Fastmath};
use crate::common::{materialize, replace};

/// Which part `op` takes: 0 for the real one, and 1 for the imaginary.
fn taken_part(ir: &Ir, op: Op) -> Option<usize> {
    [ReOp::name(), ImOp::name()].iter().position(|&name| name == ir.op_name(op))
}

fn allows(ir: &Ir, op: Op, wanted: Fastmath) -> bool {
    ir.attr(op, "fastmath").and_then(Fastmath::of).is_some_and(|flags| flags.contains(wanted))
}

pub(super) fn fold(ir: &mut Ir, op: Op) -> Option<Value> {
    let first = *ir.operands(op).first()?;
    if let Some(part) = taken_part(ir, op) {
        return Some(ir.operand(ir.producer::<CreateOp>(first)?.into(), part));
    }
    let ty = ir.type_of(ir.result(op));
    match ir.op_name(op).as_str() {
        "complex.create" => {
            let whole = ir.producer::<ReOp>(first)?.operand(ir);
            (ir.producer::<ImOp>(ir.operand(op, 1))?.operand(ir) == whole).then_some(whole)
        }
        "complex.bitcast" if ir.type_of(first) == ty => Some(first),
        "complex.neg" | "complex.conj" | "complex.bitcast" => {
            let inner = ir.defining_op(first).filter(|&it| ir.op_name(it) == ir.op_name(op))?;
            Some(ir.operand(inner, 0)).filter(|&source| ir.type_of(source) == ty)
        }
        "complex.add" | "complex.sub" => fold_sum(ir, op),
        "complex.mul" | "complex.div" => {
            let &[real, imaginary] = ir.constant_value(ir.operand(op, 1))?.items() else {
                return None;
            };
            let one = FloatAttr::from_f64(real.as_float()?.kind(), 1.0);
            let is_one = real == one.into() && Some(imaginary) == Attr::zero(ty.as_complex()?);
            (is_one && allows(ir, op, Fastmath::NNAN | Fastmath::NINF | Fastmath::NSZ))
                .then_some(first)
        }
        _ => None,
    }
}

fn fold_sum(ir: &Ir, op: Op) -> Option<Value> {
    let (lhs, rhs, is_sum) = (ir.operand(op, 0), ir.operand(op, 1), ir.view::<AddOp>(op).is_some());
    if let Some(&[real, imaginary]) = ir.constant_value(rhs).map(Attr::items) {
        // -0 + +0 is +0, so only the zero of one sign changes nothing.
        let is_neutral = |part: FloatAttr| {
            part == FloatAttr::from_f64(part.kind(), if is_sum { -0.0 } else { 0.0 })
                || part == FloatAttr::from_f64(part.kind(), if is_sum { 0.0 } else { -0.0 })
                    && allows(ir, op, Fastmath::NSZ)
        };
        return (is_neutral(real.as_float()?) && is_neutral(imaginary.as_float()?)).then_some(lhs);
    }
    allows(ir, op, Fastmath::REASSOC | Fastmath::NSZ).then_some(())?;
    let undone = |value, by| {
        let inner = ir.defining_op(value)?;
        let opposite = if is_sum { SubOp::name() } else { AddOp::name() };
        (ir.op_name(inner) == opposite && ir.operand(inner, 1) == by).then(|| ir.operand(inner, 0))
    };
    undone(lhs, rhs).or_else(|| undone(rhs, lhs).filter(|_| is_sum))
}

pub(super) struct Rules;

impl Constants for Rules {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        let constant = match (ir.view::<ConstantOp>(op), taken_part(ir, op), &constants[..]) {
            (Some(constant), ..) => Some(constant.value(ir)),
            (_, Some(part), &[Some(whole)]) if whole.head().is_none() => {
                whole.items().get(part).copied()
            }
            _ => None,
        };
        vec![constant]
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        match ty.as_complex() {
            Some(_) if value.head().is_none() => {
                Some(ConstantOp::build(&mut ir.before(before), ty, value).result(ir))
            }
            _ => materialize(ir, before, ty, value),
        }
    }
}

impl Canonicalize for Rules {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        negate_part(ir, op).or_else(|| merge_bitcasts(ir, ir.view(op)?)).is_some()
    }
}

/// `re(-create(a, b))` becomes `-a`.
fn negate_part(ir: &mut Ir, op: Op) -> Option<()> {
    let part = taken_part(ir, op)?;
    let whole = ir.producer::<NegOp>(ir.operand(op, 0))?.operand(ir);
    let part = ir.operand(ir.producer::<CreateOp>(whole)?.into(), part);
    let negated = arith::NegfOp::build(&mut ir.before(op), part).result(ir);
    replace(ir, op, negated)
}

fn merge_bitcasts(ir: &mut Ir, op: BitcastOp) -> Option<()> {
    let (input, to) = (op.input(ir), ir.type_of(op.output(ir)));
    let inner = ir.producer::<BitcastOp>(input).map(|it| it.input(ir));
    let source = inner.or_else(|| Some(ir.producer::<arith::BitcastOp>(input)?.input(ir)))?;
    let sides = [ir.type_of(source), to];
    let merged = match sides.iter().filter(|side| side.as_complex().is_some()).count() {
        0 if sides.iter().all(|&side| crate::common::is_signless(side)) => {
            arith::BitcastOp::build(&mut ir.before(op), source, to).output(ir)
        }
        1 => BitcastOp::build(&mut ir.before(op), source, to).output(ir),
        _ => return None,
    };
    replace(ir, op, merged)
}
