//! Making a value fit to stand in for another that has the same expression.
//!
//! It is fit if it is not poison where the other is not. A flag on the way to it may stay if the
//! other computes the same thing with that flag too, or if it can be shown to hold.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Defined, Sign};
use phiral_sdk::{Op, Value};
use smallvec::{SmallVec, smallvec};

use crate::Simplifier;

/// How many ops are looked at.
const OPS: usize = 16;

/// Ops, each with the flags that it may keep.
#[derive(Default)]
#[must_use]
pub(crate) struct Weakening(SmallVec<[(Op, Flags); 4]>);

impl Simplifier<'_> {
    /// Adds to `weakening` what it takes for `value` not to be poison, given that `defined` and
    /// `assumed` are not. None if no change of flags is enough.
    pub(crate) fn plan_weakening(
        &mut self,
        value: Value,
        defined: &Defined,
        assumed: Option<Value>,
        weakening: &mut Weakening,
    ) -> Option<()> {
        // Under an extension the flags decide what the expression is, so there they must stay.
        let mut pending: SmallVec<[(Value, bool); 8]> = smallvec![(value, false)];
        for _ in 0..OPS {
            let Some((value, is_extended)) = pending.pop() else { return Some(()) };
            if Some(value) == assumed || defined.contains(self.ir, value) {
                continue;
            }
            let op = self
                .ir
                .defining_op(value)
                .filter(|&op| Defined::only_passes_on_poison(self.ir, op))?;
            let (flags, kept) = (self.ir.flags(op), self.justified_flags(op, defined));
            if kept != flags {
                let is_meaning = !(flags & (Flags::DISJOINT | Flags::NNEG)).is_empty();
                (!is_extended && !is_meaning).then(|| weakening.0.push((op, kept)))?;
            }
            let width = self.scev.width_of(self.ir.type_of(value));
            let is_narrower = |operand| self.scev.width_of(self.ir.type_of(operand)) < width;
            pending.extend(
                self.ir.operands(op).iter().map(|&it| (it, is_extended || is_narrower(it))),
            );
        }
        None
    }

    fn justified_flags(&mut self, op: Op, defined: &Defined) -> Flags {
        let (flags, mut kept) = (self.ir.flags(op), Flags::NONE);
        if flags.is_empty() {
            return flags;
        }
        for &value in defined.values() {
            if let Some(other) =
                self.ir.defining_op(value).filter(|&it| self.computes_alike(op, it))
            {
                kept |= flags & self.ir.flags(other);
            }
        }
        if let (Some(opcode), &[left, right]) = (self.ir.opcode(op), self.ir.operands(op))
            && let Some((left, right)) =
                self.scev.of(self.ir, left).zip(self.scev.of(self.ir, right))
        {
            for sign in Sign::BOTH {
                let flag = sign.no_wrap_flag();
                if flags.contains(flag)
                    && !kept.contains(flag)
                    && self.facts_at(op).cannot_wrap(opcode, sign, left, right)
                {
                    kept |= flag;
                }
            }
        }
        kept
    }

    /// Whether both do the same to operands with the same expressions.
    fn computes_alike(&mut self, first: Op, second: Op) -> bool {
        let ir = &*self.ir;
        let (own, others) = (ir.operands(first), ir.operands(second));
        ir.op_name(first) == ir.op_name(second)
            && ir.type_of(ir.result(first)) == ir.type_of(ir.result(second))
            && ir.attr(first, &keys::ELEMENT_TYPE) == ir.attr(second, &keys::ELEMENT_TYPE)
            && own.len() == others.len()
            && own.iter().zip(others).all(|(&own, &other)| {
                self.scev.of(ir, own).is_some_and(|expr| self.scev.of(ir, other) == Some(expr))
            })
    }

    pub(crate) fn weaken(&mut self, weakening: Weakening) {
        for (op, kept) in weakening.0 {
            self.ir.set_flags(op, self.ir.flags(op) & kept);
            self.scev.forget(self.ir, self.ir.result(op));
        }
    }
}
