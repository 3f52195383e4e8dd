//! What the declarations of `tensor` cannot say.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, OpView, Region, Value};

use super::*;
use crate::common::reassociation::{check_groups, check_output_shape};
use crate::common::slice::Slice;
use crate::common::*;

pub(super) fn bitcast(ir: &Ir, op: BitcastOp) {
    let [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
    check(ir, op, || {
        let [from, to] = [source, result].map(|ty| ty.element().bit_width());
        ensure!(from == to, "the elements differ in width");
        compatible(ir, source, result)
    });
}

pub(super) fn cast(ir: &Ir, op: CastOp) {
    let [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
    check(ir, op, || same_element(ir, source, result).and(compatible(ir, source, result)));
}

pub(super) fn concat(ir: &Ir, op: ConcatOp) {
    let (result, along) = (shaped(ir, op.result(ir)), op.dim(ir) as usize);
    check(ir, op, || {
        ensure!(along < result.rank(), "the result has no dimension {}", op.dim(ir));
        let (mut sizes, mut total) = (result.shape(), 0);
        for input in op.inputs(ir).iter().map(|&input| shaped(ir, input)) {
            same_element(ir, input, result)?;
            ensure!(input.rank() == result.rank(), "the inputs and the result differ in rank");
            for (dimension, (known, size)) in sizes.iter_mut().zip(input.shape()).enumerate() {
                if dimension == along {
                    total = Strided::sum(total, size);
                } else if *known == DYNAMIC {
                    *known = size;
                } else {
                    let agrees = size == DYNAMIC || size == *known;
                    ensure!(agrees, "the sizes of dimension {dimension} differ");
                }
            }
        }
        let agrees = total == DYNAMIC || [DYNAMIC, total].contains(&sizes[along]);
        ensure!(agrees, "the sizes of dimension {along} add up to {total}");
        Ok(())
    });
}

pub(super) fn empty(ir: &Ir, op: EmptyOp) {
    check(ir, op, || one_size_each(shaped(ir, op.result(ir)), op.sizes(ir)));
}

pub(super) fn splat(ir: &Ir, op: SplatOp) {
    check(ir, op, || one_size_each(shaped(ir, op.result(ir)), op.sizes(ir)));
}

pub(super) fn from_elements(ir: &Ir, op: FromElementsOp) {
    let (count, wanted) = (op.items(ir).len(), shaped(ir, op.result(ir)).element_count());
    check(ir, op, || {
        ensure!(
            wanted == Some(count as i64),
            "it needs one operand for each element, and has {count}"
        );
        Ok(())
    });
}

fn one_argument_each(ir: &Ir, ty: Shaped, body: Region) -> Checked {
    one_index_each(ty, ir.entry_block(body).map_or(0, |entry| ir.arguments(entry).len()))
}

pub(super) fn generate(ir: &Ir, op: GenerateOp) {
    let result = shaped(ir, op.result(ir));
    check(ir, op, || {
        one_size_each(result, op.sizes(ir)).and(one_argument_each(ir, result, op.body(ir)))
    });
}

pub(super) fn pad(ir: &Ir, op: PadOp) {
    let [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
    let (low, high) = (op.static_low(ir), op.static_high(ir));
    check(ir, op, || {
        let rank = source.rank();
        let counts = [low.len(), high.len(), result.rank()];
        ensure!(counts == [rank; 3], "`low`, `high` and the result must have {rank} dimensions");
        for (dimension, size) in source.shape().into_iter().enumerate() {
            let padded = Strided::sum(size, Strided::sum(low[dimension], high[dimension]));
            let agrees = padded == DYNAMIC || result.static_size(dimension) == Some(padded);
            ensure!(agrees, "dimension {dimension} of the result must have the size {padded}");
        }
        one_argument_each(ir, result, op.body(ir))
    });
}

pub(super) fn extract(ir: &Ir, op: ExtractOp) {
    check(ir, op, || one_index_each(shaped(ir, op.source(ir)), op.indices(ir).len()));
}

pub(super) fn insert(ir: &Ir, op: InsertOp) {
    check(ir, op, || one_index_each(shaped(ir, op.dest(ir)), op.indices(ir).len()));
}

fn slice_of(ir: &Ir, slice: &Slice, whole: Value, part: Value) -> Checked {
    let [whole, part] = [whole, part].map(|it| shaped(ir, it));
    slice.check_inside(whole)?;
    ensure!(
        slice.kept_dimensions(&part.shape(), |_, _| true).is_some(),
        "the slice has the type `{}`, or that without sizes of 1, but not `{}`",
        ir.describe_type(whole.with_shape(&slice.sizes).ty()),
        ir.describe_type(part.ty())
    );
    same_element(ir, whole, part)
}

pub(super) fn extract_slice(ir: &Ir, op: ExtractSliceOp) {
    check(ir, op, || slice_of(ir, &Slice::of(ir, op), op.source(ir), op.result(ir)));
}

pub(super) fn insertion(ir: &Ir, op: InsertionOp) {
    check(ir, op, || slice_of(ir, &Slice::of(ir, op), op.dest(ir), op.source(ir)));
}

/// The rules for `picked`, which holds what `indices` picks from `whole` along `dimensions`.
fn picking(ir: &Ir, dimensions: &[i64], [whole, indices, picked]: [Value; 3]) -> Checked {
    let [whole, indices, picked] = [whole, indices, picked].map(|it| shaped(ir, it));
    let is_dimension = |dimension: &i64| (0..whole.rank() as i64).contains(dimension);
    ensure!(
        !dimensions.is_empty()
            && dimensions.iter().all(is_dimension)
            && dimensions.is_sorted_by(|a, b| a < b),
        "expected some dimensions below {}, in rising order",
        whole.rank()
    );
    let mut outer = indices.shape();
    let count = dimensions.len() as i64;
    ensure!(outer.pop() == Some(count), "the last size of the indices must be {count}");
    let expected = |unit: Option<i64>| {
        let size =
            |(at, size)| if dimensions.binary_search(&at).is_ok() { unit } else { Some(size) };
        let inner = (0..).zip(whole.shape()).filter_map(size);
        whole.with_shape(&outer.iter().copied().chain(inner).collect::<Vec<_>>())
    };
    let [full, reduced] = [Some(1), None].map(expected);
    ensure!(
        picked == full || picked == reduced,
        "the picked elements have the type `{}` or `{}`",
        ir.describe_type(full.ty()),
        ir.describe_type(reduced.ty())
    );
    Ok(())
}

pub(super) fn gather(ir: &Ir, op: GatherOp) {
    check(ir, op, || {
        picking(ir, &op.gather_dims(ir), [op.source(ir), op.indices(ir), op.result(ir)])
    });
}

pub(super) fn scatter(ir: &Ir, op: ScatterOp) {
    check(ir, op, || {
        ensure!(op.unique(ir), "the coordinates must be promised to be `unique`");
        picking(ir, &op.scatter_dims(ir), [op.dest(ir), op.indices(ir), op.source(ir)])
    });
}

pub(super) fn reshape(ir: &Ir, op: ReshapeOp) {
    let [source, shape, result] =
        [op.source(ir), op.shape(ir), op.result(ir)].map(|it| shaped(ir, it));
    check(ir, op, || {
        if let (Some(before), Some(after)) = (source.element_count(), result.element_count()) {
            ensure!(before == after, "the source has {before} elements, and the result {after}");
        }
        same_element(ir, source, result).and(listed_shape(result, shape))
    });
}

pub(super) fn collapse_shape(ir: &Ir, op: CollapseShapeOp) {
    let [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
    check(ir, op, || check_groups(ir, op.op(), source, result));
}

pub(super) fn expand_shape(ir: &Ir, op: ExpandShapeOp) {
    let [source, result] = [op.source(ir), op.result(ir)].map(|it| shaped(ir, it));
    check(ir, op, || {
        check_output_shape(&op.static_output_shape(ir), result)?;
        check_groups(ir, op.op(), result, source)
    });
}
