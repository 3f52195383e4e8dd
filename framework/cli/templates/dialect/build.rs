//! Compiles the dialect file.

fn main() {
    phiral_grammar::compile_dialect("demo.pest");
}
