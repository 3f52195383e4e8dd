//! The rules of loads and stores.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, Type, Value};

use super::masks::fits_mask;
use super::types::expect_type;
use super::*;
use crate::common::{Checked, check, ensure, one_index_each, same_element, shaped};

fn contiguous(ir: &Ir, base: Value, indices: &[Value], data: Value) -> Checked {
    let (base, data) = (shaped(ir, base), shaped(ir, data));
    let is_single = data.element_count() == Some(1) && !data.is_scalable();
    let has_rows = base.strides().is_some_and(|it| it.strides.last().is_none_or(|&last| last == 1));
    ensure!(is_single || has_rows, "the last stride of the memref must be 1");
    ensure!(base.rank() >= data.rank(), "the memref has a lower rank than the vector");
    match base.element().as_vector() {
        Some(element) => expect_type(ir, "the vector", data.ty(), element.ty())?,
        None => same_element(ir, base, data)?,
    }
    one_index_each(base, indices.len())
}

pub(super) fn load(ir: &Ir, op: LoadOp) {
    check(ir, op, || contiguous(ir, op.base(ir), op.indices(ir), op.result(ir)));
}

pub(super) fn store(ir: &Ir, op: StoreOp) {
    check(ir, op, || contiguous(ir, op.base(ir), op.indices(ir), op.stored(ir)));
}

/// The rule for the operands `base[indices], mask, data`. The mask of an op that packs its elements
/// need only agree in the first size.
fn partial(ir: &Ir, op: Op, is_packed: bool) {
    let [base, indices @ .., mask, data] = ir.operands(op) else { return };
    let [base, mask, data] = [base, mask, data].map(|&it| shaped(ir, it));
    check(ir, op, || {
        same_element(ir, base, data)?;
        one_index_each(base, indices.len())?;
        let agrees =
            mask.shape() == data.shape() || is_packed && mask.static_size(0) == data.static_size(0);
        ensure!(agrees, "the mask and the vector differ in shape");
        Ok(())
    });
}

pub(super) fn masked(ir: &Ir, op: impl Into<Op>) {
    partial(ir, op.into(), false);
}

pub(super) fn packed(ir: &Ir, op: impl Into<Op>) {
    partial(ir, op.into(), true);
}

pub(super) fn scattered(ir: &Ir, op: ScatteredOp) {
    check(ir, op, || {
        let [base, offsets, mask, data] =
            [op.base(ir), op.offsets(ir), op.mask(ir), op.data(ir)].map(|it| shaped(ir, it));
        same_element(ir, base, data)?;
        one_index_each(base, op.indices(ir).len())?;
        ensure!(offsets.shape() == data.shape(), "the offsets and the vector differ in shape");
        ensure!(mask.shape() == data.shape(), "the mask and the vector differ in shape");
        fits_mask(ir, op, || offsets.with_element(Type::int(1)).ty())
    });
}
