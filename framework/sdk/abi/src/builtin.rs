//! The builtin types and attributes that every dialect shares, besides integers.

use crate::{Attr, AttrKind, Type, cast, name};

impl Type {
    /// `(inputs) -> (results)`.
    pub fn function(inputs: &[Self], results: &[Self]) -> Self {
        let lists = [inputs, results].map(|types| Attr::list(cast::types_as_attrs(types)));
        Self::new(name!("builtin.function"), &lists)
    }

    /// The inputs and the results, if it is a builtin function type.
    pub fn as_function(self) -> Option<(&'static [Self], &'static [Self])> {
        match *self.params() {
            [inputs, results] if self.head() == name!("builtin.function") => {
                Some((cast::attrs_as_types(inputs.items()), cast::attrs_as_types(results.items())))
            }
            _ => None,
        }
    }

    /// Whether it is an integer type such as `i32`.
    pub fn is_integer(self) -> bool {
        self.int_width().is_some()
    }
}

impl Attr {
    /// `value : ty`. An integer of type `i64` is the plain integer, as in MLIR.
    pub fn typed(value: Self, ty: Type) -> Self {
        if value.as_int().is_some() && ty.int_width() == Some(64) {
            return value;
        }
        Self::node(name!("builtin.typed"), &[value, ty.into()])
    }

    /// The value and the type, if it is written with a type.
    pub fn as_typed(self) -> Option<(Self, Type)> {
        match self.kind() {
            AttrKind::Node(head, &[value, ty]) if head == name!("builtin.typed") => {
                Some((value, ty.as_type()?))
            }
            _ => None,
        }
    }
}
