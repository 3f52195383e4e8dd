//! Arithmetic that the range of a counter makes simpler: divisions and remainders, checked and
//! saturating operations, minima and maxima, and the flags of the counter's own increment.

use phiral_ll::prelude::*;
use phiral_ll_scev::Sign;
use phiral_sdk::{Op, Value};

use crate::Simplifier;

impl Simplifier<'_> {
    pub(crate) fn simplify_division(&mut self, op: Op, opcode: Opcode) -> Option<Value> {
        let &[dividend, divisor] = self.ir.operands(op) else { return None };
        let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
        let is_remainder = matches!(opcode, Opcode::URem | Opcode::SRem);
        let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
        let mut facts = self.facts_at(op);
        if is_signed && !facts.is_non_negative(dividend) {
            return None;
        }
        let is_below = facts.proves(sign.apply(IntPredicate::Ult), dividend, divisor);
        let is_at_most =
            is_remainder && facts.proves(sign.apply(IntPredicate::Ule), dividend, divisor);
        let needs_no_sign = is_signed && facts.is_non_negative(divisor);
        drop(facts);

        let (zero, flags) = (self.ir.zero(self.ir.type_of(dividend)), self.ir.flags(op));
        let mut rewriter = self.ir.before(op);
        let simpler = match (is_below, is_remainder) {
            (true, true) => return Some(dividend),
            (true, false) => return Some(zero),
            _ if is_at_most => {
                let is_whole = rewriter.icmp(IntPredicate::Eq, dividend, divisor);
                rewriter.select(is_whole, zero, dividend)
            }
            _ if !needs_no_sign => return None,
            (_, true) => rewriter.urem(dividend, divisor),
            (_, false) => rewriter.binary(Opcode::UDiv, flags, dividend, divisor),
        };
        self.ir.name_after(simpler, self.ir.result(op), "");
        self.ir.count("divisions simplified", 1);
        Some(simpler)
    }

    /// Rewrites a call if it can, and returns the value that it computes from the counter.
    pub(crate) fn simplify_intrinsic(&mut self, op: Op) -> Option<Value> {
        let call = self.ir.view::<CallOp>(op)?;
        let (name, &[left, right]) = (call.intrinsic_base(self.ir)?, call.arguments(self.ir))
        else {
            return None;
        };
        let (sign, name) = match name.split_at_checked(1)? {
            ("s", rest) => (Sign::Signed, rest),
            ("u", rest) => (Sign::Unsigned, rest),
            _ => return None,
        };
        let opcode = match name {
            "min" | "max" => {
                return Some(self.simplify_extreme(op, sign, name == "min", [left, right]));
            }
            "add.sat" | "add.with.overflow" => Opcode::Add,
            "sub.sat" | "sub.with.overflow" => Opcode::Sub,
            "mul.with.overflow" => Opcode::Mul,
            _ => return None,
        };
        let (result, is_checked) = (self.ir.result(op), name.ends_with("overflow"));
        let readers: Vec<Op> =
            if is_checked { self.ir.users(result).collect() } else { Vec::new() };
        let is_taken_apart =
            readers.iter().all(|&it| self.ir.opcode(it) == Some(Opcode::ExtractValue));
        if !is_taken_apart || !self.facts_at(op).cannot_wrap(opcode, sign, left, right) {
            return None;
        }
        let plain = self.ir.before(op).binary(opcode, sign.no_wrap_flag(), left, right);
        self.ir.count("overflow checks removed", 1);
        if !is_checked {
            self.ir.name_after(plain, result, "");
            self.replace(op, plain);
        }
        for reader in readers {
            let is_sum = self
                .ir
                .view::<ExtractValueOp>(reader)
                .is_some_and(|it| it.indices(self.ir).eq([0]));
            if is_sum {
                self.ir.name_after(plain, self.ir.result(reader), "");
            }
            let member = if is_sum { plain } else { self.truth(false) };
            if !self.ir.is_erased(reader) {
                self.replace(reader, member);
            }
        }
        self.scev.forget_loop(self.of);
        Some(plain)
    }

    fn simplify_extreme(
        &mut self,
        op: Op,
        sign: Sign,
        is_min: bool,
        [left, right]: [Value; 2],
    ) -> Value {
        let wins = sign.apply(if is_min { IntPredicate::Ule } else { IntPredicate::Uge });
        let mut facts = self.facts_at(op);
        let winner =
            [(left, right), (right, left)].into_iter().find(|&(a, b)| facts.proves(wins, a, b));
        drop(facts);
        let Some((winner, _)) = winner else { return self.ir.result(op) };
        self.replace(op, winner);
        winner
    }

    /// Gives the increment of a counter the `nuw` and `nsw` that hold of it.
    pub(crate) fn strengthen_increment(&mut self, phi: Op) -> Option<()> {
        let counter = self.scev.of(self.ir, self.ir.result(phi))?;
        let recurrence = self.scev.as_affine(counter)?;
        let op = self.ir.defining_op(self.carried(phi)?[1]).filter(|&op| self.contains(op))?;
        let opcode = self.ir.opcode(op).filter(|it| matches!(it, Opcode::Add | Opcode::Sub))?;
        let (mut flags, &[left, right]) = (self.ir.flags(op), self.ir.operands(op)) else {
            return None;
        };
        let [start, step] =
            [recurrence.start, recurrence.step].map(|it| self.scev.as_number(it, Sign::Signed));
        let is_plain = opcode == Opcode::Add && left == self.ir.result(phi);
        if is_plain && flags.contains(Flags::NSW) {
            self.ir.set_flags(
                op,
                if start >= Some(0) && step > Some(0) { flags | Flags::NUW } else { flags },
            );
            return Some(());
        }
        // Without a bound on the iterations a proof would fail, and failing is what takes time.
        self.scev.exits(self.ir, self.of).next().and(step)?;
        let mut facts = self.facts_at(op);
        for sign in Sign::BOTH {
            let is_hopeless = opcode == Opcode::Add && step < Some(0) && sign == Sign::Unsigned;
            if !flags.contains(sign.no_wrap_flag())
                && !is_hopeless
                && facts.cannot_wrap(opcode, sign, left, right)
            {
                flags |= sign.no_wrap_flag();
            }
        }
        drop(facts);
        self.ir.set_flags(op, flags);
        Some(())
    }
}
