//! Where in a block new instructions may stand.

use phiral_sdk::{Block, InsertPoint, Ir};

use crate::{IrExt, Opcode};

/// The first place in `block` for an ordinary instruction: after its phis and its pad. The block
/// of a `catchswitch` has none.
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
