//! Integer types, and the one attribute that stands for each of their values.

use num_bigint::{BigInt, Sign};
use phiral_abi::{Attr, AttrKind, Type, name};

/// How the bits of an integer type are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// `i32`, `si32` or `ui32`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct IntegerType {
    /// The number of bits.
    pub width: u32,
    /// How they are read.
    pub signedness: Signedness,
}

impl IntegerType {
    /// The view of `ty`, if it is an integer type.
    #[inline]
    pub fn of(ty: Type) -> Option<Self> {
        let &[width] = ty.params() else { return None };
        let signedness = match ty.head() {
            head if head == name!("builtin.int") => Signedness::Signless,
            head if head == name!("builtin.sint") => Signedness::Signed,
            head if head == name!("builtin.uint") => Signedness::Unsigned,
            _ => return None,
        };
        Some(Self { width: width.as_int()?.try_into().ok()?, signedness })
    }

    /// Likewise, and `si64` for `index`, whose constants have that range.
    #[inline]
    pub fn of_constants(ty: Type) -> Option<Self> {
        let index = Self { width: 64, signedness: Signedness::Signed };
        if ty.head() == name!("builtin.index") { Some(index) } else { Self::of(ty) }
    }

    /// The type.
    pub fn ty(self) -> Type {
        let head = match self.signedness {
            Signedness::Signless => name!("builtin.int"),
            Signedness::Signed => name!("builtin.sint"),
            Signedness::Unsigned => name!("builtin.uint"),
        };
        Type::new(head, &[Attr::int(self.width.into())])
    }

    /// Whether `value` is in range. A signless type takes both readings.
    pub fn holds(self, value: i64) -> bool {
        self.has_room(64 - u64::from((value ^ (value >> 63)).leading_zeros()), value < 0)
    }

    /// Likewise, for a value of any size.
    pub fn holds_big(self, value: &BigInt) -> bool {
        let negative = value.sign() == Sign::Minus;
        self.has_room(if negative { (!value).bits() } else { value.bits() }, negative)
    }

    /// For a number that takes `bits` besides its sign.
    fn has_room(self, bits: u64, negative: bool) -> bool {
        let width = u64::from(self.width);
        match self.signedness {
            Signedness::Signless => bits + u64::from(negative) <= width,
            Signedness::Unsigned => !negative && bits <= width,
            Signedness::Signed => bits < width || bits == 0 && !negative,
        }
    }

    /// The low bits of `value` as a plain integer: sign-extended unless the type is unsigned.
    pub(crate) fn wrap(self, value: i64) -> Attr {
        let spare = 64u32.saturating_sub(self.width);
        match self.signedness {
            _ if self.width == 0 => Attr::int(0),
            Signedness::Unsigned if spare == 0 && value < 0 => self.wrap_big(&value.into()),
            Signedness::Unsigned => Attr::int(((value as u64) << spare >> spare) as i64),
            _ => Attr::int(value << spare >> spare),
        }
    }

    pub(crate) fn wrap_big(self, value: &BigInt) -> Attr {
        let is_unsigned = self.signedness == Signedness::Unsigned;
        if value.bits() < self.width.into() && !(is_unsigned && value.sign() == Sign::Minus) {
            return plain(value);
        }
        let modulus = BigInt::from(1) << self.width;
        let low: BigInt = value & (&modulus - 1);
        let is_negative = !is_unsigned && self.width > 0 && low.bit(u64::from(self.width) - 1);
        plain(&if is_negative { low - modulus } else { low })
    }
}

pub(crate) fn plain(value: &BigInt) -> Attr {
    Attr::big_int(&value.to_signed_bytes_le())
}

pub(crate) fn big_value(plain: Attr) -> Option<BigInt> {
    match plain.kind() {
        AttrKind::Int(number) => Some(number.into()),
        AttrKind::BigInt(bytes) => Some(BigInt::from_signed_bytes_le(bytes)),
        _ => None,
    }
}

/// The attribute for a wrapped value of `ty`. The values of `i1` are `true` and `false`.
pub(crate) fn with_type(wrapped: Attr, ty: Type) -> Attr {
    match ty.int_width() {
        Some(1) => Attr::bool(wrapped.as_int() != Some(0)),
        _ => Attr::typed(wrapped, ty),
    }
}

/// The plain integer inside an integer attribute of any type.
#[inline]
pub(crate) fn without_type(attr: Attr) -> Attr {
    match attr.kind() {
        AttrKind::Bool(truth) => Attr::int(-i64::from(truth)),
        AttrKind::Node(..) => attr.as_typed().map_or(attr, |(value, _)| value),
        _ => attr,
    }
}
