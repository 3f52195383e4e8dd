//! A dialect and passes that try each feature of custom syntax and of conversion.

use phiral_sdk::{Conversion, Dialect, Ir, Lowering, OpView, Pass, Type};

phiral_sdk::include_grammar!("probe");
phiral_sdk::register!(
    Dialect::new("probe", "Tries each feature of custom syntax", OPS).terms(TERMS),
    Pass::on_module("probe-makes", "Lower `probe.make` alone", lower_makes),
    Pass::on_module("probe-tights", "Lower `probe.tight` alone, in two steps", lower_tights),
    Pass::on_module("probe-endless", "Lower `probe.make` to itself", lower_endlessly),
);

phiral_sdk::define_terms! {
    const TERMS;

    /// A type with syntax and a verifier.
    Type Row = "probe.row" { parameters(length, element) syntax(Rule::row) verify(verify_row) }

    /// A type without syntax.
    Type Pair = "probe.pair" { parameters(first, second) }

    /// An attribute with any number of parameters.
    Attribute Modes = "probe.modes" { parameters(; modes) syntax(Rule::choices) }
}

phiral_sdk::define_ops! {
    const OPS;

    /// Has an attribute of each sort.
    TaggedOp = "probe.tagged" { attributes(mode, text, target, any, typed) syntax(Rule::tagged) }

    /// Has any operands and results.
    MakeOp = "probe.make" { operands(; inputs) results(; outputs) syntax(Rule::make) }

    /// Like `probe.make`, without syntax.
    MadeOp = "probe.made" { operands(; inputs) results(; outputs) }

    /// Has a successor.
    JumpOp = "probe.jump" {
        operands(; values) successors(target) traits(TERMINATOR, FORWARDS_OPERANDS) syntax(Rule::jump)
    }

    /// Has two regions, of which the second may be left out.
    ScopesOp = "probe.scopes" { regions(first, second) traits(NO_TERMINATOR) syntax(Rule::scopes) }

    /// Has no spaces, and operands of one type.
    TightOp = "probe.tight" { operands(lhs, rhs) same_type(lhs, rhs) syntax(Rule::tight) }
}

fn verify_row(row: Row) -> Result<(), String> {
    if row.length().as_int() > Some(0) { Ok(()) } else { Err("a row cannot be empty".into()) }
}

fn conversion() -> Conversion<'static> {
    Conversion::new().convert_types(|ty| Row::of(ty)?.element().as_type())
}

fn parts(ir: &Ir, op: impl OpView) -> (Vec<phiral_sdk::Value>, Vec<Type>) {
    let types = ir.results(op.op()).iter().map(|&result| ir.type_of(result));
    (ir.operands(op.op()).to_vec(), types.collect())
}

fn remake(lowering: &mut Lowering<'_>, op: impl OpView, as_made: bool) -> bool {
    let (inputs, types) = parts(lowering, op);
    let new = match as_made {
        true => MadeOp::build(lowering, &inputs, &types).op(),
        false => MakeOp::build(lowering, &inputs, &types).op(),
    };
    let values = lowering.results(new).to_vec();
    lowering.replace_with(op, &values);
    true
}

fn lower_makes(ir: &mut Ir) {
    conversion().illegal::<MakeOp>().with(|l, op: MakeOp| remake(l, op, true)).apply_to_module(ir);
}

fn lower_tights(ir: &mut Ir) {
    conversion()
        .illegal_dialect("probe")
        .legal::<MadeOp>()
        .with(|lowering, op: TightOp| remake(lowering, op, false))
        .with(|lowering, op: MakeOp| remake(lowering, op, true))
        .apply_to_module(ir);
}

fn lower_endlessly(ir: &mut Ir) {
    conversion().illegal::<MakeOp>().with(|l, op: MakeOp| remake(l, op, false)).apply_to_module(ir);
}
