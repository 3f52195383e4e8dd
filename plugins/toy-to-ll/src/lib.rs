//! `toy-to-ll`: lowers the toy dialect to the core dialects, and those to LLVM IR.

use phiral_mlir::{arith, func, scf, vector};
use phiral_mlir_lowering::{Goal, to_ll};
use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::{Attr, Conversion, Ir, Lowering, Pass, Type, Value};
use phiral_toy as toy;

phiral_sdk::register!(
    phiral_sdk::lowering!("toy", conversion),
    Pass::on_module("toy-to-ll", "Lowers the toy dialect to LLVM IR", run).required()
);

fn run(ir: &mut Ir) {
    to_ll(ir, Goal { is_complete: false, has_debug_lines: false });
}

// ANCHOR: conversion
fn conversion() -> Conversion<'static> {
    Conversion::new()
        .illegal_dialect("toy")
        .convert_types(|ty| toy::Bool::is(ty).then(|| Type::int(1)))
        .convert_signatures()
        .with(constant)
        .rename::<toy::AddOp>(arith::AddiOp::name())
        .rename::<toy::SubOp>(arith::SubiOp::name())
        .rename::<toy::MulOp>(arith::MuliOp::name())
        .with(less)
        .rename::<toy::PrintOp>(vector::PrintOp::name())
        .rename::<toy::IfOp>(scf::IfOp::name())
        .with(for_loop)
        .rename::<toy::YieldOp>(scf::YieldOp::name())
        .rename::<toy::FuncOp>(func::FuncOp::name())
        .rename::<toy::CallOp>(func::CallOp::name())
        .rename::<toy::ReturnOp>(func::ReturnOp::name())
}
// ANCHOR_END: conversion

fn constant(lowering: &mut Lowering<'_>, op: toy::ConstantOp) -> Option<Value> {
    let value = Attr::integer(op.number(lowering)?, lowering.type_of(op.result(lowering)));
    Some(arith::ConstantOp::build(lowering, value).result(lowering))
}

fn less(lowering: &mut Lowering<'_>, op: toy::LessOp) -> Option<Value> {
    let (lhs, rhs) = (op.lhs(lowering), op.rhs(lowering));
    Some(arith::CmpiOp::build(lowering, lhs, rhs, arith::IntPredicate::Slt).result(lowering))
}

fn for_loop(lowering: &mut Lowering<'_>, op: toy::ForOp) -> bool {
    let one = Attr::integer(1, lowering.type_of(op.lower(lowering)));
    let step = arith::ConstantOp::build(lowering, one).result(lowering);
    let new = lowering.rename(op, scf::ForOp::name());
    let mut operands = lowering.operands(new).to_vec();
    operands.insert(2, step);
    lowering.set_operands(new, &operands);
    true
}
