//! The pieces of syntax that `vector.pest` cannot spell.

use phiral_sdk::builtin::*;
use phiral_sdk::syntax::{AsmParser, AsmPrinter, Completion};
use phiral_sdk::{Attr, Field, InsertPoint, Ir, Op, OpSpec, Type};

use super::{IteratorType, YieldOp};
use crate::common::loop_dictionary::{self, Iterators};

fn iterators() -> Iterators {
    [IteratorType::Parallel, IteratorType::Reduction].map(|case| (case.into(), case.keyword()))
}

pub(super) fn read_loops(parser: &mut AsmParser<'_>) -> Option<()> {
    loop_dictionary::read(parser, iterators())
}

pub(super) fn print_loops(printer: &mut AsmPrinter<'_>) -> Option<()> {
    loop_dictionary::print(printer, &["indexing_maps", "iterator_types", "kind"], iterators())
}

pub(super) fn read_combining(parser: &mut AsmParser<'_>) -> Option<()> {
    parser.attributes()
}

/// The dictionary of an outer product, which with an accumulator has even the default `kind`.
pub(super) fn print_combining(printer: &mut AsmPrinter<'_>) -> Option<()> {
    if printer.values("acc").is_empty() {
        printer.attributes(&["kind"]);
    } else {
        let kind = Field::new("kind", printer.get("kind")?);
        printer.attributes_with(&[kind]);
    }
    Some(())
}

/// The map of a transfer that names none: the vector lies along the last dimensions.
fn usual_map(base: Type, vector: Type) -> Option<AffineMap> {
    let (base, vector) = (base.as_shaped()?, vector.as_vector()?);
    if base.rank() == 0 && vector.shape() == [1] && !vector.is_scalable() {
        return Some(AffineMap::constant(0));
    }
    let rank = vector.rank().saturating_sub(base.element().as_vector().map_or(0, Shaped::rank));
    Some(AffineMap::minor_identity(base.rank(), rank.min(base.rank())))
}

fn nothing_in_bounds(map: AffineMap) -> Attr {
    Attr::list(&vec![Attr::bool(false); map.result_count()])
}

/// The types come in the order in which the data moves.
fn transfer_types(is_write: bool) -> [&'static str; 2] {
    if is_write { ["V", "B"] } else { ["B", "V"] }
}

/// `{in_bounds = [true]} : memref<8xf32>, vector<4xf32>`, whose defaults depend on the types.
fn read_transfer(parser: &mut AsmParser<'_>, is_write: bool) -> Option<()> {
    parser.attributes()?;
    for (before, part) in [":", ","].into_iter().zip(transfer_types(is_write)) {
        parser.expect(before)?;
        let ty = parser.ty()?;
        parser.add_type(part, ty);
    }
    // Where the types allow no default, the verifier says what is wrong with them.
    let usual = usual_map(parser.get("B")?.as_type()?, parser.get("V")?.as_type()?);
    let usual = usual.unwrap_or_else(|| AffineMap::identity(0));
    let given = parser.get("permutation_map");
    if given.is_none() {
        parser.set("permutation_map", usual);
    }
    if parser.get("in_bounds").is_none() {
        let map = given.and_then(BuiltinAttr::as_affine_map).unwrap_or(usual);
        parser.set("in_bounds", nothing_in_bounds(map));
    }
    Some(())
}

fn print_transfer(printer: &mut AsmPrinter<'_>, is_write: bool) -> Option<()> {
    let map = printer.get("permutation_map")?.as_affine_map()?;
    let usual = usual_map(printer.get("B")?.as_type()?, printer.get("V")?.as_type()?);
    let mut shown = Vec::new();
    shown.extend((usual != Some(map) || !map.is_minor_identity()).then_some("permutation_map"));
    shown.extend((printer.get("in_bounds")? != nothing_in_bounds(map)).then_some("in_bounds"));
    let [from, to] = transfer_types(is_write).map(|part| printer.get(part));
    printer.attributes(&shown).token(":").term(from?).token(",").term(to?);
    Some(())
}

pub(super) fn read_loading(parser: &mut AsmParser<'_>) -> Option<()> {
    read_transfer(parser, false)
}

pub(super) fn print_loading(printer: &mut AsmPrinter<'_>) -> Option<()> {
    print_transfer(printer, false)
}

pub(super) fn read_storing(parser: &mut AsmParser<'_>) -> Option<()> {
    read_transfer(parser, true)
}

pub(super) fn print_storing(printer: &mut AsmPrinter<'_>) -> Option<()> {
    print_transfer(printer, true)
}

pub(super) fn read_masked(parser: &mut AsmParser<'_>) -> Option<()> {
    parser.region("body")
}

/// `{ vector.reduction .. }`: the masked op alone, if the `vector.yield` just passes its results on.
pub(super) fn print_masked(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let ir = printer.ir();
    let block = ir.entry_block(ir.body(printer.op())).filter(|&it| ir.arguments(it).is_empty())?;
    let (first, last) = (ir.first_op(block)?, ir.last_op(block)?);
    ir.view::<YieldOp>(last)?;
    let is_implied = ir.next_op(first) == Some(last)
        && ir.operands(last) == ir.results(first)
        && ir.attrs(last).iter().all(crate::common::is_location);
    match first == last || is_implied {
        true => printer.first_op("body").map(drop),
        false => printer.region("body").map(drop),
    }
}

/// Adds the `vector.yield` that the text of a `vector.mask` leaves out.
pub(super) struct YieldMasked;

impl Completion for YieldMasked {
    fn complete(&self, ir: &mut Ir, op: Op) {
        let Some(block) = ir.entry_block(ir.body(op)) else { return };
        let last = ir.last_op(block);
        if last.is_none_or(|last| ir.view::<YieldOp>(last).is_none()) {
            let results = last.map_or_else(Vec::new, |last| ir.results(last).to_vec());
            let spec = OpSpec::new(YieldOp::name()).operands(&results).span(ir.span(op));
            ir.create_op(InsertPoint::End(block), spec);
        }
    }
}
