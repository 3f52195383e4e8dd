//! [`Int`]: a fixed number of bits.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use num_bigint::{BigInt, BigUint};

/// An integer of a fixed width. It has no sign of its own: each operation says how it reads it.
///
/// The operators work on references and wrap, and `>>` shifts in zeros. Both operands must have
/// one width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    bits: Bits,
}

/// Invariant: it is `Small` exactly if the width is at most 128, and no bit above that is set.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bits {
    Small(u128),
    Big(Box<BigUint>),
}

use Bits::{Big, Small};

/// Making one, and reading it.
impl Int {
    /// The low bits of `value`, which is extended with its sign.
    #[inline]
    pub fn new(width: u32, value: impl Into<i128>) -> Self {
        match value.into() {
            value if width <= 128 => Self::from_u128(width, value as u128),
            value => Self::from_big(width, &value.into()),
        }
    }

    /// The low bits of `value`, which is extended with zeros.
    #[inline]
    pub fn from_u128(width: u32, value: u128) -> Self {
        let bits = match 128_u32.checked_sub(width) {
            Some(spare) => Small(value & u128::MAX.checked_shr(spare).unwrap_or(0)),
            None => Big(Box::new(value.into())),
        };
        Self { width, bits }
    }

    /// The low bits of `value` in two's complement.
    pub fn from_big(width: u32, value: &BigInt) -> Self {
        let low = (value & ((BigInt::from(1) << width) - 1_u8)).into_parts().1;
        match u128::try_from(&low) {
            Ok(small) => Self::from_u128(width, small),
            Err(_) => Self { width, bits: Big(Box::new(low)) },
        }
    }

    /// The low bits of the number with these digits, the least significant first.
    #[inline]
    pub fn from_digits(width: u32, digits: impl IntoIterator<Item = u64>) -> Self {
        let mut digits = digits.into_iter();
        if width <= 128 {
            let [low, high] = [(); 2].map(|()| u128::from(digits.next().unwrap_or(0)));
            return Self::from_u128(width, high << 64 | low);
        }
        let bytes: Vec<_> = digits.flat_map(u64::to_le_bytes).collect();
        Self::from_big(width, &BigUint::from_bytes_le(&bytes).into())
    }

    /// No bit set.
    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::from_u128(width, 0)
    }

    /// Every bit set: -1, or the greatest unsigned number.
    #[inline]
    pub fn ones(width: u32) -> Self {
        Self::new(width, -1)
    }

    /// The least number.
    pub fn least(width: u32, signed: bool) -> Self {
        &Self::new(width, signed) << width.saturating_sub(1)
    }

    /// The greatest number.
    pub fn greatest(width: u32, signed: bool) -> Self {
        !&Self::least(width, signed)
    }

    /// How many bits it has.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The 64 bits that start at bit `64 * index`.
    #[inline]
    pub fn digit(&self, index: usize) -> u64 {
        match &self.bits {
            Small(small) if index < 2 => (small >> (index * 64)) as u64,
            Small(_) => 0,
            Big(big) => big.iter_u64_digits().nth(index).unwrap_or(0),
        }
    }

    /// Its value, read as signed or as unsigned.
    pub fn to_big(&self, signed: bool) -> BigInt {
        let unsigned = match &self.bits {
            &Small(small) => BigInt::from(small),
            Big(big) => BigInt::from((**big).clone()),
        };
        if signed && self.is_negative() {
            unsigned - (BigInt::from(1) << self.width)
        } else {
            unsigned
        }
    }

    /// Its unsigned value, if that fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match &self.bits {
            &Small(small) => Some(small),
            Big(big) => (&**big).try_into().ok(),
        }
    }

    /// Its signed value, if that fits.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        match self.bits {
            Small(0) => Some(0),
            Small(small) => Some((small << (128 - self.width)) as i128 >> (128 - self.width)),
            Big(_) => self.to_big(true).try_into().ok(),
        }
    }

    /// Its unsigned value, if that fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// Its signed value, if that fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u128() == Some(0)
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    /// Whether its highest bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.width > 0 && self.leading_zeros() == 0
    }

    /// How many bits are set.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        match &self.bits {
            Small(small) => small.count_ones(),
            Big(big) => big.count_ones() as u32,
        }
    }

    /// How many bits lie above the highest that is set.
    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        match &self.bits {
            Small(small) => small.leading_zeros() - (128 - self.width),
            Big(big) => self.width - big.bits() as u32,
        }
    }

    /// How many bits lie below the lowest that is set.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.bits {
            Small(small) => small.trailing_zeros().min(self.width),
            Big(big) => big.trailing_zeros().map_or(self.width, |count| count as u32),
        }
    }

    /// The order of two numbers.
    #[inline]
    pub fn compare(&self, other: &Self, signed: bool) -> Ordering {
        let signs = signed.then(|| other.is_negative().cmp(&self.is_negative()));
        signs.unwrap_or(Ordering::Equal).then_with(|| match (&self.bits, &other.bits) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.to_big(false).cmp(&other.to_big(false)),
        })
    }
}

