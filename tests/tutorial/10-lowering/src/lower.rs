// ANCHOR: conversion
use phiral_mlir::{arith, math, scf, vector};
use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::{Attr, Conversion, InsertPoint, Lowering, Region, Type, Value};

use crate::*;

pub fn conversion() -> Conversion<'static> {
    Conversion::new()
        .illegal_dialect("cells")
        .convert_types(|ty| RowType::is(ty).then(|| Type::int(64)))
        .with(|to, op: ConstantOp| Some(number(to, op.bits(to))))
        .rename::<OrOp>(arith::OriOp::name())
        .rename::<XorOp>(arith::XoriOp::name())
        .rename::<CountOp>(math::CtpopOp::name())
        .rename::<YieldOp>(scf::YieldOp::name())
        .with(shift)
        .with(evolve)
        .with(show)
}

fn number(to: &mut Lowering<'_>, value: i64) -> Value {
    arith::ConstantOp::build(to, Attr::integer(value, Type::int(64))).result(to)
}

fn shift(to: &mut Lowering<'_>, op: ShiftOp) -> Option<Value> {
    let (row, is_left) = (op.row(to), to.view::<LeftOp>(op.into()).is_some());
    let most = moved(to, row, is_left, 1);
    if !is_ring(to.original_type(row)) {
        return Some(most);
    }
    let end = moved(to, row, !is_left, 63);
    Some(arith::OriOp::build(to, most, end).result(to))
}

fn moved(to: &mut Lowering<'_>, row: Value, is_left: bool, places: i64) -> Value {
    let places = number(to, places);
    match is_left {
        true => arith::ShliOp::build(to, row, places).result(to),
        false => arith::ShruiOp::build(to, row, places).result(to),
    }
}
// ANCHOR_END: conversion

// ANCHOR: regions
fn evolve(to: &mut Lowering<'_>, op: EvolveOp) -> Option<Value> {
    let (first, steps, old) = (op.first(to), op.steps(to), to.entry_block(op.body(to))?);
    let [zero, one] = [0, 1].map(|value| number(to, value));
    let new = scf::ForOp::build(to, zero, steps, one, &[first]);
    let (now, arguments) = (to.arguments(old)[0], enter(to, new.body(to), 2));
    to.replace_uses(now, arguments[1]);
    while let Some(inner) = to.first_op(old) {
        let end = to.point();
        to.move_op(inner, end);
    }
    Some(new.outputs(to)[0])
}

fn show(to: &mut Lowering<'_>, op: ShowOp) -> bool {
    let (row, pen) = (op.row(to), op.pen(to));
    let [zero, one, width] = [0, 1, 64].map(|value| number(to, value));
    let each = scf::ForOp::build(to, zero, width, one, &[]);
    print(to, Attr::string("\n"));

    let cell = enter(to, each.body(to), 1)[0];
    let rest = arith::ShliOp::build(to, row, cell).result(to);
    let lives = arith::CmpiOp::build(to, rest, zero, arith::IntPredicate::Slt).result(to);
    let choice = scf::IfOp::build(to, lives, &[]);
    scf::YieldOp::build(to, &[]);

    for (arm, text) in [(choice.then_region(to), pen), (choice.else_region(to), Attr::string("."))]
    {
        enter(to, arm, 0);
        print(to, text);
        scf::YieldOp::build(to, &[]);
    }
    to.erase(op.into());
    true
}

/// Gives `region` a block with `count` integers as arguments. New ops go there from now on.
fn enter(to: &mut Lowering<'_>, region: Region, count: usize) -> Vec<Value> {
    let block = to.append_block(region);
    to.move_to(InsertPoint::End(block));
    (0..count).map(|_| to.add_argument(block, Type::int(64))).collect()
}

fn print(to: &mut Lowering<'_>, text: Attr) {
    vector::PrintOp::build(to, None).set_string_literal(to, Some(text));
}
// ANCHOR_END: regions
