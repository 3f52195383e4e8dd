//! Affine expressions, maps and sets.

mod build;
mod expr;
mod map;
mod set;
mod spelling;

pub use expr::{AffineExpr, AffineKind, AffineOp};
pub use map::AffineMap;
pub use set::IntegerSet;
