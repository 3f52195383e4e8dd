//! `affine.dma_start` and `affine.dma_wait`. Their operands are some places, each a memref and the
//! inputs of its map, then a count, and for a start perhaps two more for a stride.

use phiral_sdk::builtin::*;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};
use phiral_sdk::{Ir, Op, OpView, Type, Value};

use super::scope::check_inputs;
use super::syntax::{subscripts, write_subscripts};
use super::{DmaStartOp, TransferOp};
use crate::common::{check, ensure};

/// The attributes that hold the map of each place. MLIR does not make them properties.
const START: &[&str] = &["src_map", "dst_map", "tag_map"];
const WAIT: &[&str] = &["tag_map"];

pub(super) struct Place<'a> {
    key: &'static str,
    buffer: Value,
    map: AffineMap,
    pub(super) inputs: &'a [Value],
}

/// The places, and the numbers after them.
pub(super) fn divide(ir: &Ir, op: Op) -> Option<(Vec<Place<'_>>, &[Value])> {
    let (mut rest, is_start) = (ir.operands(op), ir.view::<DmaStartOp>(op).is_some());
    let place = |&key: &&'static str| {
        let (map, buffer) = (ir.attr(op, key)?.as_affine_map()?, *rest.split_off_first()?);
        ir.type_of(buffer).as_memref().filter(|ty| ty.has_rank())?;
        Some(Place { key, buffer, map, inputs: rest.split_off(..map.input_count())? })
    };
    let places = if is_start { START } else { WAIT }.iter().map(place).collect::<Option<_>>()?;
    (rest.len() == 1 || is_start && rest.len() == 3).then_some((places, rest))
}

pub(super) fn verify(ir: &Ir, op: TransferOp) {
    check(ir, op, || {
        let message = "expected a memref and the inputs of each map, a count, and none or two more";
        let (places, numbers) = divide(ir, op.op()).ok_or(message)?;
        let mut indices = places.iter().flat_map(|place| place.inputs).chain(numbers);
        ensure!(indices.all(|&it| ir.type_of(it).is_index()), "each number must be an `index`");
        places
            .iter()
            .try_for_each(|place| check_inputs(ir, op.op(), place.inputs, place.inputs.len()))
    });
}

pub(super) fn read_start(parser: &mut AsmParser<'_>) -> Option<()> {
    read(parser, START)
}

pub(super) fn read_wait(parser: &mut AsmParser<'_>) -> Option<()> {
    read(parser, WAIT)
}

fn read(parser: &mut AsmParser<'_>, keys: &[&str]) -> Option<()> {
    let mut counts = Vec::new();
    for &key in keys {
        let (buffer, (map, names)) = (parser.value()?, subscripts(parser)?);
        parser.expect(",")?;
        parser.set(key, map);
        counts.push(names.len());
        [buffer].into_iter().chain(names).for_each(|name| parser.add_operand("inputs", name));
    }
    let mut numbers = vec![parser.value()?];
    while parser.eat(",") {
        numbers.push(parser.value()?);
    }
    for (position, count) in counts.into_iter().enumerate() {
        parser.expect(if position == 0 { ":" } else { "," })?;
        let memref = parser.ty()?;
        parser.add_type("inputs", memref);
        (0..count).for_each(|_| parser.add_type("inputs", Type::index()));
    }
    for name in numbers {
        parser.add_operand("inputs", name);
        parser.add_type("inputs", Type::index());
    }
    Some(())
}

pub(super) fn print(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let ir = printer.ir();
    let (places, numbers) = divide(ir, printer.op())?;
    for place in &places {
        write_subscripts(printer.value(place.buffer), place.map, place.inputs)?;
        printer.token(",").answer_for(place.key);
    }
    let types: Vec<Type> = places.iter().map(|place| ir.type_of(place.buffer)).collect();
    printer.list(numbers, AsmPrinter::value).token(":").list(&types, AsmPrinter::term);
    Some(())
}
