//! Generates the parser.

fn main() {
    phiral_grammar::generate_dialect("src/demo.pest");
}
