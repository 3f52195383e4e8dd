//! Ops on integers and indices.

use phiral_sdk::semantics::Builder;
use phiral_sdk::semantics::arithmetic::{Cast, Comparison, IntFlags, IntOp, Lane, Term};
use phiral_sdk::{Ir, Op};

use super::Described;
use crate::arith::{CmpiOp, Overflow};
use crate::common::int_op;
use crate::index::CmpOp;

fn flags(ir: &Ir, op: Op) -> IntFlags {
    let overflow = ir.attr(op, "overflowFlags").and_then(Overflow::of).unwrap_or_default();
    let mut flags = IntFlags::empty();
    flags.set(IntFlags::NSW, overflow.contains(Overflow::NSW));
    flags.set(IntFlags::NUW, overflow.contains(Overflow::NUW));
    flags.set(IntFlags::EXACT, ir.attr(op, "isExact").is_some());
    flags
}

pub(super) fn describe<'a>(this: &Builder<'a>, ir: &Ir, op: Op) -> Described {
    let (flags, width) = (flags(ir, op), this.results().first()?.bits);
    let binary = |kind: IntOp| move |x: &[Lane<'a>]| kind.apply(x[0], x[1], flags);
    let unary = |compute: fn(Term<'a>) -> Term<'a>| this.lanewise(|x| x[0].map(compute));
    let cast = |cast: Cast| this.lanewise(|x| cast.apply(x[0], width, flags));
    let compare = |keyword| {
        let comparison = Comparison::named(keyword)?;
        Some(this.lanewise(|x| comparison.apply(x[0], x[1], flags)))
    };
    let with_second = |first: IntOp, second: &dyn Fn(&[Lane<'a>]) -> Lane<'a>| {
        let operands = [this.operand(0).to_vec(), this.operand(1).to_vec()];
        this.produce(
            &[Builder::zip(&operands, binary(first))?, Builder::zip(&operands, second)?].concat(),
        )
    };
    Some(match ir.op_name(op).as_str() {
        _ if let Some(kind) = int_op(ir, op) => this.lanewise(binary(kind)),
        "arith.cmpi" => compare(ir.view::<CmpiOp>(op)?.predicate(ir).keyword())?,
        "index.cmp" => compare(ir.view::<CmpOp>(op)?.pred(ir).keyword())?,
        "arith.trunci" => cast(Cast::Trunc),
        "arith.extsi" | "arith.index_cast" | "index.casts" => cast(Cast::SExt),
        "arith.extui" | "arith.index_castui" | "index.castu" => cast(Cast::ZExt),
        "arith.mulsi_extended" => with_second(IntOp::Mul, &binary(IntOp::SMulHigh)),
        "arith.mului_extended" => with_second(IntOp::Mul, &binary(IntOp::UMulHigh)),
        "arith.addui_extended" => with_second(IntOp::Add, &|x| {
            Lane::computed(x[0].bits.add_overflows(x[1].bits, false), x)
        }),
        "index.sizeof" => this.produce(&[this.terms().int(width, width).into()]),
        "math.absi" => unary(Term::magnitude),
        "math.ctlz" => unary(Term::leading_zeros),
        "math.cttz" => unary(Term::trailing_zeros),
        "math.ctpop" => unary(Term::count_ones),
        _ => return None,
    })
}
