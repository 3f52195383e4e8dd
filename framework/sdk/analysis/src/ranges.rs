//! Bounds on integers, and the interface by which a dialect states them.

use phiral_views::{Attr, Ir, Op, Type, Value};

/// The least and the greatest that an integer of up to 64 bits can be, read both as unsigned and as
/// signed. For a vector it holds of each lane.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct IntRange {
    width: u32,
    unsigned: (u64, u64),
    signed: (i64, i64),
}

phiral_views::impl_wire!(struct IntRange { width, unsigned, signed });

impl IntRange {
    /// Any integer of `width` bits; none unless that is from 1 to 64.
    pub fn full(width: u32) -> Option<Self> {
        let unused = 64_u32.checked_sub(width).filter(|_| width > 0)?;
        let signed = (i64::MIN >> unused, i64::MAX >> unused);
        Some(Self { width, unsigned: (0, u64::MAX >> unused), signed })
    }

    /// What the numbers from `low` to `high` become when they are cut to `width` bits.
    pub fn wrapping(width: u32, low: i128, high: i128) -> Option<Self> {
        let mut range = Self::full(width)?;
        if high.checked_sub(low).is_some_and(|span| (0..1 << width).contains(&span)) {
            let unused = 64 - width;
            let [low, high] = [low, high].map(|number| (number as u64) << unused);
            if low <= high {
                range.unsigned = (low >> unused, high >> unused);
            }
            if low.cast_signed() <= high.cast_signed() {
                range.signed = (low.cast_signed() >> unused, high.cast_signed() >> unused);
            }
        }
        Some(range)
    }

    /// How many bits its integers have.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The least and the greatest, in one reading.
    pub fn bounds(self, signed: bool) -> (i128, i128) {
        match signed {
            true => (self.signed.0.into(), self.signed.1.into()),
            false => (self.unsigned.0.into(), self.unsigned.1.into()),
        }
    }

    /// The bits of its only number, if it has just one.
    pub fn single(self) -> Option<u64> {
        (self.unsigned.0 == self.unsigned.1).then_some(self.unsigned.0)
    }

    /// A range with the numbers of both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let unsigned =
            (self.unsigned.0.min(other.unsigned.0), self.unsigned.1.max(other.unsigned.1));
        let signed = (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1));
        Self { unsigned, signed, ..self }
    }

    /// A range with the numbers that both have; none if it is plain that there are none.
    pub fn intersection(self, other: Self) -> Option<Self> {
        // What one reading learns may narrow the other.
        [false, true].into_iter().try_fold(self.overlap(other)?, |range, signed| {
            let (low, high) = range.bounds(signed);
            range.overlap(Self::wrapping(range.width, low, high)?)
        })
    }

    fn overlap(self, other: Self) -> Option<Self> {
        let unsigned =
            (self.unsigned.0.max(other.unsigned.0), self.unsigned.1.min(other.unsigned.1));
        let signed = (self.signed.0.max(other.signed.0), self.signed.1.min(other.signed.1));
        (unsigned.0 <= unsigned.1 && signed.0 <= signed.1).then_some(Self {
            unsigned,
            signed,
            ..self
        })
    }
}

/// What is known of a value once control has gone past an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Assumption {
    /// For a branch, the position of the successor on the way to which it holds.
    pub successor: usize,
    /// The value that it is about.
    pub value: Value,
    /// Where the value lies.
    pub range: IntRange,
}

phiral_views::impl_wire!(struct Assumption { successor, value, range });

phiral_views::define_interface! {
    /// Ops that bound integers. A bound need not hold of a value that is poison.
    pub trait IntRanges = "phiral.int-ranges" {
        /// The range of a constant of type `ty`.
        fn of_constant(&self, ir: &Ir, ty: Type, constant: Attr) -> Option<IntRange> { None }

        /// The constant of type `ty` that has these bits.
        fn constant(&self, ir: &Ir, ty: Type, bits: u64) -> Option<Attr> { None }

        /// The range of the only result of `op`, given those of its operands that are known.
        fn of_result(&self, ir: &Ir, op: Op, operands: Vec<Option<IntRange>>) -> Option<IntRange> {
            None
        }

        /// The range of each parameter of `function`. The list may stop short.
        fn of_parameters(&self, ir: &Ir, function: Op) -> Vec<Option<IntRange>> { Vec::new() }

        /// What going past `op` tells of other values, as a branch tells of its condition.
        fn assumptions(&self, ir: &Ir, op: Op) -> Vec<Assumption> { Vec::new() }
    }
}
