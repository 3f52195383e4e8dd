//! Which ops may touch the same memory, and which write a read may see, in any dialect.
//!
//! A dialect describes its ops and pointers through [`Memory`]. [`AliasAnalysis`] reasons from
//! that, and [`MemorySsa`] follows its answers along the flow of control. An op without the
//! interface counts by its [effects](phiral_views::Ir::effects), or else may do anything.

mod address;
mod alias;
mod behavior;
mod escapes;
mod footprint;
mod interface;
mod last_writes;
mod location;
mod ssa;

pub use address::{Address, Index, Object, ObjectKind};
pub use alias::{Alias, AliasAnalysis, Rounds};
pub use behavior::{Access, Behavior, ModRef, Tags};
pub use footprint::Footprint;
pub use interface::{Memory, PointerUse, Transfer};
pub use last_writes::LastWrites;
pub use location::Location;
pub use ssa::{LastWrite, MemorySsa};
