//! Merging counters that hold the same values, or of which one is the low bits of the other.

use std::cmp::Reverse;

use phiral_ll::prelude::*;
use phiral_ll_scev::{Defined, Expr, Sign, provenance};
use phiral_sdk::{InsertPoint, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Simplifier;
use crate::poison::Weakening;

#[derive(Clone, Copy)]
struct Counter {
    phi: Op,
    value: Value,
    expr: Expr,
}

impl Simplifier<'_> {
    pub(crate) fn merge_congruent_counters(&mut self) {
        let mut counters = SmallVec::<[Counter; 8]>::new();
        for phi in self.header_phis() {
            let value = self.ir.result(phi);
            let expr = self.scev.of(self.ir, value).filter(|&it| self.scev.has_recurrence(it));
            counters.extend(expr.map(|expr| Counter { phi, value, expr }));
        }
        if counters.len() < 2 {
            return;
        }
        // The widest are kept, and of those the ones that have an increment of their own.
        counters.sort_by_cached_key(|it| {
            (Reverse(self.scev.width(it.expr)), !self.feeds_itself(it.phi))
        });
        let mut widths: Vec<u32> = counters.iter().map(|it| self.scev.width(it.expr)).collect();
        widths.dedup();
        let mut kept: FxHashMap<(Expr, Type), Counter> = FxHashMap::default();
        for counter in counters {
            let ty = self.ir.type_of(counter.value);
            let keeper = kept.get(&(counter.expr, ty)).filter(|it| !self.ir.is_erased(it.phi));
            if self.ir.is_erased(counter.phi)
                || keeper.is_some_and(|&it| self.merge(it, counter).is_some())
            {
                continue;
            }
            kept.entry((counter.expr, ty)).or_insert(counter);
            for &width in widths.iter().filter(|&&width| ty.int_width() > Some(width)) {
                let low = self.scev.resize(counter.expr, Sign::Unsigned, width);
                kept.entry((low, types::int(width))).or_insert(counter);
            }
        }
    }

    fn feeds_itself(&self, phi: Op) -> bool {
        self.carried(phi).is_some_and(|[_, next]| {
            Defined::by(self.ir, self.nest, &[next]).values().contains(&self.ir.result(phi))
        })
    }

    fn merge(&mut self, keeper: Counter, other: Counter) -> Option<()> {
        let ([start, next], [other_start, other_next]) =
            (self.carried(keeper.phi)?, self.carried(other.phi)?);
        if self.ir.type_of(keeper.value).is_pointer() {
            let object = provenance(self.ir, keeper.value, |_| false)?;
            (provenance(self.ir, other.value, |_| false)? == object).then_some(())?;
        }
        // By induction over the iterations, the keeper is not poison where the other is not.
        let mut weakening = Weakening::default();
        let on_entry = Defined::by(self.ir, self.nest, &[other_start]);
        self.plan_weakening(start, &on_entry, None, &mut weakening)?;
        let going_round = Defined::by(self.ir, self.nest, &[other_next]);
        if !going_round.values().contains(&other.value)
            && !going_round.contains(self.ir, keeper.value)
        {
            // The other only lags behind something, so it says nothing of earlier iterations.
            self.plan_weakening(start, &going_round, None, &mut weakening)?;
            let invariants: Vec<Value> =
                going_round.values().iter().copied().filter(|&it| self.is_invariant(it)).collect();
            let always = Defined::by(self.ir, self.nest, &invariants);
            self.plan_weakening(next, &always, Some(keeper.value), &mut weakening)?;
        }
        self.plan_weakening(next, &going_round, Some(keeper.value), &mut weakening)?;
        self.weaken(weakening);

        let increment =
            self.ir.defining_op(other_next).filter(|&op| self.contains(op) && !self.ir.is_phi(op));
        if let Some(increment) =
            increment.filter(|&op| next != other_next && self.make_available(next, op))
        {
            let narrowed = self.low_bits(next, other_next, InsertPoint::Before(increment));
            self.replace(increment, narrowed);
        }
        if !self.ir.is_erased(other.phi) {
            let narrowed =
                self.low_bits(keeper.value, other.value, InsertPoint::AfterPhis(self.header));
            self.replace(other.phi, narrowed);
            self.erase_if_unused(narrowed);
        }
        self.ir.count("counters merged", 1);
        Some(())
    }

    /// Whether `value` is available at `op`, after moving it up there if that is possible.
    fn make_available(&mut self, value: Value, op: Op) -> bool {
        let is_usable = |value| self.nest.is_usable_at(self.ir, value, op);
        if is_usable(value) {
            return true;
        }
        let movable = self.ir.defining_op(value).filter(|&own| {
            matches!(self.ir.opcode(own), Some(Opcode::Add | Opcode::Sub | Opcode::GetElementPtr))
                && self.nest.dominators().op_dominates(self.ir, op, own)
                && self.ir.operands(own).iter().all(|&operand| is_usable(operand))
                // Its flags may rest on a test between the two places.
                && (self.ir.block_of(own) == self.ir.block_of(op) || self.ir.flags(op).contains(self.ir.flags(own)) && self.ir.type_of(value) == self.ir.type_of(self.ir.result(op)))
        });
        movable.map(|own| self.ir.move_op(own, InsertPoint::Before(op))).is_some()
    }

    /// `value`, truncated to the type of `model` if that differs.
    fn low_bits(&mut self, value: Value, model: Value, point: InsertPoint) -> Value {
        let ty = self.ir.type_of(model);
        if self.ir.type_of(value) == ty {
            return value;
        }
        let narrowed = self.ir.at(point).trunc(value, ty);
        self.ir.name_after(narrowed, model, "");
        narrowed
    }
}
