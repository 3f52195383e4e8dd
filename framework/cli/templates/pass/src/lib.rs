//! Turns a multiplication by a power of two into a shift.

use phiral_ll::prelude::*;
use phiral_sdk::{Pass, Patterns, Rewriter, Value};

fn mul_to_shl(rw: &mut Rewriter<'_>, mul: BinaryOp) -> Option<Value> {
    (mul.opcode(rw) == Opcode::Mul).then_some(())?;
    let factor = rw.uint_of(mul.rhs(rw)).filter(|factor| factor.is_power_of_two())?;
    let (x, ty) = (mul.lhs(rw), mul.result_type(rw));
    let amount = rw.int(ty, factor.ilog2());
    Some(rw.shl(x, amount))
}

phiral_sdk::register!(Pass::on_functions("mul-to-shl", "Shifts instead", |ir, function| {
    Patterns::new().with("multiplications shifted", mul_to_shl).apply(ir, function);
}));
