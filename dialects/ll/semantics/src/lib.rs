//! What the `ll` dialect means, after LLVM's language reference.
//!
//! It is apart from the dialect so that passes do not link it. An executable registers
//! `phiral_ll::DIALECT.implements(&SEMANTICS)`.

mod access;
mod calls;
mod compute;
mod constant;
mod control;
mod effects;
mod float;
mod format;
mod integer;
mod intrinsics;
mod libc;
mod number;
mod pointer;
mod promises;
mod shape;
mod values;
mod varargs;

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Action, Flow, Global, Scalar, Semantics, SemanticsTable, Step, Stop};
use phiral_sdk::{Attr, Ir, Op, Symbol, Type};

use crate::compute::Site;
use crate::shape::Shape;

/// The semantics of LLVM IR.
pub const SEMANTICS: SemanticsTable = SemanticsTable::of::<LangRef>();

struct LangRef;

impl Semantics for LangRef {
    fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
        use Opcode::*;
        let Some(opcode) = ir.opcode(op) else { return Err(Stop::unsupported("this op")) };
        match opcode {
            Ret | Br | Switch | IndirectBr | Unreachable => control::prepare(ir, op, opcode),
            Call | Invoke | CallBr => calls::prepare(ir, op),
            Alloca | Load | Store | CmpXchg | AtomicRmw => access::prepare(ir, op, opcode),
            Fence => Ok(Action::new(|_| Ok(Flow::Next))),
            VaArg => varargs::take(ir, op),
            Phi => values::flagged_phi(ir, op),
            Global => constant::initializer(ir, op),
            _ => {
                let site = Site::of(ir, op)?;
                Ok(site.action(values::compute(&site, opcode)?))
            }
        }
    }

    fn scalars(ir: &Ir, ty: Type) -> Option<Vec<Scalar>> {
        Some(Shape::of(ir, ty).ok()?.scalars().collect())
    }

    fn constant(step: &mut Step<'_>, ty: Type, content: Attr) -> Result<(), Stop> {
        let words = constant::evaluate(step, Constant { ty, content })?;
        step.produce(&words).map(drop)
    }

    fn enter(ir: &Ir, function: Op) -> Result<Action, Stop> {
        control::enter(ir, function)
    }

    fn global(ir: &Ir, op: Op) -> Option<Global> {
        constant::global(ir, op)
    }

    fn program(ir: &Ir, main: Symbol) -> Vec<Symbol> {
        constant::program(ir, main)
    }
}
