//! A compiled dialect file, with one function of each sort that a file can name.

use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};
use phiral_sdk::{Attr, Ir, Op, OpView, Pass, Type, Value};

phiral_sdk::include_dialect!("kit");
phiral_sdk::register!(
    DIALECT,
    Pass::on_functions("kit-build", "Uses the typed views and builders", build)
);

fn fold_same(ir: &mut Ir, op: AndOp) -> Option<Value> {
    (op.lhs(ir) == op.rhs(ir)).then(|| op.lhs(ir))
}

// ANCHOR: syntax
fn read_cases(parser: &mut AsmParser<'_>) -> Option<()> {
    let mut numbers = Vec::new();
    while parser.eat("case") {
        numbers.push(parser.integer()?);
        parser.region("regions")?;
    }
    parser.set("numbers", Attr::int_array(64, &numbers));
    Some(())
}

fn print_cases(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let (ir, op) = (printer.ir(), SwitchOp::of(printer.ir(), printer.op())?);
    (op.numbers(ir).len() == op.regions(ir).len()).then_some(())?;
    for number in op.numbers(ir) {
        printer.token("\n").token("case").integer(number).region("regions")?;
    }
    Some(())
}
// ANCHOR_END: syntax

fn verify_switch(ir: &Ir, op: SwitchOp) {
    if op.numbers(ir).len() != op.regions(ir).len() {
        ir.error(op, "each case needs a number");
    }
}

fn is_even(ty: Type) -> bool {
    ty.int_width().is_some_and(|width| width % 2 == 0)
}

fn halved(arguments: &[Attr]) -> Option<Type> {
    Some(Type::int(arguments[0].as_type()?.int_width()? / 2))
}

/// Builds some ops from the operands of each binary op.
fn build(ir: &mut Ir, function: Op) {
    for op in ir.walk(function) {
        let Some(binary) = ir.view::<BinaryOp>(op) else { continue };
        let (lhs, rhs, rewriter) = (binary.lhs(ir), binary.rhs(ir), &mut ir.before(op));
        let sum = AddOp::build(rewriter, lhs, rhs);
        let flags = sum.care_flags(rewriter) | Care::SIGN | Care::TRAP;
        sum.set_care_flags(rewriter, flags);
        CompareOp::build(rewriter, lhs, rhs, Order::More);
        let ty = rewriter.type_of(lhs);
        let turn = TurnOp::build(rewriter, lhs, ty, Side::Right);
        turn.set_is_exact(rewriter, true);
        turn.set_note(
            rewriter,
            Some(NoteAttr::new("built", Attr::integer(2, Type::int(32)), Attr::unit())),
        );
        WrapOp::build(rewriter, rhs);
        HalfOp::build(rewriter, rhs);
        let size = ConstantOp::build(rewriter, Attr::index(4)).result(rewriter);
        let memref = <Type as phiral_sdk::builtin::BuiltinType>::memref(&[4], ty);
        let alloc = AllocOp::build(rewriter, &[], &[size], memref);
        alloc.set_sizes(rewriter, &[size, size]);
        alloc.set_alignment(rewriter, Some(8));
        let memory = alloc.memref(rewriter);
        LoadOp::build(rewriter, memory, &[size]);
    }
}
