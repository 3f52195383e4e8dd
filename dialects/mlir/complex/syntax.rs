//! `:f32 1.0, 2.0`, the inside of a `#complex.number`.

use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};

pub(super) fn read_parts(parser: &mut AsmParser<'_>) -> Option<()> {
    parser.expect(":")?;
    let ty = parser.ty()?;
    let real = parser.literal(ty)?;
    parser.expect(",")?;
    let imaginary = parser.literal(ty)?;
    parser.set("real", real);
    parser.set("imaginary", imaginary);
    Some(())
}

pub(super) fn print_parts(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let (real, imaginary) = (printer.get("real")?, printer.get("imaginary")?);
    let ty = real.value_type().filter(|&ty| imaginary.value_type() == Some(ty))?;
    printer.token(":").token("").term(ty).literal(real).token(",").literal(imaginary);
    Some(())
}
