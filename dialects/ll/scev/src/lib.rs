//! Scalar evolution: how the integers and pointers of an `ll` function change as its loops run.
//!
//! | To learn | Ask |
//! |---|---|
//! | what a value computes | [`ScalarEvolution::of`], then [`node`](ScalarEvolution::node) |
//! | how often a loop goes round | [`backedge_count`](ScalarEvolution::backedge_count), [`exits`](ScalarEvolution::exits) |
//! | what a value is when the loop ends | [`exit_value`](ScalarEvolution::exit_value) |
//! | a range, an order, or that nothing wraps | [`facts_at`](ScalarEvolution::facts_at) |
//! | ops that compute an expression | [`Expander`] |
//!
//! The one invariant: **a value is poison, or it equals its expression.** A flag such as `nsw`
//! therefore never becomes a property of an expression. It counts only where its op is known not
//! to be poison, because a branch read it or because the question is about that very value.
//!
//! Everything is computed on demand and within fixed budgets. A pass that keeps blocks and edges
//! as they are can edit between questions, and says what it touched with
//! [`forget`](ScalarEvolution::forget) and [`forget_loop`](ScalarEvolution::forget_loop).
//!
//! This crate registers nothing, so any plugin may depend on it.

mod algebra;
mod condition;
mod display;
mod exits;
mod expand;
mod expr;
mod facts;
mod interval;
mod read;
mod recent;

use std::rc::Rc;

pub use condition::Condition;
pub use exits::Exit;
pub use expand::{Defined, Expander, Expansion, provenance};
pub use expr::{Expr, Node, Recurrence};
pub use facts::{Facts, Place, Term};
pub use interval::{Interval, Sign};
use phiral_ll::DataLayout;
use phiral_ll_loops::LoopNest;
use phiral_sdk::{HandleMap, Ir, Loop, Value};
use recent::Recent;
use rustc_hash::FxHashMap;

/// How deep one proof may nest in others: a trip count may need that of the loop around it.
const NESTED_PROOFS: u32 = 6;
/// Room for so many spares most functions the growth of a table.
const EXPRESSIONS_PER_BLOCK: usize = 8;
const MOST_RESERVED: usize = 1 << 12;

/// What is known so far about one function. It holds until a block or an edge changes.
pub struct ScalarEvolution {
    nest: Rc<LoopNest>,
    layout: &'static DataLayout,
    loop_anchors: Vec<u32>,
    entries: Vec<expr::Entry>,
    interned: FxHashMap<(u64, u64), Expr>,
    /// By their bits and widths. Every sum asks for one or two, mostly the same few.
    recent_constants: Recent<(u64, u32), 32>,
    /// By their two sides and the factor of the right one.
    recent_sums: Recent<(Expr, Expr, u64), 64>,
    /// The latest among those sides. An expression holds none that is later than itself.
    youngest_summand: Option<Expr>,
    values: HandleMap<Value, Expr>,
    /// The values that were read while a phi was being worked out.
    provisional: Vec<Value>,
    read_depth: u32,
    guards: facts::Guards,
    exits: HandleMap<Loop, exits::Exits>,
    never_wraps: FxHashMap<(Expr, Sign), bool>,
    proof_depth: u32,
}

impl ScalarEvolution {
    /// Starts with nothing known. The loops need no particular form, though more can be told of
    /// those with one entering block and one latch.
    pub fn new(ir: &Ir, nest: Rc<LoopNest>) -> Self {
        let anchor = |of| nest.dominators().position(nest.loops().header(of)).unwrap_or(0) as u32;
        let in_loops = nest.loops().iter().map(|of| nest.loops().own_blocks(of).len());
        let room = (in_loops.sum::<usize>() * EXPRESSIONS_PER_BLOCK).min(MOST_RESERVED);
        Self {
            loop_anchors: nest.loops().iter().map(anchor).collect(),
            nest,
            layout: DataLayout::of(ir),
            entries: Vec::with_capacity(room.next_power_of_two()),
            interned: FxHashMap::with_capacity_and_hasher(room, Default::default()),
            recent_constants: Recent::new(),
            recent_sums: Recent::new(),
            youngest_summand: None,
            values: HandleMap::default(),
            provisional: Vec::new(),
            read_depth: 0,
            guards: facts::Guards::default(),
            exits: HandleMap::default(),
            never_wraps: FxHashMap::default(),
            proof_depth: 0,
        }
    }

    /// Drops the expression of `value`, and those that were built from it. Call it before
    /// replacing `value`, and after dropping a flag of its op.
    pub fn forget(&mut self, ir: &Ir, value: Value) {
        let mut pending = smallvec::SmallVec::<[Value; 16]>::from_slice(&[value]);
        while let Some(next) = pending.pop() {
            if self.values.remove(next).is_some() || next == value && pending.is_empty() {
                let results = ir.users(next).flat_map(|user| ir.results(user));
                pending.extend(results.copied().filter(|&it| self.values.get(it).is_some()));
            }
        }
    }

    /// Drops the counts of the loop's exits. Call it after changing one of their conditions.
    pub fn forget_loop(&mut self, of: Loop) {
        self.exits.remove(of);
        self.guards.forget_loop(of);
    }

    /// Runs `prove`, unless proofs are nested too deep already.
    fn nested<T>(&mut self, prove: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.proof_depth == NESTED_PROOFS {
            return None;
        }
        self.proof_depth += 1;
        let result = prove(self);
        self.proof_depth -= 1;
        Some(result)
    }
}
