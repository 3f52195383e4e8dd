//! Running a function on unknown arguments, along all its paths at once.
//!
//! Each block runs under a *guard*, the condition that it is reached. Blocks run after all that may
//! come before them, so one list of guarded writes and calls serves every path.

mod blocks;
mod calls;
mod contents;
mod objects;
mod ops;

use std::rc::Rc;

pub(crate) use calls::Call;
pub(crate) use contents::Write;
pub(crate) use objects::{Local, OUTER_BITS, is_local};
use phiral_sdk::semantics::Conduct;
use phiral_sdk::semantics::arithmetic::{Lane, Term};
use phiral_sdk::{Ir, Op, Symbol, Value};
use rustc_hash::FxHashMap;

use crate::Prover;
use crate::world::{Role, World};

/// Why a function cannot be run at all.
pub(crate) type Outcome<T> = Result<T, String>;

/// Something that holds under a condition, with words for it.
pub(crate) type Remark<'t> = (Term<'t>, String);

/// What a counterexample shows of a run.
pub(crate) enum Shown<'t> {
    Value(Value, Rc<[Lane<'t>]>),
    /// A position in [`Run::calls`].
    Call(usize),
    /// Undefined behaviour, with its cause.
    Undefined(Op, &'static str),
}

/// All that a function does.
pub(crate) struct Run<'a, 't> {
    pub(crate) world: &'a World<'t>,
    pub(crate) ir: &'a Ir,
    pub(crate) function: Op,
    pub(crate) role: Role,
    prover: &'a Prover,
    arguments: &'a [Lane<'t>],
    formulas: FxHashMap<ops::Subject, Rc<ops::Prepared>>,
    /// The running op, and the condition that it is reached.
    op: Op,
    guard: Term<'t>,
    ops_run: usize,
    /// What the function promises.
    pub(crate) conduct: Conduct,

    pub(crate) undefined: Term<'t>,
    /// The paths that were not followed to their end.
    pub(crate) cuts: Vec<Remark<'t>>,
    /// The promises that were not checked.
    pub(crate) promises: Vec<Remark<'t>>,
    pub(crate) doubts: Vec<Remark<'t>>,
    /// What holds in every real world.
    pub(crate) axioms: Vec<Term<'t>>,
    pub(crate) returns: Vec<(Term<'t>, Vec<Lane<'t>>)>,
    pub(crate) shown: Vec<(Term<'t>, Shown<'t>)>,

    pub(crate) calls: Vec<Call<'t>>,
    /// How many calls with side effects there have been.
    pub(crate) events: Term<'t>,

    pub(crate) writes: Vec<Write<'t>>,
    pub(crate) locals: Vec<Local<'t>>,
    pub(crate) globals: Vec<(Term<'t>, Symbol, u64)>,
    /// Each object whose bounds were asked for, with the width of its pointer.
    pub(crate) objects: Vec<(Term<'t>, u32)>,
    /// The objects of pointers that were made from numbers, each with the condition for that.
    located: Vec<(Term<'t>, Term<'t>)>,
    /// The bytes of constant globals, by the position of their object; none if they are not known.
    constants: FxHashMap<u32, Option<Vec<Lane<'t>>>>,
}

impl<'a, 't> Run<'a, 't> {
    pub(crate) fn of(
        prover: &'a Prover,
        world: &'a World<'t>,
        role: Role,
        (ir, function): (&'a Ir, Op),
        arguments: &'a [Lane<'t>],
    ) -> Outcome<Self> {
        let mut run = Self {
            world,
            ir,
            function,
            role,
            prover,
            arguments,
            formulas: FxHashMap::default(),
            op: function,
            guard: world.truth(true),
            ops_run: 0,
            conduct: Conduct::all(),
            undefined: world.truth(false),
            cuts: Vec::new(),
            promises: Vec::new(),
            doubts: Vec::new(),
            axioms: Vec::new(),
            returns: Vec::new(),
            shown: Vec::new(),
            calls: Vec::new(),
            events: world.terms.int(16, 0),
            writes: Vec::new(),
            locals: Vec::new(),
            globals: Vec::new(),
            objects: Vec::new(),
            located: Vec::new(),
            constants: FxHashMap::default(),
        };
        run.body()?;
        Ok(run)
    }

    fn undefined_if(&mut self, condition: Term<'t>, cause: &'static str) {
        let happens = self.guard & condition;
        if !happens.is(0) {
            self.undefined = self.undefined | happens;
            self.shown.push((happens, Shown::Undefined(self.op, cause)));
        }
        if condition.is(1) {
            self.guard = self.world.truth(false);
        }
    }

    fn doubt_if(&mut self, condition: Term<'t>, reason: impl Into<String>) {
        if !(self.guard & condition).is(0) {
            self.doubts.push((self.guard & condition, reason.into()));
        }
    }

    fn doubt(&mut self, reason: impl Into<String>) {
        self.doubt_if(self.world.truth(true), reason);
    }

    /// Gives up on the running path.
    fn cut(&mut self, reason: String) {
        self.cuts.push((self.guard, reason));
        self.guard = self.world.truth(false);
    }
}
