//! MLIR's core dialects. Each has a folder, whose `.pest` file declares its ops and their syntax.
//! The Rust beside it adds what a file cannot say: further rules, folds and odd pieces of syntax.

pub mod affine;
pub mod bufferization;
mod common;
pub mod memref;
pub mod tensor;

/// Registers all of these dialects, in an executable.
#[macro_export]
macro_rules! register_dialects {
    () => {
        ::phiral_sdk::register!(
            $crate::affine::AFFINE,
            $crate::bufferization::BUFFERIZATION,
            $crate::memref::MEMREF,
            $crate::tensor::TENSOR,
        );
    };
}
