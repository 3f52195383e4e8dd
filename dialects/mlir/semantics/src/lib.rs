//! What the ops of the core dialects do that need the machine: its memory, its calls and its C
//! library. Those that only compute have their formulas in the dialects.
//!
//! A value has the words of what it is lowered to, so that `--validate` can compare the two.

mod affine;
mod calls;
mod loops;
mod memory;
mod views;

use phiral_mlir::memref::GlobalOp;
use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::semantics::{
    Action, Formula, Global, Meaning, Scalar, ScalarKind, Semantics, SemanticsTable, Stop,
};
use phiral_sdk::{Ir, Methods, Op, Type};

/// The semantics of every core dialect that has any.
pub const SEMANTICS: SemanticsTable = SemanticsTable::of::<Core>();

/// The formulas of `affine` and `memref`.
pub const MEANING: Methods<dyn Meaning> = Methods::<dyn Meaning>::of(&Core);

/// Registers both, in an executable.
#[macro_export]
macro_rules! register_semantics {
    () => {
        $crate::register_semantics!(SEMANTICS: "builtin" "func" "cf" "scf" "affine" "memref" "vector");
        $crate::register_semantics!(MEANING: "affine" "memref");
    };
    ($table:ident: $($dialect:literal)+) => {
        ::phiral_sdk::register!($(::phiral_sdk::Attachment::new($dialect, &$crate::$table)),+);
    };
}

struct Core;

const INDEX: Scalar = Scalar::integer(64);
const POINTER: Scalar = Scalar { kind: ScalarKind::Pointer, ..INDEX };

fn unsupported(ir: &Ir, op: Op) -> Stop {
    Stop::unsupported(format!("this `{}`", ir.op_name(op)))
}

impl Semantics for Core {
    fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
        calls::prepare(ir, op)
            .or_else(|| loops::prepare(ir, op).map(Ok))
            .or_else(|| memory::prepare(ir, op).map(Ok))
            .or_else(|| views::prepare(ir, op).map(Ok))
            .unwrap_or_else(|| Err(unsupported(ir, op)))
    }

    fn scalars(_: &Ir, ty: Type) -> Option<Vec<Scalar>> {
        match ty.as_memref() {
            Some(buffer) if !buffer.has_rank() => Some(vec![INDEX, POINTER]),
            Some(buffer) => buffer
                .strides()
                .map(|_| [vec![POINTER; 2], vec![INDEX; 1 + 2 * buffer.rank()]].concat()),
            None => ty.as_function().map(|_| vec![POINTER]),
        }
    }

    fn global(ir: &Ir, op: Op) -> Option<Global> {
        memory::global(ir, ir.view::<GlobalOp>(op)?)
    }
}

impl Meaning for Core {
    fn of_op(&self, ir: &Ir, op: Op) -> Formula {
        Formula::of(ir, op, |this| {
            let described =
                affine::describe(this, ir, op).or_else(|| views::describe(this, ir, op));
            described.unwrap_or_else(|| Err(unsupported(ir, op)))
        })
    }
}
