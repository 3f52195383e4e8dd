//! The reader of dialect files, and the syntax and the checks that one declares.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| phiral_fuzz::dialect_file_works(text));
