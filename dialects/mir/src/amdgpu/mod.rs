//! What is true of AMDGPU alone: its waves, its register classes and its opcodes.
//!
//! A wave runs 32 or 64 lanes in step. `$exec` has a bit for each lane that takes part, and a lane
//! mask is a scalar register with one truth value for each lane. `$scc` is the one condition bit of
//! the scalar unit, which nearly every scalar computation overwrites.

mod opcodes;
mod registers;
mod wave;

pub(crate) use opcodes::facts;
pub use opcodes::has_divergent_branch;
pub use registers::{is_exec, scalar_width};
pub use wave::{UnknownWaveSize, Wave};

use crate::Target;

/// Whether code for `target` may be AMDGPU's: its triple says so, or there is none.
pub fn may_be_target(target: &Target) -> bool {
    target.triple.is_none_or(|triple| triple.starts_with("amdgcn") || triple.starts_with("amdgpu"))
}
