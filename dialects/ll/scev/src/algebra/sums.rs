//! Sums. Like terms are merged, and the innermost recurrence takes in all that is invariant in
//! its loop: `{0,+,1} + n` is `{n,+,1}`.

use phiral_sdk::Loop;
use smallvec::SmallVec;

use crate::{Expr, Node, Recurrence, ScalarEvolution, Sign};

/// A constant plus multiples of expressions that are neither sums nor multiples.
#[derive(Default)]
pub(crate) struct Terms {
    pub(crate) constant: u64,
    pub(crate) multiples: SmallVec<[(Expr, u64); 6]>,
}

impl ScalarEvolution {
    /// `left + right`.
    pub fn add(&mut self, left: Expr, right: Expr) -> Expr {
        self.add_multiple(left, right, 1)
    }

    /// `left - right`.
    pub fn subtract(&mut self, left: Expr, right: Expr) -> Expr {
        self.add_multiple(left, right, -1)
    }

    /// `expr + number`.
    pub fn offset(&mut self, expr: Expr, number: i128) -> Expr {
        let mut terms = self.terms(expr);
        terms.constant = terms.constant.wrapping_add(number as u64);
        self.assemble(terms, self.width(expr))
    }

    /// `expr * factor`.
    pub(crate) fn scale(&mut self, expr: Expr, factor: i128) -> Expr {
        if factor == 1 {
            return expr;
        }
        let mut terms = Terms::default();
        self.gather(expr, factor as u64, &mut terms);
        self.assemble(terms, self.width(expr))
    }

    /// `left + right * factor`.
    pub(crate) fn add_multiple(&mut self, left: Expr, right: Expr, factor: i128) -> Expr {
        if let (Some(first), Some(second)) = (self.as_bits(left), self.as_bits(right)) {
            let sum = first.wrapping_add(second.wrapping_mul(factor as u64));
            return self.constant(sum.into(), self.common_width(left, right));
        }
        let question = (left, right, factor as u64);
        if let Some(known) = self.recent_sums.get(question) {
            return known;
        }
        let mut terms = self.terms(left);
        self.gather(right, factor as u64, &mut terms);
        let sum = self.assemble(terms, self.common_width(left, right));
        self.youngest_summand = self.youngest_summand.max(Some(left.max(right)));
        self.recent_sums.insert(question, sum)
    }

    pub(crate) fn terms(&self, expr: Expr) -> Terms {
        let mut terms = Terms::default();
        self.gather(expr, 1, &mut terms);
        terms
    }

    fn gather(&self, expr: Expr, factor: u64, terms: &mut Terms) {
        match self.node(expr) {
            Node::Constant(bits) => {
                terms.constant = terms.constant.wrapping_add(bits.wrapping_mul(factor));
            }
            Node::Sum(left, right) => {
                self.gather(left, factor, terms);
                self.gather(right, factor, terms);
            }
            Node::Product(left, right) if let Some(bits) = self.as_bits(right) => {
                self.gather(left, factor.wrapping_mul(bits), terms);
            }
            // Multiplying undoes a division that left nothing over.
            Node::Quotient(left, right)
                if let Some(divisor) = self.as_bits(right)
                    && divisor.is_power_of_two()
                    && let shift = divisor.trailing_zeros()
                    && factor.trailing_zeros().min(self.bounds(left).zeros) >= shift =>
            {
                let factor = Sign::Signed.read(factor, self.width(expr)) >> shift;
                self.gather(left, factor as u64, terms);
            }
            _ => match terms.multiples.iter_mut().find(|(term, _)| *term == expr) {
                Some((_, known)) => *known = known.wrapping_add(factor),
                None => terms.multiples.push((expr, factor)),
            },
        }
    }

    fn assemble(&mut self, mut terms: Terms, width: u32) -> Expr {
        terms.multiples.retain(|(_, factor)| *factor << (64 - width) != 0);
        let loops = terms.multiples.iter().filter_map(|&(term, _)| match self.node(term) {
            Node::Recurrence(recurrence) => Some(recurrence.of),
            _ => None,
        });
        if let Some(innermost) = loops.max_by_key(|&of| self.loop_anchor(of)) {
            let merged = self.take_recurrence(&mut terms, innermost, width);
            if !matches!(self.node(merged), Node::Recurrence(found) if found.of == innermost) {
                self.gather(merged, 1, &mut terms);
                return self.assemble(terms, width);
            }
            terms.multiples.push((merged, 1));
        }
        terms.multiples.sort_unstable_by_key(|&(term, _)| (self.entry(term).anchor, term));
        let mut sum = None;
        for (mut term, factor) in terms.multiples {
            if factor << (64 - width) != 1 << (64 - width) {
                let factor = self.constant(factor.into(), width);
                term = self.intern(Node::Product(term, factor), width);
            }
            sum = Some(sum.map_or(term, |sum| self.intern(Node::Sum(sum, term), width)));
        }
        match sum {
            Some(sum) if terms.constant << (64 - width) == 0 => sum,
            _ => {
                let constant = self.constant(terms.constant.into(), width);
                sum.map_or(constant, |sum| self.intern(Node::Sum(sum, constant), width))
            }
        }
    }

    /// Takes the recurrences of a loop and all that is invariant in it out of `terms`, as one.
    fn take_recurrence(&mut self, terms: &mut Terms, of: Loop, width: u32) -> Expr {
        let constant = std::mem::take(&mut terms.constant);
        let (mut starts, mut steps) = (Terms { constant, ..Terms::default() }, Terms::default());
        terms.multiples.retain(|&mut (term, factor)| {
            match self.node(term) {
                Node::Recurrence(Recurrence { of: own, start, step }) if own == of => {
                    self.gather(start, factor, &mut starts);
                    self.gather(step, factor, &mut steps);
                }
                _ if self.is_invariant(term, of) => self.gather(term, factor, &mut starts),
                _ => return true,
            }
            false
        });
        let (start, step) = (self.assemble(starts, width), self.assemble(steps, width));
        self.recurrence(of, start, step)
    }
}
