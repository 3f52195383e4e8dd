//! Placing new computations outside as many loops as their operands allow.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Type, Value};

use crate::LoopNest;

/// How many uses of an operand are searched for an op that computes the same.
const USES_SEARCHED: usize = 16;

impl LoopNest {
    /// The end of the outermost preheader in which `operands` are available; else `before`.
    pub fn hoisted(&self, ir: &Ir, before: Op, operands: &[Value]) -> Op {
        let depth = |&value: &Value| self.dominators().position(ir.defining_block(value)?);
        let last = operands.iter().filter_map(depth).max();
        let mut around = ir.block_of(before).and_then(|block| self.loops().innermost(block));
        let mut outermost = None;
        while let Some(of) = around
            && let Some(preheader) = self.preheader(of)
            && last < self.dominators().position(self.loops().header(of))
        {
            (outermost, around) = (Some(preheader), self.loops().parent(of));
        }
        outermost.and_then(|block| ir.last_op(block)).unwrap_or(before)
    }

    /// The result of a cast or a binary op without flags, available at `before`. It is made in
    /// the [`hoisted`](Self::hoisted) place unless it exists, so it must not be able to trap.
    pub fn compute(
        &self,
        ir: &mut Ir,
        before: Op,
        opcode: Opcode,
        ty: Type,
        operands: &[Value],
    ) -> Value {
        let place = self.hoisted(ir, before, operands);
        let is_same = |&op: &Op| {
            ir.opcode(op) == Some(opcode)
                && ir.operands(op) == operands
                && ir.type_of(ir.result(op)) == ty
                && ir.flags(op).is_empty()
                && self.is_usable_at(ir, ir.result(op), place)
        };
        let variable = operands.iter().find(|&&value| ir.as_constant(value).is_none());
        let existing =
            variable.and_then(|&value| ir.users(value).take(USES_SEARCHED).find(is_same));
        if let Some(op) = existing {
            return ir.result(op);
        }
        let mut rewriter = ir.before(place);
        let value = rewriter.instruction(opcode, ty, operands, &[]);
        if variable.is_some() { value } else { rewriter.folded(value) }
    }
}
