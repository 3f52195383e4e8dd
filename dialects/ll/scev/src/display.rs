//! Expressions as text, such as `{%n - 1,+,-1}<%loop>`.

use std::fmt::{self, Display, Formatter};

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Value};

use crate::{Expr, Node, ScalarEvolution, Sign};

impl ScalarEvolution {
    /// `expr` for people to read. Constants are signed, and `/u` and `%u` are unsigned.
    pub fn display<'a>(&'a self, ir: &'a Ir, expr: Expr) -> impl Display + 'a {
        Shown { scev: self, ir, expr, is_factor: false }
    }
}

#[derive(Clone, Copy)]
struct Shown<'a> {
    scev: &'a ScalarEvolution,
    ir: &'a Ir,
    expr: Expr,
    /// Whether an operator at its top needs parentheses.
    is_factor: bool,
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let whole = |expr| Self { expr, is_factor: false, ..*self };
        let factor = |expr| Self { expr, is_factor: true, ..*self };
        let letter = |sign| if sign == Sign::Signed { 's' } else { 'u' };
        let width = self.scev.width(self.expr);
        match self.scev.node(self.expr) {
            Node::Sum(..) | Node::Quotient(..) | Node::Remainder(..) if self.is_factor => {
                write!(f, "({})", whole(self.expr))
            }
            Node::Constant(bits) if width == 1 => bits.fmt(f),
            Node::Constant(bits) => Sign::Signed.read(bits, width).fmt(f),
            Node::Value(value) => write_value(f, self.ir, value),
            Node::Product(left, right) if self.scev.as_bits(right).is_none() => {
                write!(f, "{} * {}", factor(left), factor(right))
            }
            Node::Product(..) if self.is_factor => write!(f, "({})", whole(self.expr)),
            Node::Sum(..) | Node::Product(..) => self.write_sum(f),
            Node::Quotient(left, right) => write!(f, "{} /u {}", factor(left), self.divisor(right)),
            Node::Remainder(left, right) => {
                write!(f, "{} %u {}", factor(left), self.divisor(right))
            }
            Node::Truncate(operand) => write!(f, "trunc.i{width}({})", whole(operand)),
            Node::Extend(Sign::Signed, operand) => write!(f, "sext.i{width}({})", whole(operand)),
            Node::Extend(Sign::Unsigned, operand) => write!(f, "zext.i{width}({})", whole(operand)),
            Node::Min(sign, a, b) => write!(f, "{}min({}, {})", letter(sign), whole(a), whole(b)),
            Node::Max(sign, a, b) => write!(f, "{}max({}, {})", letter(sign), whole(a), whole(b)),
            Node::Recurrence(found) => {
                let header = self.ir.block_label(self.scev.nest.loops().header(found.of));
                write!(f, "{{{},+,{}}}<%{header}>", whole(found.start), whole(found.step))
            }
        }
    }
}

impl Shown<'_> {
    fn divisor(&self, expr: Expr) -> String {
        match self.scev.node(expr) {
            Node::Constant(bits) => bits.to_string(),
            Node::Product(..) => format!("({})", Self { expr, is_factor: false, ..*self }),
            _ => Self { expr, is_factor: true, ..*self }.to_string(),
        }
    }

    /// Writes what is added before what is taken away.
    fn write_sum(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (terms, width) = (self.scev.terms(self.expr), self.scev.width(self.expr));
        let multiples = terms.multiples.iter().map(|&(term, factor)| (Some(term), factor));
        let all = multiples.chain([(None, terms.constant)]);
        let mut all: Vec<_> = all.map(|(term, it)| (term, Sign::Signed.read(it, width))).collect();
        all.retain(|&(_, factor)| factor != 0);
        all.sort_by_key(|&(_, factor)| factor < 0);
        for (index, (term, factor)) in all.into_iter().enumerate() {
            f.write_str([["", "-"], [" + ", " - "]][index.min(1)][usize::from(factor < 0)])?;
            match (term.map(|expr| Self { expr, is_factor: true, ..*self }), factor.abs()) {
                (None, number) => number.fmt(f)?,
                (Some(term), 1) => term.fmt(f)?,
                (Some(term), number) => write!(f, "{number} * {term}")?,
            }
        }
        Ok(())
    }
}

fn write_value(f: &mut Formatter<'_>, ir: &Ir, value: Value) -> fmt::Result {
    match ir.constant_of(value).map(Constant::kind) {
        None => write!(f, "%{}", ir.label(value)),
        Some(ConstantKind::Global(symbol)) => {
            write!(f, "@{}", String::from_utf8_lossy(symbol.text()))
        }
        Some(ConstantKind::Undef) => f.write_str("undef"),
        Some(ConstantKind::Poison) => f.write_str("poison"),
        Some(_) => f.write_str("<constant>"),
    }
}
