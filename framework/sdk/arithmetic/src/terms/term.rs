//! [`Term`] and its operations.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use super::{Node, Primitive, Terms};
use crate::Int;

/// A number of a fixed width that may not be known yet. A truth is one bit.
///
/// The operators wrap, and `>>` shifts in zeros. `==` tells whether two are the same computation,
/// and [`equals`](Self::equals) whether they have the same value.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub(super) terms: &'a Terms,
    pub(super) position: u32,
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

/// What it is.
impl<'a> Term<'a> {
    /// Where it lives.
    pub fn terms(self) -> &'a Terms {
        self.terms
    }

    /// Its place among its [`Terms`], which is after those of its arguments.
    pub fn position(self) -> u32 {
        self.position
    }

    /// How it is computed.
    pub fn node(self) -> Node {
        self.terms.graph.borrow().nodes[self.position as usize]
    }

    /// How many bits it has.
    pub fn width(self) -> u32 {
        self.node().width
    }

    /// Its value, if that is known.
    pub fn as_constant(self) -> Option<Int> {
        self.terms.graph.borrow().constant(self.position).cloned()
    }

    /// Whether it is known to be the low bits of `value`.
    pub fn is(self, value: i128) -> bool {
        let graph = self.terms.graph.borrow();
        graph.constant(self.position).is_some_and(|it| *it == Int::new(it.width(), value))
    }

    /// Its arguments, if `primitive` computes it.
    pub fn matches<const N: usize>(self, primitive: Primitive) -> Option<[Self; N]> {
        let node = Some(self.node()).filter(|node| node.primitive == primitive)?;
        Some(<[u32; N]>::try_from(node.arguments()).ok()?.map(|position| self.terms.at(position)))
    }
}

