//! What the `ll` dialect means, after LLVM's language reference.
//!
//! It is apart from the dialect so that passes do not link it. An executable registers
//! `phiral_ll::DIALECT.implements(&SEMANTICS)` and [`MEANING`].
//!
//! `meaning` has the formulas. The rest are the actions of the ops that need the machine: its
//! memory, its calls and its C library.

mod access;
mod calls;
mod compute;
mod constant;
mod control;
mod effects;
mod intrinsics;
mod libc;
mod meaning;
mod pointer;
mod promises;
mod shape;
mod varargs;

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{
    Action, Flow, Global, Meaning, Routine, Scalar, Semantics, SemanticsTable, Step, Stop,
};
use phiral_sdk::{Attachment, Attr, Ir, Methods, Op, Symbol, Type};

pub use crate::calls::external_call;
use crate::compute::Site;
pub use crate::libc::printf;
pub use crate::shape::Shape;

/// The semantics of LLVM IR.
pub const SEMANTICS: SemanticsTable = SemanticsTable::of::<LangRef>();

/// Its formulas, which the prover needs.
pub const MEANING: Attachment = Attachment::new("ll", &Methods::<dyn Meaning>::of(&LangRef));

struct LangRef;

impl Semantics for LangRef {
    fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
        use Opcode::*;
        let Some(opcode) = ir.opcode(op) else { return Err(Stop::unsupported("this op")) };
        match opcode {
            Ret => control::leave(ir, op),
            IndirectBr => control::indirect_branch(ir, op),
            Call | Invoke | CallBr => calls::prepare(ir, op),
            Alloca | Load | Store | CmpXchg | AtomicRmw => access::prepare(ir, op, opcode),
            Fence => Ok(Action::new(|_| Ok(Flow::Next))),
            VaArg => varargs::take(ir, op),
            Global => constant::initializer(ir, op),
            _ => {
                let site = Site::of(ir, op)?;
                if let Some(kernel) = pointer::kernel(&site, opcode)? {
                    return Ok(site.action(site.lanewise(kernel)?));
                }
                let routine = Routine::new(LangRef.of_op(ir, op)).map_err(Stop::unsupported)?;
                Ok(Action::new(move |step| match routine.compute(step, step.operands(0..))? {
                    (Flow::Next, results) => step.produce(&results),
                    (flow, _) => Ok(flow),
                }))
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
