//! The cases of a `cf.switch`: `, 42: ^next(%x : i32)`, each on a line of its own.

use phiral_sdk::Attr;
use phiral_sdk::builtin::*;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};

use super::SwitchOp;
use super::switch::case_values;

pub(super) fn read_cases(parser: &mut AsmParser<'_>) -> Option<()> {
    let flag = parser.get("flag")?.as_type()?;
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    while parser.eat(",") {
        values.push(parser.literal(flag)?);
        parser.expect(":")?;
        parser.successor("destinations")?;
        sizes.push(if parser.eat("(") { read_arguments(parser)? } else { 0 });
    }
    if let Some(values) = case_values(flag, &values) {
        parser.set("case_values", values);
    }
    parser.set("case_operand_segments", Attr::int_array(32, &sizes));
    Some(())
}

/// `%a, %b : i32, f32)`. Returns how many there are.
fn read_arguments(parser: &mut AsmParser<'_>) -> Option<i64> {
    let mut count = 0;
    while count == 0 || parser.eat(",") {
        let name = parser.value()?;
        parser.add_operand("case_arguments", name);
        count += 1;
    }
    for position in 0..count {
        parser.expect(if position == 0 { ":" } else { "," })?;
        let ty = parser.ty()?;
        parser.add_type("case_arguments", ty);
    }
    parser.expect(")").map(|()| count)
}

pub(super) fn print_cases(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let ir = printer.ir();
    let op = ir.view::<SwitchOp>(printer.op())?;
    let (cases, flag) = (op.cases(ir)?, ir.type_of(op.flag(ir)));
    let values: Vec<Attr> = cases.iter().map(|case| case.value).collect();
    (case_values(flag, &values) == op.case_values(ir)).then_some(())?;
    let is_signed = flag.as_integer()?.signedness == Signedness::Signed;
    for case in &cases {
        let number = case.value.to_int()?.to_big(is_signed).to_string();
        printer.token(",").token("\n  ").text(number).token("").token(":");
        printer.successor(case.destination);
        if !case.arguments.is_empty() {
            printer.token("(").list(&case.arguments, AsmPrinter::value).token(":");
            printer.list(&ir.types_of(&case.arguments), AsmPrinter::term).token(")");
        }
    }
    if !cases.is_empty() {
        printer.token("\n");
    }
    Some(())
}
