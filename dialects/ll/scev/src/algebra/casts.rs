//! Changes of width. Truncation sinks to the leaves, since wrapping arithmetic commutes with it.

use std::cmp::Ordering;

use crate::{Expr, Interval, Node, Recurrence, ScalarEvolution, Sign};

impl ScalarEvolution {
    /// `expr` with `width` bits: truncated, or else extended in the reading `sign`.
    pub fn resize(&mut self, expr: Expr, sign: Sign, width: u32) -> Expr {
        if let Some(number) = self.as_number(expr, sign) {
            return self.constant(number, width);
        }
        assert!((1..=64).contains(&width), "an expression has 1 to 64 bits, not {width}");
        match width.cmp(&self.width(expr)) {
            Ordering::Equal => expr,
            Ordering::Less => self.truncate(expr, width),
            Ordering::Greater => self.extend(expr, sign, width),
        }
    }

    fn truncate(&mut self, expr: Expr, width: u32) -> Expr {
        if self.bounds(expr).zeros >= width {
            return self.constant(0, width);
        }
        match self.node(expr) {
            Node::Truncate(operand) => self.truncate(operand, width),
            Node::Extend(sign, operand) => self.resize(operand, sign, width),
            Node::Sum(left, right) => {
                let (left, right) = self.truncate_both(left, right, width);
                self.add(left, right)
            }
            Node::Product(left, right) => {
                let (left, right) = self.truncate_both(left, right, width);
                self.multiply(left, right)
            }
            Node::Recurrence(Recurrence { of, start, step }) => {
                let (start, step) = self.truncate_both(start, step, width);
                self.recurrence(of, start, step)
            }
            _ => self.intern(Node::Truncate(expr), width),
        }
    }

    fn truncate_both(&mut self, left: Expr, right: Expr, width: u32) -> (Expr, Expr) {
        (self.resize(left, Sign::Unsigned, width), self.resize(right, Sign::Unsigned, width))
    }

    fn extend(&mut self, expr: Expr, sign: Sign, width: u32) -> Expr {
        let room = Interval::full(sign, self.width(expr));
        match self.node(expr) {
            Node::Extend(own, operand) if own == sign || own == Sign::Unsigned => {
                self.extend(operand, own, width)
            }
            Node::Truncate(operand) if room.encloses(self.bounds(operand).get(sign)) => {
                self.resize(operand, sign, width)
            }
            Node::Sum(operand, constant)
                if let Some(number) = self.as_number(constant, Sign::Signed)
                    && room
                        .encloses(self.bounds(operand).get(sign).plus(Interval::point(number))) =>
            {
                let extended = self.extend(operand, sign, width);
                self.offset(extended, number)
            }
            _ => {
                let sign = if self.bounds(expr).is_non_negative() { Sign::Unsigned } else { sign };
                self.intern(Node::Extend(sign, expr), width)
            }
        }
    }
}
