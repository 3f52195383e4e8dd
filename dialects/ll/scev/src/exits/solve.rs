//! Solving "stay while `counter` compares so with `limit`" for the iteration in which that fails.
//!
//! The test is a branch, so whenever it runs its operands are not poison and their flags hold.
//! That says nothing of iterations which leave elsewhere first, and no count here depends on it.

use std::cmp::Ordering;

use phiral_ll::prelude::*;
use phiral_ll_loops::Effects;
use phiral_sdk::{Ir, Loop, Value};

use super::Count;
use crate::read::is_exact;
use crate::{Expr, Facts, Interval, Node, Recurrence, ScalarEvolution, Sign};

/// How many ops between a test and its counter are looked through.
const DEPTH: u32 = 4;

#[derive(Clone, Copy)]
struct Test {
    predicate: IntPredicate,
    counter: Recurrence,
    limit: Expr,
    /// For each reading: whether the counter is sure not to wrap, going down and going up.
    is_steady: [[bool; 2]; 2],
    /// Whether the loop has no other exit edge.
    is_only: bool,
}

impl ScalarEvolution {
    pub(super) fn solve(
        &mut self,
        ir: &Ir,
        of: Loop,
        mut predicate: IntPredicate,
        mut operands: [Value; 2],
        is_only: bool,
    ) -> Count {
        let [Some(mut left), Some(mut right)] = operands.map(|it| self.of(ir, it)) else {
            return Count::Unknown;
        };
        let is_counter = |expr| self.as_affine(expr).is_some_and(|found| found.of == of);
        if self.is_invariant(left, of) || !is_counter(left) && is_counter(right) {
            (left, right, predicate) = (right, left, predicate.swapped());
            operands.reverse();
        }
        let test = self.state_test(ir, of, predicate, operands[0], [left, right], is_only);
        let count = test.map_or(Count::Unknown, |test| self.count(ir, test, operands[1]));
        if matches!(count, Count::Exactly(_)) {
            return count;
        }
        self.simulate_test(ir, of, predicate, left, right).unwrap_or(count)
    }

    fn state_test(
        &mut self,
        ir: &Ir,
        of: Loop,
        mut predicate: IntPredicate,
        value: Value,
        [mut left, mut limit]: [Expr; 2],
        is_only: bool,
    ) -> Option<Test> {
        let mut is_steady =
            Sign::BOTH.map(|sign| self.steady_directions(ir, of, value, sign, DEPTH));
        if predicate.is_equality() && !self.is_invariant(limit, of) {
            (left, limit) = (self.subtract(left, limit), self.constant(0, self.width(left)));
            is_steady = [[false; 2]; 2];
        }
        if let Node::Extend(sign, narrow) = self.node(left) {
            let (found, width) = (self.as_affine(narrow)?, self.width(narrow));
            is_steady = [[false; 2]; 2];
            // A limit beyond the narrow type is never reached.
            let needs_to_fit =
                sign == Sign::Unsigned && matches!(predicate, IntPredicate::Ult | IntPredicate::Ne);
            if self.is_invariant(limit, of)
                && (self.facts_on_entry(ir, of)?.is_within(
                    limit,
                    sign,
                    Interval::full(sign, width),
                ) || needs_to_fit && is_only && self.must_end(ir, of))
            {
                (left, limit) = (narrow, self.resize(limit, sign, width));
                predicate = if sign == Sign::Unsigned { predicate.unsigned() } else { predicate };
            } else if self.never_wraps(ir, narrow, sign) {
                let start = self.resize(found.start, sign, self.width(left));
                let step = self.resize(found.step, Sign::Signed, self.width(left));
                left = self.recurrence(found.of, start, step);
            }
        }
        let counter = self.as_affine(left).filter(|found| found.of == of)?;
        Some(Test { predicate, counter, limit, is_steady, is_only })
    }

