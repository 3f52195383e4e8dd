//! The reader of rule files, and the pass that one makes.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| phiral_fuzz::rule_file_works(text));
