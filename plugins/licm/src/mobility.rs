//! Which ops may leave a loop, whatever kind of loop it is.

use phiral_sdk::interfaces::{LoopLike, RegionBranch};
use phiral_sdk::memory::AliasAnalysis;
use phiral_sdk::{HandleSet, Ir, Op, Traits, Value};

/// Where an op may run in place of where it stands, given its inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mobility {
    Anywhere,
    /// It may trap, so it can only run earlier if it was sure to run anyway.
    WhereSureToRun,
    /// It reads memory, so it may trap, and cannot pass a write.
    Read,
    /// It may leave the function, so it cannot pass anything that could be noticed.
    Guard,
}

/// None if it must stay.
pub(crate) fn mobility(ir: &Ir, op: Op, alias: &AliasAnalysis) -> Option<Mobility> {
    let traits = ir.traits(op);
    if traits.intersects(Traits::TERMINATOR | Traits::PHI | Traits::DEBUG) {
        None
    } else if ir.results(op).is_empty() {
        alias.behavior(ir, op).is_guard.then_some(Mobility::Guard)
    } else if traits.contains(Traits::SPECULATABLE) {
        Some(Mobility::Anywhere)
    } else if traits.contains(Traits::PURE) {
        Some(Mobility::WhereSureToRun)
    } else if ir.regions(op).is_empty() {
        let behavior = alias.behavior(ir, op);
        (behavior.is_repeatable && behavior.completes()).then_some(Mobility::Read)
    } else {
        only_computes(ir, op).then_some(Mobility::Anywhere)
    }
}

fn only_computes(ir: &Ir, op: Op) -> bool {
    only_passes_control(ir, op) && ir.walk(op).into_iter().all(|it| is_harmless(ir, it))
}

/// Whether `op` runs its regions a bounded number of times, and does nothing else.
fn only_passes_control(ir: &Ir, op: Op) -> bool {
    let may_not_end =
        |it: &dyn LoopLike| !it.loop_regions(ir, op).is_empty() && it.trip_count(ir, op).is_none();
    ir.has(op, Traits::RECURSIVE_EFFECTS)
        && ir.op_interface::<dyn RegionBranch>(op).is_some()
        && !ir.op_interface::<dyn LoopLike>(op).is_some_and(may_not_end)
        && ir.effects(op).is_some_and(|effects| effects.is_empty())
}

fn is_harmless(ir: &Ir, inner: Op) -> bool {
    let traits = ir.traits(inner);
    if traits.contains(Traits::TERMINATOR) {
        return ir.block_refs(inner).is_empty();
    }
    traits.contains(Traits::SPECULATABLE) || only_passes_control(ir, inner)
}

/// Whether control is sure to come out of `op`: it cannot unwind, stop the program or hang.
pub(crate) fn completes(ir: &Ir, op: Op, alias: &AliasAnalysis) -> bool {
    let traits = ir.declared_traits(op);
    if traits.contains(Traits::PURE) || traits.intersects(Traits::PHI | Traits::DEBUG) {
        true
    } else if ir.regions(op).is_empty() {
        alias.behavior(ir, op).completes()
    } else {
        only_computes(ir, op)
    }
}

/// The values from outside `op` that it or the ops inside it read.
pub(crate) fn inputs(ir: &Ir, op: Op) -> Vec<Value> {
    let mut values = ir.operands(op).to_vec();
    if !ir.regions(op).is_empty() {
        let (inner, mut blocks) = (ir.walk(op), HandleSet::default());
        inner.iter().filter_map(|&it| ir.block_of(it)).for_each(|it| _ = blocks.insert(it));
        let is_outside =
            |&&value: &&Value| ir.defining_block(value).is_none_or(|it| !blocks.contains(it));
        values.extend(inner.iter().flat_map(|&it| ir.operands(it)).filter(is_outside));
    }
    values
}
