//! Bounding a linear form from linear facts.
//!
//! The search cancels one unknown at a time, against a fact or against the unknown's own range.
//! It stops after a fixed amount of work, so a bound is always true and not always the best.

use super::form::{Form, Unknown, gcd, product};
use crate::Interval;

/// What stands for "no bound".
const FAR: i128 = 1 << 124;
/// How many facts one proof may chain.
const DEPTH: u32 = 4;
/// How many forms one question may look at.
const STEPS: u32 = 96;

/// A set of facts, a bit each.
type FactSet = u64;

struct Variable {
    range: Interval,
    /// The facts that bound it from above, and from below.
    bounded_by: [FactSet; 2],
    choice: Option<Box<Choice>>,
}

/// The unknown is the greater or the lesser of two forms.
struct Choice {
    is_max: bool,
    cases: [Form; 2],
}

struct Effort {
    /// How many more forms may be looked at.
    steps: u32,
    /// Whether a bound that falls short of the goal is of use.
    wants_any_bound: bool,
}

pub(super) struct Solver {
    variables: Vec<Variable>,
    /// None of these is negative.
    facts: Vec<Form>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { variables: Vec::with_capacity(12), facts: Vec::with_capacity(12) }
    }
}

impl Solver {
    pub(super) fn unknown(&mut self, range: Interval) -> Form {
        self.variables.push(Variable { range, bounded_by: [0; 2], choice: None });
        Form::unknown(self.variables.len() - 1)
    }

    /// A new unknown that equals the greater, or the lesser, of `cases`.
    pub(super) fn extreme(&mut self, range: Interval, is_max: bool, cases: [Form; 2]) -> Form {
        let form = self.unknown(range);
        for case in &cases {
            let (lesser, greater) = if is_max { (case, &form) } else { (&form, case) };
            self.assume_ordered(lesser, greater, 0);
        }
        let last = self.variables.len() - 1;
        self.variables[last].choice = Some(Box::new(Choice { is_max, cases }));
        form
    }

    /// Records that `form` is not negative.
    pub(super) fn assume(&mut self, form: Form) {
        let form = form.tightened();
        let mut terms = form.terms();
        match (terms.next(), terms.len()) {
            (None, _) => {}
            (Some((unknown, 1)), 0) => self.restrict(unknown, Interval::new(-form.constant, FAR)),
            (Some((unknown, _)), 0) => self.restrict(unknown, Interval::new(-FAR, form.constant)),
            _ if self.plain_low(&form) >= 0 => {}
            _ => match self.facts.iter_mut().find(|known| known.has_terms_of(&form)) {
                Some(known) => known.constant = known.constant.min(form.constant),
                None => self.add_fact(form),
            },
        }
    }

    /// Records that `lesser + gap <= greater`.
    pub(super) fn assume_ordered(&mut self, lesser: &Form, greater: &Form, gap: i128) {
        if let Some(difference) = greater.minus(lesser) {
            self.assume(difference.offset(-gap));
        }
    }

    pub(super) fn assume_equal(&mut self, left: &Form, right: &Form) {
        self.assume_ordered(left, right, 0);
        self.assume_ordered(right, left, 0);
    }

    pub(super) fn assume_within(&mut self, form: &Form, range: Interval) {
        let mut terms = form.terms();
        match (terms.next(), terms.len()) {
            (None, _) => {}
            (Some((unknown, 1)), 0) => self.restrict(
                unknown,
                Interval::new(range.low - form.constant, range.high - form.constant),
            ),
            _ => {
                self.assume(form.offset(-range.low));
                self.assume(form.negated().offset(range.high));
            }
        }
    }

    fn restrict(&mut self, unknown: Unknown, range: Interval) {
        let known = &mut self.variables[unknown].range;
        *known = known.meet(range);
    }

    fn add_fact(&mut self, form: Form) {
        let Some(bit) = FactSet::checked_shl(1, self.facts.len() as u32) else { return };
        for (unknown, factor) in form.terms() {
            self.variables[unknown].bounded_by[usize::from(factor > 0)] |= bit;
        }
        self.facts.push(form);
    }

    pub(super) fn is_at_least(&self, form: &Form, goal: i128) -> bool {
        self.search(form, goal, DEPTH, 0, &mut Effort { steps: STEPS, wants_any_bound: false })
            >= goal
    }

    pub(super) fn is_at_most(&self, form: &Form, goal: i128) -> bool {
        self.is_at_least(&form.negated(), -goal)
    }

    pub(super) fn is_within(&self, form: &Form, range: Interval) -> bool {
        self.is_at_least(form, range.low) && self.is_at_most(form, range.high)
    }

    /// The tightest range that the search finds.
    pub(super) fn range(&self, form: &Form) -> Interval {
        let low = |form: &Form| {
            self.search(form, FAR, DEPTH, 0, &mut Effort { steps: STEPS, wants_any_bound: true })
        };
        Interval::new(low(form), -low(&form.negated()))
    }

    /// The range that the unknowns' own ranges give.
    pub(super) fn plain_range(&self, form: &Form) -> Interval {
        Interval::new(self.plain_low(form), -self.plain_low(&form.negated()))
    }

    #[inline]
    fn plain_low(&self, form: &Form) -> i128 {
        let add = |sum: i128, term| sum.checked_add(self.least_of(term)?);
        form.terms().try_fold(form.constant, add).map_or(-FAR, |low| low.clamp(-FAR, FAR))
    }