    /// Whether the flags of `value` rule out that it wraps, going down and going up.
    fn steady_directions(
        &mut self,
        ir: &Ir,
        of: Loop,
        value: Value,
        sign: Sign,
        depth: u32,
    ) -> [bool; 2] {
        let mut find = || {
            let op = ir.defining_op(value).filter(|_| depth > 0)?;
            let moving = match (ir.opcode(op)?, ir.operands(op)) {
                (Opcode::Phi, _) => {
                    let found = self.exact_increment(ir, op, sign).filter(|it| it.of == of)?;
                    let is_any = found.step_sign == Sign::Signed;
                    return Some([is_any || found.factor < 0, is_any || found.factor > 0]);
                }
                (Opcode::SExt, &[source]) if sign == Sign::Signed => source,
                (Opcode::ZExt, &[source]) => {
                    return Some(self.steady_directions(ir, of, source, Sign::Unsigned, depth - 1));
                }
                (Opcode::GetElementPtr, &[base, index]) if self.is_fixed(ir, of, index) => {
                    self.exact_stride(ir, op, sign).map(|_| base)?
                }
                _ if !is_exact(ir, op, sign) => return None,
                (Opcode::Add | Opcode::Sub, &[moving, fixed]) if self.is_fixed(ir, of, fixed) => {
                    moving
                }
                (Opcode::Add, &[fixed, moving]) if self.is_fixed(ir, of, fixed) => moving,
                _ => return None,
            };
            Some(self.steady_directions(ir, of, moving, sign, depth - 1))
        };
        find().unwrap_or([false; 2])
    }

    fn is_fixed(&mut self, ir: &Ir, of: Loop, value: Value) -> bool {
        self.of(ir, value).is_some_and(|expr| self.is_invariant(expr, of))
    }

    /// An inner loop counts as doing anything, since it may never finish.
    fn does_at_most(&self, ir: &Ir, of: Loop, most: Effects) -> bool {
        let loops = self.nest.loops();
        let is_innermost = loops.own_blocks(of).len() == loops.blocks(of).len();
        is_innermost && self.nest.does_at_most(ir, of, most)
    }

    /// Whether it is undefined for the loop never to take an exit edge.
    fn must_end(&self, ir: &Ir, of: Loop) -> bool {
        self.nest.must_progress(ir, of) && self.does_at_most(ir, of, Effects::Writes)
    }

    fn count(&mut self, ir: &Ir, test: Test, limit_value: Value) -> Count {
        let Test { predicate, counter, limit, .. } = test;
        let is_fixed = self.is_invariant(limit, counter.of);
        let count = match Sign::of(predicate) {
            Some(sign) if is_fixed => self.count_to_limit(ir, test, sign, Some(limit_value)),
            Some(sign) => {
                let range = self.bounds(limit).get(sign);
                let furthest = if predicate.holds(Ordering::Less) { range.high } else { range.low };
                let limit = self.constant(furthest, self.width(limit));
                match self.count_to_limit(ir, Test { limit, is_only: false, ..test }, sign, None) {
                    Some(Count::Exactly(count)) => Some(Count::AtMost(count)),
                    count => count,
                }
            }
            None if predicate == IntPredicate::Ne => self.count_to_equal(ir, test),
            None => self.count_to_unequal(test),
        };
        count.unwrap_or(Count::Unknown)
    }

    /// A counter that moves is equal to the limit in the first iteration at most.
    fn count_to_unequal(&mut self, Test { counter, limit, .. }: Test) -> Option<Count> {
        self.as_bits(counter.step)?;
        let (gap, one) = (self.subtract(counter.start, limit), self.constant(1, self.width(limit)));
        let differs = self.min(Sign::Unsigned, gap, one);
        Some(Count::Exactly(self.subtract(one, differs)))
    }

    fn count_to_equal(&mut self, ir: &Ir, test: Test) -> Option<Count> {
        let Recurrence { of, start, step } = test.counter;
        let step = self.as_number(step, Sign::Signed)?;
        let distance = self.subtract(test.limit, start);
        let (distance, stride) = (self.scale(distance, step.signum()), step.unsigned_abs() as u64);
        let twos = stride.trailing_zeros();
        let is_reached = self.bounds(distance).zeros >= twos;
        // A counter that stepped over the limit would go on until it wrapped, or for ever.
        let is_steady = test.is_steady.iter().any(|directions| directions[usize::from(step > 0)]);
        let (distance, stride) = if is_reached && stride.is_power_of_two()
            || test.is_only && is_steady && self.does_at_most(ir, of, Effects::Visible)
        {
            (distance, stride)
        } else if is_reached || test.is_only && self.must_end(ir, of) {
            (self.scale(distance, inverse(stride >> twos).into()), 1 << twos)
        } else {
            return None;
        };
        let stride = self.constant(stride.into(), self.width(distance));
        Some(Count::Exactly(self.divide(distance, stride)))
    }

