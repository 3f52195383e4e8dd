//! The rules of `linalg.softmax` and of the steps of Winograd's convolution.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, Type};

use super::operands::one_result_per_tensor;
use super::*;
use crate::common::dimensions::distinct;
use crate::common::{check, compatible, ensure, same_element, shaped};

pub(super) fn softmax(ir: &Ir, op: SoftmaxOp) {
    check(ir, op, || {
        let [input, output] = [op.inputs(ir), op.outputs(ir)].map(|it| shaped(ir, it));
        same_element(ir, input, output)?;
        compatible(ir, input, output)?;
        distinct("dimension", &[op.dimension(ir)], input.rank())?;
        one_result_per_tensor(ir, op.into())
    });
}

/// The sizes along one dimension of Winograd's F(m, r).
#[derive(Clone, Copy)]
struct Tile {
    output: i64,
    filter: i64,
    input: i64,
}

/// Gives the shape of the output from those of both operands.
type OutputShape = fn(Tile, &[i64], &[i64]) -> Result<Vec<i64>, String>;

/// A dimension of a tile that has size 1 is not transformed.
fn transform(ir: &Ir, op: Op, fmr: Fmr, shape: OutputShape) {
    let (output, filter) = match fmr {
        Fmr::F23 => (2, 3),
        Fmr::F43 => (4, 3),
        Fmr::F25 => (2, 5),
    };
    let tile = Tile { output, filter, input: output + filter - 1 };
    let [from, to] = [0, 1].map(|index| shaped(ir, ir.operand(op, index)));
    check(ir, op, || {
        same_element(ir, from, to)?;
        let wanted = Type::tensor(&shape(tile, &from.shape(), &to.shape())?, to.element());
        wanted.as_shaped().map_or(Ok(()), |wanted| compatible(ir, to, wanted))
    });
}

pub(super) fn filter_transform(ir: &Ir, op: WinogradFilterTransformOp) {
    transform(ir, op.into(), op.fmr(ir), |tile, from, _| {
        let [height, width] = [from[1], from[2]].map(|size| match size {
            1 => Ok(1),
            _ if size == tile.filter => Ok(tile.input),
            _ => Err(format!("the height and the width of a filter must be 1 or {}", tile.filter)),
        });
        ensure!(from[1..3] != [1, 1], "a filter must be more than one element");
        Ok(vec![height?, width?, from[3], from[0]])
    });
}

pub(super) fn input_transform(ir: &Ir, op: WinogradInputTransformOp) {
    transform(ir, op.into(), op.fmr(ir), |tile, from, to| {
        let [rows, columns] = [0, 1].map(|axis| match from[1 + axis] {
            DYNAMIC => (tile.input, DYNAMIC),
            size if to[axis] == 1 => (1, size),
            size => (tile.input, ((size - (tile.filter - 1)) / tile.output).max(0)),
        });
        Ok(vec![rows.0, columns.0, rows.1, columns.1, from[0], from[3]])
    });
}

pub(super) fn output_transform(ir: &Ir, op: WinogradOutputTransformOp) {
    transform(ir, op.into(), op.fmr(ir), |tile, from, _| {
        let [height, width] = [0, 1].map(|axis| match (from[axis], from[2 + axis]) {
            (DYNAMIC, _) | (_, DYNAMIC) => Ok(DYNAMIC),
            (1, count) => Ok(count),
            (size, count) if size == tile.input => Ok(count.saturating_mul(tile.output)),
            _ => Err(format!("the height and the width of a tile must be 1 or {}", tile.input)),
        });
        Ok(vec![from[4], height?, width?, from[5]])
    });
}
