//! [`Expansion`]: a plan, its cost, and building it.

use std::rc::Rc;

use phiral_ll::prelude::*;
use phiral_ll_loops::LoopNest;
use phiral_sdk::{Ir, Op, Value};

use crate::Sign;

/// One value of a plan. An index stands for the result of an earlier step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Existing(Value),
    Constant(i128, u32),
    Freeze(usize),
    Cast(Opcode, usize, u32),
    Binary(Opcode, usize, usize),
    Min(Sign, usize, usize),
    Max(Sign, usize, usize),
    /// A pointer, moved by a number of bytes.
    Offset(usize, usize),
}

/// How to compute an expression. It holds until one of the values that it reads is erased.
#[derive(Debug)]
#[must_use]
pub struct Expansion {
    pub(super) nest: Rc<LoopNest>,
    pub(super) before: Op,
    pub(super) steps: Vec<Step>,
    pub(super) result: usize,
}

impl Expansion {
    /// Roughly how many simple instructions it takes. Zero means that it needs no new op.
    pub fn cost(&self) -> u32 {
        let cost = |step: &Step| match *step {
            Step::Existing(_) | Step::Constant(..) => 0,
            Step::Binary(Opcode::UDiv | Opcode::URem, _, divisor) => {
                if matches!(self.steps[divisor], Step::Constant(..)) { 4 } else { 16 }
            }
            _ => 1,
        };
        self.steps.iter().map(cost).sum()
    }

    /// Creates the ops, each outside as many loops as it can be, and returns the result.
    pub fn build(self, ir: &mut Ir) -> Value {
        let mut values: Vec<Value> = Vec::with_capacity(self.steps.len());
        for &step in &self.steps {
            let value = self.build_step(ir, step, &values);
            values.push(value);
        }
        values[self.result]
    }

    fn build_step(&self, ir: &mut Ir, step: Step, values: &[Value]) -> Value {
        let (nest, before) = (&self.nest, self.before);
        match step {
            Step::Existing(value) => value,
            Step::Constant(number, width) => ir.int(types::int(width), number),
            Step::Freeze(source) => {
                let place = nest.hoisted(ir, before, &[values[source]]);
                ir.before(place).freeze(values[source])
            }
            Step::Cast(opcode, source, width) => {
                nest.compute(ir, before, opcode, types::int(width), &[values[source]])
            }
            Step::Binary(opcode, left, right) => {
                let operands = [values[left], values[right]];
                nest.compute(ir, before, opcode, ir.type_of(operands[0]), &operands)
            }
            Step::Min(sign, left, right) | Step::Max(sign, left, right) => {
                let (operands, ty) = ([values[left], values[right]], ir.type_of(values[left]));
                let letter = if sign == Sign::Signed { 's' } else { 'u' };
                let kind = if matches!(step, Step::Min(..)) { "min" } else { "max" };
                let name = format!("llvm.{letter}{kind}.{}", types::mangle(ty));
                let place = nest.hoisted(ir, before, &operands);
                let call = ir.before(place).call_intrinsic(&name, ty, &operands);
                ir.result(call)
            }
            Step::Offset(base, offset) => {
                let place = nest.hoisted(ir, before, &[values[base], values[offset]]);
                ir.before(place).gep(Flags::NONE, types::i8(), values[base], &[values[offset]])
            }
        }
    }
}
