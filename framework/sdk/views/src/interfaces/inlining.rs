//! Putting a copy of a function's body in place of a call.

use crate::{Block, Ir, Op};

/// Whether a call is to be inlined.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum InlinePolicy {
    /// It must stay a call.
    Never,
    /// Only if that makes the caller hardly larger.
    IfTiny,
    /// If the callee is small.
    IfSmall,
    /// Even if the callee is of middling size.
    Hinted,
    /// Wherever that is possible.
    Always,
}

crate::impl_wire!(
    enum InlinePolicy {
        Never,
        IfTiny,
        IfSmall,
        Hinted,
        Always,
    }
);

/// How a terminator without successors leaves its function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Exit {
    /// Nobody says, so the function is not inlined.
    Unknown,
    /// Its operands become the results of the call.
    Returns,
    /// Control does not come back to the call, so the op can stay as it is.
    Diverges,
}

crate::impl_wire!(
    enum Exit {
        Unknown,
        Returns,
        Diverges,
    }
);

crate::define_interface! {
    /// What `inline` needs besides [`Call`](super::Call) and [`Callable`](super::Callable). Most
    /// dialects only say which op [returns](Self::exit).
    ///
    /// The inliner copies the callee's blocks into the caller, asks whether each copied op
    /// [can stay](Self::can_inline), lets the call [adapt](Self::adapt) the copy, and only then
    /// connects it.
    pub trait Inline = "phiral.inline" {
        /// Of a terminator without successors, directly in a function's body.
        fn exit(&self, ir: &Ir, op: Op) -> Exit { Exit::Unknown }

        /// Of a call.
        fn policy(&self, ir: &Ir, call: Op) -> InlinePolicy { InlinePolicy::IfSmall }

        /// Of any op of a callee: about how many machine instructions it takes.
        fn cost(&self, ir: &Ir, op: Op) -> u32 { 1 }

        /// Of any op of the copy: whether it may stand where `call` does.
        fn can_inline(&self, ir: &Ir, op: Op, call: Op) -> bool { true }

        /// Of a call: whether the callee gets something else than the operand as this argument,
        /// such as the address of a copy. [`adapt`](Self::adapt) then replaces the parameter.
        fn converts_argument(&self, ir: &Ir, call: Op, argument: usize) -> bool { false }

        /// Of a call: makes the copy mean in the caller what it meant in the callee. The first
        /// of `blocks` is its entry, which still has the parameters as arguments.
        ///
        /// It returns the op that the copy is to replace: `call`, or if that is a terminator, a
        /// plain call that it has built instead. Phis may keep the incomings of edges that it has
        /// removed. With none it declines, and must have changed nothing outside `blocks`.
        fn adapt(&self, ir: &mut Ir, call: Op, blocks: Vec<Block>) -> Option<Op> { Some(call) }
    }
}
