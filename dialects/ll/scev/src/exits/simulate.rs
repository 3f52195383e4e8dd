//! Running a short loop on constants, where there is no closed form: `i *= 2`, `i >>= 1`.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Loop, Value};

use super::Count;
use crate::{Expr, Node, ScalarEvolution, Sign};

/// How many iterations are run.
const ROUNDS: u64 = 128;
/// How many phis and recurrences are followed.
const VARIABLES: usize = 8;
/// How many ops without a node are followed. Each may be evaluated once for every path to it.
const DERIVED: usize = 4;

/// Something that the loop carries round.
#[derive(Clone, Copy)]
struct Variable {
    expr: Expr,
    /// What it becomes, or for a recurrence what is added to it.
    next: Expr,
    bits: u64,
}

#[derive(Default)]
struct State {
    variables: Vec<Variable>,
    /// The leaves that are ops without a node of their own.
    derived: Vec<Derived>,
}

#[derive(Clone, Copy)]
struct Derived {
    leaf: Expr,
    operation: Operation,
    operands: [Expr; 3],
}

#[derive(Clone, Copy)]
enum Operation {
    Compare(IntPredicate),
    Select,
    Bitwise(fn(u64, u64, u32) -> u64),
}

impl ScalarEvolution {
    pub(super) fn simulate_test(
        &mut self,
        ir: &Ir,
        of: Loop,
        predicate: IntPredicate,
        left: Expr,
        right: Expr,
    ) -> Option<Count> {
        let mut state = State::default();
        self.find_variables(ir, of, right, &mut state)?;
        self.find_variables(ir, of, left, &mut state)?;
        let (sign, width) = (Sign::of(predicate).unwrap_or(Sign::Unsigned), self.width(left));
        for round in 0..ROUNDS {
            let [left, right] = [left, right].map(|it| sign.read(state.evaluate(self, it), width));
            if !predicate.holds(left.cmp(&right)) {
                return Some(Count::Exactly(self.constant(round.into(), width.max(8))));
            }
            state.advance(self);
        }
        None
    }

    pub(super) fn simulate_value(
        &mut self,
        ir: &Ir,
        of: Loop,
        expr: Expr,
        count: Expr,
    ) -> Option<Expr> {
        let (rounds, mut state) =
            (self.as_bits(count).filter(|&it| it <= ROUNDS)?, State::default());
        self.find_variables(ir, of, expr, &mut state)?;
        (0..rounds).for_each(|_| state.advance(self));
        Some(self.constant(state.evaluate(self, expr).into(), self.width(expr)))
    }

    /// Adds what `expr` depends on to `state`, if all of that starts from constants.
    fn find_variables(&mut self, ir: &Ir, of: Loop, expr: Expr, state: &mut State) -> Option<()> {
        let [start, next] = match self.node(expr) {
            _ if state.variables.iter().any(|known| known.expr == expr) => return Some(()),
            _ if state.derived.iter().any(|known| known.leaf == expr) => return Some(()),
            Node::Value(value) => match self.carried_by(ir, of, expr) {
                Some(carried) => carried,
                None => return self.find_derived(ir, of, expr, value, state),
            },
            Node::Recurrence(found) => (found.of == of).then_some([found.start, found.step])?,
            node => {
                return node.operands().try_for_each(|it| self.find_variables(ir, of, it, state));
            }
        };
        let bits = self.as_bits(start).filter(|_| state.variables.len() < VARIABLES)?;
        state.variables.push(Variable { expr, next, bits });
        self.find_variables(ir, of, next, state)
    }

    fn find_derived(
        &mut self,
        ir: &Ir,
        of: Loop,
        leaf: Expr,
        value: Value,
        state: &mut State,
    ) -> Option<()> {
        let op = ir
            .defining_op(value)
            .filter(|&op| !ir.is_erased(op) && state.derived.len() < DERIVED)?;
        // A shift by too much is poison, so any result will do.
        let operation = match ir.opcode(op)? {
            Opcode::ICmp => Operation::Compare(ir.view::<ICmpOp>(op)?.predicate(ir)),
            Opcode::Select => Operation::Select,
            Opcode::And => Operation::Bitwise(|left, right, _| left & right),
            Opcode::Or => Operation::Bitwise(|left, right, _| left | right),
            Opcode::Xor => Operation::Bitwise(|left, right, _| left ^ right),
            Opcode::Shl => Operation::Bitwise(|left, right, _| left << (right % 64)),
            Opcode::LShr => Operation::Bitwise(|left, right, _| left >> (right % 64)),
            Opcode::AShr => Operation::Bitwise(|left, right, width| {
                (Sign::Signed.read(left, width) >> (right % 64)) as u64
            }),
            _ => return None,
        };
        let mut operands = [leaf; 3];
        for (slot, &operand) in operands.iter_mut().zip(ir.operands(op)) {
            *slot = self.of(ir, operand)?;
        }
        state.derived.push(Derived { leaf, operation, operands });
        operands.into_iter().try_for_each(|operand| self.find_variables(ir, of, operand, state))
    }
}

impl State {
    fn advance(&mut self, scev: &ScalarEvolution) {
        let mut next = [0; VARIABLES];
        for (variable, bits) in self.variables.iter().zip(&mut next) {
            let is_added = matches!(scev.node(variable.expr), Node::Recurrence(_));
            let base = if is_added { variable.bits } else { 0 };
            *bits = base.wrapping_add(self.evaluate(scev, variable.next));
        }
        self.variables.iter_mut().zip(next).for_each(|(variable, bits)| variable.bits = bits);
    }

    fn evaluate(&self, scev: &ScalarEvolution, expr: Expr) -> u64 {
        let bits = |expr| self.evaluate(scev, expr);
        let number = |sign: Sign, expr| sign.read(bits(expr), scev.width(expr));
        let result = match scev.node(expr) {
            Node::Constant(bits) => bits,
            Node::Value(_) if let Some(found) = self.derived.iter().find(|it| it.leaf == expr) => {
                let [first, second, third] = found.operands;
                match found.operation {
                    Operation::Compare(predicate) => {
                        let sign = Sign::of(predicate).unwrap_or(Sign::Unsigned);
                        predicate.holds(number(sign, first).cmp(&number(sign, second))).into()
                    }
                    Operation::Select => bits(if bits(first) == 1 { second } else { third }),
                    Operation::Bitwise(apply) => apply(bits(first), bits(second), scev.width(expr)),
                }
            }
            Node::Value(_) | Node::Recurrence(_) => {
                let variable = self.variables.iter().find(|variable| variable.expr == expr);
                variable.expect("every leaf is a variable").bits
            }
            Node::Sum(left, right) => bits(left).wrapping_add(bits(right)),
            Node::Product(left, right) => bits(left).wrapping_mul(bits(right)),
            Node::Quotient(left, right) => bits(left) / bits(right).max(1),
            Node::Remainder(left, right) => bits(left) % bits(right).max(1),
            Node::Truncate(operand) => bits(operand),
            Node::Extend(sign, operand) => number(sign, operand) as u64,
            Node::Min(sign, left, right) => number(sign, left).min(number(sign, right)) as u64,
            Node::Max(sign, left, right) => number(sign, left).max(number(sign, right)) as u64,
        };
        Sign::Unsigned.read(result, scev.width(expr)) as u64
    }
}
