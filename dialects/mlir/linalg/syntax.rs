//! The pieces of syntax that `linalg.pest` cannot spell, and what the text leaves out.

use phiral_sdk::syntax::{AsmParser, AsmPrinter, Completion};
use phiral_sdk::{Attr, Field, Ir, Op, name};

use super::body::{Body, Finished};
use super::formulas::implied_body;
use super::maps::{as_attribute, may_replace_maps, usual};
use super::named::definition;
use super::operands::elements;
use super::{IteratorType, ReduceOp};
use crate::common::is_location;
use crate::common::loop_dictionary::{self, Iterators};

/// MLIR keeps the maps that it has worked out in this attribute, and its generic form shows them.
const CACHED_MAPS: &str = "linalg.memoized_indexing_maps";

/// Carries the name and the attributes of `{ arith.addf }` from the parser to [`AddImplied`].
const PAYLOAD: &str = "linalg.payload";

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

fn named_body(ir: &Ir, op: Op) -> Option<Finished> {
    implied_body(ir, op, definition(ir, op)?.1).ok()
}

pub(super) fn read_implied(_: &mut AsmParser<'_>) -> Option<()> {
    Some(())
}

/// Prints nothing, and fails unless reading would bring the same body back.
pub(super) fn print_implied(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let (ir, op) = (printer.ir(), printer.op());
    printer.answer_for(CACHED_MAPS);
    named_body(ir, op)?.is_body_of(ir, op).then_some(())
}

/// The body of a `map` or a `reduce` that is one op. A reduction gives it the output first.
fn payload_body(ir: &Ir, op: Op, name: &str, fields: &[Field]) -> Option<Finished> {
    let mut body = Body::new(ir, elements(ir, ir.operands(op)));
    let mut operands = body.arguments.clone();
    let output = operands.pop()?;
    if ir.view::<ReduceOp>(op).is_some() {
        operands.insert(0, output);
    }
    let result = body.add_with(name, &operands, fields, output.ty);
    Some(body.finish(result))
}

/// `{ arith.addf {fastmath = ..} }`.
pub(super) fn read_payload(parser: &mut AsmParser<'_>) -> Option<()> {
    parser.expect("{")?;
    let (name, fields) = (parser.keyword()?, parser.dictionary()?);
    parser.set(PAYLOAD, Attr::list(&[Attr::string(name), Attr::dict(fields)]));
    parser.expect("}")
}

pub(super) fn print_payload(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let (ir, op) = (printer.ir(), printer.op());
    let payload = ir.first_op(ir.entry_block(ir.body(op))?)?;
    let name = ir.op_name(payload).as_str();
    let no_fast_math = Attr::node(name!("arith.fastmath"), &[Attr::int(0)]);
    let is_shown = |it: &Field| !is_location(it) && *it != Field::new("fastmath", no_fast_math);
    let mut fields: Vec<_> = ir.attrs(payload).iter().copied().filter(is_shown).collect();
    fields.sort_by_key(|field| field.name.as_bytes());
    let reads_back = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "_.".contains(it))
        && !ir.operands(payload).is_empty()
        && !fields.iter().any(|field| field.name.dialect() == "builtin")
        && payload_body(ir, op, name, &fields)?.is_body_of(ir, op);
    reads_back.then_some(())?;
    printer.text("{").text(name);
    if !fields.is_empty() {
        printer.term(Attr::dict(&fields));
    }
    printer.text("}");
    Some(())
}

/// Gives an op the maps and the body that its text leaves out. If its operands allow no body, it
/// gets none, and the verifier says why.
pub(super) struct AddImplied;

impl Completion for AddImplied {
    fn complete(&self, ir: &mut Ir, op: Op) {
        if may_replace_maps(ir, op)
            && ir.attr(op, name!("indexing_maps")).is_none()
            && let Ok(maps) = usual(ir, op)
        {
            ir.set_attr(op, name!("indexing_maps"), as_attribute(&maps));
        }
        if ir.entry_block(ir.body(op)).is_some() {
            return;
        }
        let body = match ir.attr(op, PAYLOAD).map(Attr::items) {
            Some(&[name, attributes]) if definition(ir, op).is_none() => {
                ir.remove_attr(op, PAYLOAD);
                name.as_str().and_then(|name| payload_body(ir, op, name, attributes.fields()))
            }
            _ => named_body(ir, op),
        };
        if let Some(body) = body {
            body.build(ir, op);
        }
    }
}
