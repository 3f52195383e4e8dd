//! The methods that `Type` gains.

use phiral_abi::{Attr, Type, cast, name};

use crate::{FloatKind, IntegerType, Shaped, ShapedKind};

/// Builds and takes apart the builtin types. `Type::int` and `Type::function` need no import.
pub trait BuiltinType: Copy {
    /// `index`.
    fn index() -> Type;
    /// `none`.
    fn none() -> Type;
    /// `f32` and the like.
    fn float(kind: FloatKind) -> Type;
    /// `complex<f32>`.
    fn complex(element: Type) -> Type;
    /// `tuple<i1, f32>`.
    fn tuple(members: &[Type]) -> Type;
    /// `tensor<4x?xf32>`. [`Shaped::unranked`] makes `tensor<*xf32>`.
    fn tensor(shape: &[i64], element: Type) -> Type;
    /// `memref<4x?xf32>`. [`Shaped`] adds a layout or a memory space.
    fn memref(shape: &[i64], element: Type) -> Type;
    /// `vector<4x8xf32>`. [`Shaped::with_scalable`] makes `vector<[4]xf32>`.
    fn vector(shape: &[i64], element: Type) -> Type;

    /// Whether it is `index`.
    fn is_index(self) -> bool;
    /// Whether it is a float type.
    fn is_float(self) -> bool;
    /// Whether it is an integer type of any signedness, `index` or a float type.
    fn is_scalar(self) -> bool;
    /// Its width and signedness, if it is `i32`, `si32` or `ui32`.
    fn as_integer(self) -> Option<IntegerType>;
    /// Its format, if it is a float type.
    fn as_float(self) -> Option<FloatKind>;
    /// The type of its parts, if it is a complex type.
    fn as_complex(self) -> Option<Type>;
    /// Its members, if it is a tuple.
    fn as_tuple(self) -> Option<&'static [Type]>;
    /// Its view, if it is a tensor, a memref or a vector.
    fn as_shaped(self) -> Option<Shaped>;
    /// Its view, if it is a tensor, ranked or not.
    fn as_tensor(self) -> Option<Shaped>;
    /// Its view, if it is a memref, ranked or not.
    fn as_memref(self) -> Option<Shaped>;
    /// Its view, if it is a vector.
    fn as_vector(self) -> Option<Shaped>;
    /// The width of an integer or float type.
    fn bit_width(self) -> Option<u32>;
    /// The element type of a shaped type; any other type is its own.
    fn element_or_self(self) -> Type;
    /// The same shape around `element`; for a type without a shape, `element`.
    fn with_element(self, element: Type) -> Type;
}

impl BuiltinType for Type {
    #[inline]
    fn index() -> Type {
        Type::new(name!("builtin.index"), &[])
    }

    fn none() -> Type {
        Type::new(name!("builtin.none"), &[])
    }

    fn float(kind: FloatKind) -> Type {
        kind.ty()
    }

    fn complex(element: Type) -> Type {
        Type::new(name!("builtin.complex"), &[element.into()])
    }

    fn tuple(members: &[Type]) -> Type {
        Type::new(name!("builtin.tuple"), cast::types_as_attrs(members))
    }

    fn tensor(shape: &[i64], element: Type) -> Type {
        Shaped::new(ShapedKind::Tensor, shape, element).ty()
    }

    fn memref(shape: &[i64], element: Type) -> Type {
        Shaped::new(ShapedKind::MemRef, shape, element).ty()
    }

    fn vector(shape: &[i64], element: Type) -> Type {
        Shaped::new(ShapedKind::Vector, shape, element).ty()
    }

    #[inline]
    fn is_index(self) -> bool {
        self.head() == name!("builtin.index")
    }

    #[inline]
    fn is_float(self) -> bool {
        self.as_float().is_some()
    }

    fn is_scalar(self) -> bool {
        self.as_integer().is_some() || self.is_index() || self.is_float()
    }

    #[inline]
    fn as_integer(self) -> Option<IntegerType> {
        IntegerType::of(self)
    }

    #[inline]
    fn as_float(self) -> Option<FloatKind> {
        FloatKind::of(self)
    }

    fn as_complex(self) -> Option<Type> {
        (self.head() == name!("builtin.complex")).then(|| self.params().first()?.as_type())?
    }

    fn as_tuple(self) -> Option<&'static [Type]> {
        let is_type = |member: &Attr| member.as_type().is_some();
        let is_tuple = self.head() == name!("builtin.tuple") && self.params().iter().all(is_type);
        is_tuple.then(|| cast::attrs_as_types(self.params()))
    }

    #[inline]
    fn as_shaped(self) -> Option<Shaped> {
        Shaped::of(self)
    }

    #[inline]
    fn as_tensor(self) -> Option<Shaped> {
        Shaped::of(self).filter(|shaped| shaped.kind() == ShapedKind::Tensor)
    }

    #[inline]
    fn as_memref(self) -> Option<Shaped> {
        Shaped::of(self).filter(|shaped| shaped.kind() == ShapedKind::MemRef)
    }

    #[inline]
    fn as_vector(self) -> Option<Shaped> {
        Shaped::of(self).filter(|shaped| shaped.kind() == ShapedKind::Vector)
    }

    fn bit_width(self) -> Option<u32> {
        self.as_integer().map(|ty| ty.width).or_else(|| Some(self.as_float()?.width()))
    }

    #[inline]
    fn element_or_self(self) -> Type {
        Shaped::of(self).map_or(self, Shaped::element)
    }

    fn with_element(self, element: Type) -> Type {
        Shaped::of(self).map_or(element, |shaped| shaped.with_element(element).ty())
    }
}
