//! Calls, and what they call.

use std::ops::Range;

use crate::{Ir, Op, Region, Symbol, Type};

crate::define_interface! {
    /// An op that calls a function.
    pub trait Call = "phiral.call" {
        /// The positions of the operands that become the callee's arguments; none if `op` is no call.
        fn arguments(&self, ir: &Ir, op: Op) -> Option<Range<usize>> { None }

        /// The symbol that it calls; none if that is computed.
        fn callee(&self, ir: &Ir, op: Op) -> Option<Symbol> { None }
    }
}

crate::define_interface! {
    /// An op that can be called.
    pub trait Callable = "phiral.callable" {
        /// Its parameters and results, as a builtin function type; none if `op` is not callable.
        fn signature(&self, ir: &Ir, op: Op) -> Option<Type> { None }

        /// The region that a call runs; none for a declaration.
        fn body(&self, ir: &Ir, op: Op) -> Option<Region> {
            ir.regions(op).first().copied().filter(|&body| ir.entry_block(body).is_some())
        }
    }
}
