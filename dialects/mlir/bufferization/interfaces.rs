//! What generic passes ask of `bufferization` ops.

use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::interfaces::{Canonicalize, Effect, EffectKind, MemoryEffects};
use phiral_sdk::{Attr, Ir, Op, OpView, Type, Value};

use super::*;
use crate::common::{constant, replace};

/// It touches memory only if its destination is a memref.
pub(super) struct Materialization;

impl MemoryEffects for Materialization {
    fn effects(&self, ir: &Ir, op: Op) -> Option<Vec<Effect>> {
        let dest = ir.view::<MaterializeInDestinationOp>(op)?.dest(ir);
        let write = ir
            .type_of(dest)
            .as_memref()
            .map(|_| Effect { kind: EffectKind::Write, on: Some(dest) });
        Some(write.into_iter().collect())
    }
}

pub(super) struct Patterns;

impl Canonicalize for Patterns {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        apply(ir, op).is_some()
    }
}

fn apply(ir: &mut Ir, op: Op) -> Option<()> {
    if let Some(outer) = ir.view::<ToBufferOp>(op) {
        replace(ir, op, ir.producer::<ToTensorOp>(outer.source(ir))?.source(ir))
    } else if let Some(outer) = ir.view::<ToTensorOp>(op) {
        // Any op between the two might write to the buffer.
        let inner = ir.producer::<ToBufferOp>(outer.source(ir))?;
        (ir.next_op(inner.op()) == Some(op)).then(|| replace(ir, op, inner.source(ir)))?
    } else if ir.view::<CloneOp>(op).is_some() {
        crate::memref::look_through_casts(ir, op)
    } else {
        dealloc(ir, ir.view(op)?)
    }
}

/// Drops the buffers whose condition is false, and the op once it has none.
fn dealloc(ir: &mut Ir, op: DeallocOp) -> Option<()> {
    let pairs = op.buffers(ir).iter().copied().zip(op.conditions(ir).iter().copied());
    let (buffers, conditions): (Vec<Value>, Vec<Value>) =
        pairs.filter(|&(_, condition)| ir.constant_value(condition) != Some(false.into())).unzip();
    if buffers.is_empty() {
        for result in ir.results(op.op()).to_vec() {
            let never = constant(ir, op.op(), Type::int(1), Attr::bool(false))?;
            ir.replace_uses(result, never);
        }
        ir.erase(op.op());
        return Some(());
    }
    (buffers.len() < op.buffers(ir).len()).then(|| {
        op.set_buffers(ir, &buffers);
        op.set_conditions(ir, &conditions);
    })
}
