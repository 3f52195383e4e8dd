use phiral_sdk::semantics::arithmetic::{Lane, Term};
use phiral_sdk::semantics::{Formula, Meaning, Stop};
use phiral_sdk::{Ir, Op};

use crate::{ConstantOp, is_ring};

pub struct Formulas;

impl Meaning for Formulas {
    fn of_op(&self, ir: &Ir, op: Op) -> Formula {
        Formula::of(ir, op, |this| {
            if let Some(constant) = ir.view::<ConstantOp>(op) {
                return this.produce(&[this.terms().int(64, constant.bits(ir)).into()]);
            }
            let wraps = is_ring(ir.type_of(ir.operand(op, 0)));
            match ir.op_name(op).as_str() {
                "cells.left" => this.lanewise(|x| {
                    x[0].map(|row| row.extract(0, 63).concat(comes_in(row, 63, wraps)))
                }),
                "cells.right" => this.lanewise(|x| {
                    x[0].map(|row| comes_in(row, 0, wraps).concat(row.extract(1, 63)))
                }),
                "cells.or" => this.lanewise(|x| Lane::computed(x[0].bits | x[1].bits, x)),
                "cells.xor" => this.lanewise(|x| Lane::computed(x[0].bits ^ x[1].bits, x)),
                "cells.count" => this.lanewise(|x| x[0].map(Term::count_ones)),
                "cells.yield" => this.yield_to_parent(this.operand(0)),
                name => Err(Stop::unsupported(format!("`{name}`"))),
            }
        })
    }
}

/// The cell that enters a row at one end, as the one at `end` leaves it.
fn comes_in(row: Term<'_>, end: u32, wraps: bool) -> Term<'_> {
    if wraps { row.extract(end, 1) } else { row.terms().constant(false) }
}
