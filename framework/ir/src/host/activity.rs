//! Which plugin each thread is running, for a report of a crash.
//!
//! Invariant: `CURRENT` is null, or points to an [`Activity`] on this thread's stack.

use std::cell::Cell;
use std::fmt;

use phiral_sdk::Symbol;

thread_local! {
    // With no destructor and no lazy start, it may be read in a signal handler.
    static CURRENT: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
}

/// A call into a plugin.
pub struct Activity<'a> {
    /// What is called, such as `pass`.
    pub kind: &'a str,
    /// Its name.
    pub name: &'a str,
    /// The library that it came from, unless that is its name.
    pub origin: Option<&'a str>,
    /// The function that it works on.
    pub subject: Option<Symbol>,
}

impl Activity<'_> {
    /// Runs `call` as this thread's activity.
    #[inline]
    pub fn during<R>(&self, call: impl FnOnce() -> R) -> R {
        struct Restore(*const ());
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _outer = Restore(CURRENT.replace(std::ptr::from_ref(self).cast()));
        call()
    }
}

/// Writes what this thread is running, as in "the pass `dce` (bundled), working on `@f`". Returns
/// whether there is such a thing. It takes no lock, so a signal handler may call it.
pub fn describe_running_plugin(out: &mut dyn fmt::Write) -> Result<bool, fmt::Error> {
    // SAFETY: by the invariant, the activity lives until `during` returns, which is after this.
    let Some(activity) = (unsafe { CURRENT.get().cast::<Activity<'_>>().as_ref() }) else {
        return Ok(false);
    };
    write!(out, "the {} `{}`", activity.kind, activity.name)?;
    if let Some(origin) = activity.origin {
        write!(out, " ({origin})")?;
    }
    if let Some(subject) = activity.subject {
        write!(out, ", working on `{subject}`")?;
    }
    Ok(true)
}
