//! Sparse forward dataflow: one fact for each value, found together with the code that can run.
//!
//! The solver follows values through branches, phis and the regions of ops, by their
//! [interfaces](phiral_views::interfaces). An analysis only supplies the lattice.

mod calls;
mod int_facts;
mod known_bits;
pub mod memory;
mod ranges;
mod solver;

use phiral_views::{Attr, Block, HandleMap, HandleSet, Ir, Op, Use, Value};

pub use calls::direct_callee;
pub use int_facts::IntFacts;
pub use known_bits::{IntBits, KnownBits};
pub use ranges::{Assumption, IntRange, IntRanges};

/// A lattice of facts, and how ops act on it. A value starts without a fact, and then only rises.
pub trait Dataflow {
    /// What is known of one value.
    type Fact: Clone + PartialEq;

    /// What holds of a value that nothing is seen to flow into: a parameter, a loop's counter, a
    /// pooled constant.
    fn boundary(&mut self, ir: &Ir, value: Value) -> Self::Fact;

    /// The facts of the results of `op`. Results past the end of the list get their
    /// [`boundary`](Self::boundary).
    fn transfer(&mut self, ir: &Ir, op: Op, operands: &[Self::Fact]) -> Vec<Self::Fact>;

    /// A fact of `value` that covers both. It may change only a few times for each value.
    fn join(&mut self, ir: &Ir, value: Value, old: &Self::Fact, new: &Self::Fact) -> Self::Fact;

    /// The constant that `fact` stands for, which may decide a branch.
    fn constant(&self, _fact: &Self::Fact) -> Option<Attr> {
        None
    }

    /// What the operand at `site` sees of a value with `fact`. A branch before it may tell more.
    fn at_use(&self, _ir: &Ir, _site: Use, fact: Self::Fact) -> Self::Fact {
        fact
    }

    /// Solves the analysis for all inside `root`, except what is inside isolated ops.
    fn solve(&mut self, ir: &Ir, root: Op) -> Solution<Self::Fact>
    where
        Self: Sized,
    {
        solver::solve(self, ir, root)
    }

    /// Solves it for all of [`Ir::top`] at once. A [direct call](direct_callee) gets what its
    /// callee returns. A private function that nothing else names gets the arguments of its calls,
    /// and without one is not live. Functions with [`Linkage`](phiral_views::interfaces::Linkage)
    /// of their own stay apart.
    fn solve_module(&mut self, ir: &Ir) -> Solution<Self::Fact>
    where
        Self: Sized,
    {
        solver::solve_module(self, ir)
    }
}

/// The fixed point of a [`Dataflow`].
pub struct Solution<Fact> {
    facts: HandleMap<Value, Fact>,
    live: HandleSet<Block>,
    returned: HandleMap<Op, Vec<Fact>>,
}

impl<Fact> Solution<Fact> {
    /// What holds of `value`; none if it is never computed.
    pub fn fact(&self, value: Value) -> Option<&Fact> {
        self.facts.get(value)
    }

    /// In a module's solution, what holds of each result of any call of `function`; empty if unknown.
    pub fn returned(&self, function: Op) -> &[Fact] {
        self.returned.get(function).map_or(&[], Vec::as_slice)
    }

    /// Whether control may reach `block`.
    pub fn is_live(&self, block: Block) -> bool {
        self.live.contains(block)
    }
}
