//! Stops a panic at the edge of a plugin, and tells the host what it said.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::{Registrar, Slice, host};

/// The payload that unwinds a hook whose query the host has cancelled.
pub struct Interrupted;

thread_local! {
    static GUARDS: Cell<u32> = const { Cell::new(0) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Keeps the message of a guarded panic for the host's error, in place of printing it.
pub fn install_panic_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let is_guarded = GUARDS.get() > 0 && cfg!(panic = "unwind");
            // A second panic before the first is caught ends the process, with nobody to report.
            let unreported = LAST_PANIC.take();
            if let Some(first) = &unreported {
                let _ = writeln!(std::io::stderr(), "a plugin {first}");
            }
            let wants_backtrace = std::env::var_os("PHIRAL_BACKTRACE").is_some();
            if !is_guarded || unreported.is_some() || wants_backtrace {
                previous(panic);
            }
            if is_guarded {
                let cause = panic.payload_as_str().unwrap_or("no message");
                let place = panic.location().map(|at| format!(" at {at}")).unwrap_or_default();
                LAST_PANIC.set(Some(format!("panicked{place}: {cause}")));
            }
        }));
    });
}

/// Runs `work`, whose panic no error will report, so that it is printed at once.
#[inline]
pub fn catch_aloud<R>(work: impl FnOnce() -> R) -> std::thread::Result<R> {
    let guards = GUARDS.replace(0);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDS.set(guards);
    outcome
}

/// Runs `hook`. An error holds the panic's message, or nothing after an interruption. The
/// caller must report it.
pub fn catch<R>(hook: impl FnOnce() -> R) -> Result<R, Option<String>> {
    GUARDS.set(GUARDS.get() + 1);
    let outcome = panic::catch_unwind(AssertUnwindSafe(hook));
    GUARDS.set(GUARDS.get() - 1);
    outcome.map_err(|payload| {
        let message = || LAST_PANIC.take().unwrap_or_else(|| "panicked".to_owned());
        (!payload.is::<Interrupted>()).then(message)
    })
}

/// Runs a plugin's registration, which a panic fails.
///
/// # Safety
/// `registrar` must come from the host that the sdk is connected to.
pub unsafe fn registering(registrar: *mut Registrar, register: impl FnOnce()) {
    install_panic_hook();
    if let Err(cause) = catch(register) {
        host!(fail_registration(registrar, Slice::of_str(&cause.unwrap_or_default())));
    }
}
