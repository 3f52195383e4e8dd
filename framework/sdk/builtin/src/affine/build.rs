//! Building an expression simplifies its root, to the same form as in MLIR: two maps that MLIR
//! takes to be equal must be equal here, and print alike.

use super::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineKind, AffineOp};

impl AffineExpr {
    /// `left op right`, simplified.
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        let simplified = match (op, left.as_constant(), right.as_constant()) {
            (_, Some(left), Some(right)) => op.apply(left, right).map(Self::constant),
            (Add, ..) => sum(left, right),
            (Mul, ..) => product(left, right),
            (Mod, _, Some(modulus @ 1..)) => remainder(left, modulus),
            (FloorDiv | CeilDiv, _, Some(divisor)) if divisor != 0 => quotient(op, left, divisor),
            _ => None,
        };
        simplified.unwrap_or_else(|| match (op, input_order(left), input_order(right)) {
            (Add | Mul, Some(first), Some(second)) if first > second => {
                Self::unsimplified(op, right, left)
            }
            _ => Self::unsimplified(op, left, right),
        })
    }

    /// `self floordiv divisor`.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(FloorDiv, self, divisor.into())
    }

    /// `self ceildiv divisor`.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(CeilDiv, self, divisor.into())
    }

    /// The `e` and `c` of `e op c`, where `c` is a number.
    pub(super) fn by_constant(self, op: AffineOp) -> Option<(Self, i64)> {
        let (left, right) = self.as_binary(op)?;
        Some((left, right.as_constant()?))
    }

    fn is_multiple_of(self, divisor: i64) -> bool {
        self.known_divisor().is_multiple_of(divisor.unsigned_abs())
    }
}

/// Dimensions come before symbols, and each by its position.
fn input_order(expr: AffineExpr) -> Option<(bool, usize)> {
    match expr.kind() {
        AffineKind::Dimension(position) => Some((false, position)),
        AffineKind::Symbol(position) => Some((true, position)),
        _ => None,
    }
}

fn sum(left: AffineExpr, right: AffineExpr) -> Option<AffineExpr> {
    if let (Some(left), Some(right)) = (left.as_constant(), right.as_constant()) {
        return Add.apply(left, right).map(AffineExpr::constant);
    } else if left.as_constant().is_some() || !right.is_symbolic() && left.is_symbolic() {
        return Some(right + left);
    }
    let [(left_term, left_factor), (right_term, right_factor)] =
        [left, right].map(|side| side.by_constant(Mul).unwrap_or((side, 1)));
    match (left.by_constant(Add), right.as_constant()) {
        (_, Some(0)) => Some(left),
        (Some((rest, first)), Some(second)) => Some(rest + first.checked_add(second)?),
        _ if left_term == right_term => Some(left_term * left_factor.checked_add(right_factor)?),
        (Some((rest, number)), None) => Some(rest + right + number),
        _ => subtracted_multiple(left, right),
    }
}

/// `e - (e floordiv q) * q` is `e mod q`, also where `e` ends a longer sum.
fn subtracted_multiple(left: AffineExpr, right: AffineExpr) -> Option<AffineExpr> {
    let (multiple, factor) = right.as_binary(Mul)?;
    if let (Some((quotient, divisor)), Some(-1)) = (multiple.as_binary(Mul), factor.as_constant()) {
        return (quotient.as_binary(FloorDiv)? == (left, divisor)).then(|| left % divisor);
    }
    let (dividend, divisor) = multiple.as_binary(FloorDiv)?;
    if dividend == left && divisor.as_constant().is_some_and(|it| it > 0) && divisor == -factor {
        return Some(left % divisor);
    }
    let (rest, last) = left.as_binary(Add)?;
    Some(rest + sum(last, right)?)
}

fn product(left: AffineExpr, right: AffineExpr) -> Option<AffineExpr> {
    if left.as_constant().is_some() || !right.is_symbolic() {
        return left.is_symbolic().then(|| right * left);
    }
    match (left.by_constant(Mul), right.as_constant()) {
        (_, Some(1)) => Some(left),
        (_, Some(0)) => Some(right),
        (Some((rest, first)), Some(second)) => Some(rest * first.checked_mul(second)?),
        (Some((rest, number)), None) => Some(rest * right * number),
        (None, _) => None,
    }
}

fn quotient(op: AffineOp, dividend: AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(dividend);
    } else if let Some((rest, factor)) = dividend.by_constant(Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| rest * (factor / divisor));
    }
    let (left, right) = dividend.as_binary(Add).filter(|_| op == FloorDiv)?;
    let splits = left.is_multiple_of(divisor) || right.is_multiple_of(divisor);
    splits.then(|| left.floor_div(divisor) + right.floor_div(divisor))
}

fn remainder(dividend: AffineExpr, modulus: i64) -> Option<AffineExpr> {
    match dividend.kind() {
        _ if dividend.is_multiple_of(modulus) => Some(AffineExpr::constant(0)),
        AffineKind::Binary(Add, left, right) if left.is_multiple_of(modulus) => {
            Some(right % modulus)
        }
        AffineKind::Binary(Add, left, right) if right.is_multiple_of(modulus) => {
            Some(left % modulus)
        }
        _ => {
            let (inner, first) = dividend.by_constant(Mod)?;
            (first > 0 && first % modulus == 0).then(|| inner % modulus)
        }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident: |$left:ident, $right:ident| $body:expr;)*) => {$(
        impl<T: Into<AffineExpr>> std::ops::$operator<T> for AffineExpr {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                let ($left, $right): (Self, Self) = (self, other.into());
                $body
            }
        }
    )*};
}

operators! {
    Add add: |left, right| Self::binary(Add, left, right);
    Sub sub: |left, right| Self::binary(Add, left, std::ops::Neg::neg(right));
    Mul mul: |left, right| Self::binary(Mul, left, right);
    Rem rem: |left, right| Self::binary(Mod, left, right);
}

impl std::ops::Neg for AffineExpr {
    type Output = Self;

    fn neg(self) -> Self {
        Self::binary(Mul, self, Self::constant(-1))
    }
}
