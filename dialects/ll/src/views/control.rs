//! Views of branches, phis and debug records.

use phiral_sdk::{Attr, Block, Ir, Value};

use crate::{Opcode, keys};

view!(
    /// A `br`, with a condition or without.
    BranchOp, Opcode::Br
);
view!(
    /// A `switch`.
    SwitchOp, Opcode::Switch, condition = 0
);
view!(
    /// A `ret`.
    ReturnOp, Opcode::Ret
);
view!(
    /// A `phi`.
    PhiOp, Opcode::Phi
);
view!(
    /// Any debug record.
    DebugRecordOp, Opcode::is_debug_record
);
with_result!(PhiOp);

impl BranchOp {
    /// Its condition, if it has one.
    #[inline]
    pub fn condition(self, ir: &Ir) -> Option<Value> {
        ir.operands(self.0).first().copied()
    }

    /// Where it goes if its condition is true, or if it has none.
    #[inline]
    pub fn if_true(self, ir: &Ir) -> Block {
        ir.block_refs(self.0)[0]
    }

    /// Where it goes if its condition is false, or if it has none.
    #[inline]
    pub fn if_false(self, ir: &Ir) -> Block {
        let blocks = ir.block_refs(self.0);
        blocks[blocks.len() - 1]
    }
}

impl SwitchOp {
    /// Where it goes if no case matches.
    pub fn default(self, ir: &Ir) -> Block {
        ir.block_refs(self.0)[0]
    }

    /// Each case's constant and block.
    pub fn cases(self, ir: &Ir) -> impl Iterator<Item = (Value, Block)> {
        ir.incomings(self.0).skip(1)
    }
}

impl ReturnOp {
    /// What it returns, unless that is `void`.
    pub fn value(self, ir: &Ir) -> Option<Value> {
        ir.operands(self.0).first().copied()
    }
}

impl PhiOp {
    /// Its values with the blocks that they arrive from.
    pub fn incomings(self, ir: &Ir) -> impl Iterator<Item = (Value, Block)> {
        ir.incomings(self.0)
    }
}

impl DebugRecordOp {
    /// The values that it describes its variable by, without the address of a `dbg_assign`.
    pub fn values(self, ir: &Ir) -> &[Value] {
        let operands = ir.operands(self.0);
        &operands[..operands.len() - usize::from(self.address(ir).is_some())]
    }

    /// The address, if it is a `dbg_assign`.
    pub fn address(self, ir: &Ir) -> Option<Value> {
        ir.operands(self.0).last().copied().filter(|_| self.opcode(ir) == Opcode::DbgAssign)
    }

    /// Its variable or label, as [`Metadata`](crate::Metadata).
    pub fn variable(self, ir: &Ir) -> Attr {
        ir.attr(self.0, &keys::VARIABLE).unwrap_or_else(Attr::unit)
    }

    /// Its expression, unless it is a `dbg_label`.
    pub fn expression(self, ir: &Ir) -> Option<Attr> {
        ir.attr(self.0, &keys::EXPRESSION)
    }
}
