//! Affine expressions, maps and sets as MLIR prints them.

use std::fmt::{self, Write};

use super::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};

impl AffineExpr {
    /// Its text, where `input` writes each dimension and symbol, as `%i` for example.
    pub fn spell(self, input: &mut dyn FnMut(&mut String, AffineKind)) -> String {
        let mut speller = Speller { out: String::new(), input };
        speller.expr(self);
        speller.out
    }
}

struct Speller<'a> {
    out: String,
    input: &'a mut dyn FnMut(&mut String, AffineKind),
}

impl Speller<'_> {
    fn put(&mut self, text: impl fmt::Display) {
        // Writing to a string cannot fail.
        _ = write!(self.out, "{text}");
    }

    fn operand(&mut self, expr: AffineExpr) {
        let is_binary = matches!(expr.kind(), AffineKind::Binary(..));
        self.put(if is_binary { "(" } else { "" });
        self.expr(expr);
        self.put(if is_binary { ")" } else { "" });
    }

    fn expr(&mut self, expr: AffineExpr) {
        let (left, word, right) = match expr.kind() {
            AffineKind::Constant(value) => return self.put(value),
            AffineKind::Binary(AffineOp::Add, left, right) => {
                self.expr(left);
                return self.addend(right);
            }
            AffineKind::Binary(AffineOp::Mul, left, right) if right.as_constant() == Some(-1) => {
                self.put("-");
                return self.operand(left);
            }
            AffineKind::Binary(AffineOp::Mul, left, right) => (left, " * ", right),
            AffineKind::Binary(AffineOp::Mod, left, right) => (left, " mod ", right),
            AffineKind::Binary(AffineOp::FloorDiv, left, right) => (left, " floordiv ", right),
            AffineKind::Binary(AffineOp::CeilDiv, left, right) => (left, " ceildiv ", right),
            input => return (self.input)(&mut self.out, input),
        };
        self.operand(left);
        self.put(word);
        self.operand(right);
    }

    /// A negative one is written as a subtraction.
    fn addend(&mut self, addend: AffineExpr) {
        match (addend.by_constant(AffineOp::Mul), addend.as_constant()) {
            (Some((term, -1)), _) => {
                self.put(" - ");
                match term.as_binary(AffineOp::Add) {
                    Some(_) => self.operand(term),
                    None => self.expr(term),
                }
            }
            (Some((term, factor @ ..-1)), _) => {
                self.put(" - ");
                self.operand(term);
                self.put(format_args!(" * {}", factor.unsigned_abs()));
            }
            (_, Some(number @ ..0)) => self.put(format_args!(" - {}", number.unsigned_abs())),
            _ => {
                self.put(" + ");
                self.expr(addend);
            }
        }
    }
}

/// `d0 * 4 + s0`.
impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(&mut |out, input| match input {
            AffineKind::Dimension(position) => _ = write!(out, "d{position}"),
            AffineKind::Symbol(position) => _ = write!(out, "s{position}"),
            _ => {}
        }))
    }
}

impl fmt::Debug for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn inputs(map: AffineMap) -> String {
    let names = |letter: char, count: usize| joined((0..count).map(|at| format!("{letter}{at}")));
    match (names('d', map.dimension_count()), names('s', map.symbol_count())) {
        (dimensions, symbols) if symbols.is_empty() => format!("({dimensions})"),
        (dimensions, symbols) => format!("({dimensions})[{symbols}]"),
    }
}

/// `(d0)[s0] -> (d0 + s0)`.
impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let results = joined(self.results().iter().map(AffineExpr::to_string));
        write!(f, "{} -> ({results})", inputs(*self))
    }
}

/// `(d0)[s0] : (d0 - s0 >= 0)`.
impl fmt::Display for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let constraint = |(expr, is_equality): (AffineExpr, bool)| {
            format!("{expr} {} 0", if is_equality { "==" } else { ">=" })
        };
        let constraints = joined(self.constraints().into_iter().map(constraint));
        write!(f, "{} : ({constraints})", inputs(self.map()))
    }
}
