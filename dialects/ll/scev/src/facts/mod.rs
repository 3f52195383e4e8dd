//! [`Facts`]: proving things about the values at one place.
//!
//! Machine integers are *lifted* to linear forms over the true integers, wherever it can be shown
//! that nothing wraps; what cannot be lifted becomes an unknown. A recurrence is its start plus its
//! step times the number of the iteration, which the loop's exits bound. Dominating branches add
//! inequalities, and a small solver does the rest.

mod flags;
mod form;
mod guards;
mod induction;
mod lift;
mod solver;

use std::cmp::Ordering;
use std::ops::{Deref, DerefMut};

use form::Form;
pub(crate) use guards::Guards;
use phiral_ll::prelude::*;
use phiral_sdk::{Block, Ir, Loop, Value};
use smallvec::SmallVec;
use solver::Solver;

use crate::expr::Mentions;
use crate::{Expr, Interval, ScalarEvolution, Sign};

/// How many of the nearest dominating branches are considered.
const GUARDS_SEEN: usize = 32;
/// How many of them one question takes in.
const GUARDS_USED: usize = 8;
/// How many expressions one [`Facts`] takes apart. Any more are unknowns.
const BUDGET: u32 = 48;

/// Where control is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Place {
    /// Anywhere in this block.
    In(Block),
    /// On the way from the first block to the second.
    Edge(Block, Block),
}

/// What a question is about.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Term {
    /// A value, which **from then on is taken not to be poison**, so that its flags count.
    Value(Value),
    /// An expression.
    Expr(Expr),
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Expr> for Term {
    fn from(expr: Expr) -> Self {
        Self::Expr(expr)
    }
}

/// What holds at one [`Place`]. All of [`ScalarEvolution`] is available through it.
///
/// An answer is true wherever no [`Term::Value`] asked about so far is poison. So use a new
/// `Facts` for each op that is to be rewritten.
pub struct Facts<'a> {
    scev: &'a mut ScalarEvolution,
    ir: &'a Ir,
    place: Place,
    solver: Solver,
    /// The dominating branches, nearest first, and for which readings each has been taken in.
    guards: SmallVec<[(u32, [bool; 2]); 8]>,
    lifted: Vec<Lifted>,
    /// The values whose flags have been taken in.
    trusted: SmallVec<[(Value, Sign); 8]>,
    /// For each loop the number of its iteration, and whether its exits bound that yet.
    iterations: SmallVec<[(Loop, Form, bool); 3]>,
    /// What the questions so far have been about.
    asked: Mentions,
    /// How many more expressions may be taken apart. That also bounds the recursion.
    budget: u32,
    unequal: SmallVec<[(Expr, Expr); 2]>,
}

/// In the reading `sign`, `expr` equals `form`.
struct Lifted {
    expr: Expr,
    sign: Sign,
    form: Form,
}

impl ScalarEvolution {
    /// What is known at `place`.
    pub fn facts_at<'a>(&'a mut self, ir: &'a Ir, place: Place) -> Facts<'a> {
        let innermost = match place {
            Place::In(block) => self.innermost_guard(ir, block),
            Place::Edge(from, to) => {
                let outer = self.innermost_guard(ir, from);
                self.guard_edge(ir, from, to, outer)
            }
        };
        let guards = std::iter::successors(innermost, |&guard| self.guard(guard).outer);
        Facts {
            guards: guards.take(GUARDS_SEEN).map(|guard| (guard, [false; 2])).collect(),
            scev: self,
            ir,
            place,
            solver: Solver::default(),
            lifted: Vec::with_capacity(10),
            trusted: SmallVec::new(),
            iterations: SmallVec::new(),
            asked: 0,
            budget: BUDGET,
            unequal: SmallVec::new(),
        }
    }

    /// What is known on entering the loop; none if several blocks enter it.
    pub fn facts_on_entry<'a>(&'a mut self, ir: &'a Ir, of: Loop) -> Option<Facts<'a>> {
        let edge = Place::Edge(self.nest.entering_block(of)?, self.nest.loops().header(of));
        Some(self.facts_at(ir, edge))
    }

    fn facts_on_backedge<'a>(&'a mut self, ir: &'a Ir, of: Loop) -> Option<Facts<'a>> {
        let edge = Place::Edge(self.nest.latch(of)?, self.nest.loops().header(of));
        Some(self.facts_at(ir, edge))
    }
}

