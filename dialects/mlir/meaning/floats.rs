//! Ops on floats.

use phiral_sdk::builtin::*;
use phiral_sdk::semantics::Builder;
use phiral_sdk::semantics::arithmetic::{FastMath, FloatClass, FloatMode, FloatOp};
use phiral_sdk::{Ir, Op, Value};

use super::Described;
use crate::arith::{CmpfOp, Fastmath, Rounding, float_op};
use crate::math;

fn flags(ir: &Ir, op: Op) -> FastMath {
    let given = ir.attr(op, "fastmath").and_then(Fastmath::of).unwrap_or_default();
    let pairs = [
        (Fastmath::NNAN, FastMath::NNAN),
        (Fastmath::NINF, FastMath::NINF),
        (Fastmath::NSZ, FastMath::NSZ),
        (Fastmath::REASSOC, FastMath::REASSOC),
        (Fastmath::ARCP, FastMath::ARCP),
        (Fastmath::CONTRACT, FastMath::CONTRACT),
        (Fastmath::AFN, FastMath::AFN),
    ];
    pairs.into_iter().filter(|pair| given.contains(pair.0)).map(|pair| pair.1).collect()
}

pub(super) fn describe(this: &Builder<'_>, ir: &Ir, op: Op) -> Described {
    let mode_of = |value: Option<&Value>| {
        let format = ir.type_of(*value?).element_or_self().as_float()?.format()?;
        Some(FloatMode { format, flags: flags(ir, op) })
    };
    let (from, to) = (mode_of(ir.operands(op).first()), mode_of(ir.results(op).first()));
    let (name, width) = (ir.op_name(op).as_str(), this.results().first()?.bits);
    if matches!(name, "arith.sitofp" | "arith.uitofp") {
        return to.map(|mode| this.lanewise(|x| mode.from_int(x[0], name == "arith.sitofp")));
    }
    let mode = from?;
    let test = |classes| this.lanewise(|x| mode.restrict(x[0]).map(|bits| mode.is(bits, classes)));
    Some(match name {
        "arith.cmpf" => {
            let comparison = ir.view::<CmpfOp>(op)?.predicate(ir).comparison();
            this.lanewise(|x| mode.compare(comparison, x[0], x[1]))
        }
        "arith.fptosi" | "arith.fptoui" => {
            this.lanewise(|x| mode.to_int(x[0], width, name == "arith.fptosi"))
        }
        "arith.extf" | "arith.truncf" => {
            let rounding = ir.attr(op, "roundingmode").and_then(Rounding::of);
            let to = to.filter(|_| matches!(rounding, None | Some(Rounding::ToNearestEven)))?;
            this.lanewise(|x| mode.convert(x[0], to.format))
        }
        "math.isnan" => test(FloatClass::NAN),
        "math.isinf" => test(FloatClass::INFINITE),
        "math.isnormal" => test(FloatClass::NORMAL),
        "math.isfinite" => test(FloatClass::NORMAL | FloatClass::SUBNORMAL | FloatClass::ZERO),
        _ => {
            let kind = float_op(ir, op).or_else(|| math::float_op(name.strip_prefix("math.")?))?;
            // The library's functions are computed in doubles.
            let suits = mode.format.width() <= 64 || !matches!(kind, FloatOp::Math(_));
            suits.then(|| this.lanewise(|lanes| kind.apply(mode, lanes)))?
        }
    })
}
