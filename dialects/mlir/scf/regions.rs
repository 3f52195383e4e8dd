//! Moving the contents of regions that have one block.

use phiral_sdk::{Block, InsertPoint, Ir, Op, OpSpec, Region, Type, Value};

/// The block of `region` and its terminator, unless it is empty.
pub(super) fn contents(ir: &Ir, region: Region) -> Option<(Block, Op)> {
    let block = ir.entry_block(region)?;
    Some((block, ir.last_op(block)?))
}

/// Whether `region` holds no more than a terminator.
pub(super) fn is_idle(ir: &Ir, region: Region) -> bool {
    ir.entry_block(region).is_none_or(|block| ir.first_op(block) == ir.last_op(block))
}

/// Moves all but the terminator of `block` to just before `before`, with `arguments` in place of
/// its own. Returns what the terminator gives.
pub(super) fn unwrap_block(
    ir: &mut Ir,
    block: Block,
    arguments: &[Value],
    before: Op,
) -> Vec<Value> {
    for (own, &given) in ir.arguments(block).to_vec().into_iter().zip(arguments) {
        ir.replace_uses(own, given);
    }
    let mut ops: Vec<Op> = ir.ops(block).collect();
    let given = ops.pop().map(|end| ir.operands(end).to_vec());
    ops.into_iter().for_each(|op| ir.move_op(op, InsertPoint::Before(before)));
    given.unwrap_or_default()
}

/// A copy of `op` just before it, with other result types, that takes over its blocks.
pub(super) fn with_results(ir: &mut Ir, op: Op, types: &[Type]) -> Op {
    let (operands, fields) = (ir.operands(op).to_vec(), ir.attrs(op).to_vec());
    let regions = ir.regions(op).to_vec();
    let spec = OpSpec::new(ir.op_name(op)).operands(&operands).attrs(&fields).results(types);
    let copy = ir.before(op).create(spec.regions(regions.len() as u32));
    for (from, to) in regions.into_iter().zip(ir.regions(copy).to_vec()) {
        if let Some(block) = ir.entry_block(from) {
            ir.move_block(block, to, None);
        }
    }
    copy
}

/// Makes the users of `old` read `new`, and says whether there were any.
pub(super) fn bypass(ir: &mut Ir, old: Value, new: Value) -> bool {
    let is_used = old != new && ir.is_used(old);
    if is_used {
        ir.replace_uses(old, new);
    }
    is_used
}
