//! [`Growth`]: when a process that runs for days should start afresh.

use phiral_ir::retained_bytes;

const LEAST_ALLOWANCE: usize = 24 << 20;
/// More than an edit or a build can add, so that restarts are rare beside them.
const ALLOWANCE_PER_BYTE_OF_TEXT: usize = 4;

/// How much this process has grown for good since some moment.
///
/// Terms and plugins are never freed, since a plugin may hold them anywhere. What edits and reloads
/// have left behind goes only with the process.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    retained_at_start: usize,
}

impl Growth {
    /// Counts from now on. Call it once the documents at hand have been checked or built.
    pub fn from_now() -> Self {
        Self { retained_at_start: retained_bytes() }
    }

    /// Whether it is worth a new process, which would have to read this much text again.
    pub fn calls_for_restart(self, text_bytes: usize) -> bool {
        let allowance = LEAST_ALLOWANCE + ALLOWANCE_PER_BYTE_OF_TEXT * text_bytes;
        retained_bytes() - self.retained_at_start > allowance
    }
}
