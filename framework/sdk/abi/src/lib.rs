//! The C interface between the host and a plugin, which `phiral.h` declares, and the handles and
//! terms that cross it. Plugins reach all of this through `phiral-sdk`.
//!
//! A plugin exports one function, `phiral_plugin`. The host calls it with its table, and
//! the plugin registers what it has. The table and the registration records only ever grow at
//! their end and carry their size, so a plugin keeps loading in later releases.
//!
//! Handles are 32-bit, and 0 means "none". Nothing unwinds across this interface.
#![allow(unsafe_code)]

mod builtin;
pub mod cast;
mod data;
pub mod guard;
mod handle;
mod methods;
mod name;
mod records;
mod rows;
mod sort;
mod storage;
mod table;
mod term;
mod traits;

use std::sync::atomic::{AtomicPtr, Ordering};

pub use data::*;
pub use handle::{Block, Handle, Op, Region, Span, Use, Value};
pub use methods::{MethodTable, Reply};
pub use name::{Name, NameMap, StaticName, Symbol};
pub use records::*;
pub use rows::Rows;
pub use sort::Sort;
pub use storage::*;
pub use table::HostTable;
pub use term::{Attr, AttrKind, Field, Type};
pub use traits::Traits;

static HOST: AtomicPtr<HostTable> = AtomicPtr::new(std::ptr::null_mut());

/// Makes `table` the one that this copy of the sdk calls.
pub fn connect(table: &'static HostTable) {
    HOST.store(std::ptr::from_ref(table).cast_mut(), Ordering::Release);
}

/// The table that this copy of the sdk calls.
#[inline]
pub fn table() -> &'static HostTable {
    // SAFETY: `connect` stores only references that live for good.
    unsafe { HOST.load(Ordering::Acquire).as_ref() }.unwrap_or_else(|| no_host())
}

#[cold]
fn no_host() -> ! {
    panic!("phiral-sdk is used outside a host: load the plugin, or create a `Registry` first")
}

/// Calls one slot of the host table; as `ir.slot(..)`, with the context of `ir` first.
#[macro_export]
macro_rules! host {
    ($ir:ident.$slot:ident($($argument:expr),* $(,)?)) => {
        $crate::host!($ir.table.$slot, $ir.raw $(, $argument)*)
    };
    ($slot:ident($($argument:expr),* $(,)?)) => {
        $crate::host!($crate::table().$slot $(, $argument)*)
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
