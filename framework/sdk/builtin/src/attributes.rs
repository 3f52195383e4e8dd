//! The methods that `Attr` gains.

use num_bigint::BigInt;
use phiral_abi::{Attr, AttrKind, Name, Type, name};
use phiral_arithmetic::Int;

use crate::integer::{big_value, with_type, without_type};
use crate::{
    AffineMap, BuiltinType, Dense, FloatAttr, IntegerSet, IntegerType, Sparse, parameters,
};

/// Builds and takes apart the builtin attributes. A view such as [`FloatAttr`] becomes an `Attr` by
/// `into()`.
pub trait BuiltinAttr: Copy {
    /// The low bits of `value`, as a constant of the integer or index type `ty`. For `i1` that is
    /// `Attr::bool`, and for `i64` it is `Attr::int`.
    fn integer(value: i64, ty: Type) -> Attr;
    /// Likewise, for a value of any size.
    fn big_integer(value: &BigInt, ty: Type) -> Attr;
    /// The bits of `value`, as a constant of the integer or index type `ty`.
    fn from_int(value: &Int, ty: Type) -> Attr;
    /// `value : index`.
    fn index(value: i64) -> Attr;
    /// Zero as a constant of a scalar type, or of a statically shaped type of scalars.
    fn zero(ty: Type) -> Option<Attr>;
    /// `array<f32: 1.0, 2.0>`, from constants of the type `element`.
    fn array(element: Type, values: &[Attr]) -> Attr;
    /// `array<i32: 1, 2>`, for the width 32.
    fn int_array(width: u32, values: &[i64]) -> Attr;
    /// `dense_resource<key> : ty`.
    fn dense_resource(key: Name, ty: Type) -> Attr;

    /// The type of a constant: a number, a truth value, elements, or anything written `: type`.
    fn value_type(self) -> Option<Type>;
    /// The value of an integer of any type, if it fits. A signless one is sign-extended, so `true`
    /// is -1.
    fn integer_value(self) -> Option<i64>;
    /// Likewise, for a value of any size.
    fn big_integer_value(self) -> Option<BigInt>;
    /// The bits of an integer of any type, for arithmetic. An `index` has 64.
    fn to_int(self) -> Option<Int>;
    /// The value, if it is a float.
    fn as_float(self) -> Option<FloatAttr>;
    /// The element type and the values of an `array<..>`. Integers come without their type.
    fn as_array(self) -> Option<(Type, &'static [Attr])>;
    /// The values of an `array<..>` of integers.
    fn as_int_array(self) -> Option<Vec<i64>>;
    /// Its view, if it is `dense<..>`.
    fn as_dense(self) -> Option<Dense>;
    /// The key and the type of a `dense_resource<..>`.
    fn as_dense_resource(self) -> Option<(Name, Type)>;
    /// Its view, if it is an `affine_map<..>`.
    fn as_affine_map(self) -> Option<AffineMap>;
    /// Its view, if it is an `affine_set<..>`.
    fn as_integer_set(self) -> Option<IntegerSet>;
}

impl BuiltinAttr for Attr {
    fn integer(value: i64, ty: Type) -> Attr {
        with_type(IntegerType::of_constants(ty).map_or(value.into(), |it| it.wrap(value)), ty)
    }

    fn big_integer(value: &BigInt, ty: Type) -> Attr {
        let wrapped = IntegerType::of_constants(ty).map(|integer| integer.wrap_big(value));
        with_type(wrapped.unwrap_or_else(|| crate::integer::plain(value)), ty)
    }

    fn from_int(value: &Int, ty: Type) -> Attr {
        match value.to_i128().map(i64::try_from) {
            Some(Ok(small)) => Self::integer(small, ty),
            _ => Self::big_integer(&value.to_big(true), ty),
        }
    }

    fn index(value: i64) -> Attr {
        Attr::typed(Attr::int(value), Type::index())
    }

    fn zero(ty: Type) -> Option<Attr> {
        if let Some(shaped) = ty.as_shaped() {
            return Dense::new(ty, &[Self::zero(shaped.element())?]).map(Attr::from);
        }
        match ty.as_float() {
            Some(kind) => Some(FloatAttr::from_f64(kind, 0.0).into()),
            None => IntegerType::of_constants(ty).map(|_| Self::integer(0, ty)),
        }
    }

    fn array(element: Type, values: &[Attr]) -> Attr {
        let integer = element.as_integer().filter(|integer| integer.width != 1);
        let stored = |&value: &Attr| if integer.is_some() { without_type(value) } else { value };
        let all = std::iter::once(element.into()).chain(values.iter().map(stored));
        Attr::node(name!("builtin.array"), &all.collect::<Vec<_>>())
    }

    fn int_array(width: u32, values: &[i64]) -> Attr {
        let element = Type::int(width);
        let integer = IntegerType { width, signedness: crate::Signedness::Signless };
        let stored =
            |&value: &i64| if width == 1 { Attr::bool(value != 0) } else { integer.wrap(value) };
        let all = std::iter::once(element.into()).chain(values.iter().map(stored));
        Attr::node(name!("builtin.array"), &all.collect::<Vec<_>>())
    }

    fn dense_resource(key: Name, ty: Type) -> Attr {
        Attr::node(name!("builtin.dense_resource"), &[ty.into(), key.into()])
    }

    fn value_type(self) -> Option<Type> {
        match self.kind() {
            AttrKind::Bool(_) => Some(Type::int(1)),
            AttrKind::Int(_) => Some(Type::int(64)),
            AttrKind::Node(..) => (self.as_typed().map(|(_, ty)| ty))
                .or_else(|| Some(Dense::of(self)?.ty().ty()))
                .or_else(|| Some(self.as_dense_resource()?.1))
                .or_else(|| Some(Sparse::of(self)?.ty.ty())),
            _ => None,
        }
    }

    #[inline]
    fn integer_value(self) -> Option<i64> {
        without_type(self).as_int()
    }

    fn big_integer_value(self) -> Option<BigInt> {
        big_value(without_type(self))
    }

    fn to_int(self) -> Option<Int> {
        let width = IntegerType::of_constants(self.value_type()?)?.width;
        match self.integer_value() {
            _ if width == 0 => None,
            Some(small) => Some(Int::new(width, small)),
            None => Some(Int::from_big(width, &self.big_integer_value()?)),
        }
    }

    #[inline]
    fn as_float(self) -> Option<FloatAttr> {
        FloatAttr::of(self)
    }

    #[inline]
    fn as_array(self) -> Option<(Type, &'static [Attr])> {
        let (element, values) = parameters(self, name!("builtin.array"))?.split_first()?;
        Some((element.as_type()?, values))
    }

    fn as_int_array(self) -> Option<Vec<i64>> {
        let (_, values) = self.as_array().filter(|(element, _)| element.as_integer().is_some())?;
        values.iter().map(|value| value.as_int().or(value.as_bool().map(i64::from))).collect()
    }

    #[inline]
    fn as_dense(self) -> Option<Dense> {
        Dense::of(self)
    }

    fn as_dense_resource(self) -> Option<(Name, Type)> {
        let &[ty, key] = parameters(self, name!("builtin.dense_resource"))? else { return None };
        Some((key.as_name()?, ty.as_type()?))
    }

    #[inline]
    fn as_affine_map(self) -> Option<AffineMap> {
        AffineMap::of(self)
    }

    #[inline]
    fn as_integer_set(self) -> Option<IntegerSet> {
        IntegerSet::of(self)
    }
}
