//! `toy-to-ll`: lowers the toy dialect to LLVM IR.

mod control;
mod fitness;
mod functions;

use phiral_ll::prelude::*;
use phiral_sdk::{Conversion, Ir, Lowering, OpView, Pass, Type, Value};
use phiral_toy as toy;

// ANCHOR: conversion
phiral_sdk::register!(
    Pass::on_module("toy-to-ll", "Lowers the toy dialect to LLVM IR", run).required()
);

fn run(ir: &mut Ir) {
    if !fitness::all_fit(ir) {
        return;
    }
    Conversion::new()
        .illegal_dialect("toy")
        .convert_types(|ty| toy::Bool::is(ty).then(|| Type::int(1)))
        .with(constant)
        .with(|lowering, op: toy::AddOp| arithmetic(lowering, op, Opcode::Add))
        .with(|lowering, op: toy::SubOp| arithmetic(lowering, op, Opcode::Sub))
        .with(|lowering, op: toy::MulOp| arithmetic(lowering, op, Opcode::Mul))
        .with(less)
        .with(control::if_else)
        .with(control::for_loop)
        .with(functions::func)
        .with(functions::call)
        .with(functions::ret)
        .with(functions::print)
        .apply_to_module(ir);
}

fn less(lowering: &mut Lowering<'_>, op: toy::LessOp) -> Option<Value> {
    let (lhs, rhs) = (op.lhs(lowering), op.rhs(lowering));
    Some(lowering.icmp(IntPredicate::Slt, lhs, rhs))
}
// ANCHOR_END: conversion

fn constant(lowering: &mut Lowering<'_>, op: toy::ConstantOp) -> Option<Value> {
    let ty = lowering.type_of(op.result(lowering));
    Some(Constant::int(ty, op.number(lowering)?).value(lowering))
}

fn arithmetic(lowering: &mut Lowering<'_>, op: impl OpView, opcode: Opcode) -> Option<Value> {
    let &[lhs, rhs] = lowering.operands(op.op()) else { return None };
    Some(lowering.binary(opcode, Flags::NONE, lhs, rhs))
}
