//! Generates the parsers under test.

fn main() {
    phiral_grammar::generate("src/features.pest");
    phiral_grammar::generate("src/trivia.pest");
}
