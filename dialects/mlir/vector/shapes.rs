//! The rules of the ops that rearrange a whole vector.

use phiral_sdk::Ir;
use phiral_sdk::builtin::*;

use super::types::{bits, expect_type, extents, row_length};
use super::*;
use crate::common::dimensions::permutation;
use crate::common::{check, ensure, same_element, shaped};

pub(super) fn broadcast(ir: &Ir, op: BroadcastOp) {
    check(ir, op, || {
        let (source, result) = (ir.type_of(op.source(ir)), shaped(ir, op.result(ir)));
        let Some(source) = source.as_vector() else {
            return expect_type(ir, "a source that is no vector", source, result.element());
        };
        same_element(ir, source, result)?;
        ensure!(source.rank() <= result.rank(), "the result has a lower rank than the source");
        let last = extents(result).split_off(result.rank() - source.rank());
        for (dimension, (from, to)) in extents(source).into_iter().zip(last).enumerate() {
            ensure!(
                from == to || from == (1, false),
                "dimension {dimension} of the source is neither 1 nor as in the result"
            );
        }
        Ok(())
    });
}

pub(super) fn shape_cast(ir: &Ir, op: ShapeCastOp) {
    check(ir, op, || {
        let both @ [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
        same_element(ir, source, result)?;
        ensure!(source.element_count() == result.element_count(), "the numbers of elements differ");
        let [from, to] = both.map(|ty| ty.scalable().into_iter().filter(|&it| it).count());
        ensure!(from == to, "the source has {from} scalable dimensions, but the result has {to}");
        Ok(())
    });
}

pub(super) fn bitcast(ir: &Ir, op: BitcastOp) {
    check(ir, op, || {
        let both @ [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
        ensure!(source.rank() == result.rank(), "the ranks differ");
        let outer = ..source.rank().saturating_sub(1);
        ensure!(source.shape()[outer] == result.shape()[outer], "only the last size may differ");
        if let [Some(from), Some(to)] = both.map(|ty| Some(bits(ty.element())? * row_length(ty))) {
            ensure!(from == to, "a row of the source has {from} bits, but one of the result {to}");
        }
        Ok(())
    });
}

pub(super) fn type_cast(ir: &Ir, op: TypeCastOp) {
    check(ir, op, || {
        let both @ [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
        let is_plain = |ty: Shaped| ty.strides() == Some(Strided::contiguous(&ty.shape()));
        ensure!(both.into_iter().all(is_plain), "both memrefs must be contiguous, from offset 0");
        ensure!(source.memory_space() == result.memory_space(), "the memory spaces differ");
        let [from, to] = both.map(|ty| ty.element().element_or_self());
        expect_type(ir, "a scalar of the result", to, from)?;
        let inner = |ty: Shaped| ty.element().as_vector().map(Shaped::shape).unwrap_or_default();
        let [from, to] = both.map(|ty| [ty.shape(), inner(ty)].concat());
        ensure!(from == to, "the sizes of the memref and then of its vectors must stay {from:?}");
        Ok(())
    });
}

pub(super) fn transpose(ir: &Ir, op: TransposeOp) {
    check(ir, op, || {
        let [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
        same_element(ir, source, result)?;
        let sizes = source.shape();
        let order = permutation("permutation", &op.permutation(ir), sizes.len())?;
        let shape: Vec<_> = order.into_iter().map(|dimension| sizes[dimension]).collect();
        ensure!(result.shape() == shape, "the result must have the shape {shape:?}");
        Ok(())
    });
}

pub(super) fn shuffle(ir: &Ir, op: ShuffleOp) {
    check(ir, op, || {
        let both @ [first, second] = [op.v1(ir), op.v2(ir)].map(|it| shaped(ir, it));
        same_element(ir, first, second)?;
        ensure!(first.rank() == second.rank(), "the ranks of the operands differ");
        ensure!(
            first.shape().get(1..) == second.shape().get(1..),
            "only the first size may differ"
        );
        let rows: i128 = both.iter().map(|ty| i128::from(ty.static_size(0).unwrap_or(1))).sum();
        for row in op.mask(ir) {
            ensure!(
                (-1..rows).contains(&row.into()),
                "the mask has {row}, but there are {rows} rows"
            );
        }
        Ok(())
    });
}
