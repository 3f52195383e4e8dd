//! Affine expressions: trees over dimensions, symbols and constants.

use phiral_abi::{Attr, AttrKind, Name, NameMap, name};

/// An operator of an affine expression. `a - b` is `a + b * -1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOp {
    /// `+`.
    Add,
    /// `*`.
    Mul,
    /// `mod`, whose result is never negative.
    Mod,
    /// `floordiv`.
    FloorDiv,
    /// `ceildiv`.
    CeilDiv,
}

impl AffineOp {
    /// The result for two numbers. None on overflow, and for a divisor that it does not take.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let inexact = || left % right != 0;
        match self {
            Self::Add => left.checked_add(right),
            Self::Mul => left.checked_mul(right),
            Self::Mod => (right > 0).then(|| left.rem_euclid(right)),
            Self::FloorDiv => {
                Some(left.checked_div(right)? - i64::from(inexact() && (left < 0) != (right < 0)))
            }
            Self::CeilDiv => {
                Some(left.checked_div(right)? + i64::from(inexact() && (left < 0) == (right < 0)))
            }
        }
    }

    fn head(self) -> Name {
        match self {
            Self::Add => name!("builtin.affine_add"),
            Self::Mul => name!("builtin.affine_mul"),
            Self::Mod => name!("builtin.affine_mod"),
            Self::FloorDiv => name!("builtin.affine_floordiv"),
            Self::CeilDiv => name!("builtin.affine_ceildiv"),
        }
    }
}

static OPERATORS: NameMap<AffineOp> = NameMap::new(&[
    ("builtin.affine_add", AffineOp::Add),
    ("builtin.affine_mul", AffineOp::Mul),
    ("builtin.affine_mod", AffineOp::Mod),
    ("builtin.affine_floordiv", AffineOp::FloorDiv),
    ("builtin.affine_ceildiv", AffineOp::CeilDiv),
]);

/// What is at the root of an [`AffineExpr`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AffineKind {
    /// `4`.
    Constant(i64),
    /// `d0`, by its position.
    Dimension(usize),
    /// `s0`, by its position.
    Symbol(usize),
    /// `left op right`.
    Binary(AffineOp, AffineExpr, AffineExpr),
}

/// `d0 * 4 + s0`. `+`, `-`, `*` and `%` build one, from expressions or numbers, and simplify it
/// just as MLIR does.
///
/// Its methods recurse, so whoever builds one keeps its [`size`](Self::size) within
/// [`LARGEST`](Self::LARGEST).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineExpr(pub(super) Attr);

impl AffineExpr {
    /// How many operators an expression in a file may have.
    pub const LARGEST: usize = 1024;

    /// A number.
    pub fn constant(value: i64) -> Self {
        Self(Attr::int(value))
    }

    /// The dimension at `position`.
    pub fn dimension(position: usize) -> Self {
        Self(Attr::node(name!("builtin.affine_dimension"), &[Attr::int(position as i64)]))
    }

    /// The symbol at `position`.
    pub fn symbol(position: usize) -> Self {
        Self(Attr::node(name!("builtin.affine_symbol"), &[Attr::int(position as i64)]))
    }

    pub(super) fn unsimplified(op: AffineOp, left: Self, right: Self) -> Self {
        Self(Attr::node(op.head(), &[left.0, right.0]))
    }

    /// What is at its root.
    pub fn kind(self) -> AffineKind {
        match self.0.kind() {
            AttrKind::Node(head, &[left, right]) => {
                let op = OPERATORS.get(head).unwrap_or(AffineOp::Add);
                AffineKind::Binary(op, Self(left), Self(right))
            }
            AttrKind::Node(head, &[position]) => {
                let position = position.as_int().unwrap_or(0) as usize;
                if head == name!("builtin.affine_symbol") {
                    AffineKind::Symbol(position)
                } else {
                    AffineKind::Dimension(position)
                }
            }
            _ => AffineKind::Constant(self.0.as_int().unwrap_or(0)),
        }
    }

