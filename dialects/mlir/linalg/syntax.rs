//! The pieces of syntax that `linalg.pest` cannot spell: loops and indexing maps.

use phiral_sdk::syntax::{AsmParser, AsmPrinter, Completion};
use phiral_sdk::{Ir, Op, name};

use super::IteratorType;
use super::maps::{as_attribute, usual};
use crate::common::loop_dictionary::{self, Iterators};

fn iterators() -> Iterators {
    [IteratorType::Parallel, IteratorType::Reduction].map(|case| (case.into(), case.keyword()))
}

pub(super) fn read_loops(parser: &mut AsmParser<'_>) -> Option<()> {
    loop_dictionary::read(parser, iterators())
}

pub(super) fn print_loops(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let properties = ["doc", "indexing_maps", "iterator_types", "library_call"];
    loop_dictionary::print(printer, &properties, iterators())
}

pub(super) fn read_own_maps(parser: &mut AsmParser<'_>) -> Option<()> {
    if parser.eat("indexing_maps") {
        parser.expect("=")?;
        let maps = parser.attribute()?;
        parser.set("indexing_maps", maps);
    }
    Some(())
}

/// `indexing_maps = [..]`, unless they are the usual ones.
pub(super) fn print_own_maps(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let usual = as_attribute(&usual(printer.ir(), printer.op()).ok()?);
    if let Some(own) = printer.get("indexing_maps").filter(|&own| own != usual) {
        printer.token("indexing_maps").token("=").term(own);
    }
    Some(())
}

/// Gives an op the usual maps, unless its text has others.
pub(super) struct AddMaps;

impl Completion for AddMaps {
    fn complete(&self, ir: &mut Ir, op: Op) {
        if ir.attr(op, name!("indexing_maps")).is_none()
            && let Ok(maps) = usual(ir, op)
        {
            ir.set_attr(op, name!("indexing_maps"), as_attribute(&maps));
        }
    }
}
