//! Memory that is only written and freed need not exist.

use phiral_sdk::interfaces::{Effect, EffectKind, MemoryEffects};
use phiral_sdk::{Ir, Op, Region, Traits, Value};

/// Erases such allocations directly in `region`, with their users. Returns whether there were any.
pub(crate) fn erase_unread(ir: &mut Ir, region: Region) -> bool {
    let ops = ir.blocks(region).flat_map(|block| ir.ops(block));
    let allocations: Vec<Op> = ops.filter(|&op| only_allocates(ir, op)).collect();
    let mut has_changed = false;
    for allocation in allocations {
        let memory = ir.result(allocation);
        if ir.users(memory).all(|user| only_overwrites(ir, user, memory)) {
            ir.users(memory).collect::<Vec<_>>().into_iter().for_each(|user| ir.erase(user));
            ir.erase(allocation);
            ir.count("unread allocations erased", 1);
            has_changed = true;
        }
    }
    has_changed
}

fn only_allocates(ir: &Ir, op: Op) -> bool {
    let &[result] = ir.results(op) else { return false };
    if ir.declared_traits(op).contains(Traits::PURE) {
        return false;
    }
    let effects = ir.op_interface::<dyn MemoryEffects>(op).and_then(|it| it.effects(ir, op));
    effects.is_some_and(|it| it == [Effect { kind: EffectKind::Allocate, on: Some(result) }])
        && ir.is_removable(op)
}

fn only_overwrites(ir: &Ir, user: Op, memory: Value) -> bool {
    let overwrites = |effect: &Effect| {
        matches!(effect.kind, EffectKind::Write | EffectKind::Free) && effect.on == Some(memory)
    };
    // A second use might store the address itself.
    ir.operands(user).iter().filter(|&&operand| operand == memory).count() == 1
        && ir.results(user).is_empty()
        && ir.regions(user).is_empty()
        && !ir.has(user, Traits::TERMINATOR)
        && ir.effects(user).is_some_and(|it| !it.is_empty() && it.iter().all(overwrites))
}
