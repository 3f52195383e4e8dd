//! Linear forms over the true integers, in which nothing wraps.

use smallvec::{SmallVec, smallvec};

/// An unknown integer of one [`Solver`](super::solver::Solver).
pub(super) type Unknown = usize;

/// A constant plus multiples of unknowns. Arithmetic that leaves its range gives no form.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(super) struct Form {
    pub(super) constant: i128,
    /// Sorted, and without zeros.
    pub(super) terms: SmallVec<[(Unknown, i64); 4]>,
}

/// Keeps constants so far from the ends of `i128` that adding a bound of a type cannot overflow.
const CONSTANT_LIMIT: u128 = 1 << 120;

impl Form {
    pub(super) fn number(constant: i128) -> Self {
        Self { constant, terms: SmallVec::new() }
    }

    pub(super) fn unknown(unknown: Unknown) -> Self {
        Self { constant: 0, terms: smallvec![(unknown, 1)] }
    }

    pub(super) fn offset(&self, amount: i128) -> Self {
        Self { constant: self.constant + amount, terms: self.terms.clone() }
    }

    pub(super) fn negated(&self) -> Self {
        let terms = self.terms.iter().map(|&(unknown, factor)| (unknown, -factor)).collect();
        Self { constant: -self.constant, terms }
    }

    pub(super) fn factor_of(&self, unknown: Unknown) -> i64 {
        self.terms.iter().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    pub(super) fn times(&self, factor: i128) -> Option<Self> {
        Self::number(0).plus(self, factor)
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.clone().plus(other, -1)
    }

    /// `self + other * factor`.
    pub(super) fn plus(mut self, other: &Self, factor: i128) -> Option<Self> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for &(unknown, own) in &other.terms {
            let place = self.terms.partition_point(|term| term.0 < unknown);
            if self.terms.get(place).is_none_or(|term| term.0 != unknown) {
                self.terms.insert(place, (unknown, 0));
            }
            let sum = factor.checked_mul(own.into())?.checked_add(self.terms[place].1.into())?;
            match i64::try_from(sum).ok().filter(|&sum| sum != i64::MIN)? {
                0 => drop(self.terms.remove(place)),
                sum => self.terms[place].1 = sum,
            }
        }
        (self.constant.unsigned_abs() < CONSTANT_LIMIT).then_some(self)
    }

    /// The strongest form that is not negative whenever this one is not: `2x - 1` gives `x - 1`.
    pub(super) fn tightened(mut self) -> Self {
        let divisor = self.terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.abs()));
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor.into());
        }
        self
    }
}

pub(super) fn gcd(mut first: i64, mut second: i64) -> i64 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}
