//! Turning a floating-point counter that only ever holds small whole numbers into an integer.
//!
//! ```llvm
//! %x    = phi double [ 0.0, %entry ], [ %next, %loop ]      ; %x    = phi i32 ...
//! %next = fadd double %x, 1.0                               ; %next = add nsw i32 %x, 1
//! %more = fcmp olt double %next, 1.0e+04                    ; %more = icmp slt i32 %next, 10000
//! ```

use std::cmp::Ordering::{Equal, Greater, Less};

use phiral_ll::prelude::*;
use phiral_ll::{FloatKind, FloatPredicate};
use phiral_sdk::{InsertPoint, Ir, Op, OpView, Value};

use crate::Simplifier;

impl Simplifier<'_> {
    pub(crate) fn convert_float_counters(&mut self) {
        for phi in self.header_phis() {
            if !self.ir.is_erased(phi) && self.convert_float_counter(phi).is_some() {
                self.ir.count("float counters converted", 1);
            }
        }
    }

    fn convert_float_counter(&mut self, phi: Op) -> Option<()> {
        let (counter, [start, next]) = (self.ir.result(phi), self.carried(phi)?);
        let start = whole_number(self.ir, start)?;
        let add =
            self.ir.producer::<BinaryOp>(next).filter(|it| it.opcode(self.ir) == Opcode::FAdd)?;
        let step =
            whole_number(self.ir, add.rhs(self.ir)).filter(|_| add.lhs(self.ir) == counter)?;
        let (test, predicate, limit) =
            self.nest.exit_edges(self.of).iter().find_map(|&(block, _)| {
                let branch = self
                    .exit_branch(block)
                    .filter(|_| self.nest.is_on_every_round(self.of, block))?;
                let test = self
                    .ir
                    .producer::<FCmpOp>(branch.condition)
                    .filter(|it| it.lhs(self.ir) == next)?;
                let (predicate, limit) = (
                    on_integers(test.predicate(self.ir))?,
                    whole_number(self.ir, test.rhs(self.ir))?,
                );
                let stays = if branch.stays_if { predicate } else { predicate.inverse() };
                stops(start + step, step, stays, limit).then_some((test.op(), predicate, limit))
            })?;

        let [start, step, limit] =
            [start, step, limit].map(|number| self.ir.int(types::i32(), number));
        let whole = self.ir.before(phi).phi(types::i32(), &[]);
        let whole_next = self.ir.before(add).binary(Opcode::Add, Flags::NSW, whole, step);
        let incoming = |&from| (if from == self.preheader { start } else { whole_next }, from);
        let incomings: Vec<_> = self.ir.block_refs(phi).iter().map(incoming).collect();
        self.ir.set_incomings(self.ir.defining_op(whole)?, &incomings);
        let whole_test = self.ir.before(test).icmp(predicate, whole_next, limit);

        let ty = self.ir.type_of(counter);
        let float = self.ir.at(InsertPoint::AfterPhis(self.header)).cast(
            Opcode::SIToFP,
            Flags::NONE,
            whole,
            ty,
        );
        let float_next = self.ir.before(add).cast(Opcode::SIToFP, Flags::NONE, whole_next, ty);
        self.ir.name_after(whole, counter, ".whole");
        self.ir.name_after(whole_next, next, ".whole");
        for (old, new) in [(test, whole_test), (add.op(), float_next), (phi, float)] {
            self.ir.name_after(new, self.ir.result(old), "");
            self.ir.replace(old, new);
        }
        [float, float_next].into_iter().for_each(|value| self.erase_if_unused(value));
        Some(())
    }
}

/// A constant so small that the sum of three such is exact, in its type and in an `i32`.
fn whole_number(ir: &Ir, value: Value) -> Option<i64> {
    let constant = ir.constant_of(value)?;
    let (number, limit) = match (constant.ty.kind(), constant.kind()) {
        (TypeKind::Float(FloatKind::Float), ConstantKind::Float(bits)) => {
            (f32::from_bits(bits as u32).into(), 1 << 22)
        }
        (TypeKind::Float(FloatKind::Double), ConstantKind::Float(bits)) => {
            (f64::from_bits(bits as u64), 1 << 29)
        }
        _ => return None,
    };
    // Comparing bits also refuses a negative zero.
    let whole = number as i64;
    ((whole as f64).to_bits() == number.to_bits() && whole.unsigned_abs() <= limit).then_some(whole)
}

fn on_integers(predicate: FloatPredicate) -> Option<IntPredicate> {
    let agrees = |it: &IntPredicate| {
        [Less, Equal, Greater]
            .into_iter()
            .all(|order| it.holds(order) == predicate.holds(Some(order)))
    };
    IntPredicate::ALL.iter().copied().filter(|it| !it.is_unsigned()).find(agrees)
}

/// Whether a counter that is tested from `first` on fails `stays` within a step of `limit`.
fn stops(first: i64, step: i64, stays: IntPredicate, limit: i64) -> bool {
    let lands_on_limit = || (limit - first) % step == 0 && (limit - first) / step >= 0;
    step != 0
        && (!stays.holds(first.cmp(&limit))
            || !stays.holds(step.cmp(&0))
            || !stays.holds(Equal) && lands_on_limit())
}
