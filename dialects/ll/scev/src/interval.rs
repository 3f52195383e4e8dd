//! The two ways to read bits as a number, and ranges of such numbers.

use phiral_ll::{Flags, IntPredicate};

/// How the bits of an integer are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sign {
    /// From zero up.
    Unsigned,
    /// In two's complement.
    Signed,
}

impl Sign {
    /// Both readings.
    pub const BOTH: [Self; 2] = [Self::Unsigned, Self::Signed];

    /// How `predicate` reads its operands; none for an equality.
    pub fn of(predicate: IntPredicate) -> Option<Self> {
        let sign = if predicate.is_signed() { Self::Signed } else { Self::Unsigned };
        (!predicate.is_equality()).then_some(sign)
    }

    /// The question that `predicate` asks, in this reading.
    pub fn apply(self, predicate: IntPredicate) -> IntPredicate {
        if self == Self::Signed { predicate.signed() } else { predicate.unsigned() }
    }

    /// `nuw` or `nsw`.
    pub fn no_wrap_flag(self) -> Flags {
        if self == Self::Signed { Flags::NSW } else { Flags::NUW }
    }

    /// The other reading.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Unsigned => Self::Signed,
            Self::Signed => Self::Unsigned,
        }
    }

    /// The number that the low `width` bits of `bits` stand for.
    pub fn read(self, bits: u64, width: u32) -> i128 {
        let unused = 64 - width;
        match self {
            Self::Unsigned => (bits << unused >> unused).into(),
            Self::Signed => ((bits << unused) as i64 >> unused).into(),
        }
    }
}

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Interval {
    /// The least.
    pub low: i128,
    /// The greatest.
    pub high: i128,
}

impl Interval {
    /// All that `width` bits can stand for.
    pub fn full(sign: Sign, width: u32) -> Self {
        match sign {
            Sign::Unsigned => Self { low: 0, high: (1 << width) - 1 },
            Sign::Signed => Self { low: -(1 << (width - 1)), high: (1 << (width - 1)) - 1 },
        }
    }

    /// Whether every number of `inner` is in this one.
    pub fn encloses(self, inner: Self) -> bool {
        self.low <= inner.low && inner.high <= self.high
    }

    pub(crate) fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub(crate) fn point(number: i128) -> Self {
        Self::new(number, number)
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The numbers in both. Only poison is in none, and then any answer is true.
    pub(crate) fn meet(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.low <= both.high { both } else { self }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub(crate) fn times(self, other: Self) -> Option<Self> {
        let scaled = |factor: i128| {
            let (first, second) = (self.low.checked_mul(factor)?, self.high.checked_mul(factor)?);
            Some(Self::new(first.min(second), first.max(second)))
        };
        Some(scaled(other.low)?.hull(scaled(other.high)?))
    }

    /// Where these numbers land when cut to `width` bits.
    fn wrapped(self, sign: Sign, width: u32) -> Self {
        let full = Self::full(sign, width);
        let low = sign.read(self.low as u64, width);
        match self.high.checked_sub(self.low) {
            Some(spread) if spread <= full.high - low => Self::new(low, low + spread),
            _ => full,
        }
    }
}

/// What some bits may stand for in each reading, and how many of the lowest are zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    unsigned: (u64, u64),
    signed: (i64, i64),
    pub(crate) zeros: u32,
}

impl Bounds {
    fn new(unsigned: Interval, signed: Interval, zeros: u32) -> Self {
        let unsigned = (unsigned.low as u64, unsigned.high as u64);
        Self { unsigned, signed: (signed.low as i64, signed.high as i64), zeros }
    }

    pub(crate) fn full(width: u32) -> Self {
        Self::new(Interval::full(Sign::Unsigned, width), Interval::full(Sign::Signed, width), 0)
    }

    /// The bounds of any number of `numbers`, cut to `width` bits.
    pub(crate) fn of(numbers: Interval, width: u32) -> Self {
        Self::new(numbers.wrapped(Sign::Unsigned, width), numbers.wrapped(Sign::Signed, width), 0)
    }

    /// What `numbers` says in each reading, together.
    pub(crate) fn of_each(width: u32, numbers: impl Fn(Sign) -> Option<Interval>) -> Self {
        let [first, second] = Sign::BOTH
            .map(|sign| numbers(sign).map_or(Self::full(width), |found| Self::of(found, width)));
        first.meet(second)
    }

    pub(crate) fn with_zeros(self, zeros: u32) -> Self {
        Self { zeros: zeros.min(64), ..self }
    }

    pub(crate) fn get(self, sign: Sign) -> Interval {
        match sign {
            Sign::Unsigned => Interval::new(self.unsigned.0.into(), self.unsigned.1.into()),
            Sign::Signed => Interval::new(self.signed.0.into(), self.signed.1.into()),
        }
    }

    pub(crate) fn is_non_negative(self) -> bool {
        self.signed.0 >= 0
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        let [unsigned, signed] = Sign::BOTH.map(|sign| self.get(sign).meet(other.get(sign)));
        Self::new(unsigned, signed, self.zeros.max(other.zeros))
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        let [unsigned, signed] = Sign::BOTH.map(|sign| self.get(sign).hull(other.get(sign)));
        Self::new(unsigned, signed, self.zeros.min(other.zeros))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_member() {
        for (low, spread, sign) in (-40..40)
            .flat_map(|low| (0..20).map(move |spread| (low, spread)))
            .flat_map(|(low, spread)| Sign::BOTH.map(|sign| (low, spread, sign)))
        {
            let wrapped = Interval::new(low, low + spread).wrapped(sign, 4);
            let members = (low..=low + spread).map(|n| Interval::point(sign.read(n as u64, 4)));
            assert_eq!(members.reduce(Interval::hull), Some(wrapped));
        }
    }
}
