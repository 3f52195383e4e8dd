//! Removing the new phis that turn out to merge one value, perhaps with `undef` or `poison`.

use phiral_ll::prelude::*;
use phiral_sdk::{DominatorTree, Ir, Op, Region, Value};
use rustc_hash::FxHashSet;

/// Returns how many of `phis` went.
pub(crate) fn simplify_phis(ir: &mut Ir, body: Region, phis: &[Op]) -> usize {
    if phis.is_empty() {
        return 0;
    }
    let tree = ir.dominators(body);
    let mut left: FxHashSet<Op> = phis.iter().copied().collect();
    let mut suspects = phis.to_vec();
    while !suspects.is_empty() {
        let mut affected = Vec::new();
        for phi in suspects {
            if left.contains(&phi)
                && let Some(value) = only_value(ir, &tree, phi)
            {
                left.remove(&phi);
                affected.extend(ir.users(ir.result(phi)).filter(|user| left.contains(user)));
                ir.replace(phi, value);
            }
        }
        affected.sort_unstable();
        affected.dedup();
        suspects = affected;
    }
    let kept: Vec<Op> = phis.iter().copied().filter(|phi| left.contains(phi)).collect();
    phis.len() - kept.len() + ir.remove_redundant_phis(&kept)
}

fn only_value(ir: &Ir, tree: &DominatorTree, phi: Op) -> Option<Value> {
    let result = ir.result(phi);
    let (mut defined, mut undef, mut poison) = (None, None, None);
    for &value in ir.operands(phi).iter().filter(|&&value| value != result) {
        match ir.constant_of(value) {
            Some(constant) if constant.is_undef() => undef = Some(value),
            Some(constant) if constant.is_poison() => poison = Some(value),
            _ if *defined.get_or_insert(value) != value => return None,
            _ => {}
        }
    }
    let Some(value) = defined else { return undef.or(poison) };
    let fills_gaps = || {
        is_available(ir, tree, value, phi)
            && (undef.is_none() || phiral_ll::is_never_poison(ir, value))
    };
    (undef.or(poison).is_none() || fills_gaps()).then_some(value)
}

fn is_available(ir: &Ir, tree: &DominatorTree, value: Value, phi: Op) -> bool {
    let Some(op) = ir.defining_op(value) else { return true };
    let (Some(home), Some(block)) = (ir.block_of(op), ir.block_of(phi)) else { return false };
    match ir.block_refs(op) {
        // The result of an `invoke` exists only past its normal edge.
        &[normal, ..] if !ir.is_phi(op) => {
            ir.predecessors(normal).nth(1).is_none() && tree.dominates(normal, block)
        }
        _ => home != block && tree.dominates(home, block),
    }
}
