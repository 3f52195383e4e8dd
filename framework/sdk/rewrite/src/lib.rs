//! Patterns, conversions, SSA construction, and the edits that generic passes share. Plugins reach
//! these through `phiral-sdk`.

pub mod control_flow;
mod conversion;
mod dead_code;
mod folding;
mod inlining;
mod patterns;
mod region_copy;
mod region_flow;
mod ssa;

pub use conversion::{Conversion, Lowering, Parts, lower_dialects};
#[doc(hidden)]
pub use conversion::{Offer, cast};
pub use dead_code::eliminate_dead_code;
pub use folding::fold_op;
pub use inlining::{InlineLimits, Inliner, inline_call};
pub use patterns::{Outcome, Patterns};
pub use region_copy::{Mapping, RegionCopy, copy_op};
pub use region_flow::RegionFlow;
pub use ssa::{DialectPhis, MergePoints, PhiBuilder, SsaUpdater};
