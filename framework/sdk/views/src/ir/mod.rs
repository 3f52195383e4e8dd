//! [`Ir`]: the safe wrapper over the host table, one file for each group of services.

/// What `$read` makes of the row of a handle; or without one, what the host's getter says.
macro_rules! read {
    ($ir:ident.$table:ident[$handle:ident], |$row:ident, $storage:pat_param| $read:expr, or $ask:expr) => {{
        let storage = $ir.storage();
        match (storage.$table.get($crate::Handle::index($handle)), storage) {
            (Some($row), $storage) => $read,
            _ => $crate::ir::rarely(move || $ask),
        }
    }};
}

#[cold]
#[inline(never)]
fn rarely<R>(work: impl FnOnce() -> R) -> R {
    work()
}

mod analyses;
mod dialects;
mod edit;
mod module;
mod read;
mod report;
mod show;
mod symbols;
mod walk;

use std::cell::RefCell;

pub use dialects::Role;
pub use edit::{InsertPoint, OpSpec};
pub use module::Definition;
pub use read::{Label, OpParts, Origin};
pub use report::Subject;
pub use show::Show;

use crate::abi::guard::Interrupted;
use crate::abi::{BodyStorage, Context, HostTable, host, table};

/// One entity of a file, usually a function, and a window on the module around it.
///
/// Hooks that get `&Ir` may only read and report; passes and parsers get `&mut Ir`.
pub struct Ir {
    pub(crate) raw: *mut Context,
    pub(crate) table: &'static HostTable,
    storage: *const BodyStorage,
    snapshots: RefCell<analyses::Snapshots>,
}

impl Ir {
    /// Wraps a context of the C interface.
    ///
    /// # Safety
    /// `raw` must come from the host and outlive the wrapper, and nothing else may edit through
    /// it while a slice borrowed from the wrapper is alive.
    #[allow(unsafe_code)]
    #[inline]
    pub unsafe fn from_raw(raw: *mut Context) -> Self {
        static NO_ROWS: BodyStorage = BodyStorage::none();
        let table = table();
        let shown: *const BodyStorage = host!(table.storage, raw, BodyStorage::LAYOUT).cast();
        let storage = if shown.is_null() { &raw const NO_ROWS } else { shown };
        Self { raw, table, storage, snapshots: RefCell::default() }
    }

    #[allow(unsafe_code)]
    #[inline(always)]
    fn storage(&self) -> &BodyStorage {
        // SAFETY: it lasts as long as the context, and an edit needs `&mut self`.
        unsafe { &*self.storage }
    }

    /// The context, to pass to a C [`Interface`](crate::Interface).
    #[inline]
    pub fn as_raw(&self) -> *mut Context {
        self.raw
    }

    /// Unwinds to the hook's edge if the host has cancelled this work. Queries do so on their
    /// own; a long computation that asks none may call this now and then.
    pub fn stop_if_interrupted(&self) {
        if host!(self.is_interrupted()) {
            std::panic::resume_unwind(Box::new(Interrupted));
        }
    }
}
