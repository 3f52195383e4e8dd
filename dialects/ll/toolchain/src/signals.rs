//! A signal that would have ended the compiler ends the launcher's children, then the launcher, and
//! leaves no temporary file.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

struct State {
    children: Vec<u32>,
    signal: Option<i32>,
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State { children: Vec::new(), signal: None });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, a child gets the signals that we get.
pub(crate) struct Watched(u32);

impl Drop for Watched {
    fn drop(&mut self) {
        state().children.retain(|&child| child != self.0);
    }
}

/// Starts `command`, unless a signal has come.
pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Watched)> {
    let mut state = state();
    if state.signal.is_some() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    let child = command.spawn()?;
    let id = child.id();
    state.children.push(id);
    Ok((child, Watched(id)))
}

pub(crate) fn has_arrived() -> bool {
    state().signal.is_some()
}

#[cfg(unix)]
pub(crate) use unix::{adopt, end_if_signalled, watch};

#[cfg(unix)]
mod unix {
    use std::os::unix::process::ExitStatusExt;
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use super::{ExitStatus, PathBuf, io, state};

    /// How long the launcher has to hand back the jobserver's tokens. It does not notice a signal
    /// while a pass runs.
    const GRACE: Duration = Duration::from_millis(500);

    /// Starts passing signals on. `scratch` is removed before one ends the process.
    pub(crate) fn watch(scratch: PathBuf) -> io::Result<()> {
        let ignored = ignored_signals();
        let fatal = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|it| ignored >> (it - 1) & 1 == 0);
        let mut signals = signal_hook::iterator::Signals::new(fatal)?;
        let pass_on = move || {
            let Some(number) = signals.forever().next() else { return };
            let mut state = state();
            state.signal = Some(number);
            let children = state.children.iter().filter_map(|&id| Pid::from_raw(id as i32));
            for (child, signal) in children.zip(Signal::from_named_raw(number).iter().cycle()) {
                let _ = kill_process(child, *signal);
            }
            drop(state);
            std::thread::sleep(GRACE);
            let _ = std::fs::remove_dir_all(scratch);
            end_if_signalled();
        };
        std::thread::Builder::new().spawn(pass_on).map(drop)
    }

    /// The signals that `nohup` or a shell has turned off for us, as a mask, where the system says.
    fn ignored_signals() -> u64 {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
    }

    /// If a signal ended the compiler, it is to end us too.
    pub(crate) fn adopt(status: ExitStatus) {
        let mut state = state();
        state.signal = state.signal.or(status.signal());
    }

    pub(crate) fn end_if_signalled() {
        let Some(signal) = state().signal else { return };
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }
}

#[cfg(not(unix))]
pub(crate) fn watch(_: PathBuf) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn adopt(_: ExitStatus) {}

#[cfg(not(unix))]
pub(crate) fn end_if_signalled() {}
