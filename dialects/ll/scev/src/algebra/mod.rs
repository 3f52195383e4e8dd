//! Building expressions in a normal form, so that equal ones are mostly the same handle.
//!
//! Nothing here looks at the function: each rule holds for all values of the leaves.

mod casts;
mod substitute;
mod sums;

use std::cmp::Ordering;

use phiral_sdk::Loop;
use smallvec::SmallVec;

use crate::{Expr, Node, Recurrence, ScalarEvolution, Sign};

impl ScalarEvolution {
    /// `{start,+,step}` in the loop `of`.
    pub(crate) fn recurrence(&mut self, of: Loop, start: Expr, step: Expr) -> Expr {
        if self.as_bits(step) == Some(0) {
            return start;
        }
        self.intern(Node::Recurrence(Recurrence { of, start, step }), self.width(start))
    }

    /// `left * right`.
    pub fn multiply(&mut self, left: Expr, right: Expr) -> Expr {
        let width = self.common_width(left, right);
        for (first, second) in [(left, right), (right, left)] {
            if let Some(factor) = self.as_bits(second) {
                return self.scale(first, factor.into());
            }
            if let Node::Recurrence(Recurrence { of, start, step }) = self.node(first)
                && self.is_invariant(second, of)
            {
                let (start, step) = (self.multiply(start, second), self.multiply(step, second));
                return self.recurrence(of, start, step);
            }
        }
        let (mut factors, mut coefficient) = (SmallVec::<[Expr; 8]>::new(), 1u64);
        let mut pending = SmallVec::<[Expr; 8]>::from_slice(&[left, right]);
        while let Some(factor) = pending.pop() {
            match self.node(factor) {
                Node::Product(first, second) => pending.extend([first, second]),
                Node::Constant(bits) => coefficient = coefficient.wrapping_mul(bits),
                _ => factors.push(factor),
            }
        }
        factors.sort_unstable_by_key(|&factor| (self.entry(factor).anchor, factor));
        let product = factors[1..]
            .iter()
            .fold(factors[0], |product, &next| self.intern(Node::Product(product, next), width));
        self.scale(product, coefficient.into())
    }

    /// `left / right`, unsigned.
    pub fn divide(&mut self, left: Expr, right: Expr) -> Expr {
        let width = self.common_width(left, right);
        match (self.as_bits(left), self.as_bits(right)) {
            (_, Some(0 | 1)) => left,
            (Some(left), Some(right)) => self.constant((left / right).into(), width),
            _ if self.order(Sign::Unsigned, left, right) == Some(Ordering::Less) => {
                self.constant(0, width)
            }
            _ => self.intern(Node::Quotient(left, right), width),
        }
    }

    /// `left % right`, unsigned.
    pub fn remainder(&mut self, left: Expr, right: Expr) -> Expr {
        let width = self.common_width(left, right);
        match (self.as_bits(left), self.as_bits(right)) {
            (_, Some(0 | 1)) => self.constant(0, width),
            (Some(left), Some(right)) => self.constant((left % right).into(), width),
            _ if self.order(Sign::Unsigned, left, right) == Some(Ordering::Less) => left,
            (_, Some(power)) if power.is_power_of_two() => {
                let low = self.resize(left, Sign::Unsigned, power.trailing_zeros());
                self.resize(low, Sign::Unsigned, width)
            }
            _ => self.intern(Node::Remainder(left, right), width),
        }
    }

    /// The lesser of two.
    pub fn min(&mut self, sign: Sign, left: Expr, right: Expr) -> Expr {
        match self.sorted(sign, left, right) {
            Some((lesser, _)) => lesser,
            None => self.extreme(Node::Min, sign, left, right),
        }
    }

    /// The greater of two.
    pub fn max(&mut self, sign: Sign, left: Expr, right: Expr) -> Expr {
        match self.sorted(sign, left, right) {
            Some((_, greater)) => greater,
            None => self.extreme(Node::Max, sign, left, right),
        }
    }

    fn extreme(
        &mut self,
        make: fn(Sign, Expr, Expr) -> Node,
        sign: Sign,
        left: Expr,
        right: Expr,
    ) -> Expr {
        let mut pair = [left, right];
        pair.sort_unstable_by_key(|&expr| (self.as_bits(expr).is_some(), expr));
        self.intern(make(sign, pair[0], pair[1]), self.common_width(left, right))
    }

    /// The lesser and the greater, if their shapes tell.
    fn sorted(&self, sign: Sign, left: Expr, right: Expr) -> Option<(Expr, Expr)> {
        let in_order = |&(lesser, greater): &(Expr, Expr)| {
            let has = |outer: Expr, inner| self.node(outer).operands().any(|part| part == inner);
            lesser == greater
                || self.bounds(lesser).get(sign).high <= self.bounds(greater).get(sign).low
                || matches!(self.node(lesser), Node::Min(s, ..) if s == sign && has(lesser, greater))
                || matches!(self.node(greater), Node::Max(s, ..) if s == sign && has(greater, lesser))
        };
        [(left, right), (right, left)].into_iter().find(in_order)
    }

    /// How the two compare, if their shapes tell.
    pub(crate) fn order(&self, sign: Sign, left: Expr, right: Expr) -> Option<Ordering> {
        let (first, second) = (self.bounds(left).get(sign), self.bounds(right).get(sign));
        if left == right {
            Some(Ordering::Equal)
        } else if first.high < second.low {
            Some(Ordering::Less)
        } else {
            (first.low > second.high).then_some(Ordering::Greater)
        }
    }

    fn common_width(&self, left: Expr, right: Expr) -> u32 {
        assert_eq!(self.width(left), self.width(right), "the operands differ in width");
        self.width(left)
    }
}
