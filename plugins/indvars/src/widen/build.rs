//! Carrying out a [`Plan`]: making the twins, and moving all users over to them.

use phiral_ll::prelude::*;
use phiral_ll_scev::Sign;
use phiral_sdk::{InsertPoint, Op, Use, Value};

use super::plan::{COUNTER, Next, Plan, Twin, TwinId};
use crate::Simplifier;

struct Builder<'a, 'ir> {
    cx: &'a mut Simplifier<'ir>,
    plan: &'a Plan,
    built: Vec<Option<Value>>,
}

impl Plan {
    pub(super) fn build(&self, cx: &mut Simplifier<'_>) {
        let mut builder = Builder { cx, plan: self, built: vec![None; self.twins.len()] };
        builder.build_counter();
        let mut replacements = Vec::new();
        for &(op, twin) in &self.extensions {
            replacements.push((op, builder.replacement_of_extension(op, twin)));
        }
        for &(op, twins, sign) in &self.comparisons {
            replacements.push((op, builder.replacement_of_comparison(op, twins, sign)));
        }
        let Builder { cx, built, .. } = builder;
        cx.scev.forget(cx.ir, cx.ir.result(self.phi));
        for (op, new) in replacements {
            cx.scev.forget(cx.ir, cx.ir.result(op));
            cx.ir.replace(op, new);
        }
        // Users come before their operands, so a truncation is made only for a user that stays.
        let carried = cx.carried(self.phi);
        let poison = cx.ir.poison(cx.ir.type_of(cx.ir.result(self.phi)));
        cx.ir.set_operands(self.phi, &[poison; 2]);
        for (twin, wide) in self.twins.iter().zip(built).rev() {
            match (*twin, wide) {
                (Twin::Op(op, _, exact), Some(wide)) => retire(cx, op, wide, exact),
                (Twin::Counter, Some(wide)) => {
                    carried
                        .into_iter()
                        .flatten()
                        .for_each(|value| erase_narrow(cx, value, self.phi));
                    retire(cx, self.phi, wide, Some(self.sign));
                }
                _ => {}
            }
        }
    }
}

/// Erases the unused ops that lead to `value`, up to but without `phi`.
fn erase_narrow(cx: &mut Simplifier<'_>, value: Value, phi: Op) {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if let Some(op) = cx
            .ir
            .defining_op(value)
            .filter(|&op| op != phi && !cx.ir.is_erased(op) && cx.ir.is_dead(op))
        {
            pending.extend(cx.ir.operands(op));
            cx.ir.erase(op);
        }
    }
}

/// Replaces a narrow op by the low bits of its twin. A debugger reads those from the twin itself.
fn retire(cx: &mut Simplifier<'_>, op: Op, wide: Value, exact: Option<Sign>) {
    if cx.ir.is_erased(op) {
        return;
    }
    let narrow = cx.ir.result(op);
    let records: Vec<Use> = cx.ir.uses(narrow).filter(|site| cx.ir.is_debug(site.op)).collect();
    records.into_iter().for_each(|site| cx.ir.set_use(site, wide));
    cx.ir.name_after(wide, narrow, "");
    if cx.ir.is_used(narrow) {
        let loop_of = |op| cx.nest.loops().innermost(cx.block_of(op));
        let point = match cx.ir.sole_user(narrow) {
            Some(user)
                if phiral_ll::can_insert_before(cx.ir, user) && loop_of(user) == loop_of(op) =>
            {
                InsertPoint::Before(user)
            }
            _ if cx.ir.is_phi(op) => InsertPoint::AfterPhis(cx.header),
            _ => InsertPoint::Before(op),
        };
        let (flags, ty) = (exact.map_or(Flags::NONE, Sign::no_wrap_flag), cx.ir.type_of(narrow));
        let mut rewriter = cx.ir.at(point);
        rewriter.locate_at(op);
        let low = rewriter.cast(Opcode::Trunc, flags, wide, ty);
        cx.ir.name_after(low, narrow, ".low");
        cx.scev.forget(cx.ir, narrow);
        cx.ir.replace_uses(narrow, low);
    }
    cx.ir.erase(op);
}

