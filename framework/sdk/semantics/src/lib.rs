//! What ops mean: the interface behind `phiral run` and `phiral opt --validate`.
//!
//! A dialect gives most ops a [`Meaning`], which serves both the interpreter and the prover.
//!
//! The host owns the machine: frames, phis, memory and limits. To use those, a dialect implements
//! [`Semantics`], which turns an op, once, into an [`Action`]. An action reads its operands from
//! a [`Step`], sets its results, and says where control goes.
//!
//! ```
//! use phiral_sdk::semantics::{Action, Flow, Semantics, SemanticsTable, Stop, Word};
//! use phiral_sdk::{Dialect, Ir, Op};
//!
//! struct Calc;
//!
//! impl Semantics for Calc {
//!     fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
//!         Ok(match ir.op_name(op).as_str() {
//!             "calc.add" => Action::new(|step| {
//!                 let sum = step.integer(0)?.wrapping_add(step.integer(1)?);
//!                 step.produce(&[Word::new(sum as u64)])
//!             }),
//!             "calc.return" => Action::new(|step| step.forward(0.., Flow::Return)),
//!             name => return Err(Stop::unsupported(format!("`{name}`"))),
//!         })
//!     }
//! }
//!
//! const CALC: Dialect = Dialect::new("calc", "", &[]).implements(&SemanticsTable::of::<Calc>());
//! ```

mod data;
mod meaning;
pub mod raw;
mod step;

pub use data::{
    Argument, Cell, Effects, Extent, Global, Object, Quality, Scalar, ScalarKind, Storage, Word,
};
pub use meaning::{
    Bounds, Builder, Conduct, Effect, Ending, Formula, Meaning, Routine, Statement, lacks_meaning,
    scalars_of,
};
#[doc(inline)]
pub use phiral_arithmetic as arithmetic;
pub use raw::SemanticsTable;
pub use step::Step;

use phiral_views::{Attr, Ir, Op, Symbol, Type};

/// The most words that one value may have.
pub const MOST_WORDS: usize = 1 << 16;

/// The meaning of a dialect's types, constants and ops.
pub trait Semantics: 'static {
    /// What running `op` does, unless its [`Meaning`] only computes and branches. It is asked when
    /// `op` is first reached, and never of a debug op.
    ///
    /// A phi is asked only if it has a [hint](phiral_views::Role::Hint), and its operand is then the value
    /// that it took. For a [`global`](Self::global) this is the initializer, which gets its address.
    fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
        Err(Stop::unsupported(format!("`{}`", ir.op_name(op))))
    }

    /// The scalars of a value of type `ty`, in order; none if it cannot be modelled. By default
    /// only the shared integer types can.
    fn scalars(_ir: &Ir, ty: Type) -> Option<Vec<Scalar>> {
        Some(vec![Scalar::integer(ty.int_width()?)])
    }

    /// Sets the step's result to a pooled constant. By default it must be a plain integer.
    fn constant(step: &mut Step<'_>, ty: Type, value: Attr) -> Result<(), Stop> {
        let (Some(width @ 1..=64), Some(number)) = (ty.int_width(), value.as_int()) else {
            return Err(Stop::unsupported("this constant"));
        };
        step.produce(&[Word::new(number as u64 & u64::MAX >> (64 - width))]).map(drop)
    }

    /// What happens on entry to `function`. The arguments are both its operands and its results.
    fn enter(_ir: &Ir, _function: Op) -> Result<Action, Stop> {
        Ok(Action::new(|_| Ok(Flow::Next)))
    }

    /// The memory that the top-level `op` stands for, if it is a variable.
    fn global(_ir: &Ir, _op: Op) -> Option<Global> {
        None
    }

    /// The functions that a program runs, in order: `main`, with any that come before or after.
    fn program(_ir: &Ir, main: Symbol) -> Vec<Symbol> {
        vec![main]
    }
}

type Run = dyn Fn(&mut Step<'_>) -> Result<Flow, Stop>;

/// What one op does each time that it runs.
pub struct Action(Box<Run>);

impl Action {
    /// The action that calls `run`.
    pub fn new(run: impl Fn(&mut Step<'_>) -> Result<Flow, Stop> + 'static) -> Self {
        Self(Box::new(run))
    }

    /// Runs it as the action of the running op.
    pub fn run(&self, step: &mut Step<'_>) -> Result<Flow, Stop> {
        (self.0)(step)
    }
}

/// Where control goes after an op. The values that go with it are given to [`Step::pass`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, u32)]
#[non_exhaustive]
pub enum Flow {
    /// To the next op.
    Next,
    /// To the successor at this position.
    Jump(u32),
    /// Into the op's region at this position. When that yields, the op is
    /// [resumed](Step::resumed).
    Enter(u32),
    /// Out of the region, back to the op that entered it.
    Yield,
    /// Into this function. When that returns, the op is [resumed](Step::resumed).
    Call(Object),
    /// Out of the function.
    Return,
    /// Out of the program, with this status.
    Exit(i32),
    /// Out of the program at once, with this status: nothing that follows `main` runs.
    Abort(i32),
}

/// Why a run cannot go on.
#[derive(Clone, Debug)]
pub struct Stop(Option<Box<(raw::StopKind, String)>>);

impl Stop {
    /// The machine knows the cause already.
    const RECORDED: Self = Self(None);

    /// The program has undefined behaviour. `cause` is a clause: "division by zero".
    #[cold]
    pub fn undefined(cause: impl Into<String>) -> Self {
        Self(Some(Box::new((raw::StopKind::Undefined, cause.into()))))
    }

    /// The program needs what the dialect does not model. `what` is a noun: "inline assembly".
    #[cold]
    pub fn unsupported(what: impl Into<String>) -> Self {
        Self(Some(Box::new((raw::StopKind::Unsupported, what.into()))))
    }
}
