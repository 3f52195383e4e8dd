//! The branches that were taken on the way to a block, as a list that blocks share.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, HandleMap, Ir, Loop, Op, OpView, Value};
use smallvec::SmallVec;

use crate::expr::Mentions;
use crate::read::is_exact;
use crate::{Condition, Node, Recurrence, ScalarEvolution, Sign};

/// How many parts of one condition are looked at.
const PARTS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Guard {
    branch: Op,
    truth: bool,
    pub(super) outer: Option<u32>,
    mentions: Option<Mentions>,
}

/// A counter that a guard compares on every way round its loop.
#[derive(Clone, Copy)]
pub(super) struct Tested {
    pub(super) counter: Recurrence,
    /// By reading, whether that may keep it from wrapping.
    pub(super) holds_back: [bool; 2],
}

#[derive(Default)]
pub(crate) struct Guards {
    list: Vec<Guard>,
    innermost: HandleMap<Block, Option<u32>>,
    tested: HandleMap<Loop, SmallVec<[Tested; 2]>>,
}

impl Guards {
    pub(crate) fn forget_loop(&mut self, of: Loop) {
        self.tested.remove(of);
    }
}

impl ScalarEvolution {
    pub(super) fn tested_counters(&mut self, ir: &Ir, of: Loop) -> SmallVec<[Tested; 2]> {
        if let Some(known) = self.guards.tested.get(of) {
            return known.clone();
        }
        let (mut tested, nest) = (SmallVec::new(), self.nest.clone());
        let mut next = nest.latch(of).and_then(|latch| {
            let outer = self.innermost_guard(ir, latch);
            self.guard_edge(ir, latch, nest.loops().header(of), outer)
        });
        for _ in 0..super::GUARDS_SEEN {
            let is_inside = |guard: &Guard| {
                ir.block_of(guard.branch).is_some_and(|it| nest.loops().contains(of, it))
            };
            let Some(guard) = next.map(|index| self.guard(index)).filter(is_inside) else { break };
            next = guard.outer;
            for (compare, predicate) in guard.comparisons(ir) {
                for &operand in ir.operands(compare.op()) {
                    tested.extend(self.test_of(ir, operand, predicate, of));
                }
            }
        }
        self.guards.tested.insert(of, tested.clone());
        tested
    }

    fn test_of(&mut self, ir: &Ir, operand: Value, test: IntPredicate, of: Loop) -> Option<Tested> {
        let expr = self.of(ir, operand)?;
        let counter = match self.node(expr) {
            Node::Extend(_, narrow) => self.as_affine(narrow),
            _ => self.as_affine(expr),
        };
        let counter = counter.filter(|it| it.of == of)?;
        // A longer step may jump over the one value that `!=` stops at, unless a flag forbids that.
        let may_jump = test == IntPredicate::Ne
            && self.as_number(counter.step, Sign::Signed).is_some_and(|step| step.abs() > 1);
        let holds_back = Sign::BOTH.map(|sign| !may_jump || self.may_be_exact(ir, operand, sign));
        Some(Tested { counter, holds_back })
    }

    /// False if `counter` is plainly free to wrap in the reading `sign`.
    fn may_be_exact(&self, ir: &Ir, counter: Value, sign: Sign) -> bool {
        ir.defining_op(counter).is_none_or(|op| match ir.opcode(op) {
            Some(Opcode::Phi) => self.exact_increment(ir, op, sign).is_some(),
            Some(Opcode::GetElementPtr) => self.exact_stride(ir, op, sign).is_some(),
            Some(Opcode::Add | Opcode::Sub) => is_exact(ir, op, sign),
            _ => true,
        })
    }

    pub(super) fn guard(&self, index: u32) -> Guard {
        self.guards.list[index as usize]
    }

    /// The last guard before `block`.
    pub(super) fn innermost_guard(&mut self, ir: &Ir, block: Block) -> Option<u32> {
        let (mut path, mut next) = (SmallVec::<[Block; 16]>::new(), Some(block));
        while let Some(block) = next.filter(|&it| self.guards.innermost.get(it).is_none()) {
            path.push(block);
            next = self.nest.dominators().parent(block);
        }
        let mut guard = next.and_then(|known| *self.guards.innermost.get(known)?);
        for &block in path.iter().rev() {
            if let Some(from) = self.only_way_into(ir, block) {
                guard = self.guard_edge(ir, from, block, guard);
            }
            self.guards.innermost.insert(block, guard);
        }
        guard
    }

    fn only_way_into(&self, ir: &Ir, block: Block) -> Option<Block> {
        let loops = self.nest.loops();
        if let Some(of) = loops.innermost(block).filter(|&of| loops.header(of) == block) {
            return self.nest.entering_block(of);
        }
        let mut predecessors = ir.predecessors(block);
        predecessors.next().filter(|_| predecessors.next().is_none())
    }

    /// `outer`, and inside it what taking this edge shows. The exit of a loop shows little that
    /// matters afterwards, and leaving it out keeps the list short in a row of loops.
    pub(super) fn guard_edge(
        &mut self,
        ir: &Ir,
        from: Block,
        to: Block,
        outer: Option<u32>,
    ) -> Option<u32> {
        let loops = self.nest.loops();
        if let Some(branch) = ir.last_op(from).and_then(|op| ir.view::<BranchOp>(op))
            && branch.if_true(ir) != branch.if_false(ir)
            && loops.innermost(from).is_none_or(|of| loops.contains(of, to))
        {
            let truth = branch.if_true(ir) == to;
            self.guards.list.push(Guard { branch: branch.op(), truth, outer, mentions: None });
            return Some(self.guards.list.len() as u32 - 1);
        }
        outer
    }

    pub(super) fn guard_mentions(&mut self, ir: &Ir, index: u32) -> Mentions {
        if let Some(known) = self.guard(index).mentions {
            return known;
        }
        let mut mentions = 0;
        for (compare, _) in self.guard(index).comparisons(ir) {
            for &operand in ir.operands(compare.op()) {
                mentions |= self.of(ir, operand).map_or(0, |expr| self.entry(expr).mentions);
            }
        }
        self.guards.list[index as usize].mentions = Some(mentions);
        mentions
    }
}

impl Guard {
    /// The comparisons that hold behind it. None of them is poison, or the branch was undefined.
    pub(super) fn comparisons(self, ir: &Ir) -> SmallVec<[(ICmpOp, IntPredicate); 2]> {
        comparisons(ir, ir.operand(self.branch, 0), self.truth)
    }
}

/// The comparisons that hold if `condition` is `truth`.
pub(super) fn comparisons(
    ir: &Ir,
    condition: Value,
    truth: bool,
) -> SmallVec<[(ICmpOp, IntPredicate); 2]> {
    let mut pending = SmallVec::<[(Value, bool); 4]>::from_slice(&[(condition, truth)]);
    let mut found = SmallVec::new();
    for _ in 0..PARTS {
        let Some((value, truth)) = pending.pop() else { break };
        match Condition::of(ir, value, truth) {
            Condition::Compare(compare, predicate) => found.push((compare, predicate)),
            Condition::Both(_, [left, right], truth) => {
                pending.extend([(right, truth), (left, truth)])
            }
            _ => {}
        }
    }
    found
}
