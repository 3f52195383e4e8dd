//! Keeps the workers of a pool on different cores.
//!
//! Linux may start or wake a thread on a busy core and leave it there for ten milliseconds while
//! another idles, which is a quarter of the time for a file of 4 MB. No thread stays pinned.

use std::sync::atomic::{AtomicUsize, Ordering};

const UNKNOWN: usize = usize::MAX;
/// On a busy machine the kernel has its reasons, and may put a thread back each time.
const MOST_MOVES_PER_THREAD: usize = 8;

pub(crate) struct Cores {
    /// By worker, where it was last seen.
    seen: Box<[AtomicUsize]>,
    moves_left: AtomicUsize,
}

impl Cores {
    /// The last worker stands in for the thread that makes the pool, which is busy for now and
    /// will mostly wait.
    pub(crate) fn new(threads: usize) -> Self {
        let at_first = |index: usize| if index + 1 == threads { current_core() } else { UNKNOWN };
        let seen = (0..threads).map(|index| at_first(index).into()).collect();
        Self { seen, moves_left: (threads * MOST_MOVES_PER_THREAD).into() }
    }

    /// Moves this thread, the worker `index`, if another was last seen on its core.
    pub(crate) fn keep_apart(&self, index: usize) {
        let Some(own) = self.seen.get(index) else { return };
        let others = || {
            let all = self.seen.iter().filter(|&other| !std::ptr::eq(other, own));
            all.map(|other| other.load(Ordering::Relaxed)).filter(|&core| core != UNKNOWN)
        };
        let spend = |left: usize| left.checked_sub(1);
        let mut core = current_core();
        if others().any(|other| other == core)
            && self.moves_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok()
        {
            leave(others());
            core = current_core();
        }
        if own.load(Ordering::Relaxed) != core {
            own.store(core, Ordering::Relaxed);
        }
    }
}

#[cfg(target_os = "linux")]
use rustix::thread::sched_getcpu as current_core;

/// Moves this thread off `cores`, if it may use any other.
#[cfg(target_os = "linux")]
fn leave(cores: impl Iterator<Item = usize>) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    let Ok(allowed) = sched_getaffinity(None) else { return };
    let mut free = allowed;
    cores.filter(|&core| core < CpuSet::MAX_CPU).for_each(|core| free.unset(core));
    if sched_setaffinity(None, &free).is_ok() {
        _ = sched_setaffinity(None, &allowed);
    }
}

#[cfg(not(target_os = "linux"))]
fn current_core() -> usize {
    UNKNOWN
}

#[cfg(not(target_os = "linux"))]
fn leave(_: impl Iterator<Item = usize>) {}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::thread::sched_getaffinity;

    #[test]
    fn a_thread_that_has_moved_may_again_run_anywhere() {
        let (cores, allowed) = (super::Cores::new(4), sched_getaffinity(None).unwrap());
        for index in (0..4).cycle().take(100) {
            cores.keep_apart(index);
            assert_eq!(sched_getaffinity(None).unwrap(), allowed);
        }
    }
}
