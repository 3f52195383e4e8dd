//! The reader and printer of MLIR.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| phiral_fuzz::reads_back("mlir", text));
