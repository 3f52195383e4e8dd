//! Views of the ops that reserve, address, read and write memory.

use phiral_sdk::{Ir, Op, Type, Value};

use crate::{DataLayout, Opcode, keys, types};

view!(
    /// An `alloca`.
    AllocaOp, Opcode::Alloca
);
view!(
    /// A `load`.
    LoadOp, Opcode::Load, pointer = 0
);
view!(
    /// A `store`.
    StoreOp, Opcode::Store, value = 0, pointer = 1
);
view!(
    /// A `getelementptr`.
    GepOp, Opcode::GetElementPtr, base = 0
);
with_result!(AllocaOp, LoadOp, GepOp);

fn element_type(ir: &Ir, op: Op) -> Type {
    ir.attr(op, &keys::ELEMENT_TYPE).map_or_else(types::void, types::expect)
}

fn stated_align(ir: &Ir, op: Op) -> Option<u64> {
    Some(ir.attr(op, &keys::ALIGN)?.as_int()? as u64)
}

impl AllocaOp {
    /// What it holds.
    pub fn element_type(self, ir: &Ir) -> Type {
        element_type(ir, self.0)
    }

    /// How many of those it holds, if it says so.
    pub fn count(self, ir: &Ir) -> Option<Value> {
        ir.operands(self.0).first().copied()
    }

    /// Its alignment in bytes, stated or not.
    pub fn align(self, ir: &Ir) -> u64 {
        let preferred = || DataLayout::of(ir).preferred_align(ir, self.element_type(ir));
        stated_align(ir, self.0).or_else(preferred).unwrap_or(1)
    }
}

macro_rules! accesses {
    ($($view:ident $accessed:ident),*) => {$(
        impl $view {
            /// Its alignment in bytes, stated or not.
            pub fn align(self, ir: &Ir) -> u64 {
                let natural = || DataLayout::of(ir).align(ir, ir.type_of(self.$accessed(ir)));
                stated_align(ir, self.0).or_else(natural).unwrap_or(1)
            }

            /// Whether it is volatile.
            #[inline]
            pub fn is_volatile(self, ir: &Ir) -> bool {
                ir.attr(self.0, &keys::VOLATILE).is_some()
            }

            /// Whether it is atomic.
            #[inline]
            pub fn is_atomic(self, ir: &Ir) -> bool {
                ir.attr(self.0, &keys::ORDERING).is_some()
            }

            /// Whether it is neither volatile nor atomic.
            #[inline]
            pub fn is_simple(self, ir: &Ir) -> bool {
                !self.is_volatile(ir) && !self.is_atomic(ir)
            }
        }
    )*};
}

accesses!(LoadOp result, StoreOp value);

impl GepOp {
    /// The type that its first index steps over.
    pub fn element_type(self, ir: &Ir) -> Type {
        element_type(ir, self.0)
    }

    /// Its indices.
    #[inline]
    pub fn indices(self, ir: &Ir) -> &[Value] {
        &ir.operands(self.0)[1..]
    }
}
