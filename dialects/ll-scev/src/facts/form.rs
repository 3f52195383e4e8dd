//! Linear forms over the true integers, in which nothing wraps.

/// An unknown integer of one [`Solver`](super::solver::Solver).
pub(super) type Unknown = usize;

/// How many unknowns a form may have.
const TERMS: usize = 5;
/// Keeps constants so far from the ends of `i128` that adding a bound of a type cannot overflow.
const CONSTANT_LIMIT: u128 = 1 << 120;

/// A constant plus multiples of unknowns. Arithmetic that does not fit gives no form.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Form {
    pub(super) constant: i128,
    /// The first `length` are sorted and have factors other than zero. The rest are all zeros.
    unknowns: [u32; TERMS],
    factors: [i64; TERMS],
    length: u32,
}

impl Form {
    pub(super) fn number(constant: i128) -> Self {
        Self { constant, unknowns: [0; TERMS], factors: [0; TERMS], length: 0 }
    }

    pub(super) fn unknown(unknown: Unknown) -> Self {
        let mut form = Self::number(0);
        (form.unknowns[0], form.factors[0], form.length) = (unknown as u32, 1, 1);
        form
    }

    /// Each unknown with its factor.
    pub(super) fn terms(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Unknown, i64)> + ExactSizeIterator {
        (0..self.length as usize).map(|at| (self.unknowns[at] as Unknown, self.factors[at]))
    }

    pub(super) fn as_number(&self) -> Option<i128> {
        (self.length == 0).then_some(self.constant)
    }

    pub(super) fn has_terms_of(&self, other: &Self) -> bool {
        self.unknowns == other.unknowns && self.factors == other.factors
    }

    pub(super) fn offset(&self, amount: i128) -> Self {
        Self { constant: self.constant + amount, ..*self }
    }

    pub(super) fn negated(&self) -> Self {
        Self { constant: -self.constant, factors: self.factors.map(|factor| -factor), ..*self }
    }

    pub(super) fn factor_of(&self, unknown: Unknown) -> i64 {
        self.terms().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    pub(super) fn times(&self, factor: i128) -> Option<Self> {
        Self::number(0).plus(self, factor)
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(other, -1)
    }

    /// `self + other * factor`.
    pub(super) fn plus(&self, other: &Self, factor: i128) -> Option<Self> {
        let mut sum = Self::number(self.constant.checked_add(product(other.constant, factor)?)?);
        let factor = if other.length == 0 { 0 } else { i64::try_from(factor).ok()? };
        let (mut own, mut others) = (0, 0);
        while own < self.length as usize || others < other.length as usize {
            let next = |form: &Self, at| {
                if at < form.length as usize { form.unknowns[at] } else { u32::MAX }
            };
            let (first, second) = (next(self, own), next(other, others));
            let mut total = 0i64;
            if first <= second {
                (total, own) = (self.factors[own], own + 1);
            }
            if second <= first {
                total = total.checked_add(other.factors[others].checked_mul(factor)?)?;
                others += 1;
            }
            if total != 0 {
                *sum.factors.get_mut(sum.length as usize).filter(|_| total != i64::MIN)? = total;
                sum.unknowns[sum.length as usize] = first.min(second);
                sum.length += 1;
            }
        }
        (sum.constant.unsigned_abs() < CONSTANT_LIMIT).then_some(sum)
    }

    /// The strongest form that is not negative whenever this one is not: `2x - 1` gives `x - 1`.
    pub(super) fn tightened(mut self) -> Self {
        if self.length > 0 && self.terms().all(|term| term.1.abs() > 1) {
            let divisor = self.terms().fold(0, |divisor, term| gcd(divisor, term.1.abs()));
            self.factors = self.factors.map(|factor| factor / divisor);
            self.constant = self.constant.div_euclid(divisor.into());
        }
        self
    }
}

/// A checked multiplication that is quick for the usual factors.
pub(super) fn product(number: i128, factor: i128) -> Option<i128> {
    match factor {
        1 => Some(number),
        -1 => number.checked_neg(),
        _ => number.checked_mul(factor),
    }
}

pub(super) fn gcd(mut first: i64, mut second: i64) -> i64 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}
