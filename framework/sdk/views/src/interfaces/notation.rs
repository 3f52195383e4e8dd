//! What a rule file needs to know of the language that its ops are written in.

use crate::{Ir, Name, Op, Type, Value};

/// How lines of ops become a text that a format reads.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The format.
    pub language: Name,
    /// What comes before the ops, and what after them. It adds no op with a result.
    pub around_ops: (String, String),
    /// What comes before a type and what after it, in an op whose one result has that type.
    pub around_type: (String, String),
}

crate::impl_wire!(struct Frame { language, around_ops, around_type });

crate::define_interface! {
    /// A dialect with a file format of its own. `builtin` answers for the rest.
    pub trait Notation = "phiral.notation" {
        /// The frame of its ops.
        fn frame(&self, ir: &Ir) -> Option<Frame> { None }

        /// Its types for IEEE 754's half, single and double, then for bfloat, x87's and quad.
        fn float_types(&self, ir: &Ir) -> Vec<Type> { Vec::new() }

        /// The integer type that has 32 bits or 64, as the target says.
        fn index_type(&self, ir: &Ir) -> Option<Type> { None }

        /// The type of the elements of a vector or a tensor; none for any other type.
        fn element_type(&self, ir: &Ir, ty: Type) -> Option<Type> { None }

        /// The type with the shape of `like`, or of a vector of two, and with these elements.
        fn shaped_type(&self, ir: &Ir, like: Option<Type>, element: Type) -> Option<Type> { None }

        /// The bits of a constant number, or of the one that all elements are, the low ones first.
        fn number(&self, ir: &Ir, value: Value) -> Option<Vec<u64>> { None }

        /// The constant of type `ty` with these bits in each element. An op goes before `before`.
        fn constant(&self, ir: &mut Ir, before: Op, ty: Type, bits: Vec<u64>) -> Option<Value> {
            None
        }
    }
}
