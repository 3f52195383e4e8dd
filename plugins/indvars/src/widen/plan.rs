//! Finding the wide twins of a counter and of the arithmetic on it.
//!
//! A twin is *exact* in a reading if it equals the extension of its narrow value, or that is
//! poison. Invariant: the operands of a twin are exact, so its low bits are its narrow value.

use phiral_ll::prelude::*;
use phiral_ll_scev::{Defined, Sign};
use phiral_sdk::{Op, Type, Value};
use rustc_hash::FxHashMap;

use super::{Uses, extension};
use crate::Simplifier;

/// How many ops deep the arithmetic on a counter is widened.
const DEPTH: u32 = 12;

/// An index into [`Plan::twins`].
pub(super) type TwinId = usize;

pub(super) const COUNTER: TwinId = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Twin {
    Counter,
    /// An extension of a value that does not come from the counter.
    Extended(Value, Sign),
    /// The same op on wide operands, with the reading in which it is exact wherever it runs.
    Op(Op, [TwinId; 2], Option<Sign>),
}

/// What comes round to the wide counter.
#[derive(Clone, Copy)]
pub(super) enum Next {
    Twin(TwinId),
    Step(i128),
}

pub(super) struct Plan {
    pub(super) phi: Op,
    pub(super) sign: Sign,
    pub(super) ty: Type,
    pub(super) next: Next,
    /// Each comes after its operands.
    pub(super) twins: Vec<Twin>,
    pub(super) extensions: Vec<(Op, TwinId)>,
    pub(super) comparisons: Vec<(Op, [TwinId; 2], Sign)>,
}

struct Planner<'a, 'ir> {
    cx: &'a mut Simplifier<'ir>,
    uses: &'a Uses,
    sign: Sign,
    twins: Vec<Twin>,
    ids: FxHashMap<Twin, TwinId>,
    exact: FxHashMap<(Value, Sign), Option<TwinId>>,
    /// Whether the counter is known never to be negative, once that was asked.
    is_non_negative: Option<bool>,
}

impl Plan {
    /// A plan to extend the counter `phi` in the reading `sign`, if that removes an extension.
    pub(super) fn new(
        cx: &mut Simplifier<'_>,
        phi: Op,
        sign: Sign,
        width: u32,
        uses: &Uses,
    ) -> Option<Self> {
        let twins = vec![Twin::Counter];
        let mut planner = Planner {
            cx,
            uses,
            sign,
            twins,
            ids: FxHashMap::default(),
            exact: FxHashMap::default(),
            is_non_negative: None,
        };
        let next = planner.next(phi)?;
        let extensions: Vec<_> =
            uses.extensions.iter().filter_map(|&op| planner.extension(op, width)).collect();
        if extensions.is_empty() {
            return None;
        }
        let comparisons =
            uses.comparisons.iter().filter_map(|&op| planner.comparison(op)).collect();
        Some(Self {
            phi,
            sign,
            ty: types::int(width),
            next,
            twins: planner.twins,
            extensions,
            comparisons,
        })
    }
}

impl Planner<'_, '_> {
    fn counter(&self) -> Value {
        self.uses.derived[0]
    }

    fn add(&mut self, twin: Twin) -> TwinId {
        // What is known of an op's exactness does not make it another twin.
        let key =
            if let Twin::Op(op, operands, _) = twin { Twin::Op(op, operands, None) } else { twin };
        *self.ids.entry(key).or_insert_with(|| {
            self.twins.push(twin);
            self.twins.len() - 1
        })
    }

    fn extended(&mut self, value: Value, sign: Sign) -> TwinId {
        let is_either = self.cx.ir.int_of(value).is_some_and(|number| number >= 0);
        self.add(Twin::Extended(value, if is_either { Sign::Signed } else { sign }))
    }

