//! Reads and prints `.mlir` files: MLIR's generic syntax, and the custom syntax of loaded dialects.
//!
//! The generic form loses nothing of any dialect's IR. What MLIR has no spelling for, such as a
//! pooled constant or a numbered symbol, is written with the reserved prefix `phiral.`.

mod declared;
mod print;
mod read;
mod search;
mod spelling;
mod split;
mod vocabulary;

use phiral_sdk::{Attr, Format, Ir};

pub use print::spell_part;

mod grammar {
    phiral_sdk::include_grammar!("mlir");
}

/// `.mlir` files. An op is printed in its dialect's own syntax if it has one.
pub const MLIR: Format = Format::new("mlir", split::piece, read::entity, |ir, ops, _, out| {
    print::entity(ir, ops, true, out);
})
.containers(|kind| split::Kind::from_raw(kind).part)
.detect(split::likelihood);

/// Reads as [`MLIR`] does, and prints every op in the generic form.
pub const GENERIC: Format =
    Format::new("generic", split::piece, read::entity, |ir, ops, _, out| {
        print::entity(ir, ops, false, out);
    })
    .containers(|kind| split::Kind::from_raw(kind).part)
    .style_of("mlir");

/// A type or an attribute as a `.mlir` file has it, for a message.
pub fn spell(ir: &Ir, term: Attr) -> String {
    print::spell(Some(ir), term)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_parser_agrees_with_pest() {
        let reference = phiral_grammar::Reference::new(include_str!("mlir.pest"));
        reference.check_random::<super::grammar::Rule>(7, 20);
    }
}
