//! LLVM IR as a phiral dialect.
