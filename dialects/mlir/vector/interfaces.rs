//! Effects that depend on an op's place and types.
//!
//! An op under a `vector.mask` computes something else than the same op outside. So it is never
//! pure, and states no reads: either would let `cse` merge the two.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Effect, EffectKind, MemoryEffects};
use phiral_sdk::{Ir, Op, Traits, Value};

use super::masks::mask_around;
use super::*;
use crate::common::destination::on_memrefs;

/// What `op` reads or writes, if that may be a tensor as well as a memref.
fn access(ir: &Ir, op: Op) -> Option<(EffectKind, Value)> {
    let (kind, position) = match op {
        _ if ir.view::<TransferWriteOp>(op).is_some() => (EffectKind::Write, 1),
        _ if ir.view::<ScatterOp>(op).is_some() => (EffectKind::Write, 0),
        _ if ir.view::<TransferReadOp>(op).is_some() => (EffectKind::Read, 0),
        _ if ir.view::<GatherOp>(op).is_some() => (EffectKind::Read, 0),
        _ => return None,
    };
    Some((kind, *ir.operands(op).get(position)?))
}

pub(super) fn traits(ir: &Ir, op: Op) -> Traits {
    match access(ir, op) {
        Some((_, base)) if ir.type_of(base).as_tensor().is_none() => Traits::NONE,
        _ if mask_around(ir, op).is_some() => Traits::REMOVABLE,
        // It may reach out of bounds.
        Some(_) => Traits::PURE,
        None => Traits::SPECULATABLE,
    }
}

pub(super) struct Access;

impl MemoryEffects for Access {
    fn effects(&self, ir: &Ir, op: Op) -> Option<Vec<Effect>> {
        let (kind, base) = access(ir, op)?;
        let effects = on_memrefs(ir, kind, &[base]);
        let writes = kind == EffectKind::Write && !effects.is_empty();
        (writes || mask_around(ir, op).is_none()).then_some(effects)
    }
}
