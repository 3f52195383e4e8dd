//! The pieces of syntax that `memref.pest` cannot spell.

use phiral_sdk::Attr;
use phiral_sdk::builtin::*;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};

/// The type that the initial value of a global has, and leaves out.
fn value_type(memref: Shaped) -> phiral_sdk::Type {
    memref.with_kind(ShapedKind::Tensor).ty()
}

/// `memref<2xf32> = dense<1.0>`.
pub(super) fn read_contents(parser: &mut AsmParser<'_>) -> Option<()> {
    let ty = parser.ty()?;
    parser.set("type", ty);
    if parser.eat("=") {
        let value = match parser.eat("uninitialized") {
            true => Attr::unit(),
            false => parser.literal(ty.as_memref().map_or(ty, value_type))?,
        };
        parser.set("initial_value", value);
    }
    Some(())
}

pub(super) fn print_contents(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let memref = printer.get("type")?.as_type()?.as_memref()?;
    printer.term(memref.ty());
    match printer.get("initial_value") {
        None => printer,
        Some(value) if value == Attr::unit() => printer.token("=").token("uninitialized"),
        Some(value) if value.value_type() == Some(value_type(memref)) => {
            printer.token("=").literal(value)
        }
        Some(_) => return None,
    };
    Some(())
}

/// `(i, j) -> (j, i)`.
pub(super) fn read_permutation(parser: &mut AsmParser<'_>) -> Option<()> {
    let names = parser.list("(", ")", AsmParser::keyword)?;
    parser.expect("->")?;
    let order = parser.list("(", ")", |parser| {
        let (span, name) = (parser.span(), parser.keyword()?);
        let position = names.iter().position(|&known| known == name);
        position.or_else(|| parser.error(span, format_args!("`{name}` is no dimension here")))
    })?;
    parser.set("permutation", AffineMap::projection(names.len(), &order));
    Some(())
}

pub(super) fn print_permutation(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let map = printer.get("permutation")?.as_affine_map().filter(|map| map.is_permutation())?;
    printer.text(map.to_string());
    Some(())
}