impl Facts<'_> {
    /// Whether `left` and `right` are sure to be in this relation.
    pub fn proves(
        &mut self,
        predicate: IntPredicate,
        left: impl Into<Term>,
        right: impl Into<Term>,
    ) -> bool {
        let (left, right) = (left.into(), right.into());
        match Sign::of(predicate) {
            Some(sign) => self.is_ordered(predicate, sign, left, right) == Some(true),
            None => self.are_equal(left, right) == Some(predicate == IntPredicate::Eq),
        }
    }

    /// Whether they are in this relation or not, if either is sure.
    pub fn decides(
        &mut self,
        predicate: IntPredicate,
        left: impl Into<Term>,
        right: impl Into<Term>,
    ) -> Option<bool> {
        let (left, right) = (left.into(), right.into());
        if predicate.is_equality() {
            return self.are_equal(left, right).map(|it| it == (predicate == IntPredicate::Eq));
        }
        [true, false].into_iter().find(|&truth| {
            self.proves(if truth { predicate } else { predicate.inverse() }, left, right)
        })
    }

    /// The numbers that `term` may stand for; none if it has no expression.
    pub fn range(&mut self, term: impl Into<Term>, sign: Sign) -> Option<Interval> {
        let term = term.into();
        let (expr, [form]) = (self.expr(term)?, self.prepare([term], sign)?);
        Some(self.bounds(expr).get(sign).meet(self.solver.range(&form)))
    }

    /// Whether `term`, in the reading `sign`, is sure to be in `range`.
    pub fn is_within(&mut self, term: impl Into<Term>, sign: Sign, range: Interval) -> bool {
        let term = term.into();
        self.expr(term).is_some_and(|expr| range.encloses(self.bounds(expr).get(sign)))
            || self.prepare([term], sign).is_some_and(|[form]| self.fits(&form, range))
    }

    /// Whether `term` is sure to be the same number in both readings.
    pub fn is_non_negative(&mut self, term: impl Into<Term>) -> bool {
        let term = term.into();
        let Some(expr) = self.expr(term) else { return false };
        let range = Interval::new(0, Interval::full(Sign::Signed, self.width(expr)).high);
        self.is_within(term, Sign::Signed, range) || self.is_within(term, Sign::Unsigned, range)
    }

    /// Whether an `add`, `sub`, `mul` or `shl` of these operands is sure not to wrap.
    pub fn cannot_wrap(
        &mut self,
        opcode: Opcode,
        sign: Sign,
        left: impl Into<Term>,
        right: impl Into<Term>,
    ) -> bool {
        let terms = [left.into(), right.into()];
        let [Some(expr), Some(step)] = terms.map(|term| self.expr(term)) else { return false };
        let room = Interval::full(sign, self.width(expr));
        let Some([left, right]) = self.prepare(terms, sign) else { return false };
        match combine(opcode, &left, &right, self.width(expr)) {
            Some(result) => {
                self.fits(&result, room)
                    || opcode == Opcode::Add
                        && self.scev.no_increment_wraps(self.ir, expr, step, sign)
            }
            None if opcode == Opcode::Mul => {
                let [left, right] = [left, right].map(|form| room.meet(self.solver.range(&form)));
                left.times(right).is_some_and(|product| room.encloses(product))
            }
            None => false,
        }
    }

    /// Takes it as given that `left` and `right` are in this relation.
    pub fn assume(
        &mut self,
        predicate: IntPredicate,
        left: impl Into<Term>,
        right: impl Into<Term>,
    ) {
        let terms = [left.into(), right.into()];
        for sign in Sign::BOTH.into_iter().filter(|&it| Sign::of(predicate) != Some(it.other())) {
            self.prepare(terms, sign);
            self.record(predicate, sign, terms);
        }
    }

    /// Takes it as given that `condition`, an `i1`, is `truth`.
    pub fn assume_condition(&mut self, condition: Value, truth: bool) {
        for (compare, predicate) in guards::comparisons(self.ir, condition, truth) {
            self.assume(predicate, compare.lhs(self.ir), compare.rhs(self.ir));
        }
    }

    /// Takes it as given that `value` is not poison.
    pub(crate) fn trust(&mut self, value: Value, sign: Sign) {
        if self.ir.defining_op(value).is_some() {
            self.prepare([value.into()], sign);
        }
    }

    fn expr(&mut self, term: Term) -> Option<Expr> {
        match term {
            Term::Value(value) => self.scev.of(self.ir, value),
            Term::Expr(expr) => Some(expr),
        }
    }

    fn form(&mut self, term: Term, sign: Sign) -> Option<Form> {
        match term {
            Term::Value(value) => self.lift_value(value, sign),
            Term::Expr(expr) => Some(self.lift(expr, sign)),
        }
    }

    /// Takes in the guards that bear on `terms`, and lifts those.
    fn prepare<const N: usize>(&mut self, terms: [Term; N], sign: Sign) -> Option<[Form; N]> {
        let mut mentions = 0;
        for term in terms {
            let expr = self.expr(term)?;
            mentions |= self.entry(expr).mentions;
        }
        self.asked |= mentions;
        self.take_in_guards(mentions, sign);
        Some(terms.map(|term| self.form(term, sign).expect("it has an expression")))
    }

    /// Records the guards that mention any of `wanted`, or what those mention, outermost first.
    /// An equality is recorded in the reading `sign`.
    fn take_in_guards(&mut self, mut wanted: Mentions, sign: Sign) {
        let mut chosen = SmallVec::<[(usize, bool); GUARDS_USED]>::new();
        for _ in 0..2 {
            let sought = wanted;
            for (position, (guard, taken)) in self.guards.iter_mut().enumerate() {
                if taken[sign as usize] || sought == 0 || chosen.len() == GUARDS_USED {
                    continue;
                }
                let mentions = self.scev.guard_mentions(self.ir, *guard);
                if mentions & sought != 0 {
                    chosen.push((position, taken[sign.other() as usize]));
                    (taken[sign as usize], wanted) = (true, wanted | mentions);
                }
            }
            if wanted == sought {
                break;
            }
        }
        chosen.sort_unstable();
        for (position, is_repeat) in chosen.into_iter().rev() {
            for (compare, predicate) in self.guard(self.guards[position].0).comparisons(self.ir) {
                let terms = [compare.lhs(self.ir), compare.rhs(self.ir)].map(Term::Value);
                let is_either = self.ir.flags(compare).contains(Flags::SAMESIGN);
                match Sign::of(predicate).filter(|_| !is_either) {
                    Some(_) if is_repeat => {}
                    own => self.record(predicate, own.unwrap_or(sign), terms),
                }
            }
        }
    }

    fn record(&mut self, predicate: IntPredicate, sign: Sign, [left, right]: [Term; 2]) {
        let (Some(first), Some(second)) = (self.form(left, sign), self.form(right, sign)) else {
            return;
        };
        let gap = i128::from(!predicate.holds(Ordering::Equal));
        match [Ordering::Less, Ordering::Greater].map(|order| predicate.holds(order)) {
            [true, false] => self.solver.assume_ordered(&first, &second, gap),
            [false, true] => self.solver.assume_ordered(&second, &first, gap),
            [false, false] => self.solver.assume_equal(&first, &second),
            [true, true] => {
                let pair = self.expr(left).zip(self.expr(right));
                self.unequal.extend(pair);
                let Some(difference) = first.minus(&second) else { return };
                if self.solver.is_at_least(&difference, 0) {
                    self.solver.assume(difference.offset(-1));
                } else if self.solver.is_at_most(&difference, 0) {
                    self.solver.assume(difference.negated().offset(-1));
                }
            }
        }
    }

    fn is_ordered(
        &mut self,
        predicate: IntPredicate,
        sign: Sign,
        left: Term,
        right: Term,
    ) -> Option<bool> {
        let (first, second) = (self.expr(left)?, self.expr(right)?);
        if let Some(order) = self.order(sign, first, second) {
            return Some(predicate.holds(order));
        }
        let terms = if predicate.holds(Ordering::Less) { [left, right] } else { [right, left] };
        let [lesser, greater] = self.prepare(terms, sign)?;
        let (room, gap) = (greater.minus(&lesser)?, (!predicate.holds(Ordering::Equal)).into());
        let holds = |facts: &Self| facts.solver.is_at_least(&room, gap);
        (holds(self) || self.join_readings() && holds(self)).then_some(true)
    }

    fn are_equal(&mut self, left: Term, right: Term) -> Option<bool> {
        let (first, second) = (self.expr(left)?, self.expr(right)?);
        let difference = self.subtract(first, second);
        match self.bounds(difference).get(Sign::Unsigned) {
            Interval { high: 0, .. } => return Some(true),
            Interval { low: 1.., .. } => return Some(false),
            _ => {}
        }
        for sign in [Sign::Signed, Sign::Unsigned] {
            let [left, right] = self.prepare([left, right], sign)?;
            let Some(gap) = left.minus(&right) else { continue };
            if self.solver.is_at_least(&gap, 1) || self.solver.is_at_most(&gap, -1) {
                return Some(false);
            }
            if self.solver.is_within(&gap, Interval::point(0)) {
                return Some(true);
            }
        }
        let is_known = self.unequal.clone().into_iter().any(|(one, other)| {
            self.subtract(one, other) == difference || self.subtract(other, one) == difference
        });
        is_known.then_some(false)
    }

    fn fits(&mut self, form: &Form, range: Interval) -> bool {
        self.solver.is_within(form, range)
            || self.join_readings() && self.solver.is_within(form, range)
    }
}

/// The true result of arithmetic on `width` bits, if that is linear.
fn combine(opcode: Opcode, left: &Form, right: &Form, width: u32) -> Option<Form> {
    match opcode {
        Opcode::Add | Opcode::Or => left.plus(right, 1),
        Opcode::Sub => left.minus(right),
        Opcode::Mul if let Some(factor) = left.as_number() => right.times(factor),
        Opcode::Mul => left.times(right.as_number()?),
        Opcode::Shl => {
            left.times(1 << right.as_number().filter(|it| (0..width.into()).contains(it))?)
        }
        _ => None,
    }
}

impl Deref for Facts<'_> {
    type Target = ScalarEvolution;

    fn deref(&self) -> &ScalarEvolution {
        self.scev
    }
}

impl DerefMut for Facts<'_> {
    fn deref_mut(&mut self) -> &mut ScalarEvolution {
        self.scev
    }
}
