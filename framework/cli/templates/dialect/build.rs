//! Generates the parser.

fn main() {
    phiral_grammar::generate_dialect("src/syntax.pest");
}
