//! Gives offsets that are computed from a counter a counter of their own.
//!
//! ```text
//! %i = phi [%start, %entry], [%i.next, %loop]       %o = phi [%start * 3 + 6, %entry], [%o.next, %loop]
//! %o = %i * 3 + 6                              =>   %o.next = %o + %step * 3
//! %i.next = %i + %step
//! ```
//!
//! The old counter is never edited, so whatever else reads it or its increment is safe; it goes if
//! nothing does. The new increment stands in for the offsets' last op, so the loop never grows.

use std::iter::successors;

use phiral_ll::prelude::*;
use phiral_sdk::{Block, HandleMap, HandleSet, Ir, Loop, Loops, Op, Value};

use crate::access::Access;
use crate::address::Address;
use crate::counter::{Counter, Frame, takes_setup};
use crate::lanes::combine;
use crate::leftovers::Leftovers;
use crate::recurrence::{self, Recurrence};

/// How many loops one op of the setup may leave, which keeps the pass linear.
const MOST_HOISTS: usize = 16;

/// `ops` is the function in reverse postorder, and `calls` are the accesses among them.
pub(crate) fn run(ir: &mut Ir, loops: &Loops, ops: &[Op], calls: &[Op], leftovers: &mut Leftovers) {
    let mut offsets = HandleSet::default();
    for access in calls.iter().filter_map(|&call| Access::of(ir, call)) {
        for term in Address::of(ir, access.pointers).varying {
            offsets.insert(term.index);
        }
    }
    let recurrences = recurrence::find(ir, loops, ops);
    let (solved, entrances) = Default::default();
    let mut pusher = Pusher { loops, recurrences, solved, entrances, leftovers };
    for &op in ops {
        if let &[value] = ir.results(op)
            && offsets.contains(value)
            && let Some(&recurrence) = pusher.recurrences.get(value)
            && !ir.is_phi(op)
            && !is_needed_increment(ir, loops, op)
        {
            pusher.replace_by_counter(ir, op, recurrence);
            ir.count("offsets given a counter", 1);
        }
    }
}

/// Whether `op` steps a counter that has other readers: a second counter would save nothing.
fn is_needed_increment(ir: &Ir, loops: &Loops, op: Op) -> bool {
    let mut counters = ir.operands(op).iter().filter_map(|&value| Counter::of(ir, loops, value));
    counters.any(|counter| counter.increment == op && !counter.hides_phi(ir))
}

/// A recurrence's start and step, both available before its loop.
#[derive(Clone, Copy)]
struct Solution {
    start: Value,
    step: Value,
}

struct Pusher<'a> {
    loops: &'a Loops,
    recurrences: HandleMap<Value, Recurrence>,
    solved: HandleMap<Value, Solution>,
    /// The block before each outer loop, if setup can go there.
    entrances: HandleMap<Loop, Option<Block>>,
    leftovers: &'a mut Leftovers,
}

impl Pusher<'_> {
    fn replace_by_counter(&mut self, ir: &mut Ir, op: Op, recurrence: Recurrence) {
        let (old, frame) = (ir.result(op), recurrence.frame);
        let solution = self.solve(ir, old, frame);
        let phi = frame.open_phi(ir, solution.start);
        let new = ir.result(phi);
        let next = ir.before_terminator(frame.latch).add(new, solution.step);
        ir.add_incoming(phi, next, frame.latch);
        ir.replace_uses(old, new);
        ir.name_after(new, old, ".iv");
        ir.name_after(next, old, ".iv.next");
        self.recurrences.insert(new, recurrence);
        self.solved.insert(new, solution);
        self.leftovers.add(old);
        self.leftovers.add(new);
    }

    fn changes(&self, value: Value, frame: Frame) -> bool {
        self.recurrences.get(value).is_some_and(|known| known.frame.id == frame.id)
    }

    /// Solves `root`, and first each recurrence that it is computed from.
    fn solve(&mut self, ir: &mut Ir, root: Value, frame: Frame) -> Solution {
        let mut pending = vec![root];
        while let Some(&value) = pending.last() {
            let op = ir.defining_op(value).expect("a recurrence is an op's result");
            let is_open = |&&v: &&Value| self.changes(v, frame) && self.solved.get(v).is_none();
            if self.solved.get(value).is_some() {
                pending.pop();
            } else if let Some(Counter { start, step, .. }) = Counter::of(ir, self.loops, value) {
                self.solved.insert(value, Solution { start, step });
                self.leftovers.add(value);
            } else if let Some(&operand) = ir.operands(op).iter().find(is_open) {
                pending.push(operand);
            } else {
                let solution = self.solve_op(ir, op, frame);
                self.solved.insert(value, solution);
            }
        }
        *self.solved.get(root).expect("it was just solved")
    }

    /// Applies `op` to its operands' starts and steps, before the loop.
    fn solve_op(&mut self, ir: &mut Ir, op: Op, frame: Frame) -> Solution {
        let opcode = ir.opcode(op).filter(|&opcode| opcode != Opcode::Or).unwrap_or(Opcode::Add);
        let value = ir.result(op);
        // In a sum, what is fixed adds nothing to the step; a factor multiplies it.
        let zero = ir.zero(ir.type_of(value));
        let is_sum = matches!(opcode, Opcode::Add | Opcode::Sub);
        let [lhs, rhs] = [0, 1].map(|index| ir.operand(op, index)).map(|operand| {
            let fixed = Solution { start: operand, step: if is_sum { zero } else { operand } };
            self.solved.get(operand).filter(|_| self.changes(operand, frame)).map_or(fixed, |s| *s)
        });
        let start = self.set_up(ir, frame, opcode, [lhs.start, rhs.start]);
        let step = self.set_up(ir, frame, opcode, [lhs.step, rhs.step]);
        Solution { start, step }
    }

    /// Combines `operands` before the loop, and before those around it in which they are invariant.
    fn set_up(&mut self, ir: &mut Ir, frame: Frame, opcode: Opcode, operands: [Value; 2]) -> Value {
        let (loops, entrances) = (self.loops, &mut self.entrances);
        let further_out = |&block: &Block| {
            let is_invariant = |&id: &Loop| operands.iter().all(|&v| loops.is_invariant(ir, id, v));
            let id = loops.innermost(block).filter(is_invariant)?;
            let entrance = || loops.entering_block(ir, id).filter(|&at| takes_setup(ir, at));
            *entrances.slot(id).get_or_insert_with(entrance)
        };
        let mut places = successors(Some(frame.entering), further_out);
        let block = places.by_ref().take(1 + MOST_HOISTS).last().unwrap_or(frame.entering);
        if let Some(entrance) = places.next().and(ir.last_op(frame.entering)) {
            let message = format_args!(
                "the setup of this loop is not moved further out: the limit is {MOST_HOISTS} loops"
            );
            ir.remark(entrance, message);
        }
        let value = combine(&mut ir.before_terminator(block), opcode, operands[0], operands[1]);
        self.leftovers.add(value);
        value
    }
}
