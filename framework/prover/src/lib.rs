//! Decides whether one function refines another, in any dialect that has a
//! [`Meaning`](phiral_sdk::semantics::Meaning).
//!
//! Both functions are *run* on unknown arguments in one made-up *world*, along all paths at once.
//! A solver then looks for arguments on which the second does what the first could not.
//!
//! Whatever is not modelled exactly is recorded with the condition under which it matters. A *gap*
//! could hide a fault, so it forbids a proof. A *doubt* could fake one, so it forbids a
//! counterexample.

mod decide;
mod refine;
mod report;
mod rules;
mod run;
mod smt;
mod world;

use std::time::Duration;

use phiral_sdk::semantics::Word;
use phiral_sdk::{Ir, Op};
pub use rules::{RuleProver, RuleVerdict};
pub use smt::Solver;

/// A solver, and the limits of a proof.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prover {
    /// What answers the queries.
    pub solver: Solver,
    /// How long one query may take. A proof asks at most six.
    pub timeout: Duration,
    /// How many times a loop may go round.
    pub unroll: u32,
    /// Whether the second function is an edited copy of the first, so that an op has one handle in
    /// both. That only helps to pair their stack objects.
    pub shares_handles: bool,
}

/// What a [`Prover`] found.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Verdict {
    /// On every input, the second function does only what the first could.
    Proved,
    /// It does not.
    Refuted(Counterexample),
    /// Neither was shown, for this reason.
    Undecided(String),
}

/// An input on which the second function does what the first could not.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// What differs, as a clause: "the results differ".
    pub difference: String,
    /// The arguments, one a line.
    pub input: Vec<String>,
    /// Each value that the first function computes and each call that it makes, and last how it ends.
    pub before: Vec<String>,
    /// The same of the second.
    pub after: Vec<String>,
    /// The arguments as the interpreter takes them; none if one is a pointer.
    pub arguments: Option<Vec<Word>>,
}

impl Prover {
    /// One with the usual limits.
    pub fn new(solver: Solver) -> Self {
        Self { solver, timeout: Duration::from_secs(10), unroll: 8, shares_handles: false }
    }

    /// Decides whether the function `after` refines the function `before`. Each finds its callees
    /// and globals in its own module, and those of one name are taken to be the same.
    pub fn prove(&self, before: (&Ir, Op), after: (&Ir, Op)) -> Verdict {
        decide::decide(self, before, after).unwrap_or_else(Verdict::Undecided)
    }
}