    /// The wide counter is exact if its increment is, or if only the last increment can wrap.
    fn next(&mut self, phi: Op) -> Option<Next> {
        let (counter, [start, next]) = (self.counter(), self.cx.carried(phi)?);
        let is_derived = self.uses.derived.contains(&next);
        if is_derived && let Some(twin) = self.exact(next, self.sign, DEPTH) {
            return Some(Next::Twin(twin));
        }
        let cx = &mut *self.cx;
        let expr = cx.scev.of(cx.ir, counter)?;
        cx.scev.never_wraps(cx.ir, expr, self.sign).then_some(())?;
        let op = cx.ir.defining_op(next)?;
        match (cx.ir.opcode(op)?, cx.ir.operands(op)) {
            (Opcode::Add, &[own, step] | &[step, own])
                if own == counter && cx.is_invariant(step) =>
            {
                let is_first = cx.ir.operand(op, 0) == counter;
                let step = self.extended(step, Sign::Signed);
                let operands = if is_first { [COUNTER, step] } else { [step, COUNTER] };
                Some(Next::Twin(self.add(Twin::Op(op, operands, None))))
            }
            _ => {
                let step = cx.scev.as_number(cx.scev.as_affine(expr)?.step, Sign::Signed)?;
                Defined::by(cx.ir, cx.nest, &[counter])
                    .contains(cx.ir, start)
                    .then_some(Next::Step(step))
            }
        }
    }

    fn extension(&mut self, op: Op, width: u32) -> Option<(Op, TwinId)> {
        let ir = &*self.cx.ir;
        let (sign, source) =
            extension(ir, op).filter(|_| ir.type_of(ir.result(op)).int_width() <= Some(width))?;
        let twin = if ir.flags(op).contains(Flags::NNEG) {
            [self.sign, self.sign.other()]
                .into_iter()
                .find_map(|sign| self.exact_at(source, sign, op))
        } else {
            self.exact_at(source, sign, op)
        };
        Some((op, twin?))
    }

    /// Extending both operands keeps their unsigned order, and only `sext` their signed one.
    fn comparison(&mut self, op: Op) -> Option<(Op, [TwinId; 2], Sign)> {
        let compare = self.cx.ir.view::<ICmpOp>(op)?;
        let operands = [compare.lhs(self.cx.ir), compare.rhs(self.cx.ir)];
        let is_free =
            |value: &Value| self.cx.is_invariant(*value) || self.uses.derived.contains(value);
        operands.iter().all(is_free).then_some(())?;
        let signs = match compare.predicate(self.cx.ir).is_signed() {
            true => &[Sign::Signed][..],
            false => &[self.sign, self.sign.other()],
        };
        signs.iter().find_map(|&sign| {
            Some((
                op,
                [self.exact_at(operands[0], sign, op)?, self.exact_at(operands[1], sign, op)?],
                sign,
            ))
        })
    }

    /// A twin of `value` that is exact where `user` runs, if not everywhere.
    fn exact_at(&mut self, value: Value, sign: Sign, user: Op) -> Option<TwinId> {
        if let Some(twin) = self.exact(value, sign, DEPTH) {
            return Some(twin);
        }
        let op = self.cx.ir.defining_op(value)?;
        if self.cx.block_of(op) == self.cx.block_of(user) {
            return None;
        }
        self.guarded(op, sign, user).or_else(|| {
            let other = self
                .exact(value, sign.other(), DEPTH)
                .or_else(|| self.guarded(op, sign.other(), user))?;
            self.cx.facts_at(user).is_non_negative(value).then_some(other)
        })
    }

    /// A twin of an `add` or a `sub` that a test on the way to `user` keeps from wrapping.
    fn guarded(&mut self, op: Op, sign: Sign, user: Op) -> Option<TwinId> {
        matches!(self.cx.ir.opcode(op)?, Opcode::Add | Opcode::Sub).then_some(())?;
        let operands = self.operands(op, sign, DEPTH)?;
        self.cannot_wrap(op, sign, user).then(|| self.add(Twin::Op(op, operands, None)))
    }

