//! The rules for the ops that give another view of the same memory.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, OpView};

use super::layout::{self, may_equal, strides};
use super::*;
use crate::common::reassociation::{check_groups, check_output_shape, groups};
use crate::common::slice::{Slice, select};
use crate::common::*;

/// The types of the first operand and of the result.
pub(super) fn ends(ir: &Ir, op: impl Into<Op>) -> [Shaped; 2] {
    let op = op.into();
    [ir.operand(op, 0), ir.result(op)].map(|value| shaped(ir, value))
}

fn same_space(first: Shaped, second: Shaped) -> Checked {
    ensure!(first.memory_space() == second.memory_space(), "the memory spaces differ");
    Ok(())
}

pub(super) fn same_memory(ir: &Ir, first: Shaped, second: Shaped) -> Checked {
    same_element(ir, first, second).and(same_space(first, second))
}

pub(super) fn without_layouts(types: [Shaped; 2]) -> Checked {
    ensure!(types.iter().all(|ty| ty.layout().is_none()), "neither memref may have a layout");
    Ok(())
}

fn expect_type(ir: &Ir, result: Shaped, expected: Shaped) -> Checked {
    let wanted = || ir.describe_type(expected.ty());
    ensure!(result == expected, "the result must have the type `{}`", wanted());
    Ok(())
}

pub(super) fn castable(ir: &Ir, source: Shaped, result: Shaped) -> Checked {
    same_memory(ir, source, result).and(compatible(ir, source, result))?;
    ensure!(source.has_rank() || result.has_rank(), "one of the types must have a rank");
    if source.has_rank() && result.has_rank() && source.layout() != result.layout() {
        let (Some(from), Some(to)) = (source.strides(), result.strides()) else {
            return Err("the layouts differ, and are not both strided".into());
        };
        let is_unit = |at: usize| [source, result].iter().any(|ty| ty.static_size(at) == Some(1));
        let agrees = |at: usize| is_unit(at) || may_equal(from.strides[at], to.strides[at]);
        ensure!(may_equal(from.offset, to.offset), "the offsets differ");
        ensure!((0..source.rank()).all(agrees), "the strides differ");
    }
    Ok(())
}

pub(super) fn verify_cast(ir: &Ir, op: CastOp) {
    let [source, result] = ends(ir, op);
    check(ir, op, || castable(ir, source, result));
}

pub(super) fn verify_memory_space_cast(ir: &Ir, op: MemorySpaceCastOp) {
    let [source, result] = ends(ir, op);
    check(ir, op, || expect_type(ir, result, source.with_memory_space(result.memory_space())));
}

/// Which dimensions of `source` a subview of the type `result` keeps, if it may have that type.
pub(super) fn subview_dimensions(
    source: Shaped,
    slice: &Slice,
    result: Shaped,
) -> Option<Vec<usize>> {
    let (full, stated) = (layout::of_subview(source, slice), strides(result));
    let agrees = |dimension: usize, kept: usize| full.strides[dimension] == stated.strides[kept];
    slice.kept_dimensions(&result.shape(), agrees).filter(|_| full.offset == stated.offset)
}

pub(super) fn subview_type(source: Shaped, slice: &Slice, kept: &[usize]) -> Shaped {
    let full = layout::of_subview(source, slice);
    let layout = Strided { strides: select(&full.strides, kept), ..full };
    source.with_shape(&select(&slice.sizes, kept)).with_layout(Some(layout.attr()))
}

pub(super) fn verify_subview(ir: &Ir, op: SubviewOp) {
    let ([source, result], slice) = (ends(ir, op), Slice::of(ir, op));
    check(ir, op, || {
        slice.check_inside(source).and(same_memory(ir, source, result))?;
        let all: Vec<usize> = (0..source.rank()).collect();
        ensure!(
            subview_dimensions(source, &slice, result).is_some(),
            "the result must have the type `{}`, or that without sizes of 1",
            ir.describe_type(subview_type(source, &slice, &all).ty())
        );
        Ok(())
    });
}

pub(super) fn verify_reinterpret_cast(ir: &Ir, op: ReinterpretCastOp) {
    let ([source, result], slice) = (ends(ir, op), Slice::of(ir, op));
    check(ir, op, || {
        slice.check_counts(1, result.rank()).and(same_memory(ir, source, result))?;
        let layout = strides(result);
        let lists = [
            ("offset", vec![layout.offset], &slice.offsets),
            ("sizes", result.shape(), &slice.sizes),
            ("strides", layout.strides, &slice.strides),
        ];
        for (noun, stated, given) in lists {
            let agrees = stated.iter().zip(given).all(|(&it, &given)| it == DYNAMIC || it == given);
            ensure!(agrees, "the type of the result does not have the {noun} that the op gives");
        }
        Ok(())
    });
}

pub(super) fn verify_view(ir: &Ir, op: ViewOp) {
    let [source, result] = ends(ir, op);
    check(ir, op, || {
        without_layouts([source, result]).and(same_space(source, result))?;
        one_size_each(result, op.sizes(ir))
    });
}

pub(super) fn verify_transpose(ir: &Ir, op: TransposeOp) {
    let [source, result] = ends(ir, op);
    let map = op.permutation(ir).as_affine_map().filter(|map| map.is_permutation());
    check(ir, op, || {
        let order = map.and_then(AffineMap::as_projection).filter(|it| it.len() == source.rank());
        let order =
            order.ok_or(format!("expected a permutation of {} dimensions", source.rank()))?;
        let outer = strides(source);
        let layout = Strided { strides: select(&outer.strides, &order), ..outer };
        let expected = source.with_shape(&select(&source.shape(), &order));
        let spelled = result.with_layout(Some(strides(result).attr()));
        expect_type(ir, spelled, expected.with_layout(Some(layout.attr())))
    });
}

pub(super) fn verify_reshape(ir: &Ir, op: ReshapeOp) {
    let [source, result] = ends(ir, op);
    check(ir, op, || {
        same_element(ir, source, result).and(without_layouts([source, result]))?;
        listed_shape(result, shaped(ir, op.shape(ir)))
    });
}

pub(super) fn verify_collapse_shape(ir: &Ir, op: CollapseShapeOp) {
    let [source, result] = ends(ir, op);
    check(ir, op, || {
        check_groups(ir, op.op(), source, result)?;
        let layout = source.layout().map(|_| layout::collapsed(source, &groups(ir, op)));
        let layout = layout.map(|it| it.ok_or("the dimensions of a group are not contiguous"));
        let layout = layout.transpose()?.map(|layout| layout.attr());
        expect_type(ir, result, source.with_shape(&result.shape()).with_layout(layout))
    });
}

pub(super) fn verify_expand_shape(ir: &Ir, op: ExpandShapeOp) {
    let [source, result] = ends(ir, op);
    check(ir, op, || {
        check_groups(ir, op.op(), result, source)?;
        check_output_shape(&op.static_output_shape(ir), result)?;
        let shape = result.shape();
        let layout =
            source.layout().map(|_| layout::expanded(source, &groups(ir, op), &shape).attr());
        expect_type(ir, result, source.with_shape(&shape).with_layout(layout))
    });
}
