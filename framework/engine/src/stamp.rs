//! Numbers that stand for all the summaries of one version of a module.
//!
//! A document that is built once lets its queries depend on all symbols at once. So a plugin may
//! carry what it has learnt of them from one function to the next, under the stamp.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

/// The stamp for the same module as a parser sees it, before its summaries have settled.
pub(crate) fn of_outlines(stamp: NonZeroU64) -> NonZeroU64 {
    stamp | 1 << 63
}

/// One that no module of this process has had.
pub(crate) fn fresh() -> NonZeroU64 {
    static ISSUED: AtomicU64 = AtomicU64::new(0);
    NonZeroU64::MIN.saturating_add(ISSUED.fetch_add(1, Ordering::Relaxed))
}
