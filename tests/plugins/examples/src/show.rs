//! Looking at IR from inside a pass, in any dialect.

use phiral_sdk::{Ir, Op, Pass, register};

// ANCHOR: pass
fn run(ir: &mut Ir, function: Op) {
    let mut ops = ir.walk(function).into_iter();
    let Some(op) = ops.find(|&op| ir.operands(op).len() == 2) else { return };
    let operand = ir.operand(op, 1);
    ir.remark(op, format_args!("`{}` reads `{}`", ir.show(op), ir.show(operand)));
    ir.attach_note(format_args!("which has the type `{}`", ir.show(ir.type_of(operand))));
    if let Some(block) = ir.block_of(op) {
        ir.attach_note(format_args!("in {}", ir.show(block)));
    }
}
// ANCHOR_END: pass

register!(Pass::on_functions("show-first", "Describes the first op with two operands", run));
