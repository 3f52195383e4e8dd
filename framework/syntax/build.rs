//! Generates the parser.

fn main() {
    phiral_grammar::generate("src/mlir.pest");
}