    /// A twin of `value` that is exact everywhere.
    fn exact(&mut self, value: Value, sign: Sign, depth: u32) -> Option<TwinId> {
        if !self.uses.derived.contains(&value) {
            // Another counter will be widened in its turn, and then this extension goes too.
            let cx = &mut *self.cx;
            let is_free = cx.is_invariant(value)
                || cx
                    .scev
                    .of(cx.ir, value)
                    .and_then(|it| cx.scev.as_affine(it))
                    .is_some_and(|it| it.of == cx.of);
            return is_free.then(|| self.extended(value, sign));
        }
        if value == self.counter() {
            return (sign == self.sign || self.is_counter_non_negative()).then_some(COUNTER);
        }
        if let Some(&known) = self.exact.get(&(value, sign)) {
            return known;
        }
        let op = self.cx.ir.defining_op(value).filter(|_| depth > 0)?;
        let twin = self.exact_op(op, sign, depth - 1).or_else(|| {
            let other = self.exact_op(op, sign.other(), depth - 1)?;
            self.cx.facts_at(op).is_non_negative(value).then_some(other)
        });
        self.exact.insert((value, sign), twin);
        twin
    }

    fn is_counter_non_negative(&mut self) -> bool {
        let (counter, cx) = (self.counter(), &mut *self.cx);
        *self
            .is_non_negative
            .get_or_insert_with(|| cx.facts_at(cx.terminator(cx.header)).is_non_negative(counter))
    }

    fn exact_op(&mut self, op: Op, sign: Sign, depth: u32) -> Option<TwinId> {
        let ir = &*self.cx.ir;
        let (opcode, flags) = (ir.opcode(op)?, ir.flags(op));
        if opcode.is_shift() {
            let width = ir.type_of(ir.result(op)).int_width()?;
            ir.uint_of(ir.operand(op, 1)).filter(|&amount| amount < width.into())?;
        }
        let needs_proof = match opcode {
            Opcode::And | Opcode::Or | Opcode::Xor => false,
            Opcode::LShr if sign == Sign::Unsigned => false,
            Opcode::AShr if sign == Sign::Signed => false,
            Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl => {
                !flags.contains(sign.no_wrap_flag())
            }
            _ => return None,
        };
        let operands = self.operands(op, sign, depth)?;
        (!needs_proof || self.cannot_wrap(op, sign, op))
            .then(|| self.add(Twin::Op(op, operands, Some(sign))))
    }

    fn operands(&mut self, op: Op, sign: Sign, depth: u32) -> Option<[TwinId; 2]> {
        let &[left, right] = self.cx.ir.operands(op) else { return None };
        let right = match self.decrement(op, sign) {
            Some(_) => self.extended(right, Sign::Signed),
            None => self.operand(right, sign, op, depth)?,
        };
        Some([self.operand(left, sign, op, depth)?, right])
    }

    fn operand(&mut self, value: Value, sign: Sign, op: Op, depth: u32) -> Option<TwinId> {
        self.exact(value, sign, depth).or_else(|| {
            let is_guarded = value == self.counter() && self.cx.block_of(op) != self.cx.header;
            (is_guarded && self.cx.facts_at(op).is_non_negative(value)).then_some(COUNTER)
        })
    }

    /// What an unsigned `add` of a negative constant takes away.
    fn decrement(&self, op: Op, sign: Sign) -> Option<i128> {
        let ir = &*self.cx.ir;
        let is_plain_add = ir.opcode(op) == Some(Opcode::Add) && !ir.flags(op).contains(Flags::NUW);
        let number = ir
            .int_of(ir.operand(op, 1))
            .filter(|&it| it < 0 && is_plain_add && sign == Sign::Unsigned)?;
        Some(-i128::from(number))
    }

    fn cannot_wrap(&mut self, op: Op, sign: Sign, at: Op) -> bool {
        let decrement = self.decrement(op, sign);
        let cx = &mut *self.cx;
        let (Some(opcode), &[left, right]) = (cx.ir.opcode(op), cx.ir.operands(op)) else {
            return false;
        };
        match decrement.zip(cx.ir.type_of(left).int_width()) {
            Some((amount, width)) => {
                let amount = cx.scev.constant(amount, width);
                cx.facts_at(at).cannot_wrap(Opcode::Sub, sign, left, amount)
            }
            None => cx.facts_at(at).cannot_wrap(opcode, sign, left, right),
        }
    }
}
