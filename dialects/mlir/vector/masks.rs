//! The rules of the ops that make a mask, and of `vector.mask`.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, Type};

use super::types::{expect_type, extents};
use super::*;
use crate::common::{Checked, check, ensure, shaped};

pub(super) fn mask_around(ir: &Ir, op: Op) -> Option<MaskOp> {
    ir.view(ir.parent_op(op)?)
}

/// The rule that each maskable op has: a mask around it has the type `wanted`.
pub(super) fn fits_mask(ir: &Ir, op: impl Into<Op>, wanted: impl FnOnce() -> Type) -> Checked {
    let mask = mask_around(ir, op.into()).and_then(|around| ir.operands(around.into()).first());
    mask.map_or(Ok(()), |&mask| expect_type(ir, "the mask around it", ir.type_of(mask), wanted()))
}

/// A mask of rank 0 has one size all the same.
fn one_size_each(ty: Shaped, count: usize) -> Checked {
    let wanted = ty.rank().max(1);
    ensure!(count == wanted, "the number of sizes is {count}, but must be {wanted}");
    Ok(())
}

pub(super) fn create_mask(ir: &Ir, op: CreateMaskOp) {
    check(ir, op, || one_size_each(shaped(ir, op.result(ir)), op.sizes(ir).len()));
}

pub(super) fn constant_mask(ir: &Ir, op: ConstantMaskOp) {
    check(ir, op, || {
        let (ty, sizes) = (shaped(ir, op.result(ir)), op.mask_dim_sizes(ir));
        one_size_each(ty, sizes.len())?;
        let wholes = extents(ty).into_iter().chain([(1, false)]);
        for (&size, (whole, is_scalable)) in sizes.iter().zip(wholes) {
            ensure!((0..=whole).contains(&size), "the size {size} is not between 0 and {whole}");
            ensure!(
                !is_scalable || size == 0 || size == whole,
                "a scalable dimension must be all true or all false"
            );
        }
        let is_empty = sizes.contains(&0);
        ensure!(!is_empty || sizes.iter().all(|&it| it == 0), "if one size is 0, all must be");
        Ok(())
    });
}

pub(super) fn mask(ir: &Ir, op: MaskOp) {
    check(ir, op, || {
        let ops: Vec<_> = ir.blocks(op.body(ir)).flat_map(|block| ir.ops(block)).collect();
        ensure!(ops.len() <= 2, "it may hold only one op besides its `vector.yield`");
        let [masked, end] = ops[..] else { return Ok(()) };
        let name = ir.op_name(masked);
        ensure!(ir.view::<MaskableOp>(masked).is_some(), "`{name}` cannot be masked");
        ensure!(ir.operands(end) == ir.results(masked), "it must yield the results of `{name}`");
        let Some(passthru) = op.passthru(ir) else { return Ok(()) };
        let read = ir.view::<TransferReadOp>(masked).and(op.results(ir).first());
        let &result = read.ok_or(format!("`{name}` takes no pass-through value"))?;
        expect_type(ir, "the pass-through value", ir.type_of(passthru), ir.type_of(result))
    });
}
