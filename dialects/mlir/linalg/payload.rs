//! `{ arith.addf {fastmath = ..} }`: the body of a `map` or a `reduce` that is one op.

use phiral_sdk::syntax::{AsmParser, AsmPrinter, Completion, with_defaults};
use phiral_sdk::{Attr, Field, InsertPoint, Ir, Name, Op, OpSpec, Value, name};

use super::operands::elements;
use super::{ReduceOp, YieldOp};
use crate::common::is_location;

/// Carries the name and the attributes of that op from the parser to [`AddBody`].
const PAYLOAD: &str = "linalg.payload";

/// The operands of that op, and the element of the output. A reduction gives it the output first.
fn operands(ir: &Ir, owner: Op, arguments: &[Value]) -> Option<(Vec<Value>, Value)> {
    let (&output, inputs) = arguments.split_last()?;
    let first = ir.view::<ReduceOp>(owner).map(|_| output);
    Some(([first.as_slice(), inputs].concat(), output))
}

pub(super) fn read(parser: &mut AsmParser<'_>) -> Option<()> {
    parser.expect("{")?;
    let (name, fields) = (parser.keyword()?, parser.dictionary()?);
    parser.set(PAYLOAD, Attr::list(&[Attr::string(name), Attr::dict(fields)]));
    parser.expect("}")
}

/// The one op in the body of `owner`, if [`AddBody`] would bring the rest back.
fn only_op(ir: &Ir, owner: Op) -> Option<Op> {
    let block = ir.entry_block(ir.body(owner)).filter(|&it| ir.next_block(it).is_none())?;
    let (op, end, arguments) = (ir.first_op(block)?, ir.last_op(block)?, ir.arguments(block));
    let (operands, output) = operands(ir, owner, arguments)?;
    let is_plain = |op: Op| ir.regions(op).is_empty() && ir.block_refs(op).is_empty();
    let is_implied = ir.types_of(arguments) == elements(ir, ir.operands(owner))
        && (ir.operands(op) == operands && !operands.is_empty() && is_plain(op))
        && ir.types_of(ir.results(op)) == [ir.type_of(output)]
        && (ir.next_op(op) == Some(end) && ir.view::<YieldOp>(end).is_some() && is_plain(end))
        && (ir.operands(end) == ir.results(op) && ir.attrs(end).iter().all(is_location));
    is_implied.then_some(op)
}

pub(super) fn print(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let ir = printer.ir();
    let payload = only_op(ir, printer.op())?;
    let name = ir.op_name(payload).as_str();
    let no_fast_math = Field::new("fastmath", Attr::node(name!("arith.fastmath"), &[Attr::int(0)]));
    let is_default = with_defaults(ir, ir.op_name(payload), &[]).contains(&no_fast_math);
    let is_shown = |it: &Field| !(is_location(it) || is_default && *it == no_fast_math);
    let mut fields: Vec<_> = ir.attrs(payload).iter().copied().filter(is_shown).collect();
    fields.sort_by_key(|field| field.name.as_bytes());
    let reads_back = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "_.".contains(it))
        && !fields.iter().any(|field| field.name.dialect() == "builtin");
    reads_back.then_some(())?;
    printer.text("{").text(name);
    if !fields.is_empty() {
        printer.term(Attr::dict(&fields));
    }
    printer.text("}");
    Some(())
}

pub(super) struct AddBody;

impl Completion for AddBody {
    fn complete(&self, ir: &mut Ir, owner: Op) {
        let payload = ir.attr(owner, PAYLOAD).filter(|_| ir.entry_block(ir.body(owner)).is_none());
        let Some(&[name, attributes]) = payload.map(Attr::items) else { return };
        let Some(name) = name.as_str().map(Name::new) else { return };
        ir.remove_attr(owner, PAYLOAD);
        let (block, span) = (ir.append_block(ir.body(owner)), ir.span(owner));
        for ty in elements(ir, ir.operands(owner)) {
            ir.add_argument(block, ty);
        }
        let Some((operands, output)) = operands(ir, owner, ir.arguments(block)) else { return };
        let (fields, types) = (with_defaults(ir, name, attributes.fields()), [ir.type_of(output)]);
        let spec = OpSpec::new(name).operands(&operands).results(&types).attrs(&fields);
        let payload = ir.create_op(InsertPoint::End(block), spec.span(span));
        let yielded = [ir.result(payload)];
        ir.create_op(
            InsertPoint::End(block),
            OpSpec::new(YieldOp::name()).operands(&yielded).span(span),
        );
    }
}
