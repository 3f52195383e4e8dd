//! Values to use in place of those that go.

use phiral_sdk::{Block, Ir, Op, Traits, Type, Value};

/// How many ops back a value of the right type is looked for, so that a choice takes linear time.
const MOST_OPS_BACK: usize = 256;

/// A value of type `ty` that `op` could read: an undefined one, else the earliest that is near.
pub(crate) fn stand_in(ir: &mut Ir, op: Op, ty: Type) -> Option<Value> {
    let block = ir.block_of(op)?;
    // An undefined value that takes an op would only replace one line by another.
    let free = ir.phi_name(block).and_then(|_| ir.undefined(ty, block));
    free.or_else(|| earlier_value(ir, op, ty))
}

fn earlier_value(ir: &Ir, op: Op, ty: Type) -> Option<Value> {
    let (mut found, mut block, mut at) = (None, ir.block_of(op)?, ir.previous_op(op));
    for _ in 0..MOST_OPS_BACK {
        let values = at.map_or(ir.arguments(block), |op| ir.results(op));
        found = values.iter().copied().find(|&value| ir.type_of(value) == ty).or(found);
        match at.map(|op| (block, ir.previous_op(op))).or_else(|| before_block(ir, block)) {
            Some(earlier) => (block, at) = earlier,
            None => break,
        }
    }
    found
}

/// The last place that is sure to come before `block`: a block, and an op unless it is its start.
fn before_block(ir: &Ir, block: Block) -> Option<(Block, Option<Op>)> {
    let region = ir.region_of(block)?;
    if ir.entry_block(region) != Some(block) {
        let above = ir.dominators(region).parent(block)?;
        return Some((above, ir.last_op(above).and_then(|last| ir.previous_op(last))));
    }
    let owner = ir.owner(region).filter(|&owner| !ir.has(owner, Traits::ISOLATED))?;
    Some((ir.block_of(owner)?, ir.previous_op(owner)))
}

/// Gives the readers of the results of `op` other values, and says whether it found them all.
pub(crate) fn bypass(ir: &mut Ir, op: Op) -> bool {
    let used: Vec<Value> = ir.results(op).iter().copied().filter(|&it| ir.is_used(it)).collect();
    let find = |&old: &Value| {
        let ty = ir.type_of(old);
        Some((old, stand_in(ir, op, ty)?))
    };
    let Some(pairs) = used.iter().map(find).collect::<Option<Vec<_>>>() else { return false };
    pairs.into_iter().for_each(|(old, new)| ir.replace_uses(old, new));
    true
}
