//! The `cells` dialect. `cells.pest` declares it, and this adds what a file cannot say.

mod fold;

use phiral_sdk::{Ir, Type};

phiral_sdk::include_dialect!("cells");
phiral_sdk::register!(DIALECT);

fn is_ring(ty: Type) -> bool {
    RowType::of(ty).is_some_and(|row| row.shape() == Shape::Ring.into())
}

fn verify_show(ir: &Ir, op: ShowOp) {
    let pen = op.pen(ir).as_bytes().and_then(|bytes| str::from_utf8(bytes).ok());
    if pen.is_none_or(|pen| pen.chars().count() != 1 || pen == "\0") {
        ir.error(op, "a pen is one character");
    }
}
