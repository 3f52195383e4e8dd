//! The dialects' verifiers, through the generic form.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| phiral_fuzz::verifier_guards(text));
