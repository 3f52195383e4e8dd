//! Lifting an expression to the true integer that it stands for.
//!
//! Most rules build a form that is right modulo the width, and keep it if it fits the type.

use phiral_sdk::Loop;

use super::form::Form;
use super::{Facts, Lifted, Place};
use crate::{Expr, Interval, Node, Recurrence, Sign};

/// More iterations than any run has.
const ENDLESS: i128 = 1 << 80;
/// How many exits of one loop bound its iterations.
const EXITS_USED: usize = 6;
/// How many loops have their iterations bounded. A count may bring in the loop around its own.
const LOOPS_USED: usize = 3;

impl Facts<'_> {
    pub(super) fn known(&self, expr: Expr, sign: Sign) -> Option<&Form> {
        let found = self.lifted.iter().find(|it| it.expr == expr && it.sign == sign);
        found.map(|lifted| &lifted.form)
    }

    /// Records that `expr` equals `form`, which is therefore in the range of the type.
    pub(super) fn identify(&mut self, expr: Expr, sign: Sign, form: Form) -> Form {
        let range = self.bounds(expr).get(sign);
        self.solver.assume_within(&form, range);
        match self.lifted.iter_mut().find(|it| it.expr == expr && it.sign == sign) {
            Some(old) => self.solver.assume_equal(&std::mem::replace(&mut old.form, form), &form),
            None => self.lifted.push(Lifted { expr, sign, form }),
        }
        form
    }

    pub(super) fn lift(&mut self, expr: Expr, sign: Sign) -> Form {
        if let Some(number) = self.as_number(expr, sign) {
            return Form::number(number);
        }
        if let Some(known) = self.known(expr, sign) {
            return *known;
        }
        let other = self.known(expr, sign.other()).copied();
        let form = other.and_then(|other| self.fitted(other, expr, sign));
        let form = form.or_else(|| self.take_apart(expr, sign));
        let form = form.unwrap_or_else(|| self.unknown(expr, sign));
        self.identify(expr, sign, form)
    }

    fn unknown(&mut self, expr: Expr, sign: Sign) -> Form {
        let range = self.bounds(expr).get(sign);
        self.solver.unknown(range)
    }

    /// Equates the two readings of whatever has since been shown not to be negative.
    pub(super) fn join_readings(&mut self) -> bool {
        let mut is_new = false;
        for index in 0..self.lifted.len() {
            let Lifted { expr, sign: Sign::Signed, form: signed } = &self.lifted[index] else {
                continue;
            };
            let Some(unsigned) = self.known(*expr, Sign::Unsigned).filter(|&it| it != signed)
            else {
                continue;
            };
            let greatest = Interval::full(Sign::Signed, self.width(*expr)).high;
            if self.solver.is_at_least(signed, 0) || self.solver.is_at_most(unsigned, greatest) {
                self.identify(*expr, Sign::Signed, *unsigned);
                is_new = true;
            }
        }
        is_new
    }

    /// Given a form that equals `expr` modulo its width, the one that equals it.
    pub(super) fn fitted(&mut self, form: Form, expr: Expr, sign: Sign) -> Option<Form> {
        let (room, modulus) = (Interval::full(sign, self.width(expr)), 1 << self.width(expr));
        let form = match self.solver.plain_range(&form) {
            range if room.encloses(range) => return Some(form),
            range if range.high < room.low => form.offset(modulus),
            range if range.low > room.high => form.offset(-modulus),
            _ => form,
        };
        self.solver.is_within(&form, room).then_some(form)
    }

    fn take_apart(&mut self, expr: Expr, sign: Sign) -> Option<Form> {
        self.budget = self.budget.checked_sub(self.node(expr).operands().count().min(1) as u32)?;
        let form = match self.node(expr) {
            Node::Constant(_) | Node::Value(_) => return None,
            Node::Recurrence(recurrence) => return self.lift_recurrence(expr, recurrence, sign),
            Node::Product(left, right) if self.as_bits(right).is_none() => {
                return self.lift_product(expr, left, right, sign);
            }
            Node::Sum(..) | Node::Product(..) => {
                let found = [sign, sign.other()].into_iter().find_map(|reading| {
                    let sum = self.lift_terms(expr, reading)?;
                    self.fitted(sum, expr, sign)
                });
                return found.or_else(|| self.lift_around_part(expr, sign));
            }
            Node::Extend(own, operand) => self.lift(operand, own),
            Node::Truncate(operand) => self.lift(operand, sign),
            Node::Min(own, left, right) | Node::Max(own, left, right) if own == sign => {
                let cases = [self.lift(left, sign), self.lift(right, sign)];
                let is_max = matches!(self.node(expr), Node::Max(..));
                let range = self.bounds(expr).get(sign);
                return Some(self.solver.extreme(range, is_max, cases));
            }
            Node::Quotient(left, right) | Node::Remainder(left, right)
                if sign == Sign::Unsigned =>
            {
                return Some(self.lift_division(expr, left, right));
            }
            Node::Min(..) | Node::Max(..) | Node::Quotient(..) | Node::Remainder(..) => {
                self.lift(expr, sign.other())
            }
        };
        self.fitted(form, expr, sign)
    }

    fn lift_terms(&mut self, expr: Expr, sign: Sign) -> Option<Form> {
        let (terms, width) = (self.terms(expr), self.width(expr));
        let mut sum = Form::number(Sign::Signed.read(terms.constant, width));
        for (term, factor) in terms.multiples {
            sum = sum.plus(&self.lift(term, sign), Sign::Signed.read(factor, width))?;
        }
        Some(sum)
    }

    /// Lifts a sum as another that is lifted already, such as a guard's `n - 1`, plus the rest.
    fn lift_around_part(&mut self, expr: Expr, sign: Sign) -> Option<Form> {
        let terms = self.terms(expr).multiples.len();
        (0..self.lifted.len()).find_map(|index| {
            let Lifted { expr: part, sign: reading, .. } = self.lifted[index];
            if !matches!(self.node(part), Node::Sum(..))
                || self.has_recurrence(part)
                || self.width(part) != self.width(expr)
            {
                return None;
            }
            [1, -1].into_iter().find_map(|factor| {
                let rest = self.add_multiple(expr, part, -factor);
                (self.terms(rest).multiples.len() < terms).then_some(())?;
                let form =
                    self.lift_terms(rest, reading)?.plus(&self.lifted[index].form, factor)?;
                self.fitted(form, expr, sign)
            })
        })
    }

    fn lift_product(&mut self, expr: Expr, left: Expr, right: Expr, sign: Sign) -> Option<Form> {
        let [left, right] = [left, right].map(|factor| self.lift(factor, sign));
        let range = self.solver.plain_range(&left).times(self.solver.plain_range(&right))?;
        Interval::full(sign, self.width(expr)).encloses(range).then(|| self.solver.unknown(range))
    }

    fn lift_division(&mut self, expr: Expr, left: Expr, right: Expr) -> Form {
        let [dividend, divisor] = [left, right].map(|it| self.lift(it, Sign::Unsigned));
        let result = self.unknown(expr, Sign::Unsigned);
        self.solver.assume_ordered(&result, &dividend, 0);
        if matches!(self.node(expr), Node::Remainder(..)) {
            if self.solver.is_at_least(&divisor, 1) {
                self.solver.assume_ordered(&result, &divisor, 1);
            }
        } else if divisor.as_number() > Some(0)
            && let Some(rest) = dividend.plus(&result, -divisor.constant)
        {
            self.solver.assume_within(&rest, Interval::new(0, divisor.constant - 1));
        }
        result
    }

    /// `start + step * iteration`, if the step is a constant.
    pub(super) fn unrolled(&mut self, recurrence: Recurrence, sign: Sign) -> Option<Form> {
        let step = self.as_number(recurrence.step, Sign::Signed)?;
        let iteration = self.iteration(recurrence.of);
        self.lift(recurrence.start, sign).plus(&iteration, step)
    }

    fn lift_recurrence(&mut self, expr: Expr, recurrence: Recurrence, sign: Sign) -> Option<Form> {
        self.as_affine(expr)?;
        let unrolled = self.unrolled(recurrence, sign);
        let found = unrolled.and_then(|form| self.fitted(form, expr, sign));
        let found = found.or_else(|| self.lift_beside_sibling(expr, recurrence, sign));
        if found.is_some()
            || !self.scev.is_tested(self.ir, expr, Some(sign))
            || !self.scev.never_wraps(self.ir, expr, sign)
        {
            return found;
        }
        unrolled.or_else(|| {
            let (form, start) = (self.unknown(expr, sign), self.lift(recurrence.start, sign));
            let step = self.lift(recurrence.step, Sign::Signed);
            self.assume_monotonic(&form, &start, &step);
            Some(form)
        })
    }

    /// Records that `form` has come from `start` by adding `step` any number of times.
    pub(super) fn assume_monotonic(&mut self, form: &Form, start: &Form, step: &Form) {
        if self.solver.is_at_least(step, 0) {
            self.solver.assume_ordered(start, form, 0);
        } else if self.solver.is_at_most(step, 0) {
            self.solver.assume_ordered(form, start, 0);
        }
    }

    /// Lifts a recurrence as a fixed distance from another that takes the same steps.
    fn lift_beside_sibling(&mut self, expr: Expr, own: Recurrence, sign: Sign) -> Option<Form> {
        (0..self.lifted.len()).find_map(|index| {
            let Node::Recurrence(other) = self.node(self.lifted[index].expr) else { return None };
            if (other.of, other.step) != (own.of, own.step) || other.start == own.start {
                return None;
            }
            let sibling = self.lifted[index].form;
            let distance = self.subtract(own.start, other.start);
            let form = sibling.plus(&self.lift(distance, Sign::Signed), 1)?;
            self.fitted(form, expr, sign)
        })
    }

    /// How often the loop has gone round since it was last entered.
    pub(super) fn unbounded_iteration(&mut self, of: Loop) -> Form {
        if let Some(known) = self.iterations.iter().find(|known| known.0 == of) {
            return known.1;
        }
        let iteration = self.solver.unknown(Interval::new(0, ENDLESS));
        self.iterations.push((of, iteration, false));
        iteration
    }

    /// The same, with what the counts of the loop's exits say of it.
    pub(super) fn iteration(&mut self, of: Loop) -> Form {
        let iteration = self.unbounded_iteration(of);
        let has_room = self.iterations.iter().filter(|known| known.2).count() < LOOPS_USED;
        match self.iterations.iter_mut().find(|known| known.0 == of) {
            Some((.., is_bounded @ false)) if has_room => *is_bounded = true,
            _ => return iteration,
        }
        for exit in self.scev.exits(self.ir, of).take(EXITS_USED) {
            let mentions = self.entry(exit.count).mentions;
            self.take_in_guards(mentions, Sign::Unsigned);
            let count = self.lift(exit.count, Sign::Unsigned);
            let gap = i128::from(self.has_passed(of, exit.block));
            self.solver.assume_ordered(&iteration, &count, gap);
            // The solver finds this too, but at the price of a step in each search.
            let greatest = self.solver.plain_range(&count).high;
            self.solver.assume_ordered(&iteration, &Form::number(greatest), gap);
        }
        iteration
    }

    /// Whether this iteration has come to `exiting` and stayed in the loop.
    fn has_passed(&self, of: Loop, exiting: phiral_sdk::Block) -> bool {
        let (tree, loops) = (self.nest.dominators(), self.nest.loops());
        match self.place {
            Place::In(at) => at != exiting && tree.dominates(exiting, at) && loops.contains(of, at),
            Place::Edge(from, to) => tree.dominates(exiting, from) && loops.contains(of, to),
        }
    }

    /// Takes it as given that the loop has gone round at least once.
    pub fn assume_later_iteration(&mut self, of: Loop) {
        let iteration = self.iteration(of);
        self.solver.assume(iteration.offset(-1));
    }
}
