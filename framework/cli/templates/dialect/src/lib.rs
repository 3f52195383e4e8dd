//! The `demo` dialect. `demo.pest` declares it, and this adds what a file cannot say.

use phiral_sdk::{Ir, Value};

phiral_sdk::include_dialect!("demo");
phiral_sdk::register!(DIALECT);

/// A region that only yields its argument changes nothing.
fn fold_map(ir: &mut Ir, op: MapOp) -> Option<Value> {
    let block = ir.entry_block(op.body(ir))?;
    let first = ir.view::<YieldOp>(ir.first_op(block)?)?;
    (ir.arguments(block) == [first.value(ir)]).then(|| op.input(ir))
}
