//! Turning an expression back into ops: first a plan with a cost, then the ops.
//!
//! Invariant: what is built cannot trap and has no flags, so it may run anywhere that its leaves
//! are available. It is not poison unless a witness is, and it never adds a counter.

mod build;
mod defined;

use std::rc::Rc;

pub use build::Expansion;
use build::Step;
pub use defined::{Defined, provenance};
use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Value};

use crate::{Expr, Node, Recurrence, ScalarEvolution, Sign};

/// A plan with more steps than this is given up.
const STEPS: usize = 64;

/// Plans how to compute an expression at one place.
pub struct Expander<'a> {
    scev: &'a mut ScalarEvolution,
    ir: &'a Ir,
    before: Op,
    defined: &'a Defined,
    /// The defined values that are available, with their expressions.
    at_hand: Vec<(Expr, Value)>,
    steps: Vec<Step>,
    planned: Vec<(Expr, usize)>,
}

impl<'a> Expander<'a> {
    /// Plans for the place just before the op `before`, which is no phi and no pad. The result is
    /// to matter only where the witnesses of `defined` are not poison; other leaves are frozen.
    pub fn new(
        scev: &'a mut ScalarEvolution,
        ir: &'a Ir,
        before: Op,
        defined: &'a Defined,
    ) -> Self {
        let nest = Rc::clone(&scev.nest);
        let usable = defined.values().iter().filter(|&&value| nest.is_usable_at(ir, value, before));
        let at_hand = usable.filter_map(|&value| Some((scev.of(ir, value)?, value))).collect();
        Self { scev, ir, before, defined, at_hand, steps: Vec::new(), planned: Vec::new() }
    }

    /// A plan for `expr` as an integer; none if it needs something that is not available.
    pub fn integer(mut self, expr: Expr) -> Option<Expansion> {
        let result = self.plan(expr)?;
        Some(self.finish(result))
    }

    /// A plan for `expr` with the type of `model`. If that is a pointer, so is the result, and it
    /// is derived from the same object.
    pub fn like(mut self, expr: Expr, model: Value) -> Option<Expansion> {
        if !self.ir.type_of(model).is_pointer() {
            return self.integer(expr);
        }
        let base = provenance(self.ir, model, |value| self.is_usable(value));
        let base = base.filter(|&it| self.is_usable(it) && self.defined.contains(self.ir, it))?;
        let address = self.scev.of(self.ir, base)?;
        let (offset, mut result) =
            (self.scev.subtract(expr, address), self.push(Step::Existing(base))?);
        if self.scev.as_bits(offset) != Some(0) {
            let offset = self.plan(offset)?;
            result = self.push(Step::Offset(result, offset))?;
        }
        Some(self.finish(result))
    }

    fn finish(self, result: usize) -> Expansion {
        Expansion {
            nest: Rc::clone(&self.scev.nest),
            before: self.before,
            steps: self.steps,
            result,
        }
    }

    fn is_usable(&self, value: Value) -> bool {
        self.scev.nest.is_usable_at(self.ir, value, self.before)
    }

    fn push(&mut self, step: Step) -> Option<usize> {
        self.steps.push(step);
        (self.steps.len() <= STEPS).then_some(self.steps.len() - 1)
    }

    fn number(&mut self, number: i128, width: u32) -> Option<usize> {
        self.push(Step::Constant(number, width))
    }

    fn plan(&mut self, expr: Expr) -> Option<usize> {
        if let Some(&(_, step)) = self.planned.iter().find(|planned| planned.0 == expr) {
            return Some(step);
        }
        let at_hand = self.at_hand.iter().filter(|found| found.0 == expr).map(|found| found.1);
        let step = match at_hand.min_by_key(|&value| self.ir.type_of(value).is_pointer()) {
            Some(value) if self.scev.as_bits(expr).is_none() => self.existing(value, expr, true)?,
            _ => self.compose(expr)?,
        };
        self.planned.push((expr, step));
        Some(step)
    }

    fn existing(&mut self, value: Value, expr: Expr, is_defined: bool) -> Option<usize> {
        let mut step = self.push(Step::Existing(value))?;
        if self.ir.type_of(value).is_pointer() {
            step = self.push(Step::Cast(Opcode::PtrToInt, step, self.scev.width(expr)))?;
        }
        if is_defined { Some(step) } else { self.push(Step::Freeze(step)) }
    }

    fn compose(&mut self, expr: Expr) -> Option<usize> {
        let width = self.scev.width(expr);
        let step = match self.scev.node(expr) {
            Node::Constant(bits) => Step::Constant(bits.into(), width),
            Node::Value(value) if self.is_usable(value) => {
                return self.existing(value, expr, self.defined.contains(self.ir, value));
            }
            Node::Value(_) => return None,
            Node::Product(left, right) if self.scev.as_bits(right).is_none() => {
                Step::Binary(Opcode::Mul, self.plan(left)?, self.plan(right)?)
            }
            Node::Sum(..) | Node::Product(..) => return self.compose_sum(expr),
            Node::Quotient(left, right) => self.division(Opcode::UDiv, left, right)?,
            Node::Remainder(left, right) => self.division(Opcode::URem, left, right)?,
            Node::Truncate(operand) => Step::Cast(Opcode::Trunc, self.plan(operand)?, width),
            Node::Extend(Sign::Signed, operand) => {
                Step::Cast(Opcode::SExt, self.plan(operand)?, width)
            }
            Node::Extend(Sign::Unsigned, operand) => match self.scev.node(operand) {
                Node::Truncate(source) if self.scev.width(source) == width => {
                    let mask = (1 << self.scev.width(operand)) - 1;
                    Step::Binary(Opcode::And, self.plan(source)?, self.number(mask, width)?)
                }
                _ => Step::Cast(Opcode::ZExt, self.plan(operand)?, width),
            },
            Node::Min(sign, left, right) => Step::Min(sign, self.plan(left)?, self.plan(right)?),
            Node::Max(sign, left, right) => Step::Max(sign, self.plan(left)?, self.plan(right)?),
            Node::Recurrence(recurrence) => return self.compose_recurrence(expr, recurrence),
        };
        self.push(step)
    }