    /// The value, if it is a number.
    pub fn as_constant(self) -> Option<i64> {
        self.0.as_int()
    }

    /// The position, if it is a dimension.
    pub fn as_dimension(self) -> Option<usize> {
        if let AffineKind::Dimension(position) = self.kind() { Some(position) } else { None }
    }

    /// The position, if it is a symbol.
    pub fn as_symbol(self) -> Option<usize> {
        if let AffineKind::Symbol(position) = self.kind() { Some(position) } else { None }
    }

    /// The two operands, if `op` is at its root.
    pub fn as_binary(self, op: AffineOp) -> Option<(Self, Self)> {
        match self.kind() {
            AffineKind::Binary(found, left, right) if found == op => Some((left, right)),
            _ => None,
        }
    }

    /// Whether `test` holds for it or for any expression inside it, tried from left to right.
    pub fn any(self, test: &mut impl FnMut(Self) -> bool) -> bool {
        test(self)
            || matches!(self.kind(), AffineKind::Binary(_, l, r) if l.any(test) || r.any(test))
    }

    /// Whether `part`, such as a dimension, occurs in it.
    pub fn contains(self, part: Self) -> bool {
        self.any(&mut |inner| inner == part)
    }

    /// How many operators it has.
    pub fn size(self) -> usize {
        match self.kind() {
            AffineKind::Binary(_, left, right) => 1 + left.size() + right.size(),
            _ => 0,
        }
    }

    /// Whether no dimension occurs in it.
    pub fn is_symbolic(self) -> bool {
        match self.kind() {
            AffineKind::Binary(_, left, right) => right.is_symbolic() && left.is_symbolic(),
            kind => !matches!(kind, AffineKind::Dimension(_)),
        }
    }

    /// The largest number that is known to divide it. That of 0 is 0.
    pub(crate) fn known_divisor(self) -> u64 {
        match self.kind() {
            AffineKind::Constant(value) => value.unsigned_abs(),
            AffineKind::Binary(AffineOp::Mul, left, right) => {
                left.known_divisor().checked_mul(right.known_divisor()).unwrap_or(1)
            }
            AffineKind::Binary(AffineOp::Add | AffineOp::Mod, left, right) => {
                let (mut a, mut b) = (left.known_divisor(), right.known_divisor());
                while b != 0 {
                    (a, b) = (b, a % b);
                }
                a
            }
            AffineKind::Binary(_, left, right) => {
                let (known, divisor) = (left.known_divisor(), right.as_constant().unwrap_or(0));
                match divisor.unsigned_abs() {
                    divisor @ 1.. if known.is_multiple_of(divisor) => known / divisor,
                    _ => 1,
                }
            }
            _ => 1,
        }
    }

    /// Puts `dimensions[i]` for `di` and `symbols[i]` for `si`. Any past their ends stay.
    pub fn replace(self, dimensions: &[Self], symbols: &[Self]) -> Self {
        match self.kind() {
            AffineKind::Constant(_) => self,
            AffineKind::Dimension(position) => dimensions.get(position).copied().unwrap_or(self),
            AffineKind::Symbol(position) => symbols.get(position).copied().unwrap_or(self),
            AffineKind::Binary(op, left, right) => {
                match [left, right].map(|side| side.replace(dimensions, symbols)) {
                    same if same == [left, right] => self,
                    [left, right] => Self::binary(op, left, right),
                }
            }
        }
    }

    /// Its value. None where [`AffineOp::apply`] has none, or an input is missing.
    pub fn evaluate(self, dimensions: &[i64], symbols: &[i64]) -> Option<i64> {
        match self.kind() {
            AffineKind::Constant(value) => Some(value),
            AffineKind::Dimension(position) => dimensions.get(position).copied(),
            AffineKind::Symbol(position) => symbols.get(position).copied(),
            AffineKind::Binary(op, left, right) => {
                op.apply(left.evaluate(dimensions, symbols)?, right.evaluate(dimensions, symbols)?)
            }
        }
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}
