//! Pieces of IR as text, for messages.

use crate::{Attr, Ir, Name, Op, Subject};

crate::define_interface! {
    /// How a dialect with a file format of its own writes its IR. `builtin` answers for the rest.
    pub trait Spelling = "phiral.spelling" {
        /// `term` as a `.mlir` file has it.
        fn spell(&self, ir: &Ir, term: Attr) -> Option<Name> { None }

        /// An op, a block or a value, which is or lies in `outermost`. It reports no error.
        fn spell_part(&self, ir: &Ir, outermost: Op, part: Subject) -> Option<String> { None }

        /// The place in the program's own source that `op` came from, as `file:line:column`.
        fn source_place(&self, ir: &Ir, op: Op) -> Option<String> { None }
    }
}
