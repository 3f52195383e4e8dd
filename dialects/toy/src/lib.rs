//! The `toy` dialect: integers, functions, and structured `if` and `for`. `toy.pest` declares it.

mod fold;
mod interfaces;
mod semantics;
mod verify;

use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::semantics::SemanticsTable;
use phiral_sdk::semantics::arithmetic::{Int, IntFlags, IntOp};
use phiral_sdk::{Dialect, Ir, Type};

mod declared {
    use crate::{fold, verify};

    phiral_sdk::include_dialect!("toy");
}
pub use declared::*;

/// The dialect, for an executable or a thin library to register.
pub const DIALECT: Dialect = declared::DIALECT
    .interfaces(interfaces::ATTACHMENTS)
    .implements(&SemanticsTable::of::<semantics::Toy>());

pub use BoolType as Bool;

impl ConstantOp {
    /// Its value, which may be written with a type or without.
    pub fn number(self, ir: &Ir) -> Option<i64> {
        self.value(ir).integer_value()
    }
}

impl FuncOp {
    /// The types of its parameters and of its results.
    pub fn signature(self, ir: &Ir) -> Option<(&'static [Type], &'static [Type])> {
        self.function_type(ir).as_type()?.as_function()
    }
}

/// `number` at the width of `ty`.
fn sized(number: i64, ty: Type) -> Int {
    Int::new(ty.int_width().unwrap_or(64), number)
}

/// `lhs` and `rhs` combined as numbers of type `ty`, for folding and for running alike.
fn compute(operation: IntOp, lhs: i64, rhs: i64, ty: Type) -> Option<i64> {
    operation.fold(&sized(lhs, ty), &sized(rhs, ty), IntFlags::empty()).ok()?.to_i64()
}
