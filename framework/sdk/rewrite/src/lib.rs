//! Patterns, conversions and SSA construction. Plugins reach these through `phiral-sdk`.

mod conversion;
mod patterns;
mod ssa;

pub use conversion::{Conversion, Lowering};
pub use patterns::{Outcome, Patterns};
pub use ssa::{DialectPhis, MergePoints, PhiBuilder, SsaUpdater};