    fn count_to_limit(
        &mut self,
        ir: &Ir,
        test: Test,
        sign: Sign,
        value: Option<Value>,
    ) -> Option<Count> {
        let Test { predicate, counter: Recurrence { of, mut start, step }, mut limit, .. } = test;
        let (width, is_up) = (self.width(start), predicate.holds(Ordering::Less));
        let (direction, room) = (if is_up { 1 } else { -1 }, Interval::full(sign, width));
        let ends = if is_up { [room.low, room.high] } else { [room.high, room.low] };
        let [near_end, far_end] = ends.map(|end| self.constant(end, width));
        let strict = sign.apply(if is_up { IntPredicate::Ult } else { IntPredicate::Ugt });
        let (stride, zero) = (self.scale(step, direction), self.constant(0, width));

        let mut facts = self.facts_on_entry(ir, of)?;
        if let Some(value) = value {
            facts.trust(value, sign);
        }
        let first = facts.decides(predicate, start, limit);
        if first == Some(false) {
            return Some(Count::Exactly(zero));
        }
        if facts.as_number(stride, Sign::Signed) == Some(-1) && predicate == strict {
            // Moving away from the limit, it stays until it wraps to the far end.
            let distance = facts.subtract(start, far_end);
            let distance = facts.scale(distance, direction);
            return Some(if first.is_some() { Count::Exactly } else { Count::AtMost }(distance));
        }
        if !facts.proves(IntPredicate::Sgt, stride, zero) {
            return None;
        }
        let is_steady = |facts: &mut Facts<'_>| {
            let has_flags = |sign: Sign| test.is_steady[sign as usize][usize::from(is_up)];
            has_flags(sign)
                || is_up && has_flags(Sign::Signed) && facts.is_non_negative(test.counter.start)
                || test.is_only
                    && facts.as_bits(stride).is_some_and(u64::is_power_of_two)
                    && facts.must_end(ir, of)
        };
        if predicate != strict {
            if facts.proves(strict, limit, far_end) || test.is_only && facts.must_end(ir, of) {
                limit = facts.offset(limit, direction);
            } else if is_steady(&mut facts) && facts.proves(strict, near_end, start) {
                start = facts.offset(start, -direction);
            } else {
                return None;
            }
        }
        let slack = facts.offset(stride, -1);
        let last_limit = facts.add_multiple(far_end, slack, -direction);
        let or_equal = strict.swapped().inverse();
        if !(facts.proves(or_equal, limit, last_limit) || is_steady(&mut facts)) {
            return None;
        }
        if first.is_none() && !facts.proves(or_equal, start, limit) {
            limit =
                if is_up { facts.max(sign, limit, start) } else { facts.min(sign, limit, start) };
        }
        let distance = facts.subtract(limit, start);
        let distance = facts.scale(distance, direction);
        Some(Count::Exactly(divide_rounding_up(&mut facts, distance, stride)))
    }
}

fn divide_rounding_up(facts: &mut Facts<'_>, distance: Expr, stride: Expr) -> Expr {
    let slack = facts.offset(stride, -1);
    if facts.as_bits(slack) == Some(0) {
        return distance;
    }
    if facts.cannot_wrap(Opcode::Add, Sign::Unsigned, distance, slack) {
        let padded = facts.add(distance, slack);
        return facts.divide(padded, stride);
    }
    let width = facts.width(distance);
    let one = facts.constant(1, width);
    let is_positive = facts.proves(IntPredicate::Uge, distance, one);
    let first = if is_positive { one } else { facts.min(Sign::Unsigned, distance, one) };
    let rest = facts.subtract(distance, first);
    let others = facts.divide(rest, stride);
    facts.add(first, others)
}

/// The number that gives 1 when multiplied by `odd`. Each round doubles the bits that are right.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}
