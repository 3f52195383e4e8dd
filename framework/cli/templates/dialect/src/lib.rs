//! The `demo` dialect: boxes that hold one value.

use phiral_sdk::{Dialect, Ir, Value};

phiral_sdk::include_grammar!("demo");
phiral_sdk::register!(Dialect::new("demo", "Boxes that hold one value", OPS).terms(TERMS));

phiral_sdk::define_terms! {
    const TERMS;

    /// A box around a value of the type `content`.
    Type Boxed = "demo.box" { parameters(content) syntax(Rule::boxed) }
}

phiral_sdk::define_ops! {
    const OPS;

    /// Puts a value in a box.
    WrapOp = "demo.wrap" {
        operands(content) results(boxed: Boxed::is) traits(SPECULATABLE)
        syntax(Rule::wrap) verify(verify_wrap)
    }

    /// Runs its region on the content of a box, and boxes what that yields.
    MapOp = "demo.map" {
        operands(input: Boxed::is) results(output: Boxed::is) regions(body)
        syntax(Rule::map) verify(verify_map) fold(fold_map)
    }

    /// Ends the region of a `demo.map`.
    YieldOp = "demo.yield" { operands(value) traits(TERMINATOR) syntax(Rule::r#yield) }
}

fn fits(ir: &Ir, content: Value, boxed: Value) -> bool {
    ir.type_of(boxed) == Boxed::new(ir.type_of(content))
}

fn verify_wrap(ir: &Ir, op: WrapOp) {
    if !fits(ir, op.content(ir), op.boxed(ir)) {
        ir.error(op, "the box is for a value of another type");
    }
}

/// What the region of `op` takes and what it yields.
fn ends(ir: &Ir, op: MapOp) -> Option<(Value, Value)> {
    let block = ir.entry_block(op.body(ir))?;
    let &[taken] = ir.arguments(block) else { return None };
    Some((taken, ir.view::<YieldOp>(ir.last_op(block)?)?.value(ir)))
}

fn verify_map(ir: &Ir, op: MapOp) {
    let sound = |(taken, given)| fits(ir, taken, op.input(ir)) && fits(ir, given, op.output(ir));
    if !ends(ir, op).is_some_and(sound) {
        ir.error(op, "the region must take the content of the input, and yield that of the output");
    }
}

/// A region that only yields its argument changes nothing.
fn fold_map(ir: &mut Ir, op: MapOp) -> Option<Value> {
    let (taken, given) = ends(ir, op)?;
    (taken == given && ir.walk(op.into()).len() == 1).then(|| op.input(ir))
}
