//! Where in a block new instructions may stand.

use phiral_sdk::{Block, InsertPoint, Ir, Op};

use crate::{CallOp, IrExt, Opcode};

/// The first place in `block` for an ordinary instruction: after its phis and its pad. The block
/// of a `catchswitch` has none. A pad may have operands, which cannot be computed there.
pub fn first_free_point(ir: &Ir, block: Block) -> Option<InsertPoint> {
    let mut rest = ir.ops(block).skip_while(|&op| ir.is_phi(op)).peekable();
    let first = *rest.peek()?;
    let instruction = rest.find(|&op| !ir.is_debug(op))?;
    match ir.opcode(instruction) {
        Some(Opcode::CatchSwitch) => None,
        Some(opcode) if opcode.is_pad() => Some(InsertPoint::After(instruction)),
        _ => Some(InsertPoint::Before(first)),
    }
}

/// Whether an ordinary instruction may stand just before the instruction `op`. None may precede a
/// phi or a pad, or come between a `musttail` call and its `ret`.
pub fn can_insert_before(ir: &Ir, op: Op) -> bool {
    match ir.opcode(op) {
        Some(Opcode::Ret | Opcode::BitCast) => {
            let earlier = std::iter::successors(ir.previous_op(op), |&op| ir.previous_op(op));
            let nearest = earlier.filter(|&op| !ir.is_debug(op)).take(2);
            !nearest.filter_map(|op| ir.view::<CallOp>(op)).any(|call| call.must_return_at_once(ir))
        }
        opcode => !opcode.is_some_and(|opcode| opcode == Opcode::Phi || opcode.is_pad()),
    }
}
