//! Integers as mathematics has them. An op computes the true result and then wraps it, so a flag
//! such as `nsw` is the plain question whether that result fits.

use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Rem, Shl, Shr, Sub};

use num_bigint::BigInt;

/// Invariant: it is `Small` whenever it fits.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Number {
    Small(i128),
    Big(Box<BigInt>),
}

use Number::{Big, Small};

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        i128::try_from(&big).map_or_else(|_| Big(Box::new(big)), Small)
    }
}

impl From<u64> for Number {
    #[inline]
    fn from(value: u64) -> Self {
        Small(value.into())
    }
}

impl From<u128> for Number {
    fn from(value: u128) -> Self {
        i128::try_from(value).map_or_else(|_| BigInt::from(value).into(), Small)
    }
}

impl From<bool> for Number {
    #[inline]
    fn from(value: bool) -> Self {
        Small(value.into())
    }
}

impl Number {
    pub(crate) const ZERO: Self = Small(0);
    pub(crate) const ONE: Self = Small(1);

    /// The unsigned number with these digits, the least significant first.
    #[inline]
    pub(crate) fn from_digits(mut digits: impl ExactSizeIterator<Item = u64>) -> Self {
        if digits.len() <= 1 {
            return digits.next().unwrap_or(0).into();
        }
        let bytes: Vec<_> = digits.flat_map(u64::to_le_bytes).collect();
        BigInt::from_bytes_le(num_bigint::Sign::Plus, &bytes).into()
    }

    /// One 64-bit digit of a number that is not negative.
    #[inline]
    pub(crate) fn digit(&self, index: usize) -> u64 {
        match self {
            Small(small) if index < 2 => (small >> (index * 64)) as u64,
            Small(_) => 0,
            Big(big) => big.iter_u64_digits().nth(index).unwrap_or(0),
        }
    }

    /// The low 128 bits of a number that is not negative.
    pub(crate) fn low(&self) -> u128 {
        u128::from(self.digit(1)) << 64 | u128::from(self.digit(0))
    }

    /// How many bits a number that is not negative needs.
    pub(crate) fn length(&self) -> u32 {
        match self {
            Small(small) => 128 - small.leading_zeros(),
            Big(big) => big.bits() as u32,
        }
    }

    #[cold]
    fn big(&self) -> BigInt {
        match self {
            Small(small) => (*small).into(),
            Big(big) => (**big).clone(),
        }
    }

    /// The greatest unsigned number of `width` bits.
    #[inline]
    pub(crate) fn ones(width: u32) -> Self {
        if width < 127 { Small((1 << width) - 1) } else { &(&Self::ONE << width) - &Self::ONE }
    }

    /// The least and the greatest number of `width` bits.
    pub(crate) fn bounds(width: u32, signed: bool) -> (Self, Self) {
        let greatest = Self::ones(width - u32::from(signed));
        (if signed { &Small(-1) - &greatest } else { Self::ZERO }, greatest)
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        *self < Self::ZERO
    }

    /// Its low `width` bits, read as unsigned.
    #[inline]
    pub(crate) fn unsigned(&self, width: u32) -> Self {
        self & &Self::ones(width)
    }

    /// Its low `width` bits, read as signed.
    #[inline]
    pub(crate) fn signed(&self, width: u32) -> Self {
        if let (Small(small), 1..=128) = (self, width) {
            return Small(small << (128 - width) >> (128 - width));
        }
        let sign = &Self::ONE << (width - 1);
        &(&self.unsigned(width) ^ &sign) - &sign
    }

    #[inline]
    pub(crate) fn wrapped(&self, width: u32, signed: bool) -> Self {
        if signed { self.signed(width) } else { self.unsigned(width) }
    }

    #[inline]
    pub(crate) fn fits(&self, width: u32, signed: bool) -> bool {
        self.wrapped(width, signed) == *self
    }

    /// The nearest number that fits.
    pub(crate) fn saturated(self, width: u32, signed: bool) -> Self {
        let (least, greatest) = Self::bounds(width, signed);
        self.clamp(least, greatest)
    }

    /// Itself as a shift of a `width`-bit number, if it is less than that.
    #[inline]
    pub(crate) fn as_shift(&self, width: u32) -> Option<u32> {
        (*self < Small(width.into())).then(|| self.digit(0) as u32)
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Small(a), Small(b)) = (self, other) {
            a.cmp(b)
        } else {
            self.big().cmp(&other.big())
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $small:expr;)*) => {$(
        impl $trait for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: Self) -> Number {
                let small: fn(i128, i128) -> Option<i128> = $small;
                match (self, other) {
                    (&Small(a), &Small(b)) if let Some(result) = small(a, b) => Small(result),
                    _ => self.big().$method(other.big()).into(),
                }
            }
        }
    )*};
}

operators! {
    Add add i128::checked_add;
    Sub sub i128::checked_sub;
    Mul mul i128::checked_mul;
    Div div i128::checked_div;
    Rem rem i128::checked_rem;
    BitAnd bitand |a, b| Some(a & b);
    BitOr bitor |a, b| Some(a | b);
    BitXor bitxor |a, b| Some(a ^ b);
}

impl Shl<u32> for &Number {
    type Output = Number;

    #[inline]
    fn shl(self, amount: u32) -> Number {
        match *self {
            Small(small) if amount < 127 && small << amount >> amount == small => {
                Small(small << amount)
            }
            _ => (self.big() << amount).into(),
        }
    }
}

impl Shr<u32> for &Number {
    type Output = Number;

    #[inline]
    fn shr(self, amount: u32) -> Number {
        match self {
            Small(small) => Small(small >> amount.min(127)),
            Big(big) => (&**big >> amount).into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_at_every_width() {
        for width in 2..300 {
            let (least, greatest) = Number::bounds(width, true);
            let beyond = &greatest + &Number::ONE;
            assert!(
                least.fits(width, true) && greatest.fits(width, true) && beyond.fits(width, false)
            );
            assert_eq!(beyond.signed(width), least);
            assert_eq!(Small(-1).unsigned(width), Number::ones(width));
            assert_eq!(Number::ones(width).length(), width);
            assert_eq!(&(&beyond * &beyond) >> (width - 1), beyond);
        }
    }
}