    fn least_of(&self, (unknown, factor): (Unknown, i64)) -> Option<i128> {
        let range = self.variables[unknown].range;
        product(if factor > 0 { range.low } else { range.high }, factor.into())
    }

    /// The choice that must be split to bound this term from below.
    fn split_for(&self, (unknown, factor): (Unknown, i64)) -> Option<&Choice> {
        self.variables[unknown].choice.as_deref().filter(|choice| choice.is_max == (factor < 0))
    }

    /// A lower bound of `form`, or `-FAR`. The search ends early once it reaches `goal`.
    #[inline]
    fn search(
        &self,
        form: &Form,
        goal: i128,
        depth: u32,
        used: FactSet,
        effort: &mut Effort,
    ) -> i128 {
        let plain = self.plain_low(form);
        if plain >= goal || depth == 0 || effort.steps == 0 {
            return plain;
        }
        let is_open = |term| self.usable(term, used) != 0 || self.split_for(term).is_some();
        // Nothing can cancel a closed term, so no bound is above this.
        let ceiling = || {
            let most = |(unknown, factor): (Unknown, i64)| match is_open((unknown, factor)) {
                true => self.least_of((unknown, -factor))?.checked_neg(),
                false => self.least_of((unknown, factor)),
            };
            form.terms().try_fold(form.constant, |sum, term| sum.checked_add(most(term)?))
        };
        match form.terms().rfind(|&term| is_open(term)) {
            Some(term) if effort.wants_any_bound || ceiling().is_none_or(|most| most >= goal) => {
                self.eliminate(form, term, goal, depth, used, effort).max(plain)
            }
            _ => plain,
        }
    }

    /// The facts not yet `used` that bound this term from below.
    fn usable(&self, (unknown, factor): (Unknown, i64), used: FactSet) -> FactSet {
        self.variables[unknown].bounded_by[usize::from(factor > 0)] & !used
    }

    /// The best that [`search`](Self::search) finds after each way to be rid of `term`.
    fn eliminate(
        &self,
        form: &Form,
        term: (Unknown, i64),
        goal: i128,
        depth: u32,
        used: FactSet,
        effort: &mut Effort,
    ) -> i128 {
        effort.steps -= 1;
        let (mut best, mut candidates) = (-FAR, self.usable(term, used));
        while candidates != 0 && best < goal {
            let index = candidates.ilog2();
            candidates ^= 1 << index;
            if let Some((rest, scale)) = cancel(form, &self.facts[index as usize], term) {
                let goal = product(goal - 1, scale).map_or(FAR, |it| it.clamp(-FAR, FAR)) + 1;
                let low = self.search(&rest, goal, depth - 1, used | 1 << index, effort);
                if low > -FAR {
                    best = best.max(if scale == 1 { low } else { -(-low).div_euclid(scale) });
                }
            }
        }
        let mut low_of = |replaced: Option<Form>, depth| {
            replaced.map_or(-FAR, |replaced| self.search(&replaced, goal, depth, used, effort))
        };
        if best < goal
            && let Some(Choice { cases: [first, second], .. }) = self.split_for(term)
        {
            let with = |case: &Form| form.at(term, 0)?.plus(case, term.1.into());
            best = best.max(low_of(with(first), depth - 1).min(low_of(with(second), depth - 1)));
        }
        if best < goal && form.terms().len() > 1 {
            let range = self.variables[term.0].range;
            let bound = if term.1 > 0 { range.low } else { range.high };
            best = best.max(low_of(form.at(term, bound), depth));
        }
        best
    }
}

/// `rest` and `scale` such that `scale * form >= rest`, where `rest` lacks the unknown of `term`.
fn cancel(form: &Form, fact: &Form, (unknown, factor): (Unknown, i64)) -> Option<(Form, i128)> {
    let (wanted, offered) = (factor.abs(), fact.factor_of(unknown).abs());
    if offered == 1 {
        return Some((form.plus(fact, (-wanted).into())?, 1));
    }
    let common = gcd(wanted, offered);
    let scale = i128::from(offered / common);
    Some((form.times(scale)?.plus(fact, (-wanted / common).into())?, scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_solution_is_within_the_range_found() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut sharpened = 0;
        for _ in 0..2000 {
            let mut solver = Solver::default();
            let point = [(); 4].map(|()| random.i128(-9..9));
            let unknowns = point.map(|_| solver.unknown(Interval::new(-9, 9)));
            let mut pick = || {
                let factors = point.map(|_| [0, 0, 0, 1, -1, 1, -1, 2, -3][random.usize(..9)]);
                let add = |sum: Form, (unknown, factor)| sum.plus(unknown, factor).unwrap();
                let form = unknowns.iter().zip(factors).fold(Form::number(0), add);
                (form, point.iter().zip(factors).map(|(x, factor)| x * factor).sum::<i128>())
            };
            for slack in [0, 1, 0, 2, 0] {
                let (form, value) = pick();
                solver.assume(form.offset(slack - value));
            }
            let (form, value) = pick();
            assert!(solver.range(&form).encloses(Interval::point(value)));
            sharpened += usize::from(solver.range(&form) != solver.plain_range(&form));
        }
        assert!(sharpened > 1000, "the facts helped only {sharpened} times");
    }
}
