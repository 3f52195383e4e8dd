//! Effects: an op has none of its own on tensors, and reads and writes memrefs.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Effect, EffectKind, MemoryEffects};
use phiral_sdk::{Ir, Op, Traits};

use super::operands::inputs_and_outputs;
use super::*;
use crate::common::destination::on_memrefs;

pub(super) fn traits(ir: &Ir, op: Op) -> Traits {
    if ir.view::<IndexOp>(op).is_some() {
        // In a nest inside another, it must not be merged with a counter of the outer one.
        let mut outer = std::iter::successors(ir.parent_op(op), |&it| ir.parent_op(it)).skip(1);
        let is_nested = outer.any(|it| ir.view::<StructuredOp>(it).is_some());
        return if is_nested { Traits::NONE } else { Traits::SPECULATABLE };
    }
    let shapes = || ir.operands(op).iter().filter_map(|&operand| ir.type_of(operand).as_shaped());
    if shapes().any(|ty| ty.kind() == ShapedKind::MemRef) {
        return Traits::NONE;
    }
    // Dynamic sizes may disagree when it runs.
    let own = if shapes().all(Shaped::is_static) { Traits::SPECULATABLE } else { Traits::PURE };
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let inner =
        blocks.flat_map(|block| ir.ops(block)).filter(|&it| ir.view::<IndexOp>(it).is_none());
    // What holds a region is left to `Ir::effects`, so that this never recurses.
    inner.fold(
        own,
        |all, it| if ir.regions(it).is_empty() { all & ir.traits(it) } else { Traits::NONE },
    )
}

pub(super) struct Access;

impl MemoryEffects for Access {
    fn effects(&self, ir: &Ir, op: Op) -> Option<Vec<Effect>> {
        let is_nest = ir.view::<StructuredOp>(op).is_some();
        (is_nest || ir.view::<SoftmaxOp>(op).is_some()).then_some(())?;
        let mut effects = on_memrefs(ir, EffectKind::Read, ir.operands(op));
        effects.extend(on_memrefs(ir, EffectKind::Write, inputs_and_outputs(ir, op).1));
        Some(effects)
    }
}
