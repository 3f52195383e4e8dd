//! Typed views of ops: `ir.view::<LoadOp>(op)`, or `ir.producer::<CastOp>(value)`.

/// Declares a view of the ops whose opcode `$accepts`, with an accessor for each named operand.
macro_rules! view {
    ($(#[$doc:meta])* $view:ident, $accepts:expr $(, $operand:ident = $index:literal)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $view(phiral_sdk::Op);

        impl From<$view> for phiral_sdk::Op {
            #[inline]
            fn from(view: $view) -> Self {
                view.0
            }
        }

        impl phiral_sdk::OpView for $view {
            #[inline]
            fn of(ir: &Ir, op: phiral_sdk::Op) -> Option<Self> {
                super::Accepts::accepts(&$accepts, ir.op_name(op)).then_some(Self(op))
            }

            fn names() -> Vec<phiral_sdk::Name> {
                let names = Opcode::ALL.iter().map(|opcode| opcode.name());
                names.filter(|&name| super::Accepts::accepts(&$accepts, name)).collect()
            }
        }

        impl $view {
            /// Its opcode.
            #[inline]
            pub fn opcode(self, ir: &Ir) -> Opcode {
                Opcode::of(ir, self.0).expect("a view is of an op of this dialect")
            }

            $(
                #[doc = concat!("Its `", stringify!($operand), "` operand.")]
                #[inline]
                pub fn $operand(self, ir: &Ir) -> phiral_sdk::Value {
                    ir.operand(self.0, $index)
                }
            )*
        }
    };
}

/// Gives views of ops that always have a result an accessor for it.
macro_rules! with_result {
    ($($view:ident),*) => {$(
        impl $view {
            /// Its result.
            #[inline]
            pub fn result(self, ir: &Ir) -> phiral_sdk::Value {
                ir.result(self.0)
            }

            /// The type of its result.
            #[inline]
            pub fn result_type(self, ir: &Ir) -> phiral_sdk::Type {
                ir.type_of(self.result(ir))
            }
        }
    )*};
}

mod calls;
mod control;
mod memory;
mod values;

pub use calls::{CallOp, FuncOp};
pub use control::{BranchOp, DebugRecordOp, PhiOp, ReturnOp, SwitchOp};
pub use memory::{AllocaOp, GepOp, LoadOp, StoreOp};
use phiral_sdk::Name;
pub use values::{
    BinaryOp, CastOp, ExtractElementOp, ExtractValueOp, FCmpOp, ICmpOp, InsertElementOp,
    InsertValueOp, SelectOp, ShuffleOp,
};

use crate::Opcode;

/// One opcode, or a test of opcodes.
trait Accepts {
    fn accepts(&self, name: Name) -> bool;
}

impl Accepts for Opcode {
    #[inline]
    fn accepts(&self, name: Name) -> bool {
        self.name() == name
    }
}

impl<F: Fn(Opcode) -> bool> Accepts for F {
    #[inline]
    fn accepts(&self, name: Name) -> bool {
        Opcode::from_name(name).is_some_and(self)
    }
}
