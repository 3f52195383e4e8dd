//! An interpreter for any dialect that has [`Semantics`](phiral_sdk::semantics::Semantics).
//!
//! [`run`] interprets a program. [`validate`] runs a function before and after a pass on the same
//! inputs, and looks for one on which the second does not refine the first.

mod code;
mod endless;
mod halt;
mod jump_table;
mod machine;
mod memory;
mod module;
mod pages;
mod program;
mod services;
mod state;
mod undef;
mod validate;

pub use halt::{Halt, Limits};
pub use program::{Failure, run};
pub use validate::{Counterexample, Judgement, replay, validate};
