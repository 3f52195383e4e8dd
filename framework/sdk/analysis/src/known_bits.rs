//! The bits of an integer that are known, and the interface by which a dialect states them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use phiral_views::{Ir, Op};

use crate::IntRange;

/// Which bits of an integer of 1 to 64 bits are surely zero, and which surely one. For a vector it
/// holds of each lane. It prints as `0000??10`, the highest bit first.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct KnownBits {
    width: u32,
    zeros: u64,
    ones: u64,
}

phiral_views::impl_wire!(struct KnownBits { width, zeros, ones });

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

impl KnownBits {
    /// Bits beyond `width`, and any that are in both masks, count as unknown.
    pub fn new(width: u32, zeros: u64, ones: u64) -> Self {
        let kept = low_bits(width) & !(zeros & ones);
        Self { width, zeros: zeros & kept, ones: ones & kept }
    }

    /// How many bits the integer has.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The bits that are surely zero.
    pub fn zeros(self) -> u64 {
        self.zeros
    }

    /// The bits that are surely one.
    pub fn ones(self) -> u64 {
        self.ones
    }

    /// The integer, if all its bits are known.
    pub fn single(self) -> Option<u64> {
        (self.zeros | self.ones == low_bits(self.width)).then_some(self.ones)
    }

    /// How many of the lowest bits are surely zero.
    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// What holds of an integer that is one of the two.
    #[must_use]
    pub fn either(self, other: Self) -> Self {
        Self::new(self.width, self.zeros & other.zeros, self.ones & other.ones)
    }

    /// What holds of an integer of which both hold.
    #[must_use]
    pub fn both(self, other: Self) -> Self {
        Self::new(self.width, self.zeros | other.zeros, self.ones | other.ones)
    }

    /// Cut or extended to `width` bits.
    #[must_use]
    pub fn resize(self, width: u32, signed: bool) -> Self {
        let added = !low_bits(self.width);
        let spread = |mask: u64| if mask >> (self.width - 1) == 1 { mask | added } else { mask };
        match signed {
            true => Self::new(width, spread(self.zeros), spread(self.ones)),
            false => Self::new(width, self.zeros | added, self.ones),
        }
    }

    /// Shifted left by less than its width.
    #[must_use]
    pub fn shift_left(self, amount: u32) -> Self {
        Self::new(self.width, self.zeros << amount | low_bits(amount), self.ones << amount)
    }

    /// Shifted right by less than its width.
    #[must_use]
    pub fn shift_right(self, amount: u32, signed: bool) -> Self {
        let rest = Self::new(self.width - amount, self.zeros >> amount, self.ones >> amount);
        rest.resize(self.width, signed)
    }

    /// The wrapping sum of the two and a carry.
    #[must_use]
    pub fn sum(self, other: Self, mut carry: bool) -> Self {
        // A carry only grows with the operands, so it is known where the extremes agree on it.
        let mut sum = Self::new(self.width, 0, 0);
        let mut most_carry = carry;
        for bit in (0..self.width).map(|position| 1 << position) {
            let count = |first: u64, second: u64, carry: bool| {
                u8::from(first & bit != 0) + u8::from(second & bit != 0) + u8::from(carry)
            };
            let least = count(self.ones, other.ones, carry);
            let most = count(!self.zeros, !other.zeros, most_carry);
            if least == most {
                *(if least % 2 == 1 { &mut sum.ones } else { &mut sum.zeros }) |= bit;
            }
            (carry, most_carry) = (least > 1, most > 1);
        }
        sum
    }

    /// The wrapping product, whose low bits follow from the low bits of its factors.
    #[must_use]
    pub fn product(self, other: Self) -> Self {
        let known = |it: Self| (it.zeros | it.ones).trailing_ones();
        let count =
            (known(self) + other.trailing_zeros()).min(known(other) + self.trailing_zeros());
        let low = self.ones.wrapping_mul(other.ones);
        Self::new(self.width, !low & low_bits(count), low & low_bits(count))
    }

    /// The least and the greatest integer with these bits.
    pub fn range(self) -> Option<IntRange> {
        let most = !self.zeros & low_bits(self.width);
        IntRange::wrapping(self.width, self.ones.into(), most.into())
    }
}

/// The high bits that all the numbers of a range share.
impl From<IntRange> for KnownBits {
    fn from(range: IntRange) -> Self {
        let (low, high) = range.bounds(false);
        let shared = !low_bits(i128::BITS - (low ^ high).leading_zeros());
        Self::new(range.width(), !low as u64 & shared, low as u64 & shared)
    }
}

impl Not for KnownBits {
    type Output = Self;

    fn not(self) -> Self {
        Self { width: self.width, zeros: self.ones, ones: self.zeros }
    }
}

impl BitAnd for KnownBits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::new(self.width, self.zeros | other.zeros, self.ones & other.ones)
    }
}

impl BitOr for KnownBits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for KnownBits {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self & !other | !self & other
    }
}

impl fmt::Display for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.width).rev().try_for_each(|bit| {
            f.write_str(match (self.zeros >> bit & 1, self.ones >> bit & 1) {
                (1, _) => "0",
                (_, 1) => "1",
                _ => "?",
            })
        })
    }
}

phiral_views::define_interface! {
    /// Ops that fix bits of integers. That need not hold of a value that is poison. Constants and
    /// parameters get their bits from [`IntRanges`](crate::IntRanges).
    pub trait IntBits = "phiral.int-bits" {
        /// The bits of the only result of `op`, given those of its operands that are known.
        fn of_result(&self, ir: &Ir, op: Op, operands: Vec<Option<KnownBits>>) -> Option<KnownBits> {
            None
        }
    }
}
