//! Compiles the dialect file.

fn main() {
    phiral_grammar::compile_dialect("builtin.pest");
}
