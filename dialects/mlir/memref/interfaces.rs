//! What generic passes ask of `memref` ops.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Constants, MemorySlot, RegionBranch, RegionEdge};
use phiral_sdk::{Attr, Ir, Op, Type, Value};

use super::layout::strides;
use super::*;
use crate::common::{materialize, shaped, static_extent};

/// What the type of a memref states is a constant.
pub(super) struct Folds;

impl Constants for Folds {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        if ir.view::<DimOp>(op).is_some() || ir.view::<RankOp>(op).is_some() {
            return vec![static_extent(ir, op, &constants)];
        }
        let Some(op) = ir.view::<ExtractStridedMetadataOp>(op) else { return Vec::new() };
        let ty = shaped(ir, op.source(ir));
        let layout = strides(ty);
        let numbers = [vec![DYNAMIC, layout.offset], ty.shape(), layout.strides].concat();
        numbers.into_iter().map(|it| (it != DYNAMIC).then(|| Attr::index(it))).collect()
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        materialize(ir, before, ty, value)
    }
}

/// A `memref.alloca` of one element is a slot.
pub(super) struct Slots;

impl MemorySlot for Slots {
    fn slot_type(&self, ir: &Ir, op: Op) -> Option<Type> {
        let ty = shaped(ir, ir.view::<AllocaOp>(op)?.result(ir));
        (ty.element_count() == Some(1)).then(|| ty.element())
    }

    fn initial_value(&self, ir: &mut Ir, op: Op, before: Op) -> Option<Value> {
        materialize(ir, before, self.slot_type(ir, op)?, Attr::node("ub.poison", &[]))
    }

    fn loads(&self, ir: &Ir, op: Op, _: Value) -> bool {
        ir.view::<LoadOp>(op).is_some()
    }

    fn stored(&self, ir: &Ir, op: Op, slot: Value) -> Option<Value> {
        Some(ir.view::<StoreOp>(op)?.item(ir)).filter(|&item| item != slot)
    }
}

/// `memref.alloca_scope` runs its region once.
pub(super) struct Scope;

impl RegionBranch for Scope {
    fn edges(&self, ir: &Ir, op: Op, from: Op, _: Vec<Option<Attr>>) -> Option<Vec<RegionEdge>> {
        let to = (from == op).then(|| ir.regions(op)[0]);
        Some(vec![RegionEdge { to, operands: 0..ir.operands(from).len(), first_input: 0 }])
    }

    fn can_drop_values(&self, _: &Ir, _: Op) -> bool {
        true
    }

    /// An op of unknown effects, such as a call that is yet to be inlined, may need the scope.
    fn can_dissolve(&self, ir: &Ir, op: Op) -> bool {
        ir.effects(op).is_some() && ir.walk(op).iter().all(|&it| ir.view::<AllocaOp>(it).is_none())
    }
}
