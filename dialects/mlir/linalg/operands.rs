//! The operands of a loop nest, which are its inputs and then its outputs. All here may be asked
//! of an op that is not verified.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, Type, Value, name};

use super::ReduceOp;
use crate::common::{Checked, describe_types, ensure};

pub(super) fn inputs_and_outputs(ir: &Ir, op: Op) -> (&[Value], &[Value]) {
    let all = ir.operands(op);
    let stated = || ir.attr(op, name!("operandSegmentSizes"))?.as_array()?.1.first()?.as_int();
    let inputs = match ir.view::<ReduceOp>(op) {
        Some(_) => all.len() / 2,
        None => stated().map_or(all.len().saturating_sub(1), |count| count as usize),
    };
    all.split_at(inputs.min(all.len()))
}

/// The tensor or memref that the loops run over. Anything else, even a vector, is one element.
pub(super) fn container(ir: &Ir, operand: Value) -> Option<Shaped> {
    ir.type_of(operand).as_shaped().filter(|ty| ty.kind() != ShapedKind::Vector)
}

pub(super) fn shape(ir: &Ir, operand: Value) -> Vec<i64> {
    container(ir, operand).map(Shaped::shape).unwrap_or_default()
}

pub(super) fn rank(ir: &Ir, operand: Value) -> usize {
    container(ir, operand).map_or(0, Shaped::rank)
}

pub(super) fn element(ir: &Ir, operand: Value) -> Type {
    container(ir, operand).map_or(ir.type_of(operand), Shaped::element)
}

pub(super) fn elements(ir: &Ir, operands: &[Value]) -> Vec<Type> {
    operands.iter().map(|&operand| element(ir, operand)).collect()
}

pub(super) fn one_result_per_tensor(ir: &Ir, op: Op) -> Checked {
    let mut wanted = ir.types_of(inputs_and_outputs(ir, op).1);
    wanted.retain(|ty| ty.as_tensor().is_some());
    let found = ir.types_of(ir.results(op));
    ensure!(
        found == wanted,
        "the results are {}, but the tensors among the outputs are {}",
        describe_types(ir, &found),
        describe_types(ir, &wanted)
    );
    Ok(())
}
