//! The tests of the executable, in one binary so that they link once.

mod files;
mod mlir;
mod scalar_like_llvm;
mod support;
mod toy;
