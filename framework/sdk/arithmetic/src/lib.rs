//! Integers of any width and IEEE floats, defined once for folding, running and proving.
//!
//! | Layer | Is |
//! |---|---|
//! | [`Int`], [`Float`] | numbers, with operations that wrap or round and never fail |
//! | [`Term`] | a number that may not be known yet; on constants it computes as [`Int`] does |
//! | [`IntOp`], [`Cast`], [`Comparison`], [`FloatOp`] | what ops of the IR do to a [`Lane`], with their poison and undefined cases |
//!
//! A folder needs only `fold`:
//!
//! ```
//! use phiral_arithmetic::{Fault, Int, IntFlags, IntOp};
//!
//! let (most, one) = (Int::new(8, 127), Int::new(8, 1));
//! assert_eq!(IntOp::Add.fold(&most, &one, IntFlags::empty()), Ok(Int::new(8, -128)));
//! assert_eq!(IntOp::Add.fold(&most, &one, IntFlags::NSW), Err(Fault::Poison));
//! assert_eq!(IntOp::SDiv.fold(&one, &Int::zero(8), IntFlags::empty()), Err(Fault::Undefined));
//! ```

mod float;
mod int;
mod ops;
mod terms;

pub use float::{Float, FloatClass, FloatFormat, MathFunction, Rounding};
pub use int::Int;
pub use ops::{
    Cast, Comparison, FastMath, Fault, FloatComparison, FloatMode, FloatOp, IntFlags, IntOp, Lane,
    fold,
};
pub use terms::{Node, Primitive, Substitution, Term, Terms};
