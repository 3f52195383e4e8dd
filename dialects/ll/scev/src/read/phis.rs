//! Finding recurrences. A header's phi stands for itself while the value that comes round is
//! read; if that turns out to be the phi plus a step, what was read meanwhile is read again.

use phiral_sdk::{Ir, Loop, Op, Value};

use crate::interval::Bounds;
use crate::{Expr, Node, ScalarEvolution};

/// A phi with more incomings than this is a leaf.
const INCOMINGS: usize = 8;
/// How many loops in a row a counter is traced back through, each starting where the last ended.
const RELAYS: usize = 3;

impl ScalarEvolution {
    pub(super) fn read_phi(&mut self, ir: &Ir, phi: Op, width: u32, anchor: u32) -> Expr {
        let value = ir.result(phi);
        let itself = self.leaf(value, width, anchor);
        self.restrict(itself, Bounds::full(width));
        if ir.operands(phi).len() > INCOMINGS {
            return itself;
        }
        self.values.insert(value, itself);
        let first_provisional = self.provisional.len();
        let carried = self.nest.carried_values(ir, phi);
        let found = match carried {
            Some((of, start, next)) => self.read_carried(ir, itself, of, start, next),
            None => self.read_merge(ir, phi, anchor),
        };
        let Some(expr) = found.filter(|&expr| self.entry(expr).size <= super::SIZE) else {
            let incomings =
                ir.operands(phi).iter().map(|&it| self.of(ir, it).map(|it| self.bounds(it)));
            if let Some(bounds) = incomings.reduce(|all, next| Some(all?.hull(next?))).flatten() {
                self.restrict(itself, bounds);
            }
            return itself;
        };
        for stale in self.provisional.split_off(first_provisional) {
            match self.values.get(stale) {
                Some(&old) if self.contains(old, itself) => drop(self.values.remove(stale)),
                _ => self.provisional.push(stale),
            }
        }
        self.values.insert(value, expr);
        // `forget` reaches the phi only through values that have an expression.
        carried.and_then(|(.., next)| self.of(ir, next));
        expr
    }

    fn contains(&self, expr: Expr, leaf: Expr) -> bool {
        expr == leaf
            || self.entry(expr).mentions & self.entry(leaf).mentions != 0
                && self.node(expr).operands().any(|operand| self.contains(operand, leaf))
    }

    /// Any sum with a recurrence rebuilds all the starts inside it, so a long relay is cut short.
    fn read_start(&mut self, ir: &Ir, of: Loop, start: Value) -> Option<Expr> {
        let expr = self.of(ir, start)?;
        let earlier = |expr: Expr| match self.node(expr) {
            Node::Recurrence(it) if !self.nest.loops().encloses(it.of, of) => Some(it.start),
            _ => None,
        };
        if std::iter::successors(earlier(expr), |&it| earlier(it)).nth(RELAYS).is_none() {
            return Some(expr);
        }
        let (anchor, bounds) = (self.block_anchor(ir.defining_block(start)?), self.bounds(expr));
        let leaf = self.leaf(start, self.width(expr), anchor);
        self.restrict(leaf, bounds);
        self.values.insert(start, leaf);
        Some(leaf)
    }

    fn read_carried(
        &mut self,
        ir: &Ir,
        itself: Expr,
        of: Loop,
        start: Value,
        next: Value,
    ) -> Option<Expr> {
        let (start, next) = (self.read_start(ir, of, start)?, self.of(ir, next)?);
        if !self.is_invariant(start, of) {
            return None;
        }
        let step = self.subtract(next, itself);
        let is_recurrence = matches!(self.node(step), Node::Recurrence(found) if found.of == of);
        if is_recurrence || self.is_invariant(step, of) {
            return Some(self.recurrence(of, start, step));
        }
        // It may follow something else, one iteration behind.
        let (lagging, none) = (self.shifted(next, of, -1)?, self.constant(0, 1));
        (self.after_iterations(lagging, of, none)? == start).then_some(lagging)
    }

    /// What all incomings are, if that is settled before the paths part and in no loop they leave.
    fn read_merge(&mut self, ir: &Ir, phi: Op, anchor: u32) -> Option<Expr> {
        let (&first, others) = ir.operands(phi).split_first()?;
        let expr = self.of(ir, first)?;
        let home = self.entry(expr).anchor;
        if home >= anchor || others.iter().any(|&other| self.of(ir, other) != Some(expr)) {
            return None;
        }
        let (loops, block) = (self.nest.loops(), ir.block_of(phi)?);
        let around = loops.innermost(self.nest.dominators().preorder()[home as usize]);
        around.is_none_or(|of| loops.contains(of, block)).then_some(expr)
    }
}
