//! The ways in which a run ends early.

use std::fmt;

/// What a run may use.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Ops run. One that handles much data counts as several.
    pub steps: u64,
    /// Calls that have not returned.
    pub depth: usize,
    /// Bytes that are written and live. Memory that is only allocated costs nothing.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 100_000_000, depth: 100_000, memory: 64 << 20 }
    }
}

/// Why a function did not return.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Halt {
    /// The program ended with this status.
    Exit(i32),
    /// It ended with this status, and ran nothing that follows `main`.
    Abort(i32),
    /// It called an unknown function that never returns.
    Left,
    /// It has been shown never to end.
    Endless,
    /// It has undefined behaviour, with this cause.
    Undefined(String),
    /// It needs this, which is not modelled.
    Unsupported(String),
    /// It reached the limit of this many steps.
    Steps(u64),
    /// It reached the limit of this many nested calls.
    Depth(usize),
    /// It reached the limit of this many bytes.
    Memory(u64),
    /// Its output could not be written.
    Output(std::io::ErrorKind),
    /// A dialect's semantics panicked.
    Broken,
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "exits with status {status}"),
            Self::Abort(status) => write!(f, "ends at once with status {status}"),
            Self::Left => f.write_str("calls a function that does not return"),
            Self::Endless => f.write_str("never ends"),
            Self::Undefined(cause) => write!(f, "undefined behaviour: {cause}"),
            Self::Unsupported(what) => write!(f, "the interpreter does not model {what}"),
            Self::Steps(limit) => write!(f, "reached the limit of {limit} steps"),
            Self::Depth(limit) => write!(f, "reached the limit of {limit} nested calls"),
            Self::Memory(limit) => write!(f, "reached the limit of {} MiB of memory", limit >> 20),
            Self::Output(cause) => write!(f, "cannot write the program's output: {cause}"),
            Self::Broken => f.write_str("the semantics of a dialect failed"),
        }
    }
}
