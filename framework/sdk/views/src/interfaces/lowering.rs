//! The way from a dialect down to others.

use crate::{Ir, Type};

crate::define_interface! {
    /// A dialect that offers its lowering. `lower-to-ll` uses it, and so do running and proving where
    /// the dialect has no meaning of its own. `lowering!` makes one of a `Conversion`.
    pub trait Lower = "phiral.lower" {
        /// Replaces all of the dialect's ops in the module, and says whether it did. If not, it has
        /// reported why. Casts may bridge to the types of what stays.
        fn lower(&self, ir: &mut Ir) -> bool { false }

        /// What a value of one of the dialect's types becomes.
        fn lowered_type(&self, ir: &Ir, ty: Type) -> Option<Vec<Type>> { None }
    }
}
