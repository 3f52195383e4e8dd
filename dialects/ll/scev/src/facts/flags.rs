//! Lifting a value that is not poison. Neither are the ops that it comes from, so their `nsw`,
//! `nuw` and `inbounds` are facts.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Value};

use super::form::Form;
use super::{Facts, combine};
use crate::expr::loop_mention;
use crate::read::{Increment, is_exact};
use crate::{Expr, Sign};

/// How many ops deep flags are looked for.
const DEPTH: u32 = 5;

impl Facts<'_> {
    pub(super) fn lift_value(&mut self, value: Value, sign: Sign) -> Option<Form> {
        self.lift_within(value, sign, DEPTH)
    }

    fn lift_within(&mut self, value: Value, sign: Sign, depth: u32) -> Option<Form> {
        let expr = self.scev.of(self.ir, value)?;
        if depth > 0
            && let Some(op) = self.ir.defining_op(value)
            && let Some(opcode) = self.ir.opcode(op).filter(|&opcode| may_promise(opcode))
            && self.as_bits(expr).is_none()
            && !self.trusted.contains(&(value, sign))
        {
            self.trusted.push((value, sign));
            let mut promised = |sign| {
                let form = self.promised(op, opcode, expr, sign, depth - 1)?;
                Some(self.identify(expr, sign, form))
            };
            // A promise about the other reading still helps if the number is not negative.
            if let Some(form) = promised(sign) {
                return Some(form);
            } else if promised(sign.other()).is_none() && opcode != Opcode::Phi {
                for &operand in self.ir.operands(op).iter().take(2) {
                    self.lift_within(operand, sign, depth - 1);
                }
            }
        }
        Some(self.lift(expr, sign))
    }

    /// What the result of `op` is in the reading `sign`, going by its flags.
    fn promised(
        &mut self,
        op: Op,
        opcode: Opcode,
        expr: Expr,
        sign: Sign,
        depth: u32,
    ) -> Option<Form> {
        let ir: &Ir = self.ir;
        match opcode {
            Opcode::Phi => self.promised_counter(op, expr, sign, depth),
            Opcode::GetElementPtr => {
                let (size, index_sign) = self.exact_stride(ir, op, sign)?;
                let base = self.lift_within(ir.operand(op, 0), sign, depth)?;
                base.plus(&self.lift_within(ir.operand(op, 1), index_sign, depth)?, size)
            }
            Opcode::SExt if sign == Sign::Signed => {
                self.lift_within(ir.operand(op, 0), sign, depth)
            }
            Opcode::SExt => None,
            Opcode::ZExt if ir.flags(op).contains(Flags::NNEG) => {
                let source = self.lift_within(ir.operand(op, 0), Sign::Signed, depth)?;
                self.solver.assume(source);
                self.lift_within(ir.operand(op, 0), Sign::Unsigned, depth)
            }
            Opcode::ZExt => self.lift_within(ir.operand(op, 0), Sign::Unsigned, depth),
            _ if !is_exact(ir, op, sign) => None,
            Opcode::Trunc => self.lift_within(ir.operand(op, 0), sign, depth),
            _ => {
                let left = self.lift_within(ir.operand(op, 0), sign, depth)?;
                let right = self.lift_within(ir.operand(op, 1), sign, depth)?;
                combine(opcode, &left, &right, self.width(expr))
            }
        }
    }

    fn promised_counter(&mut self, phi: Op, expr: Expr, sign: Sign, depth: u32) -> Option<Form> {
        let Increment { of, start, step, step_sign, factor } =
            self.exact_increment(self.ir, phi, sign)?;
        let start = self.lift_within(start, sign, depth)?;
        // In the first iteration the step may be poison, so its flags do not count.
        let step = self.scev.of(self.ir, step)?;
        if let Some(number) = self.as_number(step, step_sign) {
            let is_asked_about = self.asked & loop_mention(of) != 0;
            let iteration =
                if is_asked_about { self.iteration(of) } else { self.unbounded_iteration(of) };
            return start.plus(&iteration, number.checked_mul(factor)?);
        }
        let step = if self.is_invariant(step, of) {
            self.lift(step, step_sign)
        } else {
            let range = self.bounds(step).get(step_sign);
            self.solver.unknown(range)
        };
        let form = self.lift(expr, sign);
        self.assume_monotonic(&form, &start, &step.times(factor.signum())?);
        Some(form)
    }
}

fn may_promise(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Add | Sub | Mul | Shl | Or | Trunc | SExt | ZExt | GetElementPtr | Phi)
}
