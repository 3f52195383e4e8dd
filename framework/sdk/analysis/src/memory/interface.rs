//! What a dialect says of the ops that use pointers.

use std::ops::Range;

use phiral_views::{Block, Ir, Op, Use, Value};

use super::{Address, Behavior, ModRef, Tags};

/// What an op does with a pointer among its operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum PointerUse {
    /// Other code may get hold of it.
    Escapes,
    /// It is looked at, or used for an access that the op's [`Behavior`] lists.
    Ends,
    /// The op's results point into the same object, and [`Memory::address`] leads back from them.
    Derives,
}

phiral_views::impl_wire!(
    enum PointerUse {
        Escapes,
        Ends,
        Derives,
    }
);

/// A load or a store of one value.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Transfer {
    /// The positions of the operands that say where, with no help from any attribute.
    pub address: Range<usize>,
    /// What is loaded or stored.
    pub value: Value,
    /// Whether it is a store.
    pub is_store: bool,
    /// Whether it may be merged, moved or dropped: it is not volatile, and orders nothing.
    pub is_plain: bool,
    /// Whether other threads see all of it or nothing.
    pub is_atomic: bool,
    /// Whether storing what was loaded leaves any contents of memory as they were.
    pub is_lossless: bool,
    /// The alignment that it needs, in bytes.
    pub align: u64,
}

phiral_views::impl_wire!(struct Transfer {
    address, value, is_store, is_plain, is_atomic, is_lossless, align
});

phiral_views::define_interface! {
    /// Ops that make, pass on or use pointers. Attach it to a whole dialect.
    pub trait Memory = "phiral.memory" {
        /// All that `op` itself may do; none to leave that to its effects.
        fn behavior(&self, ir: &Ir, op: Op) -> Option<Behavior> { None }

        /// Where the operand at `site` points; none if that may be anywhere. `site` is that of an
        /// [`Access`](super::Access), or one of the [`sources`](Address::sources) of an address.
        fn address(&self, ir: &Ir, site: Use) -> Option<Address> { None }

        /// What becomes of the pointer at `site`.
        fn pointer_use(&self, ir: &Ir, site: Use) -> PointerUse { PointerUse::Escapes }

        /// Whether accesses with these tags never depend on each other.
        fn are_disjoint(&self, ir: &Ir, first: Tags, second: Tags) -> bool { false }

        /// `op` as a load or a store, if it is one.
        fn transfer(&self, ir: &Ir, op: Op) -> Option<Transfer> { None }

        /// An op that dominates `read`, and after which what `read` sees is promised not to change.
        fn unchanged_since(&self, ir: &Ir, read: Op) -> Option<Op> { None }

        /// Drops the promises of `op` that need not hold where it did not run before.
        fn drop_promises(&self, ir: &mut Ir, op: Op) {}

        /// Builds a store of `stored`, or else a load, of the place that the plain [`Transfer`]
        /// `model` names. It goes just before `before`, and has the tags of `model`.
        fn copy_transfer(&self, ir: &mut Ir, model: Op, stored: Option<Value>, before: Op) -> Option<Op> {
            None
        }

        /// The first op of `block` before which a load or a store may go; none if there is no
        /// such op, or if the dialect does not [build](Self::copy_transfer) them.
        fn first_free_op(&self, ir: &Ir, block: Block) -> Option<Op> { None }

        /// The [sum](Behavior::mod_ref) of the behavior of `op`, where that is quicker to tell than
        /// the behavior.
        fn touches(&self, ir: &Ir, op: Op) -> Option<ModRef> { None }
    }
}
