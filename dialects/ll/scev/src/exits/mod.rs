//! How often a loop goes round before each of its exits is taken.

mod simulate;
mod solve;

use phiral_ll::prelude::*;
use phiral_sdk::{Block, Ir, Loop, Value};
use smallvec::SmallVec;

use crate::{Condition, Expr, Node, ScalarEvolution, Sign};

/// How many exits of one loop are counted.
const EXITS: usize = 32;
/// How many are looked at. Each fold of one has them all looked at again.
const EXITS_SEEN: usize = 256;
/// How many `and`s deep an exit's condition is taken apart.
const DEPTH: u32 = 3;

/// An exit that every iteration comes to, and that limits how many there are.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Exit {
    /// The block inside the loop that ends in the test.
    pub block: Block,
    /// An invariant, unsigned number: after going round this often, the loop leaves here unless
    /// it leaves elsewhere first.
    pub count: Expr,
    /// Whether it never leaves here any earlier.
    pub is_exact: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Exits {
    counted: SmallVec<[Exit; 2]>,
    /// Whether the loop has no other exit, and all counts are exact.
    is_complete: bool,
}

/// When a condition for staying first fails.
#[derive(Clone, Copy)]
enum Count {
    Never,
    Exactly(Expr),
    AtMost(Expr),
    Unknown,
}

impl ScalarEvolution {
    /// The exits of the loop that have a count, dominating ones first.
    pub fn exits(&mut self, ir: &Ir, of: Loop) -> impl Iterator<Item = Exit> + use<> {
        if self.exits.get(of).is_none() {
            self.nested(|scev| {
                scev.exits.insert(of, Exits::default());
                let found = scev.count_exits(ir, of);
                scev.exits.insert(of, found);
            });
        }
        self.exits.get(of).map(|found| found.counted.clone()).unwrap_or_default().into_iter()
    }

    /// How often the loop goes round, unless a call in it never returns. The header runs once
    /// more than that, which may not fit the same width.
    pub fn backedge_count(&mut self, ir: &Ir, of: Loop) -> Option<Expr> {
        self.greatest_backedge_count(ir, of)
            .filter(|_| self.exits.get(of).is_some_and(|it| it.is_complete))
    }

    /// A number of times that the loop goes round at most.
    pub fn greatest_backedge_count(&mut self, ir: &Ir, of: Loop) -> Option<Expr> {
        let counts = self.exits(ir, of).map(|exit| exit.count);
        counts.reduce(|first, second| self.sooner(first, second))
    }

    fn sooner(&mut self, first: Expr, second: Expr) -> Expr {
        let width = self.width(first).max(self.width(second));
        let [first, second] = [first, second].map(|it| self.resize(it, Sign::Unsigned, width));
        self.min(Sign::Unsigned, first, second)
    }

    /// What `value` is when the loop leaves from the block `exiting`, invariant in the loop.
    pub fn exit_value(&mut self, ir: &Ir, of: Loop, exiting: Block, value: Value) -> Option<Expr> {
        let expr = self.of(ir, value)?;
        if self.is_invariant(expr, of) {
            return Some(expr);
        }
        let exit = self.exits(ir, of).find(|it| it.block == exiting && it.is_exact)?;
        self.after_iterations(expr, of, exit.count)
            .or_else(|| self.simulate_value(ir, of, expr, exit.count))
            .or_else(|| self.last_carried(ir, of, expr, exit.count))
    }

    /// A header's phi holds what came round in the iteration before, if there was one.
    fn last_carried(&mut self, ir: &Ir, of: Loop, expr: Expr, count: Expr) -> Option<Expr> {
        let next = self.carried_by(ir, of, expr)?[1];
        let (before, none) = (self.offset(count, -1), self.constant(0, self.width(count)));
        let last = self.after_iterations(next, of, before)?;
        self.facts_on_entry(ir, of)?.proves(IntPredicate::Ugt, count, none).then_some(last)
    }

    /// What enters and what comes round, if `expr` is a phi of the loop's header.
    fn carried_by(&mut self, ir: &Ir, of: Loop, expr: Expr) -> Option<[Expr; 2]> {
        let Node::Value(value) = self.node(expr) else { return None };
        let phi = ir.defining_op(value).filter(|&op| !ir.is_erased(op) && ir.is_phi(op))?;
        let (_, start, next) = self.nest.carried_values(ir, phi).filter(|found| found.0 == of)?;
        Some([self.of(ir, start)?, self.of(ir, next)?])
    }

