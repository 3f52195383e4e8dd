//! The bundled passes and analyses.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| phiral_fuzz::passes_cope(text));
