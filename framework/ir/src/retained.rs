//! A count of the memory that this process will never free.

use std::sync::atomic::{AtomicUsize, Ordering};

static BYTES: AtomicUsize = AtomicUsize::new(0);

/// About how much is held for good by terms, by the tables that they key, and by plugins.
pub fn retained_bytes() -> usize {
    BYTES.load(Ordering::Relaxed)
}

pub(crate) fn add(bytes: usize) {
    BYTES.fetch_add(bytes, Ordering::Relaxed);
}
