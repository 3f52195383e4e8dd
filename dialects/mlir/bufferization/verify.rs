//! What the declarations of `bufferization` cannot say.

use phiral_sdk::builtin::ShapedKind;
use phiral_sdk::{Ir, Op};

use super::*;
use crate::common::*;

pub(super) fn alloc_tensor(ir: &Ir, op: AllocTensorOp) {
    check(ir, op, || match op.copy(ir) {
        Some(_) if op.sizes(ir).is_empty() => Ok(()),
        Some(_) => Err("a copy has the sizes of its original, and takes none".into()),
        None => one_size_each(shaped(ir, op.result(ir)), op.sizes(ir)),
    });
}

pub(super) fn conversion(ir: &Ir, op: impl Into<Op>) {
    let op = op.into();
    let [source, result] = [ir.operand(op, 0), ir.result(op)].map(|it| shaped(ir, it));
    check(ir, op, || {
        ensure!(source.has_shape_of(result), "the tensor and the memref differ in shape");
        same_element(ir, source, result)
    });
}

pub(super) fn materialize_in_destination(ir: &Ir, op: MaterializeInDestinationOp) {
    let [source, dest] = [op.source(ir), op.dest(ir)].map(|it| shaped(ir, it));
    let is_memref = dest.kind() == ShapedKind::MemRef;
    check(ir, op, || {
        let result = op.result(ir).map(|result| ir.type_of(result));
        ensure!(
            result == (!is_memref).then_some(dest.ty()),
            "it has a result just if the destination is a tensor, and then of that type"
        );
        ensure!(
            op.writable(ir) == is_memref,
            "it is `writable` just if the destination is a memref"
        );
        ensure!(is_memref || !op.restrict(ir), "only a memref can be `restrict`");
        ensure!(source.has_rank() == dest.has_rank(), "only one of the operands has a rank");
        same_element(ir, source, dest).and(compatible(ir, source, dest))
    });
}

pub(super) fn dealloc(ir: &Ir, op: DeallocOp) {
    check(ir, op, || {
        ensure!(op.buffers(ir).len() == op.conditions(ir).len(), "each buffer needs one condition");
        Ok(())
    });
}
