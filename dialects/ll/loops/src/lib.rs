//! The loops of an `ll` function, and the two forms in which passes like to have them.
//!
//! [`simplify`] edits the control flow, for all loops at once. After it, one [`LoopNest`] serves
//! [`close`] and the rest of a pass that keeps blocks and edges as they are.
//!
//! This crate registers nothing, so any plugin may depend on it.

mod clone;
mod close;
mod effects;
mod hoist;
mod nest;
mod simplify;
mod split;

pub use clone::clone_loop;
pub use close::close;
pub use effects::Effects;
pub use nest::{LoopNest, may_have_loops};
pub use simplify::simplify;
