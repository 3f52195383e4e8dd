//! The rules of contractions and reductions.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Type};

use super::masks::fits_mask;
use super::types::{Extent, expect_type, extents, vector_of, vector_or_scalar};
use super::*;
use crate::common::dimensions::{distinct, others};
use crate::common::{Checked, check, ensure, same_element, shaped};

fn combines(ir: &Ir, kind: Kind, ty: Type) -> Checked {
    let is_defined = match kind {
        Kind::Add | Kind::Mul => ty.is_scalar(),
        Kind::Minnumf | Kind::Maxnumf | Kind::Minimumf | Kind::Maximumf => ty.is_float(),
        _ => ty.is_scalar() && !ty.is_float(),
    };
    ensure!(is_defined, "`{}` does not combine `{}`", kind.keyword(), ir.describe_type(ty));
    Ok(())
}

/// For the left operand, the right one and the accumulator: the loop that runs along each dimension.
fn contraction_loops(ir: &Ir, op: ContractOp, count: usize) -> Result<Vec<Vec<usize>>, String> {
    let maps = op.indexing_maps(ir).items();
    ensure!(maps.len() == 3, "it needs 3 indexing maps, not {}", maps.len());
    let loops = |index: usize| {
        let rank = ir.type_of(ir.operand(op.into(), index)).as_vector().map_or(0, Shaped::rank);
        let map = maps[index].as_affine_map().filter(|map| map.dimension_count() == count);
        map.and_then(AffineMap::as_projection).filter(|loops| loops.len() == rank).ok_or_else(
            || format!("indexing map {index} must pick {rank} different loops out of {count}"),
        )
    };
    (0..3).map(loops).collect()
}

pub(super) fn contract(ir: &Ir, op: ContractOp) {
    check(ir, op, || {
        let (lhs, rhs) = (shaped(ir, op.lhs(ir)), shaped(ir, op.rhs(ir)));
        same_element(ir, lhs, rhs)?;
        let signedness = lhs.element().as_integer().map(|integer| integer.signedness);
        ensure!(
            signedness.is_none_or(|it| it == Signedness::Signless),
            "integers must be signless"
        );
        let iterators = op.iterator_types(ir).items();
        let loops = contraction_loops(ir, op, iterators.len())?;

        let mut sides: Vec<[Option<Extent>; 2]> = vec![[None; 2]; iterators.len()];
        for (side, ty) in [lhs, rhs].into_iter().enumerate() {
            loops[side].iter().zip(extents(ty)).for_each(|(&at, it)| sides[at][side] = Some(it));
        }
        let (mut space, mut contracted) = (Vec::new(), 0);
        for (position, &[left, right]) in sides.iter().enumerate() {
            space.push(left.or(right).ok_or(format!("loop {position} runs over neither operand"))?);
            if let (Some((left, _)), Some((right, _))) = (left, right) {
                ensure!(
                    left == right,
                    "loop {position} runs over both {left} and {right} elements"
                );
                contracted += usize::from(iterators[position] == IteratorType::Reduction.into());
            }
        }
        ensure!(contracted > 0, "no reduction runs over both operands");

        let acc = ir.type_of(op.acc(ir));
        // Only the sizes must agree, and not which of them are scalable.
        let marks = acc.as_vector().map(Shaped::scalable).unwrap_or_default();
        let kept: Vec<_> = loops[2].iter().map(|&position| space[position].0).zip(marks).collect();
        let is_scalar = contracted == space.len();
        ensure!(
            is_scalar == kept.is_empty(),
            "the accumulator must be a scalar just if all loops are contracted"
        );
        expect_type(ir, "the accumulator", acc, vector_or_scalar(&kept, acc.element_or_self()))?;
        combines(ir, op.kind(ir), acc.element_or_self())?;
        fits_mask(ir, op, || vector_of(&space, Type::int(1)))
    });
}

pub(super) fn outerproduct(ir: &Ir, op: OuterproductOp) {
    check(ir, op, || {
        let (lhs, rhs) = (shaped(ir, op.lhs(ir)), ir.type_of(op.rhs(ir)));
        let element = rhs.as_vector().map_or(rhs, Shaped::element);
        expect_type(ir, "an element of `rhs`", element, lhs.element())?;
        if let Some(rhs) = rhs.as_vector() {
            ensure!(rhs.rank() == 1, "`rhs` must be a scalar or have rank 1");
            ensure!(rhs.is_scalable() || !lhs.is_scalable(), "`rhs` must be scalable if `lhs` is");
        }
        combines(ir, op.kind(ir), element)?;
        fits_mask(ir, op, || ir.type_of(op.result(ir)).with_element(Type::int(1)))
    });
}

pub(super) fn reduction(ir: &Ir, op: ReductionOp) {
    check(ir, op, || {
        let source = shaped(ir, op.source(ir));
        combines(ir, op.kind(ir), source.element())?;
        fits_mask(ir, op, || source.with_element(Type::int(1)).ty())
    });
}

/// The extents of `source` without the dimensions that the property `name` lists.
fn remaining(source: Shaped, name: &str, reduced: &[i64]) -> Result<Vec<Extent>, String> {
    let (all, reduced) = (extents(source), distinct(name, reduced, source.rank())?);
    Ok(others(&reduced, all.len()).into_iter().map(|dimension| all[dimension]).collect())
}

pub(super) fn multi_reduction(ir: &Ir, op: MultiReductionOp) {
    check(ir, op, || {
        let source = shaped(ir, op.source(ir));
        let kept = remaining(source, "reduction_dims", &op.reduction_dims(ir))?;
        let wanted = vector_or_scalar(&kept, source.element());
        expect_type(ir, "the result", ir.type_of(op.result(ir)), wanted)?;
        fits_mask(ir, op, || source.with_element(Type::int(1)).ty())
    });
}

pub(super) fn scan(ir: &Ir, op: ScanOp) {
    check(ir, op, || {
        let (source, initial) = (shaped(ir, op.source(ir)), shaped(ir, op.initial_value(ir)));
        let kept = remaining(source, "reduction_dim", &[op.reduction_dim(ir)])?;
        let shape: Vec<_> = kept.into_iter().map(|(size, _)| size).collect();
        ensure!(initial.shape() == shape, "the initial value must have the shape {shape:?}");
        combines(ir, op.kind(ir), source.element())
    });
}
