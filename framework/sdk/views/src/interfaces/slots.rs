//! Memory that holds one value, which `mem2reg` may keep in SSA values instead.

use crate::{Ir, Op, Type, Value};

crate::define_interface! {
    /// An op that allocates a slot, or that reads or writes one.
    pub trait MemorySlot = "phiral.memory-slot" {
        /// The type of the value that its one result has room for; none if that is no new slot.
        fn slot_type(&self, ir: &Ir, op: Op) -> Option<Type> { None }

        /// Of an op that allocates a slot: what that holds at first, built just before `before`.
        fn initial_value(&self, ir: &mut Ir, op: Op, before: Op) -> Option<Value> { None }

        /// Whether it does nothing but give what `slot` holds, as its one result.
        fn loads(&self, ir: &Ir, op: Op, slot: Value) -> bool { false }

        /// What it puts in `slot`, if it does nothing else, and that is not the slot itself.
        fn stored(&self, ir: &Ir, op: Op, slot: Value) -> Option<Value> { None }
    }
}
