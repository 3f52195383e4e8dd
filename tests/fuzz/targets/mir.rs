//! The reader and printer of MIR.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| phiral_fuzz::reads_back("mir", text));
