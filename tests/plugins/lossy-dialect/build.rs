//! Generates the parser.

fn main() {
    phiral_grammar::generate_dialect("src/lossy.pest");
}
