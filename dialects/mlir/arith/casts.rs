//! Casts of casts.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, Type, Value};

use super::*;
use crate::common::*;

/// The integer that `value` extends, and whether as a signed one.
pub(super) fn extension(ir: &Ir, value: Value) -> Option<(Value, bool)> {
    let signed = ir.producer::<ExtsiOp>(value).map(|it| (it.input(ir), true));
    signed.or_else(|| Some((ir.producer::<ExtuiOp>(value)?.input(ir), false)))
}

pub(super) fn extend(ir: &mut Ir, before: Op, value: Value, to: Type, signed: bool) -> Value {
    match signed {
        true => ExtsiOp::build(&mut ir.before(before), value, to).output(ir),
        false => ExtuiOp::build(&mut ir.before(before), value, to).output(ir),
    }
}

/// The name of an op of this dialect, without the prefix.
fn short_name(ir: &Ir, op: CastOp) -> &'static str {
    &ir.op_name(op.into()).as_str()["arith.".len()..]
}

fn may_contract(ir: &Ir, op: CastOp) -> bool {
    let flags = ir.attr(op.into(), "fastmath").and_then(Fastmath::of);
    flags.is_some_and(|flags| flags.contains(Fastmath::CONTRACT))
}

/// Whether `op` is an `extf` that may change a number. Among the small formats, more bits need not
/// mean both more range and more precision.
fn may_round(ir: &Ir, op: CastOp) -> bool {
    let width = ir.type_of(op.output(ir)).element_or_self().bit_width();
    short_name(ir, op) == "extf" && width < Some(32)
}

/// A cast that undoes another gives what that took.
pub(super) fn fold(ir: &Ir, op: CastOp) -> Option<Value> {
    let (input, to) = (op.input(ir), ir.type_of(op.output(ir)));
    if ir.type_of(input) == to {
        return Some(input);
    }
    let inner = ir.producer::<CastOp>(input).filter(|it| ir.type_of(it.input(ir)) == to)?;
    let is_undone = match (short_name(ir, inner), short_name(ir, op)) {
        _ if may_round(ir, inner) => false,
        ("extsi" | "extui", "trunci") | ("extf", "truncf") | ("bitcast", "bitcast") => true,
        ("truncf", "extf") => may_contract(ir, inner) && may_contract(ir, op),
        ("index_cast" | "index_castui", "index_cast" | "index_castui") => {
            survives(to, ir.type_of(input))
        }
        _ => false,
    };
    is_undone.then(|| inner.input(ir))
}

pub(super) fn simplify(ir: &mut Ir, op: CastOp) -> Option<()> {
    let (input, to) = (op.input(ir), ir.type_of(op.output(ir)));
    let inner = ir.producer::<CastOp>(input)?;
    let source = inner.input(ir);
    let width = |ty: Type| ty.element_or_self().bit_width();
    let (from_width, to_width) = (width(ir.type_of(source)), width(to));
    let merged = match (short_name(ir, inner), short_name(ir, op)) {
        _ if may_round(ir, inner) => return None,
        ("extsi", "extsi" | "index_cast" | "sitofp")
        | ("extui", "extui" | "index_castui" | "uitofp")
        | ("bitcast", "bitcast")
        | ("extf", "extf") => {
            ir.set_operand(op.into(), 0, source);
            return Some(());
        }
        ("extf", "truncf") if from_width > to_width => {
            ir.set_operand(op.into(), 0, source);
            return Some(());
        }
        ("extui", "extsi") => extend(ir, op.into(), source, to, false),
        (first @ ("extsi" | "extui"), "trunci") if from_width < to_width => {
            extend(ir, op.into(), source, to, first == "extsi")
        }
        ("extsi" | "extui" | "trunci", "trunci") if from_width > to_width => {
            TrunciOp::build(&mut ir.before(op), source, to).output(ir)
        }
        // Two roundings may differ from one, so the first must be exact.
        (first @ ("sitofp" | "uitofp"), "truncf") => {
            let precision = ir.type_of(input).element_or_self().as_float()?.precision();
            let rounding = ir.view::<TruncfOp>(op.into())?.roundingmode(ir);
            (from_width? <= precision && rounding.is_none()).then_some(())?;
            match first {
                "sitofp" => SitofpOp::build(&mut ir.before(op), source, to).output(ir),
                _ => UitofpOp::build(&mut ir.before(op), source, to).output(ir),
            }
        }
        _ => return None,
    };
    replace(ir, op, merged)
}
