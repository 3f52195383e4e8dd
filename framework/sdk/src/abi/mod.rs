//! The C interface between the host and a plugin, which `phiral.h` declares. Rust code needs only
//! the few items shown here, and those only to write an [`Interface`](crate::Interface).
//!
//! A plugin exports one function, `phiral_plugin`. The host calls it with its table, and
//! the plugin registers what it has. The table and the registration records only ever grow at
//! their end and carry their size, so a plugin keeps loading in later releases.
//!
//! Handles are 32-bit, and 0 means "none". Nothing unwinds across this interface.
#![allow(unsafe_code)]

pub(crate) mod cast;
mod data;
pub(crate) mod guard;
mod records;
mod table;

use std::sync::atomic::{AtomicPtr, Ordering};

#[doc(hidden)]
pub use data::*;
pub use data::{Context, Slice};
pub use guard::guarded;
#[doc(hidden)]
pub use records::*;
#[doc(hidden)]
pub use table::HostTable;

#[doc(hidden)]
pub use crate::register::entry::phiral_plugin;

static HOST: AtomicPtr<HostTable> = AtomicPtr::new(std::ptr::null_mut());

/// Makes `table` the one that this copy of the sdk calls.
#[doc(hidden)]
pub fn connect(table: &'static HostTable) {
    HOST.store(std::ptr::from_ref(table).cast_mut(), Ordering::Release);
}

#[inline]
pub(crate) fn table() -> &'static HostTable {
    // SAFETY: `connect` stores only references that live for good.
    unsafe { HOST.load(Ordering::Acquire).as_ref() }.unwrap_or_else(|| no_host())
}

#[cold]
fn no_host() -> ! {
    panic!("phiral-sdk is used outside a host: load the plugin, or create a `Registry` first")
}

/// Calls one slot of the host table; as `ir.slot(..)`, with the context of `ir` first.
macro_rules! host {
    ($ir:ident.$slot:ident($($argument:expr),* $(,)?)) => {
        host!($ir.table.$slot, $ir.raw $(, $argument)*)
    };
    ($slot:ident($($argument:expr),* $(,)?)) => {
        host!($crate::abi::table().$slot $(, $argument)*)
    };
    ($slot:expr $(, $argument:expr)*) => {{
        let slot = $slot;
        #[allow(unsafe_code, clippy::macro_metavars_in_unsafe)]
        // SAFETY: the context comes from a live `Ir`, slices borrow from the caller for the length
        // of the call, and the host checks every handle.
        let result = unsafe { slot($($argument),*) };
        result
    }};
}
pub(crate) use host;
