//! What keeps the definition of a symbol in its module.

use crate::{Ir, Op, Symbol};

crate::define_interface! {
    /// An op that defines a symbol, in a dialect with rules of its own for that. Without them,
    /// `sym_visibility` decides. The op may be an outline, with no values and no body.
    pub trait Linkage = "phiral.linkage" {
        /// Whether it may be erased once nothing in the module names it; none to go by its visibility.
        fn is_discardable(&self, ir: &Ir, op: Op) -> Option<bool> { None }

        /// A symbol for as long as whose definition it must stay, as a member stays with its group.
        fn stays_with(&self, ir: &Ir, op: Op) -> Option<Symbol> { None }

        /// The symbols that must stay for as long as it does, given those that it names; none if
        /// those are the same.
        fn needs(&self, ir: &Ir, op: Op, named: Vec<Symbol>) -> Option<Vec<Symbol>> { None }

        /// Has it stop naming `erased`, which it does not need.
        fn forget(&self, ir: &mut Ir, op: Op, erased: Vec<Symbol>) -> () {}
    }
}
