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
        let unknowns = self.unknowns[..self.length as usize].iter();
        unknowns.zip(&self.factors).map(|(&unknown, &factor)| (unknown as Unknown, factor))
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

    /// The form that this is where `unknown` equals `value`.
    pub(super) fn at(&self, (unknown, factor): (Unknown, i64), value: i128) -> Option<Self> {
        let mut rest = Self::number(self.constant.checked_add(product(value, factor.into())?)?);
        for (kept, factor) in self.terms().filter(|term| term.0 != unknown) {
            let at = rest.length as usize;
            (rest.unknowns[at], rest.factors[at], rest.length) =
                (kept as u32, factor, rest.length + 1);
        }
        (rest.constant.unsigned_abs() < CONSTANT_LIMIT).then_some(rest)
    }

    /// `self + other * factor`.
    #[inline]
    pub(super) fn plus(&self, other: &Self, factor: i128) -> Option<Self> {
        let constant = self.constant.checked_add(product(other.constant, factor)?)?;
        if constant.unsigned_abs() >= CONSTANT_LIMIT {
            None
        } else if other.length == 0 {
            Some(Self { constant, ..*self })
        } else if self.length == 0 && factor == 1 {
            Some(Self { constant, ..*other })
        } else {
            let mut sum = Self::number(constant);
            sum.merge(self, other, factor.try_into().ok()?)?;
            Some(sum)
        }
    }

    /// Takes the terms of `base + other * factor`.
    fn merge(&mut self, base: &Self, other: &Self, factor: i64) -> Option<()> {
        let mut push = |unknown: Unknown, factor: i64| {
            if factor != 0 {
                let at = self.length as usize;
                *self.factors.get_mut(at).filter(|_| factor != i64::MIN)? = factor;
                (self.unknowns[at], self.length) = (unknown as u32, self.length + 1);
            }
            Some(())
        };
        let mut own = base.terms().peekable();
        for (unknown, multiple) in other.terms() {
            let mut total = multiple.checked_mul(factor)?;
            while let Some((earlier, factor)) = own.next_if(|term| term.0 <= unknown) {
                if earlier == unknown {
                    total = total.checked_add(factor)?;
                } else {
                    push(earlier, factor)?;
                }
            }
            push(unknown, total)?;
        }
        own.try_for_each(|(unknown, factor)| push(unknown, factor))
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
#[inline]
pub(super) fn product(number: i128, factor: i128) -> Option<i128> {
    match factor {
        1 => Some(number),
        -1 => number.checked_neg(),
        _ if let (Ok(number), Ok(factor)) = (i64::try_from(number), i64::try_from(factor)) => {
            Some(i128::from(number) * i128::from(factor))
        }
        _ => number.checked_mul(factor),
    }
}

pub(super) fn gcd(mut first: i64, mut second: i64) -> i64 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}
