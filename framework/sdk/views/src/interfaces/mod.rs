//! The interfaces that generic passes ask about. A dialect that implements them gets inlining,
//! constant propagation and code motion without a pass of its own.
//!
//! An implementation that is attached to a whole dialect is asked about each of its ops, and
//! declines as the defaults do.

mod calls;
mod control;
mod effects;
mod inlining;
mod lowering;
mod notation;
mod shrinking;
mod slots;
mod spelling;
mod symbols;
mod values;

pub use calls::{Call, Callable};
pub use control::{Branch, Jumps, LoopLike, RegionBranch, RegionEdge};
pub use effects::{Effect, EffectKind, MemoryEffects};
pub use inlining::{Exit, Inline, InlinePolicy};
pub use lowering::Lower;
pub use notation::{Frame, Notation};
pub use shrinking::Shrink;
pub use slots::MemorySlot;
pub use spelling::Spelling;
pub use symbols::Linkage;
pub use values::{Canonicalize, CanonicalizeByRules, Constants, InferTypes, PhiRules};
