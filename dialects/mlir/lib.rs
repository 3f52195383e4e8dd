//! MLIR's core dialects. Each has a folder, whose `.pest` file declares its ops and their syntax.
//! The Rust beside it adds what a file cannot say: further rules, folds and odd pieces of syntax.

pub mod affine;
pub mod arith;
pub mod bufferization;
pub mod cf;
mod common;
pub mod complex;
pub mod func;
pub mod index;
pub mod linalg;
pub mod math;
mod meaning;
pub mod memref;
pub mod scf;
pub mod tensor;
pub mod ub;
pub mod vector;

pub use common::int_op;

/// Registers all of these dialects, in an executable.
#[macro_export]
macro_rules! register_dialects {
    () => {
        ::phiral_sdk::register!(
            $crate::affine::AFFINE,
            $crate::arith::ARITH,
            $crate::bufferization::BUFFERIZATION,
            $crate::cf::CF,
            $crate::complex::COMPLEX,
            $crate::func::FUNC,
            $crate::index::INDEX,
            $crate::linalg::LINALG,
            $crate::math::MATH,
            $crate::memref::MEMREF,
            $crate::scf::SCF,
            $crate::tensor::TENSOR,
            $crate::ub::UB,
            $crate::vector::VECTOR,
        );
    };
}
