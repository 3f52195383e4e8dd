//! Generates the parser.

fn main() {
    phiral_grammar::generate_dialect("../../../framework/cli/templates/dialect/src/demo.pest");
}
