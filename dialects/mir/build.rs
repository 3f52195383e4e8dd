//! Generates the parser of machine function bodies.

fn main() {
    phiral_grammar::generate("src/text/mir.pest");
}
