//! Typed views of ops.

use crate::{Ir, Name, Op};

/// An [`Op`] that is known to be of one kind, with accessors by name.
pub trait OpView: Copy + Into<Op> {
    /// The view of `op`, if it is of this kind.
    fn of(ir: &Ir, op: Op) -> Option<Self>;

    /// The names of all ops that this view accepts.
    fn names() -> Vec<Name>;

    /// The op itself.
    #[inline]
    fn op(self) -> Op {
        self.into()
    }
}
