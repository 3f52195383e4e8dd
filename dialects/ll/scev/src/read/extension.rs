//! Extending a counter whose ops promise not to wrap: `sext {a,+,1}` is `{sext a,+,1}`.
//!
//! If an increment does wrap, the counter is poison from then on, so the invariant holds.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Loop, Op, Value};

use crate::{Expr, Node, ScalarEvolution, Sign};

/// How many ops between an extension and its counter are looked through.
const DEPTH: u32 = 5;

/// A counter that is poison, or has moved by exactly `step * factor` in each iteration.
#[derive(Clone, Copy)]
pub(crate) struct Increment {
    pub(crate) of: Loop,
    pub(crate) start: Value,
    pub(crate) step: Value,
    /// How `step` is read.
    pub(crate) step_sign: Sign,
    pub(crate) factor: i128,
}

/// Whether `op` is arithmetic whose result is poison unless it is the true one in this reading.
pub(crate) fn is_exact(ir: &Ir, op: Op, sign: Sign) -> bool {
    let flags = ir.flags(op);
    flags.contains(sign.no_wrap_flag()) || flags.contains(Flags::DISJOINT)
}

impl ScalarEvolution {
    /// How `phi` moves, if its increment promises not to wrap in the reading `sign`.
    pub(crate) fn exact_increment(&self, ir: &Ir, phi: Op, sign: Sign) -> Option<Increment> {
        let (of, start, next) = self.nest.carried_values(ir, phi)?;
        let (counter, op) = (ir.result(phi), ir.defining_op(next)?);
        let (step, step_sign, factor) = match (ir.opcode(op)?, ir.operands(op)) {
            (Opcode::GetElementPtr, &[base, index]) if base == counter => {
                let (factor, step_sign) = self.exact_stride(ir, op, sign)?;
                (index, step_sign, factor)
            }
            _ if !is_exact(ir, op, sign) => return None,
            (Opcode::Add, &[own, step] | &[step, own]) if own == counter => (step, sign, 1),
            (Opcode::Sub, &[own, step]) if own == counter => (step, sign, -1),
            _ => return None,
        };
        Some(Increment { of, start, step, step_sign, factor })
    }

    /// For a `getelementptr` with one index that promises not to wrap: the size that it steps
    /// by, and how the index is read.
    pub(crate) fn exact_stride(&self, ir: &Ir, op: Op, sign: Sign) -> Option<(i128, Sign)> {
        let (gep, flags) = (ir.view::<GepOp>(op)?, ir.flags(op));
        let &[index] = gep.indices(ir) else { return None };
        let width = self.width_of(ir.type_of(gep.base(ir)))?;
        let index_width = self.width_of(ir.type_of(index))?;
        let index_sign = match sign {
            Sign::Unsigned if flags.contains(Flags::NUSW) && index_width <= width => Sign::Signed,
            Sign::Unsigned if flags.contains(Flags::NUW) && index_width == width => Sign::Unsigned,
            _ => return None,
        };
        let size = i128::from(self.layout.size(ir, gep.element_type(ir))?);
        (size < 1 << (width - 1)).then_some((size, index_sign))
    }

    pub(super) fn read_extension(&mut self, ir: &Ir, op: Op, width: u32) -> Option<Expr> {
        let source = ir.operand(op, 0);
        if ir.opcode(op) == Some(Opcode::SExt) {
            return self.extended(ir, source, Sign::Signed, width);
        }
        let unsigned = self.extended(ir, source, Sign::Unsigned, width)?;
        if ir.flags(op).contains(Flags::NNEG) && self.as_affine(unsigned).is_none() {
            let signed = self.extended(ir, source, Sign::Signed, width)?;
            return Some(if self.as_affine(signed).is_some() { signed } else { unsigned });
        }
        Some(unsigned)
    }

    /// The expression of `value`, resized to `width` bits.
    pub(super) fn extended(
        &mut self,
        ir: &Ir,
        value: Value,
        sign: Sign,
        width: u32,
    ) -> Option<Expr> {
        self.extended_within(ir, value, sign, width, DEPTH)
    }

    fn extended_within(
        &mut self,
        ir: &Ir,
        value: Value,
        sign: Sign,
        width: u32,
        depth: u32,
    ) -> Option<Expr> {
        let narrow = self.of(ir, value)?;
        if depth > 0
            && self.width(narrow) < width
            && matches!(self.node(narrow), Node::Recurrence(_))
            && let Some(op) = ir.defining_op(value)
            && let Some(wide) = self.extend_operands(ir, op, sign, width, depth - 1)
        {
            return Some(wide);
        }
        Some(self.resize(narrow, sign, width))
    }

    fn extend_operands(
        &mut self,
        ir: &Ir,
        op: Op,
        sign: Sign,
        width: u32,
        depth: u32,
    ) -> Option<Expr> {
        let opcode = ir.opcode(op)?;
        if opcode == Opcode::Phi {
            let Increment { of, start, step, factor, .. } = self.exact_increment(ir, op, sign)?;
            let start = self.extended_within(ir, start, sign, width, depth)?;
            let step = self.extended_within(ir, step, sign, width, 0)?;
            let step = self.scale(step, factor);
            let is_affine = self.is_invariant(start, of) && self.is_invariant(step, of);
            return is_affine.then(|| self.recurrence(of, start, step));
        }
        let (&[left, right], true) = (ir.operands(op), is_exact(ir, op, sign)) else { return None };
        let left = self.extended_within(ir, left, sign, width, depth)?;
        if opcode == Opcode::Shl {
            return Some(self.scale(left, 1 << ir.uint_of(right).filter(|&shift| shift < 64)?));
        }
        let right = self.extended_within(ir, right, sign, width, depth)?;
        match opcode {
            Opcode::Add | Opcode::Or => Some(self.add(left, right)),
            Opcode::Sub => Some(self.subtract(left, right)),
            Opcode::Mul => Some(self.multiply(left, right)),
            _ => None,
        }
    }
}
