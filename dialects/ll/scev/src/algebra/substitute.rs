//! Rebuilding an expression with some parts replaced, and its value in a given iteration.

use phiral_sdk::Loop;

use crate::{Expr, Node, Recurrence, ScalarEvolution, Sign};

impl ScalarEvolution {
    /// `expr` with `map` applied to each operand; none if `map` gives up on one.
    pub(crate) fn map_operands(
        &mut self,
        expr: Expr,
        mut map: impl FnMut(&mut Self, Expr) -> Option<Expr>,
    ) -> Option<Expr> {
        let (node, width) = (self.node(expr), self.width(expr));
        let mut operands = node.operands();
        let Some(old_first) = operands.next() else { return Some(expr) };
        let old_second = operands.next();
        let first = map(self, old_first)?;
        let second = old_second.map_or(Some(first), |operand| map(self, operand))?;
        if first == old_first && old_second.is_none_or(|old| old == second) {
            return Some(expr);
        }
        Some(match node {
            Node::Constant(_) | Node::Value(_) => expr,
            Node::Sum(..) => self.add(first, second),
            Node::Product(..) => self.multiply(first, second),
            Node::Quotient(..) => self.divide(first, second),
            Node::Remainder(..) => self.remainder(first, second),
            Node::Truncate(_) => self.resize(first, Sign::Unsigned, width),
            Node::Extend(sign, _) => self.resize(first, sign, width),
            Node::Min(sign, ..) => self.min(sign, first, second),
            Node::Max(sign, ..) => self.max(sign, first, second),
            Node::Recurrence(Recurrence { of, .. }) => self.recurrence(of, first, second),
        })
    }

    /// The value of `expr` once the loop has gone round `iterations` times. That is an unsigned
    /// number of any width. None if `expr` depends on more of the loop than its recurrences.
    pub fn after_iterations(&mut self, expr: Expr, of: Loop, iterations: Expr) -> Option<Expr> {
        if self.is_invariant(expr, of) {
            return Some(expr);
        }
        match self.node(expr) {
            Node::Value(_) => None,
            Node::Recurrence(recurrence) if recurrence.of == of => {
                self.sum_steps(recurrence, iterations)
            }
            Node::Recurrence(_) => None,
            _ => self.map_operands(expr, |scev, part| scev.after_iterations(part, of, iterations)),
        }
    }

    fn sum_steps(&mut self, recurrence: Recurrence, iterations: Expr) -> Option<Expr> {
        let Recurrence { of, start, step } = recurrence;
        if self.as_bits(iterations) == Some(0) {
            return Some(start);
        }
        let rounds = self.resize(iterations, Sign::Unsigned, self.width(start));
        let total = if self.is_invariant(step, of) {
            self.multiply(step, rounds)
        } else {
            let steps = self.as_affine(step)?;
            let pairs = self.choose_two(iterations, self.width(start));
            let (linear, square) =
                (self.multiply(steps.start, rounds), self.multiply(steps.step, pairs));
            self.add(linear, square)
        };
        Some(self.add(start, total))
    }

    /// `n * (n - 1) / 2` in `width` bits. Halving the even factor first loses no bit.
    fn choose_two(&mut self, n: Expr, width: u32) -> Expr {
        let n = self.resize(n, Sign::Unsigned, self.width(n).max(width).max(2));
        let two = self.constant(2, self.width(n));
        let (half, parity) = (self.divide(n, two), self.remainder(n, two));
        let below = self.offset(n, -1);
        let odd = self.add(below, parity);
        let pairs = self.multiply(half, odd);
        self.resize(pairs, Sign::Unsigned, width)
    }

    /// The value of `expr` one iteration of the loop later, or with `rounds` of -1 earlier.
    pub fn shifted(&mut self, expr: Expr, of: Loop, rounds: i128) -> Option<Expr> {
        if self.is_invariant(expr, of) {
            return Some(expr);
        }
        match self.node(expr) {
            Node::Value(_) => None,
            Node::Recurrence(_) => {
                let recurrence = self.as_affine(expr).filter(|found| found.of == of)?;
                Some(self.add_multiple(expr, recurrence.step, rounds))
            }
            _ => self.map_operands(expr, |scev, part| scev.shifted(part, of, rounds)),
        }
    }
}
