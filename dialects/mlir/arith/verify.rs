//! The rules that `arith.pest` cannot state.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, Type};

use super::{CastOp, ConstantOp, ScalingOp};
use crate::common::{Checked, check, ensure, is_signless};

pub(super) fn constant(ir: &Ir, op: ConstantOp) {
    check(ir, op, || {
        let (value, ty) = (op.value(ir), ir.type_of(op.result(ir)));
        ensure!(is_signless(ty), "an integer must be signless, not `{}`", ir.describe_type(ty));
        let is_number = value.integer_value().is_some()
            || value.as_float().is_some()
            || value.big_integer_value().is_some();
        let is_elements = ty.as_shaped().is_some() && value.as_typed().is_none();
        ensure!(is_number || is_elements, "the value must be an integer, a float or elements");
        ensure!(
            !ty.as_vector().is_some_and(Shaped::is_scalable)
                || value.as_dense().is_some_and(Dense::is_splat),
            "all elements of a scalable vector must be the same"
        );
        Ok(())
    });
}

pub(super) fn cast(ir: &Ir, op: CastOp) {
    check(ir, op, || converts(ir, op.into()));
}

pub(super) fn scaling(ir: &Ir, op: ScalingOp) {
    check(ir, op, || {
        let [input, scale] = [op.input(ir), op.scale(ir)].map(|it| ir.type_of(it).as_shaped());
        let fits = |scale: Shaped| {
            input.is_some_and(|it| it.kind() == scale.kind() && it.is_compatible(scale))
        };
        ensure!(scale.is_none_or(fits), "the scale must be a scalar, or have the input's shape");
        converts(ir, op.into())
    });
}

fn have_one_shape(from: Type, to: Type) -> bool {
    match (from.as_memref(), to.as_memref()) {
        (Some(from), Some(to)) => from.is_compatible(to),
        _ if from.as_shaped().is_none() => to.as_shaped().is_none(),
        _ => from.with_element(to.element_or_self()) == to,
    }
}

fn converts(ir: &Ir, op: Op) -> Checked {
    let (from, to) = (ir.type_of(ir.operand(op, 0)), ir.type_of(ir.result(op)));
    let (source, target) = (from.element_or_self(), to.element_or_self());
    let (holds, rule) = match ir.op_name(op).as_bytes() {
        _ if !have_one_shape(from, to) => (false, "only the type of the elements may change"),
        b"arith.extsi" | b"arith.extui" | b"arith.extf" | b"arith.scaling_extf" => {
            (source.bit_width() < target.bit_width(), "the result must be wider")
        }
        b"arith.trunci" | b"arith.truncf" | b"arith.scaling_truncf" => {
            (source.bit_width() > target.bit_width(), "the result must be narrower")
        }
        b"arith.bitcast" => (source.bit_width() == target.bit_width(), "the widths must be equal"),
        b"arith.index_cast" | b"arith.index_castui" => {
            (source.is_index() != target.is_index(), "just one side must be `index`")
        }
        _ => return Ok(()),
    };
    ensure!(
        holds,
        "cannot cast `{}` to `{}`: {rule}",
        ir.describe_type(from),
        ir.describe_type(to)
    );
    Ok(())
}
