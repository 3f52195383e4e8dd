//! Collects like terms: `d0 + d1 * 2 - (d0 - 3)` is `d1 * 2 + 3`.

use phiral_sdk::builtin::{AffineExpr, AffineKind, AffineOp};

/// A shorter expression of the same value, or else `expr`.
pub(super) fn simplified(expr: AffineExpr) -> AffineExpr {
    Sum::of(expr).map(Sum::build).filter(|short| short.size() < expr.size()).unwrap_or(expr)
}

/// Multiples of expressions that are no sums, in the order that they first appear, and a number.
#[derive(Default)]
struct Sum {
    terms: Vec<(AffineExpr, i64)>,
    constant: i64,
}

impl Sum {
    /// None on overflow.
    fn of(expr: AffineExpr) -> Option<Self> {
        let mut sum = Self::default();
        sum.add(expr, 1).map(|()| sum)
    }

    fn add(&mut self, expr: AffineExpr, factor: i64) -> Option<()> {
        let (op, left, right) = match expr.kind() {
            AffineKind::Constant(value) => {
                self.constant = self.constant.checked_add(value.checked_mul(factor)?)?;
                return Some(());
            }
            AffineKind::Binary(op, left, right) => (op, left, right),
            _ => return self.add_term(expr, factor),
        };
        match (op, right.as_constant()) {
            (AffineOp::Add, _) => self.add(left, factor).and_then(|()| self.add(right, factor)),
            (AffineOp::Mul, Some(by)) => self.add(left, factor.checked_mul(by)?),
            (_, Some(divisor @ 1..)) => {
                // Multiples of the divisor leave a quotient whole, and add nothing to a remainder.
                let mut rest = Self::of(left)?;
                for (term, count) in rest.terms.extract_if(.., |(_, count)| *count % divisor == 0) {
                    if op != AffineOp::Mod {
                        self.add_term(term, factor.checked_mul(count / divisor)?)?;
                    }
                }
                self.add_term(AffineExpr::binary(op, rest.build(), divisor.into()), factor)
            }
            _ => self.add_term(AffineExpr::binary(op, simplified(left), simplified(right)), factor),
        }
    }

    fn add_term(&mut self, term: AffineExpr, factor: i64) -> Option<()> {
        match self.terms.iter_mut().find(|(known, _)| *known == term) {
            _ if term.as_constant().is_some() => return self.add(term, factor),
            Some((_, count)) => *count = count.checked_add(factor)?,
            None => self.terms.push((term, factor)),
        }
        Some(())
    }

    fn build(self) -> AffineExpr {
        let terms = self.terms.into_iter().map(|(term, count)| term * count);
        terms.fold(AffineExpr::constant(0), |sum, term| sum + term) + self.constant
    }
}
