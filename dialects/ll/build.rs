//! Generates the parser of LLVM IR from its grammar.

fn main() {
    phiral_grammar::generate("src/text/ll.pest");
}