    fn count_exits(&mut self, ir: &Ir, of: Loop) -> Exits {
        let nest = self.nest.clone();
        let edges = nest.exit_edges(of);
        let mut found = Exits { counted: SmallVec::new(), is_complete: true };
        let mut by_block = edges.chunk_by(|first, second| first.0 == second.0);
        for edges_of_block in by_block.by_ref().take(EXITS_SEEN) {
            let block = edges_of_block[0].0;
            let count = match edges_of_block {
                &[(_, outside)] if found.counted.len() < EXITS => {
                    self.count_exit(ir, of, block, outside, edges.len() == 1)
                }
                _ => Count::Unknown,
            };
            match count {
                Count::Exactly(count) => found.counted.push(Exit { block, count, is_exact: true }),
                Count::AtMost(count) => found.counted.push(Exit { block, count, is_exact: false }),
                Count::Never | Count::Unknown => {}
            }
            found.is_complete &= matches!(count, Count::Exactly(_) | Count::Never);
        }
        let has_more = by_block.next().is_some();
        if (has_more || found.counted.len() == EXITS && edges.len() > EXITS)
            && let Some(first) = ir.first_op(nest.loops().header(of))
        {
            let message = format_args!(
                "not all exits of this loop are counted: the limit is {EXITS} among the first {EXITS_SEEN}"
            );
            ir.remark(first, message);
        }
        found.is_complete &= !has_more;
        found
    }

    fn count_exit(
        &mut self,
        ir: &Ir,
        of: Loop,
        block: Block,
        outside: Block,
        is_only: bool,
    ) -> Count {
        let Some(terminator) = ir.last_op(block) else { return Count::Unknown };
        let is_on_every_round = self.nest.is_on_every_round(of, block);
        if let Some(branch) = ir.view::<BranchOp>(terminator)
            && let Some(condition) = branch.condition(ir)
        {
            let stays_if = branch.if_true(ir) != outside;
            if is_on_every_round
                || Condition::of(ir, condition, stays_if) == Condition::Constant(true)
            {
                return self.count_while(ir, of, condition, stays_if, is_only, DEPTH);
            }
        } else if let Some(switch) = ir.view::<SwitchOp>(terminator)
            && is_on_every_round
            && switch.default(ir) != outside
        {
            let mut leaving = switch.cases(ir).filter(|case| case.1 == outside);
            if let (Some((case, _)), None) = (leaving.next(), leaving.next()) {
                return self.solve(ir, of, IntPredicate::Ne, [switch.condition(ir), case], is_only);
            }
        }
        Count::Unknown
    }

    fn count_while(
        &mut self,
        ir: &Ir,
        of: Loop,
        condition: Value,
        truth: bool,
        is_only: bool,
        depth: u32,
    ) -> Count {
        match Condition::of(ir, condition, truth) {
            Condition::Constant(true) => Count::Never,
            Condition::Constant(false) => Count::Exactly(self.constant(0, 1)),
            Condition::Compare(compare, predicate) => {
                let operands = [compare.lhs(ir), compare.rhs(ir)];
                match self.solve(ir, of, predicate, operands, is_only) {
                    Count::Unknown | Count::AtMost(_)
                        if predicate.is_unsigned()
                            && ir.flags(compare).contains(Flags::SAMESIGN)
                            && let exact @ Count::Exactly(_) =
                                self.solve(ir, of, predicate.signed(), operands, is_only) =>
                    {
                        exact
                    }
                    count => count,
                }
            }
            Condition::Both(_, parts, truth) if depth > 0 => {
                match parts.map(|part| self.count_while(ir, of, part, truth, false, depth - 1)) {
                    [Count::Never, count] | [count, Count::Never] => count,
                    [Count::Exactly(a), Count::Exactly(b)] => Count::Exactly(self.sooner(a, b)),
                    [
                        Count::Exactly(a) | Count::AtMost(a),
                        Count::Exactly(b) | Count::AtMost(b),
                    ] => Count::AtMost(self.sooner(a, b)),
                    [Count::Exactly(count) | Count::AtMost(count), _]
                    | [_, Count::Exactly(count) | Count::AtMost(count)] => Count::AtMost(count),
                    _ => Count::Unknown,
                }
            }
            Condition::Either(_, [first, second], truth) if depth > 0 => {
                let never = |part| Condition::of(ir, part, truth) == Condition::Constant(false);
                match (never(first), never(second)) {
                    (true, _) => self.count_while(ir, of, second, truth, is_only, depth - 1),
                    (_, true) => self.count_while(ir, of, first, truth, is_only, depth - 1),
                    _ => Count::Unknown,
                }
            }
            _ => Count::Unknown,
        }
    }
}
