//! Types and attributes as text, for messages.

use crate::{Attr, Ir, Name};

crate::define_interface! {
    /// What the `builtin` dialect offers for [`Ir::describe_attribute`].
    pub trait Spelling = "phiral.spelling" {
        /// `term` as a `.mlir` file has it.
        fn spell(&self, ir: &Ir, term: Attr) -> Option<Name> { None }
    }
}
