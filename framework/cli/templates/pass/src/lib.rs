use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Pass, Patterns, Rewriter, Value, register};

/// `mul x, 8` becomes `shl x, 3`. Each `?` declines, and leaves the op alone.
fn mul_to_shl(rw: &mut Rewriter<'_>, mul: BinaryOp) -> Option<Value> {
    (mul.opcode(rw) == Opcode::Mul).then_some(())?;
    let factor = rw.uint_of(mul.rhs(rw)).filter(|n| n.is_power_of_two())?;
    let (x, ty) = (mul.lhs(rw), mul.result_type(rw));
    let amount = rw.int(ty, factor.ilog2());
    Some(rw.shl(x, amount))
}

fn run(ir: &mut Ir, function: Op) {
    let patterns = Patterns::new().with("mul-to-shl", mul_to_shl);
    patterns.apply(ir, function);
}

register!(Pass::on_functions("myplugin", "Shifts in place of mul", run));
