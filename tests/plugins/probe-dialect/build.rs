//! Generates the parser.

fn main() {
    phiral_grammar::generate_dialect("src/probe.pest");
}
