//! The rules that `complex.pest` cannot state.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Type};

use super::{BitcastOp, ConstantOp};
use crate::common::{check, ensure};

pub(super) fn constant(ir: &Ir, op: ConstantOp) {
    check(ir, op, || {
        let (parts, ty) = (op.value(ir).items(), ir.type_of(op.result(ir)));
        ensure!(parts.len() == 2, "the value must list a real and an imaginary part");
        ensure!(
            parts.iter().all(|part| part.value_type() == ty.as_complex()),
            "both parts must have the element type of `{}`",
            ir.describe_type(ty)
        );
        Ok(())
    });
}

pub(super) fn bitcast(ir: &Ir, op: BitcastOp) {
    check(ir, op, || {
        let (from, to) = (ir.type_of(op.input(ir)), ir.type_of(op.output(ir)));
        let width = |ty: Type| match ty.as_complex() {
            Some(part) => Some(2 * part.bit_width()?),
            None => ty.bit_width().filter(|_| ty.is_float() || ty.as_integer().is_some()),
        };
        if from != to {
            let is_one_complex = from.as_complex().is_some() != to.as_complex().is_some();
            ensure!(is_one_complex, "just one side must be complex");
            ensure!(
                width(from) == width(to),
                "the other side must be an integer or a float of the same width"
            );
        }
        Ok(())
    });
}
