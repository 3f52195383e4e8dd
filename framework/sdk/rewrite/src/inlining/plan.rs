//! The cost model: which part of a callee one call can reach, and whether that is small enough.
//!
//! An op that the call's constant arguments decide is free, and so is a block that they rule out.
//! The walk stops at the limit, so a large callee costs no more time than a small one.

use std::fmt::Arguments;

use phiral_views::interfaces::{Branch, Call, Callable, Constants, Exit};
use phiral_views::{Attr, Block, HandleMap, HandleSet, Ir, Op, Traits, Value};
use rustc_hash::FxHashSet;

use super::{InlineLimits, rules};

/// All its handles belong to the callee.
#[derive(Default)]
pub(super) struct Plan {
    /// The blocks that can run, as they are written.
    pub(super) blocks: Vec<Block>,
    /// The same in reverse postorder.
    pub(super) order: Vec<Block>,
    /// The other blocks that their branches name.
    pub(super) ruled_out: Vec<Block>,
    /// Each branch that is decided, with the position of the successor that it takes.
    pub(super) decided: Vec<(Op, usize)>,
    pub(super) returns: Vec<Op>,
    /// The ops at any depth.
    pub(super) ops: Vec<Op>,
    size: usize,
}

struct Planner<'a> {
    ir: &'a Ir,
    function: Op,
    limits: InlineLimits,
    cost: usize,
    known: HandleMap<Value, Attr>,
    passed: HandleSet<Block>,
    reached: HandleSet<Block>,
    edges: FxHashSet<(Block, Block)>,
    plan: Plan,
}

impl Plan {
    pub(super) fn of(
        ir: &Ir,
        function: Op,
        arguments: &[Option<Attr>],
        limits: InlineLimits,
        on_limit: impl FnOnce(Arguments<'_>),
    ) -> Option<Self> {
        let body = ir.op_interface::<dyn Callable>(function)?.body(ir, function)?;
        let entry = ir.entry_block(body)?;
        if ir.blocks(body).nth(limits.ops / 2).is_some() {
            on_limit(format_args!("{} blocks", limits.ops / 2));
            return None;
        }
        let mut planner = Planner {
            ir,
            function,
            limits,
            cost: 0,
            known: HandleMap::default(),
            passed: HandleSet::default(),
            reached: HandleSet::default(),
            edges: FxHashSet::default(),
            plan: Self::default(),
        };
        planner.learn(ir.arguments(entry), arguments.iter().copied());
        planner.reached.insert(entry);
        for block in ir.reverse_postorder(body) {
            if planner.reached.contains(block) && planner.visit(block).is_none() {
                if planner.cost > limits.cost {
                    on_limit(format_args!("a cost of {}", limits.cost));
                } else if planner.plan.size > limits.ops {
                    on_limit(format_args!("{} ops", limits.ops));
                }
                return None;
            }
            planner.passed.insert(block);
        }
        let Planner { mut plan, reached, .. } = planner;
        (plan.blocks, plan.ruled_out) = ir.blocks(body).partition(|&block| reached.contains(block));
        // A cycle with several entries may turn out to reach a block that was passed over.
        (plan.blocks.len() == plan.order.len()).then_some(plan)
    }
}

impl Planner<'_> {
    fn learn(&mut self, values: &[Value], constants: impl IntoIterator<Item = Option<Attr>>) {
        for (&value, constant) in values.iter().zip(constants) {
            *self.known.slot(value) = constant;
        }
    }

    fn constant(&self, value: Value) -> Option<Attr> {
        self.known.get(value).copied().or_else(|| self.ir.as_constant(value))
    }

    fn visit(&mut self, block: Block) -> Option<()> {
        let ir = self.ir;
        self.plan.order.push(block);
        for op in ir.ops(block) {
            let constants: Vec<Option<Attr>> =
                ir.operands(op).iter().map(|&it| self.constant(it)).collect();
            let is_free = if ir.next_op(op).is_none() {
                self.leave(block, op, constants)?
            } else if ir.is_phi(op) {
                self.merge(block, op);
                true
            } else {
                self.evaluate(op, constants)
            };
            let mut pending = vec![op];
            while let Some(op) = pending.pop() {
                self.count(op, is_free)?;
                let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
                pending.extend(
                    blocks.flat_map(|block| ir.ops(block)).take(self.limits.ops.saturating_add(1)),
                );
            }
        }
        Some(())
    }

    fn count(&mut self, op: Op, is_free: bool) -> Option<()> {
        let ir = self.ir;
        self.plan.ops.push(op);
        if !ir.is_debug(op) {
            self.plan.size += 1;
            self.cost += if is_free { 0 } else { rules(ir, op).cost(ir, op) as usize };
        }
        let callee = ir.op_interface::<dyn Call>(op).and_then(|call| call.callee(ir, op));
        let is_recursive = callee.is_some() && callee == ir.symbol_of(self.function);
        // An unknown op may depend on the function that holds it.
        let can_move = !ir.declared_traits(op).contains(Traits::UNREGISTERED) && !is_recursive;
        (can_move && self.cost <= self.limits.cost && self.plan.size <= self.limits.ops)
            .then_some(())
    }

    /// Returns whether `op` will fold away.
    fn evaluate(&mut self, op: Op, constants: Vec<Option<Attr>>) -> bool {
        let ir = self.ir;
        let results = ir.op_interface::<dyn Constants>(op).map(|it| it.evaluate(ir, op, constants));
        self.learn(ir.results(op), results.unwrap_or_default());
        let results = ir.results(op);
        !results.is_empty() && results.iter().all(|&it| self.known.get(it).is_some())
    }

    fn merge(&mut self, block: Block, phi: Op) {
        let may_arrive = |&(_, from): &(Value, Block)| {
            !self.passed.contains(from) || self.edges.contains(&(from, block))
        };
        let constants: Vec<Option<Attr>> =
            self.ir.incomings(phi).filter(may_arrive).map(|it| self.constant(it.0)).collect();
        if constants.iter().all(|constant| *constant == constants[0]) {
            self.learn(self.ir.results(phi), constants);
        }
    }

    /// Follows the edges of `last`, and returns whether it will fold away.
    fn leave(&mut self, block: Block, last: Op, constants: Vec<Option<Attr>>) -> Option<bool> {
        let (ir, targets) = (self.ir, self.ir.successors(block));
        if targets.is_empty() {
            match rules(ir, last).exit(ir, last) {
                Exit::Returns => self.plan.returns.push(last),
                Exit::Diverges => {}
                _ => return None,
            }
            return Some(true);
        }
        let taken = ir
            .op_interface::<dyn Branch>(last)
            .and_then(|it| it.taken_successor(ir, last, constants));
        let taken = taken.filter(|&taken| taken < targets.len());
        self.plan.decided.extend(taken.filter(|_| targets.len() > 1).map(|taken| (last, taken)));
        for &to in taken.map_or(targets, |taken| &targets[taken..=taken]) {
            self.edges.insert((block, to));
            self.reached.insert(to);
        }
        Some(taken.is_some())
    }
}
