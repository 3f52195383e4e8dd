//! The C interface between the host and a plugin, which `phiral.h` declares. Rust code needs only
//! the few items shown here, and those only to write an [`Interface`](crate::Interface) by hand.

#[doc(hidden)]
pub use phiral_views::abi::*;
pub use phiral_views::abi::{Context, Slice, guarded};

#[doc(hidden)]
pub use crate::register::entry::phiral_plugin;
