//! The rules of the ops that take a part out of a vector, or put one in.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir};

use super::types::{Extent, expect_type, extents, vector_of, vector_or_scalar};
use super::*;
use crate::common::{Checked, check, ensure, same_element, shaped};

/// The position that gives poison.
const POISON: i64 = -1;

pub(super) fn from_elements(ir: &Ir, op: FromElementsOp) {
    check(ir, op, || {
        let (count, ty) = (op.items(ir).len(), shaped(ir, op.result(ir)));
        ensure!(
            ty.element_count() == Some(count as i64),
            "it needs one operand for each element, not {count} in all"
        );
        Ok(())
    });
}

/// The extents of what lies at `position` in `whole`.
fn inner_extents(whole: Shaped, position: &[i64]) -> Result<Vec<Extent>, String> {
    let (count, rank) = (position.len(), whole.rank());
    ensure!(count <= rank, "the position has {count} entries, but the rank is {rank}");
    for (&index, size) in position.iter().zip(whole.shape()) {
        ensure!(
            index == DYNAMIC || (POISON..size).contains(&index),
            "the position {index} is outside a dimension of size {size}"
        );
    }
    Ok(extents(whole).split_off(count))
}

pub(super) fn extract(ir: &Ir, op: ExtractOp) {
    check(ir, op, || {
        let (source, result) = (shaped(ir, op.source(ir)), ir.type_of(op.result(ir)));
        let inner = inner_extents(source, &op.static_position(ir))?;
        let wanted = vector_or_scalar(&inner, source.element());
        // A scalar and a vector of one element may stand for each other.
        let alike = [source.element(), vector_of(&[(1, false)], source.element())];
        if alike.contains(&result) && alike.contains(&wanted) {
            return Ok(());
        }
        expect_type(ir, "the result", result, wanted)
    });
}

pub(super) fn insert(ir: &Ir, op: InsertOp) {
    check(ir, op, || {
        let (part, dest) = (ir.type_of(op.part(ir)), shaped(ir, op.dest(ir)));
        let inner = inner_extents(dest, &op.static_position(ir))?;
        match part.as_vector() {
            Some(part) if part.rank() > 0 && part.rank() == inner.len() => {
                same_element(ir, part, dest)
            }
            _ => {
                expect_type(ir, "what is inserted", part, vector_or_scalar(&inner, dest.element()))
            }
        }
    });
}

fn numbers(list: Attr) -> Vec<i64> {
    list.items().iter().filter_map(|item| item.integer_value()).collect()
}

fn unit_strides(strides: Attr, count: usize) -> Checked {
    ensure!(numbers(strides) == vec![1; count], "`strides` must be {:?}", vec![1; count]);
    Ok(())
}

/// The rule for one dimension of a box. A scalable one cannot be cut.
fn lies_within(offset: i64, size: i64, (whole, is_scalable): Extent) -> Checked {
    ensure!(
        (0..whole).contains(&offset) && (1..=whole - offset).contains(&size),
        "{size} elements from {offset} on do not lie in a dimension of size {whole}"
    );
    ensure!(!is_scalable || size == whole, "a scalable dimension must be taken whole");
    Ok(())
}

pub(super) fn extract_strided_slice(ir: &Ir, op: ExtractStridedSliceOp) {
    check(ir, op, || {
        let source = shaped(ir, op.source(ir));
        let (offsets, sizes) = (numbers(op.offsets(ir)), numbers(op.sizes(ir)));
        ensure!(offsets.len() == sizes.len(), "`offsets` and `sizes` differ in length");
        ensure!(sizes.len() <= source.rank(), "there are more sizes than dimensions");
        unit_strides(op.strides(ir), sizes.len())?;
        let mut all = extents(source);
        for ((offset, size), extent) in offsets.into_iter().zip(sizes).zip(&mut all) {
            lies_within(offset, size, *extent)?;
            extent.0 = size;
        }
        expect_type(ir, "the result", ir.type_of(op.result(ir)), vector_of(&all, source.element()))
    });
}

pub(super) fn insert_strided_slice(ir: &Ir, op: InsertStridedSliceOp) {
    check(ir, op, || {
        let [part, dest] = [op.part(ir), op.dest(ir)].map(|it| shaped(ir, it));
        same_element(ir, part, dest)?;
        let offsets = numbers(op.offsets(ir));
        ensure!(offsets.len() == dest.rank(), "it needs {} offsets", dest.rank());
        ensure!(part.rank() <= dest.rank(), "the part has a higher rank than the destination");
        unit_strides(op.strides(ir), part.rank())?;
        let mut own = extents(part);
        for (offset, whole) in offsets.into_iter().zip(extents(dest)).rev() {
            let Some((size, is_scalable)) = own.pop() else {
                lies_within(offset, 1, (whole.0, false))?;
                continue;
            };
            ensure!(is_scalable == whole.1, "the same dimensions must be scalable in both vectors");
            lies_within(offset, size, whole)?;
        }
        Ok(())
    });
}

fn aligned_run(ir: &Ir, run: Shaped, whole: Shaped, position: i64) -> Checked {
    let length = run.static_size(0).unwrap_or(1);
    ensure!(
        position.checked_rem(length) == Some(0),
        "the position {position} is no multiple of the length {length}"
    );
    same_element(ir, run, whole)
}

pub(super) fn scalable_extract(ir: &Ir, op: ScalableExtractOp) {
    let [run, whole] = [op.result(ir), op.source(ir)].map(|it| shaped(ir, it));
    check(ir, op, || aligned_run(ir, run, whole, op.pos(ir)));
}

pub(super) fn scalable_insert(ir: &Ir, op: ScalableInsertOp) {
    let [run, whole] = [op.part(ir), op.dest(ir)].map(|it| shaped(ir, it));
    check(ir, op, || aligned_run(ir, run, whole, op.pos(ir)));
}
