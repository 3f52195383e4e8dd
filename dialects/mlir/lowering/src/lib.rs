//! The way from MLIR's core dialects to LLVM IR, in three steps that each are a partial conversion:
//! [`affine`] to `scf`, [`scf`] to `cf`, and what is left to `ll`. [`to_ll`] takes them all.

mod affine;
mod build;
mod expansions;
mod ll;
mod scf;

pub use affine::affine;
pub use expansions::expansions;
pub use ll::{Goal, converted_types, to_ll};
pub use scf::scf;
