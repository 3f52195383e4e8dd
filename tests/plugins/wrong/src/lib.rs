//! Passes that miscompile on purpose, for `--validate` to catch.

use phiral_ll::prelude::*;
use phiral_mlir::arith::{MinsiOp, MinuiOp};
use phiral_mlir_lowering::{Goal, to_ll};
use phiral_sdk::{Conversion, InsertPoint, Ir, Op, Pass};

phiral_sdk::register!(
    Pass::on_functions("swap-sub", "Swaps the operands of each sub", swap_sub),
    Pass::on_functions("add-nsw", "Gives each add nsw", add_nsw),
    Pass::on_functions("drop-store", "Erases the last store, or the `first`", drop_store)
        .options(&["first"]),
    Pass::on_functions("hoist-division", "Moves each division to the entry", hoist_division),
    Pass::on_functions(
        "second-version",
        "Takes the other edge of the entry's branch",
        second_version
    ),
    Pass::on_module("lower-unsigned", "Lowers to LLVM IR, and forgets a sign", lower_unsigned)
        .required(),
);

fn all(ir: &Ir, function: Op, is_wanted: impl Fn(Opcode) -> bool) -> Vec<Op> {
    ir.walk(function).into_iter().filter(|&op| ir.opcode(op).is_some_and(&is_wanted)).collect()
}

fn swap_sub(ir: &mut Ir, function: Op) {
    for sub in all(ir, function, |opcode| opcode == Opcode::Sub) {
        ir.set_operands(sub, &[ir.operand(sub, 1), ir.operand(sub, 0)]);
    }
}

// ANCHOR: add_nsw
fn add_nsw(ir: &mut Ir, function: Op) {
    for op in ir.walk(function) {
        if ir.opcode(op) == Some(Opcode::Add) {
            ir.set_flags(op, ir.flags(op) | Flags::NSW);
        }
    }
}
// ANCHOR_END: add_nsw

fn drop_store(ir: &mut Ir, function: Op) {
    let stores = all(ir, function, |opcode| opcode == Opcode::Store);
    if let Some(&store) = if ir.option("first").is_some() { stores.first() } else { stores.last() }
    {
        ir.erase(store);
    }
}

fn hoist_division(ir: &mut Ir, function: Op) {
    let first = ir.entry_block(ir.body(function)).and_then(|entry| ir.first_op(entry));
    for (division, first) in all(ir, function, Opcode::is_division).into_iter().zip(first) {
        ir.move_op(division, InsertPoint::Before(first));
    }
}

/// Any rewrite, right or wrong: a function starts `br i1 true, label %before, label %after`.
fn second_version(ir: &mut Ir, function: Op) {
    let last = ir.entry_block(ir.body(function)).and_then(|entry| ir.last_op(entry));
    if let Some(branch) = last.filter(|&last| ir.block_refs(last).len() == 2) {
        let never = ir.int(types::i1(), 0);
        ir.set_operand(branch, 0, never);
    }
}

fn lower_unsigned(ir: &mut Ir) {
    let conversion = Conversion::new().illegal::<MinsiOp>().with(|lowering, op: MinsiOp| {
        lowering.rename(op, MinuiOp::name());
        true
    });
    conversion.apply_to_module(ir);
    to_ll(ir, Goal { is_complete: true, has_debug_lines: false });
}
