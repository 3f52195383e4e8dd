//! `memref.dma_start`, whose one list of operands is divided by the ranks of its memrefs:
//! `%source[..], %target[..], %count, %tag[..]`, and perhaps `%stride, %count_per_stride`.

use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};
use phiral_sdk::{Ir, Type, Value};

use super::DmaStartOp;
use crate::common::{check, ensure};

struct Transfer<'a> {
    /// The source, the target and the tag: each a memref, followed by its indices.
    places: [&'a [Value]; 3],
    count: Value,
    stride: &'a [Value],
}

fn divide<'a>(ir: &Ir, mut rest: &'a [Value]) -> Option<Transfer<'a>> {
    let place = |rest: &mut &'a [Value]| {
        let ty = ir.type_of(*rest.first()?).as_memref().filter(|ty| ty.has_rank())?;
        rest.split_off(..=ty.rank())
    };
    let (source, target) = (place(&mut rest)?, place(&mut rest)?);
    let count = *rest.split_off_first()?;
    let places = [source, target, place(&mut rest)?];
    let numbers = places.iter().flat_map(|place| &place[1..]).chain(rest).chain([&count]);
    let is_whole =
        matches!(rest.len(), 0 | 2) && numbers.into_iter().all(|&it| ir.type_of(it).is_index());
    is_whole.then_some(Transfer { places, count, stride: rest })
}

pub(super) fn verify(ir: &Ir, op: DmaStartOp) {
    check(ir, op, || {
        ensure!(
            divide(ir, op.inputs(ir)).is_some(),
            "expected a source and a target, a count, a tag, and none or two operands for a \
             stride; each memref has an index for each dimension, and each number is an `index`"
        );
        Ok(())
    });
}

pub(super) fn read(parser: &mut AsmParser<'_>) -> Option<()> {
    // Each operand, and whether it is a memref.
    let mut operands = Vec::new();
    for is_place in [true, true, false, true] {
        if !operands.is_empty() {
            parser.expect(",")?;
        }
        operands.push((parser.value()?, is_place));
        let indices = if is_place { parser.list("[", "]", AsmParser::value)? } else { Vec::new() };
        operands.extend(indices.into_iter().map(|index| (index, false)));
    }
    while parser.eat(",") {
        operands.push((parser.value()?, false));
    }
    parser.attributes()?;
    let mut separator = ":";
    for (name, is_memref) in operands {
        let mut ty = Type::index();
        if is_memref {
            parser.expect(std::mem::replace(&mut separator, ","))?;
            ty = parser.ty()?;
        }
        parser.add_operand("inputs", name);
        parser.add_type("inputs", ty);
    }
    Some(())
}

pub(super) fn print(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let ir = printer.ir();
    let Transfer { places, count, stride } = divide(ir, printer.values("inputs"))?;
    for (position, place) in places.iter().enumerate() {
        printer.value(place[0]).token("[").list(&place[1..], AsmPrinter::value).token("]");
        match position {
            0 => printer.token(","),
            1 => printer.token(",").value(count).token(","),
            _ => stride.iter().fold(&mut *printer, |printer, &it| printer.token(",").value(it)),
        };
    }
    // MLIR reads no attributes here, so an op that has some is left to the generic form.
    printer.token(":").list(&places.map(|place| ir.type_of(place[0])), AsmPrinter::term);
    Some(())
}
