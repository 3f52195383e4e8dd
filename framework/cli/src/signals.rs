//! Holding back an interrupt while a draft of the output exists, so that none is left behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

struct Flags {
    /// While set, a signal ends the process at once, as if there were no handler.
    is_fatal: Arc<AtomicBool>,
    arrived: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { is_fatal: Arc::new(AtomicBool::new(true)), arrived: Arc::default() };
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        // Without a handler the old output is just as safe, and only the draft may stay.
        let _ =
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&flags.is_fatal));
        let _ =
            signal_hook::flag::register_usize(signal, Arc::clone(&flags.arrived), signal as usize);
    }
    flags
});

/// Until this is dropped, an interrupt is only noted. Then it takes its course.
pub(crate) struct DeferredSignals(());

impl DeferredSignals {
    pub(crate) fn start() -> Self {
        FLAGS.is_fatal.store(false, Ordering::SeqCst);
        Self(())
    }

    pub(crate) fn have_arrived(&self) -> bool {
        FLAGS.arrived.load(Ordering::SeqCst) != 0
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        FLAGS.is_fatal.store(true, Ordering::SeqCst);
        #[cfg(unix)]
        if self.have_arrived() {
            let _ = signal_hook::low_level::emulate_default_handler(
                FLAGS.arrived.load(Ordering::SeqCst) as i32,
            );
        }
    }
}