/// What the operators do not cover.
#[allow(clippy::return_self_not_must_use)]
impl Int {
    /// Its low bits, or itself extended with its sign or with zeros.
    #[inline]
    pub fn resize(&self, width: u32, signed: bool) -> Self {
        match (&self.bits, self.to_i128()) {
            (Small(_), Some(value)) if signed => Self::new(width, value),
            (&Small(small), _) => Self::from_u128(width, small),
            _ => Self::from_big(width, &self.to_big(signed)),
        }
    }

    /// The `width` bits that start at bit `low`.
    pub fn extract(&self, low: u32, width: u32) -> Self {
        (self >> low).resize(width, false)
    }

    /// Its bits, and then those of `low`.
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width + low.width;
        &(&self.resize(width, false) << low.width) | &low.resize(width, false)
    }

    /// A shift to the right that copies the sign.
    pub fn shift_signed(&self, amount: u32) -> Self {
        if self.is_negative() { !&(&!self >> amount) } else { self >> amount }
    }

    /// Its absolute value, as an unsigned number.
    pub fn magnitude(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The quotient, rounded toward zero and wrapped, and the remainder. None if `divisor` is zero.
    pub fn divide(&self, divisor: &Self, signed: bool) -> Option<(Self, Self)> {
        if signed {
            let (quotient, rest) = self.magnitude().divide(&divisor.magnitude(), false)?;
            let quotient =
                if self.is_negative() == divisor.is_negative() { quotient } else { -&quotient };
            return Some((quotient, if self.is_negative() { -&rest } else { rest }));
        }
        (!divisor.is_zero()).then(|| {
            let quotient = self.combine(divisor, |a, b| a / b, |a, b| a / b);
            let rest = self - &(&quotient * divisor);
            (quotient, rest)
        })
    }

    /// Its bits in the opposite order.
    pub fn reverse_bits(&self) -> Self {
        self.reversed(u64::reverse_bits)
    }

    /// Its bytes in the opposite order.
    pub fn swap_bytes(&self) -> Self {
        self.reversed(u64::swap_bytes)
    }

    fn reversed(&self, reverse: fn(u64) -> u64) -> Self {
        let whole = self.width.next_multiple_of(64);
        let digits = (0..whole as usize / 64).rev().map(|index| reverse(self.digit(index)));
        Self::from_digits(whole, digits).extract(whole - self.width, self.width)
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl FnOnce(u128, u128) -> u128,
        big: impl FnOnce(BigInt, BigInt) -> BigInt,
    ) -> Self {
        assert_eq!(self.width, other.width, "the operands differ in width");
        match (&self.bits, &other.bits) {
            (&Small(a), &Small(b)) => Self::from_u128(self.width, small(a, b)),
            _ => Self::from_big(self.width, &big(self.to_big(false), other.to_big(false))),
        }
    }
}

impl From<bool> for Int {
    #[inline]
    fn from(value: bool) -> Self {
        Self::from_u128(1, value.into())
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $small:ident;)*) => {$(
        impl $trait for &Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: Self) -> Int {
                self.combine(other, u128::$small, BigInt::$method)
            }
        }
    )*};
}

operators! {
    Add add wrapping_add;
    Sub sub wrapping_sub;
    Mul mul wrapping_mul;
    BitAnd bitand bitand;
    BitOr bitor bitor;
    BitXor bitxor bitxor;
}

impl Not for &Int {
    type Output = Int;

    #[inline]
    fn not(self) -> Int {
        self ^ &Int::ones(self.width)
    }
}

impl Neg for &Int {
    type Output = Int;

    #[inline]
    fn neg(self) -> Int {
        &Int::zero(self.width) - self
    }
}

impl Shl<u32> for &Int {
    type Output = Int;

    #[inline]
    fn shl(self, amount: u32) -> Int {
        match self.bits {
            _ if amount >= self.width => Int::zero(self.width),
            Small(small) => Int::from_u128(self.width, small << amount),
            Big(_) => Int::from_big(self.width, &(self.to_big(false) << amount)),
        }
    }
}

impl Shr<u32> for &Int {
    type Output = Int;

    #[inline]
    fn shr(self, amount: u32) -> Int {
        match self.bits {
            _ if amount >= self.width => Int::zero(self.width),
            Small(small) => Int::from_u128(self.width, small >> amount),
            Big(_) => Int::from_big(self.width, &(self.to_big(false) >> amount)),
        }
    }
}

/// Its signed value, in decimal.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_big(true).fmt(f)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.width)
    }
}
