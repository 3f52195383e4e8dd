//! The C interface, with the guard that a hook runs under.
#![allow(unsafe_code)]

pub use phiral_abi::*;

use crate::Ir;

/// Runs the body of a C hook. A panic is reported to the host and yields `None`.
///
/// # Safety
/// `context` must be one that the host passed to the running hook.
pub unsafe fn guarded<R>(context: *mut Context, hook: impl FnOnce(&mut Ir) -> R) -> Option<R> {
    // SAFETY: the caller vouches for the context, and the `Ir` does not outlive this call.
    let mut ir = unsafe { Ir::from_raw(context) };
    let outcome = guard::catch(|| hook(&mut ir));
    if let Err(Some(message)) = &outcome {
        host!(report(context, Level::FAILURE, Span::default(), Slice::of_str(message)));
    }
    outcome.ok()
}