impl Builder<'_, '_> {
    fn build_counter(&mut self) -> Option<()> {
        let Plan { phi, sign, ty, next, .. } = *self.plan;
        let [start, _] = self.cx.carried(phi)?;
        let wide = self.cx.ir.before(phi).phi(ty, &[]);
        self.built[COUNTER] = Some(wide);
        let start = self.extend(start, sign, self.cx.terminator(self.cx.preheader));
        let end = self.cx.terminator(self.cx.latch);
        let next = match next {
            Next::Twin(twin) => self.twin(twin, end),
            Next::Step(step) => {
                let step = self.cx.ir.int(ty, step);
                self.cx.ir.before(end).binary(Opcode::Add, Flags::NSW, wide, step)
            }
        };
        let sources = self.cx.ir.block_refs(phi).iter();
        let incomings: Vec<_> = sources
            .map(|&from| (if from == self.cx.preheader { start } else { next }, from))
            .collect();
        self.cx.ir.set_incomings(self.cx.ir.defining_op(wide)?, &incomings);
        Some(())
    }

    fn extend(&mut self, value: Value, sign: Sign, before: Op) -> Value {
        let (cx, ty) = (&mut *self.cx, self.plan.ty);
        let number = match sign {
            Sign::Signed => cx.ir.int_of(value).map(i128::from),
            Sign::Unsigned => cx.ir.uint_of(value).map(i128::from),
        };
        if let Some(number) = number {
            return cx.ir.int(ty, number);
        }
        let opcode = if sign == Sign::Signed { Opcode::SExt } else { Opcode::ZExt };
        let wide = cx.nest.compute(cx.ir, before, opcode, ty, &[value]);
        if cx.ir.defining_op(wide).is_some() && !cx.ir.is_used(wide) {
            cx.ir.name_after(wide, value, ".wide");
        }
        wide
    }

    /// The value of a twin, for the op `user`.
    fn twin(&mut self, id: TwinId, user: Op) -> Value {
        match (self.built[id], self.plan.twins[id]) {
            (Some(wide), _) => wide,
            (None, Twin::Extended(value, sign)) => self.extend(value, sign, user),
            (None, Twin::Op(op, operands, exact)) => {
                let [left, right] = operands.map(|operand| self.twin(operand, op));
                let opcode = self.cx.ir.opcode(op).expect("a twin is of arithmetic");
                let flags = wide_flags(opcode, self.cx.ir.flags(op), exact);
                *self.built[id].insert(self.cx.ir.before(op).binary(opcode, flags, left, right))
            }
            (None, Twin::Counter) => unreachable!("the counter is built first"),
        }
    }

    fn replacement_of_extension(&mut self, op: Op, twin: TwinId) -> Value {
        let (wide, old) = (self.twin(twin, op), self.cx.ir.result(op));
        let ty = self.cx.ir.type_of(old);
        if ty == self.plan.ty {
            return wide;
        }
        let low = self.cx.ir.before(op).cast(Opcode::Trunc, Flags::NSW, wide, ty);
        self.cx.ir.name_after(low, old, "");
        low
    }

    fn replacement_of_comparison(&mut self, op: Op, twins: [TwinId; 2], sign: Sign) -> Value {
        let operands = twins.map(|twin| self.twin(twin, op));
        let ir = &mut *self.cx.ir;
        let copy = ir.clone_op(op, InsertPoint::Before(op));
        ir.set_operands(copy, &operands);
        if sign == Sign::Unsigned {
            ir.set_flags(copy, Flags::NONE);
        }
        ir.name_after(ir.result(copy), ir.result(op), "");
        ir.result(copy)
    }
}

/// The result of an exact twin fits the narrow type, and an inexact one is a sum of two such
/// numbers, so neither wraps the wide type as signed.
fn wide_flags(opcode: Opcode, narrow: Flags, exact: Option<Sign>) -> Flags {
    match opcode {
        Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl if exact.is_some() => {
            Flags::NSW | narrow & Flags::NUW
        }
        Opcode::Add | Opcode::Sub => Flags::NSW,
        _ => narrow,
    }
}
