//! The pieces of syntax that `scf.pest` cannot spell.

use phiral_sdk::builtin::{BuiltinAttr, BuiltinType, DYNAMIC};
use phiral_sdk::syntax::{AsmParser, AsmPrinter};
use phiral_sdk::{Attr, Type, Value};

use super::{ForallOp, IndexSwitchOp};

/// `case 1 { .. }`, any number of times.
pub(super) fn read_cases(parser: &mut AsmParser<'_>) -> Option<()> {
    let mut numbers = Vec::new();
    while parser.eat("case") {
        numbers.push(parser.integer()?);
        parser.region("case_regions")?;
    }
    parser.set("cases", Attr::int_array(64, &numbers));
    Some(())
}

pub(super) fn print_cases(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let (ir, op) = (printer.ir(), printer.ir().view::<IndexSwitchOp>(printer.op())?);
    let numbers = Some(op.cases(ir)).filter(|it| it.len() == op.case_regions(ir).len())?;
    for number in numbers {
        printer.token("\n").token("case").integer(number).full_region("case_regions")?;
    }
    Some(())
}

/// The keyword before each list of bounds, with the operands and the property that hold it.
const BOUNDS: [(&str, &str, &str); 3] = [
    ("=", "lower", "staticLowerBound"),
    ("to", "upper", "staticUpperBound"),
    ("step", "steps", "staticStep"),
];

/// `(%i) in (8) shared_outs(%out = %t) -> (tensor<8xf32>) { .. }`. In place of `in (8)`, which
/// counts from 0 by 1, there may be `= (2) to (8) step (%n)`.
pub(super) fn read_forall(parser: &mut AsmParser<'_>) -> Option<()> {
    let counters = parser.list("(", ")", AsmParser::value)?;
    let rank = counters.len();
    if parser.eat("in") {
        read_bounds(parser, "upper", "staticUpperBound", rank)?;
        parser.set("staticLowerBound", Attr::int_array(64, &vec![0; rank]));
        parser.set("staticStep", Attr::int_array(64, &vec![1; rank]));
    } else {
        for (keyword, operands, property) in BOUNDS {
            parser.expect(keyword)?;
            read_bounds(parser, operands, property, rank)?;
        }
    }
    counters.into_iter().for_each(|counter| parser.add_argument(counter, Type::index()));
    if parser.eat("shared_outs") {
        let shared = parser.list("(", ")", |parser| {
            let name = parser.value()?;
            parser.expect("=")?;
            Some((name, parser.value()?))
        })?;
        parser.expect("->")?;
        let (span, types) = (parser.span(), parser.result_types()?);
        if types.len() != shared.len() {
            return parser.error(span, "each shared tensor needs one type");
        }
        for ((name, init), ty) in shared.into_iter().zip(types) {
            parser.add_argument(name, ty);
            parser.add_operand("inits", init);
            parser.add_type("outputs", ty);
        }
    }
    parser.region("body")
}

fn read_bounds(
    parser: &mut AsmParser<'_>,
    operands: &str,
    property: &str,
    rank: usize,
) -> Option<()> {
    let span = parser.span();
    let bounds = parser.list("(", ")", |parser| match parser.value() {
        Some(name) => {
            parser.add_operand(operands, name);
            Some(DYNAMIC)
        }
        None => parser.integer(),
    })?;
    if bounds.len() != rank {
        return parser.error(span, format_args!("expected one entry for each of {rank} counters"));
    }
    parser.set(property, Attr::int_array(64, &bounds));
    Some(())
}

pub(super) fn print_forall(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let (ir, op) = (printer.ir(), printer.ir().view::<ForallOp>(printer.op())?);
    let (rank, inits) = (op.static_upper_bound(ir).len(), op.inits(ir));
    let (counters, shared) = ir.arguments(ir.entry_block(op.body(ir))?).split_at_checked(rank)?;
    let types = ir.types_of(op.outputs(ir));
    let are_indices = counters.iter().all(|&counter| ir.type_of(counter).is_index());
    (are_indices && ir.types_of(shared) == types && ir.types_of(inits) == types).then_some(())?;

    printer.token(" ").token("(").list(counters, AsmPrinter::argument_name).token(")");
    if op.static_lower_bound(ir) == vec![0; rank] && op.static_step(ir) == vec![1; rank] {
        print_bounds(printer.token("in"), "upper", "staticUpperBound", rank)?;
    } else {
        for (keyword, operands, property) in BOUNDS {
            print_bounds(printer.token(keyword), operands, property, rank)?;
        }
    }
    if inits.is_empty() {
        return printer.region("body").map(drop);
    }
    let pairs: Vec<(Value, Value)> = shared.iter().copied().zip(inits.iter().copied()).collect();
    printer.token("shared_outs").token("(");
    printer.list(&pairs, |it, (name, init)| it.argument_name(name).token("=").value(init));
    printer.token(")").token("->").token("(").list(&types, AsmPrinter::term).token(")");
    printer.full_region("body").map(drop)
}

fn print_bounds(
    printer: &mut AsmPrinter<'_>,
    operands: &str,
    property: &str,
    rank: usize,
) -> Option<()> {
    let bounds = printer.get(property)?.as_int_array().filter(|it| it.len() == rank)?;
    let mut values = printer.values(operands).iter();
    printer.token(" ").token("(");
    for (position, bound) in bounds.into_iter().enumerate() {
        if position > 0 {
            printer.token(",");
        }
        match bound {
            DYNAMIC => printer.value(*values.next()?),
            number => printer.integer(number),
        };
    }
    printer.token(")");
    values.next().is_none().then_some(())
}
