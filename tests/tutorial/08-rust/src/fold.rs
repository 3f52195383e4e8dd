use phiral_sdk::{Ir, Value};

use crate::{ConstantOp, EvolveOp, LeftOp, ShiftOp, YieldOp, is_ring};

/// A constant that is shifted is another constant.
pub fn shift(ir: &mut Ir, op: ShiftOp) -> Option<Value> {
    let bits = ir.producer::<ConstantOp>(op.row(ir))?.bits(ir) as u64;
    let ty = ir.type_of(op.result(ir));
    let moved = match (ir.view::<LeftOp>(op.into()).is_some(), is_ring(ty)) {
        (true, true) => bits.rotate_left(1),
        (true, false) => bits << 1,
        (false, true) => bits.rotate_right(1),
        (false, false) => bits >> 1,
    };
    Some(ConstantOp::build(&mut ir.before(op), ty, moved as i64).result(ir))
}

/// A region that only yields its argument changes nothing, however often it runs.
pub fn evolve(ir: &mut Ir, op: EvolveOp) -> Option<Value> {
    let block = ir.entry_block(op.body(ir))?;
    let only = ir.view::<YieldOp>(ir.first_op(block)?)?;
    (ir.arguments(block) == [only.next(ir)]).then(|| op.first(ir))
}
