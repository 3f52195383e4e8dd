//! The formulas of LLVM IR. Those that only compute and branch are also how such ops are run.

pub(crate) mod address;
mod calls;
mod constants;
mod floats;
mod functions;
pub(crate) mod intrinsics;
mod memory;
pub(crate) mod values;
mod vectors;

use phiral_ll::prelude::*;
use phiral_sdk::semantics::arithmetic::Lane;
use phiral_sdk::semantics::{Builder, Formula, Meaning, Stop};
use phiral_sdk::{Attr, Ir, Op, Type};

pub(crate) use floats::{fast_math, format_of};

use crate::LangRef;
use crate::compute::Site;
use crate::promises::Promises;

/// A value, by its scalars.
pub(crate) type Lanes<'a> = Vec<Lane<'a>>;

impl Meaning for LangRef {
    fn of_op(&self, ir: &Ir, op: Op) -> Formula {
        match ir.opcode(op) {
            Some(Opcode::Global) => constants::contents(ir, op),
            Some(opcode) => Formula::of(ir, op, |this| describe(this, ir, op, opcode)),
            None => Formula::unsupported("this op"),
        }
    }

    fn of_entry(&self, ir: &Ir, function: Op) -> Formula {
        Formula::of(ir, function, |this| functions::enter(this, ir, function))
    }

    fn of_constant(&self, ir: &Ir, ty: Type, content: Attr) -> Formula {
        constants::formula(ir, Constant { ty, content })
    }
}

fn describe(this: &Builder<'_>, ir: &Ir, op: Op, opcode: Opcode) -> Result<(), Stop> {
    use Opcode::*;
    match opcode {
        Br if ir.operands(op).is_empty() => this.jump(0, &[]),
        Br => {
            this.jump_if(this.operand(0)[0].decide("the branch condition"), 0, &[])?;
            this.jump(1, &[])
        }
        Switch => {
            let condition = this.operand(0)[0].decide("the switch condition");
            for (case, value) in (1..).zip(this.operands(1..)) {
                this.jump_if(condition.equals(value.bits), case, &[])?;
            }
            this.jump(0, &[])
        }
        Unreachable => Err(Stop::undefined("`unreachable` is reached")),
        Ret => functions::leave(this, ir, op),
        Call => calls::call(this, ir, op),
        Alloca | Load | Store => memory::describe(this, ir, op, opcode),
        Phi => {
            let promises = Promises::of_flags(&Site::of(ir, op)?);
            this.produce(&promises.restrict(this.operand(0), "the phi"))
        }
        _ => {
            let operands =
                Vec::from_iter((0..ir.operands(op).len()).map(|at| this.operand(at).to_vec()));
            this.produce(&values::compute(this, &Site::of(ir, op)?, opcode, &operands)?)
        }
    }
}