/// What can be made of it.
#[allow(clippy::return_self_not_must_use)]
impl Term<'_> {
    /// A constant of the same width.
    pub fn like(self, value: impl Into<i128>) -> Self {
        self.terms.int(self.width(), value)
    }

    pub(crate) fn unary(self, primitive: Primitive) -> Self {
        self.terms.apply(primitive, self.width(), 0, &[self])
    }

    pub(crate) fn binary(self, primitive: Primitive, other: Self) -> Self {
        assert_eq!(self.width(), other.width(), "the operands differ in width");
        self.terms.apply(primitive, self.width(), 0, &[self, other])
    }

    pub(crate) fn test(self, primitive: Primitive, other: Self) -> Self {
        assert_eq!(self.width(), other.width(), "the operands differ in width");
        self.terms.apply(primitive, 1, 0, &[self, other])
    }

    /// Whether both have the same bits.
    pub fn equals(self, other: Self) -> Self {
        self.test(Primitive::Equal, other)
    }

    /// Whether it is less than `other`.
    pub fn less(self, other: Self, signed: bool) -> Self {
        self.test(if signed { Primitive::SLess } else { Primitive::ULess }, other)
    }

    /// Whether it is at most `other`.
    pub fn at_most(self, other: Self, signed: bool) -> Self {
        !other.less(self, signed)
    }

    /// Whether no bit is set.
    pub fn is_zero(self) -> Self {
        self.equals(self.like(0))
    }

    /// Its highest bit.
    pub fn sign(self) -> Self {
        self.extract(self.width() - 1, 1)
    }

    /// `if_true` if this truth holds, and else `if_false`.
    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        assert_eq!(
            (self.width(), if_true.width()),
            (1, if_false.width()),
            "the widths do not suit"
        );
        self.terms.apply(Primitive::Select, if_true.width(), 0, &[self, if_true, if_false])
    }

    /// The `width` bits that start at bit `low`.
    pub fn extract(self, low: u32, width: u32) -> Self {
        assert!(width > 0 && low + width <= self.width(), "the bits are not there");
        self.terms.apply(Primitive::Extract, width, low, &[self])
    }

    /// Its bits, and then those of `low`.
    pub fn concat(self, low: Self) -> Self {
        self.terms.apply(Primitive::Concat, self.width() + low.width(), 0, &[self, low])
    }

    /// Its low bits, or itself extended with its sign or with zeros.
    pub fn resize(self, width: u32, signed: bool) -> Self {
        if width <= self.width() {
            return self.extract(0, width);
        }
        self.terms.apply(if signed { Primitive::SExt } else { Primitive::ZExt }, width, 0, &[self])
    }

    /// Whether `width` bits are enough for its value.
    pub fn fits(self, width: u32, signed: bool) -> Self {
        self.resize(width, signed).resize(self.width(), signed).equals(self)
    }

    /// A shift to the right that copies the sign.
    pub fn shift_signed(self, amount: Self) -> Self {
        self.binary(Primitive::AShr, amount)
    }

    /// The quotient, rounded toward zero.
    pub fn quotient(self, divisor: Self, signed: bool) -> Self {
        self.binary(if signed { Primitive::SDiv } else { Primitive::UDiv }, divisor)
    }

    /// The remainder, which has the sign of the dividend.
    pub fn remainder(self, divisor: Self, signed: bool) -> Self {
        self.binary(if signed { Primitive::SRem } else { Primitive::URem }, divisor)
    }

    /// Whether the sum wraps.
    pub fn add_overflows(self, other: Self, signed: bool) -> Self {
        let sum = self + other;
        if signed { ((sum ^ self) & (sum ^ other)).sign() } else { sum.less(self, false) }
    }

    /// Whether the difference wraps.
    pub fn sub_overflows(self, other: Self, signed: bool) -> Self {
        if signed {
            ((self ^ other) & (self ^ (self - other))).sign()
        } else {
            self.less(other, false)
        }
    }

    /// Whether the product wraps.
    pub fn mul_overflows(self, other: Self, signed: bool) -> Self {
        self.test(if signed { Primitive::SMulOverflows } else { Primitive::UMulOverflows }, other)
    }

    /// Its absolute value, as an unsigned number.
    pub fn magnitude(self) -> Self {
        self.sign().select(-self, self)
    }

    /// How many bits are set.
    pub fn count_ones(self) -> Self {
        self.unary(Primitive::CountOnes)
    }

    /// How many bits lie above the highest that is set.
    pub fn leading_zeros(self) -> Self {
        self.unary(Primitive::LeadingZeros)
    }

    /// How many bits lie below the lowest that is set.
    pub fn trailing_zeros(self) -> Self {
        self.reverse_bits().leading_zeros()
    }

    /// Its bits in the opposite order.
    pub fn reverse_bits(self) -> Self {
        self.unary(Primitive::ReverseBits)
    }

    /// Its bytes in the opposite order.
    pub fn swap_bytes(self) -> Self {
        match self.width() / 16 * 8 {
            0 => self,
            half => {
                let high = self.extract(half, self.width() - half);
                self.extract(0, half).swap_bytes().concat(high.swap_bytes())
            }
        }
    }

    /// Itself, with one value for any undef in it.
    pub fn frozen(self) -> Self {
        self.unary(Primitive::Frozen)
    }

    /// Whether another use could see other bits, because of an undef.
    pub fn varies(self) -> Self {
        self.terms.apply(Primitive::Varies, 1, 0, &[self])
    }

    /// Something near it. Two approximations are the same only if their `key`s are.
    pub fn approximately(self, key: Self) -> Self {
        self.terms.apply(Primitive::Approximate, self.width(), 0, &[self, key])
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $primitive:ident;)*) => {$(
        impl $trait for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(Primitive::$primitive, other)
            }
        }
    )*};
}

operators! {
    Add add Add;
    Sub sub Sub;
    Mul mul Mul;
    BitAnd bitand And;
    BitOr bitor Or;
    BitXor bitxor Xor;
    Shl shl Shl;
    Shr shr LShr;
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Primitive::Not)
    }
}

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.like(0) - self
    }
}