    /// The guard that kept a divisor from being zero or poison may not hold where the result is
    /// built, so any divisor but a constant is frozen and raised to one.
    fn division(&mut self, opcode: Opcode, left: Expr, right: Expr) -> Option<Step> {
        let (dividend, width) = (self.plan(left)?, self.scev.width(left));
        let (opcode, divisor) = match self.scev.as_bits(right) {
            Some(power) if power.is_power_of_two() && opcode == Opcode::UDiv => {
                (Opcode::LShr, self.number(power.ilog2().into(), width)?)
            }
            Some(bits) => (opcode, self.number(bits.max(1).into(), width)?),
            None => {
                let (divisor, one) = (self.plan(right)?, self.number(1, width)?);
                let frozen = self.push(Step::Freeze(divisor))?;
                (opcode, self.push(Step::Max(Sign::Unsigned, frozen, one))?)
            }
        };
        Some(Step::Binary(opcode, dividend, divisor))
    }

    fn compose_sum(&mut self, expr: Expr) -> Option<usize> {
        let width = self.scev.width(expr);
        let (mut terms, mut sum) = (self.scev.terms(expr), None);
        // A value at hand may hold all of it but a constant.
        for index in 0..self.at_hand.len() {
            let (candidate, value) = self.at_hand[index];
            if matches!(self.scev.node(candidate), Node::Sum(..))
                && terms.multiples.len() > 1
                && self.scev.width(candidate) == width
                && let rest = self.scev.subtract(expr, candidate)
                && self.scev.as_bits(rest).is_some()
            {
                (terms, sum) =
                    (self.scev.terms(rest), Some(self.existing(value, candidate, true)?));
            }
        }
        let mut constant = Sign::Signed.read(terms.constant, width);
        terms.multiples.sort_by_key(|&(_, factor)| Sign::Signed.read(factor, width) < 0);
        for (term, factor) in terms.multiples {
            let factor = Sign::Signed.read(factor, width);
            if sum.is_none() && factor < 0 {
                sum = Some(self.number(std::mem::take(&mut constant), width)?);
            }
            let term = self.plan(term)?;
            sum = Some(self.accumulate(sum, term, factor, width)?);
        }
        if constant == 0 {
            return sum;
        }
        let constant = self.number(constant, width)?;
        self.accumulate(sum, constant, 1, width)
    }

    /// `sum + term * factor`. Without a sum the factor is positive.
    fn accumulate(
        &mut self,
        sum: Option<usize>,
        term: usize,
        factor: i128,
        width: u32,
    ) -> Option<usize> {
        let multiple = match factor.unsigned_abs() {
            1 => term,
            power if power.is_power_of_two() => {
                let shift = self.number(power.ilog2().into(), width)?;
                self.push(Step::Binary(Opcode::Shl, term, shift))?
            }
            _ => {
                let factor = self.number(factor.abs(), width)?;
                self.push(Step::Binary(Opcode::Mul, term, factor))?
            }
        };
        let opcode = if factor < 0 { Opcode::Sub } else { Opcode::Add };
        sum.map_or(Some(multiple), |sum| self.push(Step::Binary(opcode, sum, multiple)))
    }

    /// Computes a recurrence from a counter of its loop that is at hand.
    fn compose_recurrence(&mut self, expr: Expr, wanted: Recurrence) -> Option<usize> {
        let width = self.scev.width(expr);
        let (counter, value, ratio) = (0..self.at_hand.len()).rev().find_map(|index| {
            let (counter, value) = self.at_hand[index];
            let found = self.scev.as_affine(counter).filter(|found| found.of == wanted.of)?;
            (self.scev.width(counter) >= width).then_some(())?;
            let step = self.scev.resize(found.step, Sign::Unsigned, width);
            let ratio = match self.scev.as_number(step, Sign::Signed) {
                _ if step == wanted.step => self.scev.constant(1, width),
                Some(unit @ (1 | -1)) => self.scev.scale(wanted.step, unit),
                _ => return None,
            };
            self.scev.is_invariant(ratio, wanted.of).then_some((counter, value, ratio))
        })?;
        let mut term = self.existing(value, counter, true)?;
        if self.scev.width(counter) > width {
            term = self.push(Step::Cast(Opcode::Trunc, term, width))?;
        }
        let counter = self.scev.resize(counter, Sign::Unsigned, width);
        let scaled = self.scev.multiply(counter, ratio);
        let rest = self.scev.subtract(expr, scaled);
        self.scev.is_invariant(rest, wanted.of).then_some(())?;
        let factor = match self.scev.as_number(ratio, Sign::Signed) {
            Some(factor) => factor,
            None => {
                let ratio = self.plan(ratio)?;
                term = self.push(Step::Binary(Opcode::Mul, term, ratio))?;
                1
            }
        };
        let has_rest = self.scev.as_bits(rest) != Some(0) || factor < 0;
        let rest = if has_rest { Some(self.plan(rest)?) } else { None };
        self.accumulate(rest, term, factor, width)
    }
}
