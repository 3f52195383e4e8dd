//! Passes that miscompile on purpose, for `--validate` to catch.

use phiral_ll::prelude::*;
use phiral_sdk::{InsertPoint, Ir, Op, Pass};

phiral_sdk::register!(
    Pass::on_functions("swap-sub", "Swaps the operands of each sub", swap_sub),
    Pass::on_functions("add-nsw", "Gives each add nsw", add_nsw),
    Pass::on_functions("drop-store", "Erases the last store", drop_store),
    Pass::on_functions("hoist-division", "Moves each division to the entry", hoist_division),
    Pass::on_functions("drop-call", "Erases the last call that has no result", drop_call),
    Pass::on_functions("drop-freeze", "Replaces each freeze by its operand", drop_freeze),
    Pass::on_functions("reuse-load", "Replaces the last load by the first", reuse_load),
    Pass::on_functions("spin", "Makes each branch take its first edge", spin),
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
    if let Some(store) = all(ir, function, |opcode| opcode == Opcode::Store).pop() {
        ir.erase(store);
    }
}

fn hoist_division(ir: &mut Ir, function: Op) {
    let first = ir.entry_block(ir.body(function)).and_then(|entry| ir.first_op(entry));
    for (division, first) in all(ir, function, Opcode::is_division).into_iter().zip(first) {
        ir.move_op(division, InsertPoint::Before(first));
    }
}

fn drop_call(ir: &mut Ir, function: Op) {
    let calls = all(ir, function, |opcode| opcode == Opcode::Call);
    if let Some(call) = calls.into_iter().rfind(|&call| ir.results(call).is_empty()) {
        ir.erase(call);
    }
}

fn drop_freeze(ir: &mut Ir, function: Op) {
    for freeze in all(ir, function, |opcode| opcode == Opcode::Freeze) {
        ir.replace(freeze, ir.operand(freeze, 0));
    }
}

fn reuse_load(ir: &mut Ir, function: Op) {
    if let [first, .., last] = all(ir, function, |opcode| opcode == Opcode::Load)[..] {
        ir.replace(last, ir.result(first));
    }
}

fn spin(ir: &mut Ir, function: Op) {
    for branch in all(ir, function, |opcode| opcode == Opcode::Br) {
        if !ir.operands(branch).is_empty() {
            let always = ir.int(types::i1(), 1);
            ir.set_operand(branch, 0, always);
        }
    }
}
