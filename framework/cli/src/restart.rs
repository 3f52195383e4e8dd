//! Starting this process's command afresh, in its place.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

const STATE_FILE: &str = "PHIRAL_STATE_FILE";

/// Ends every thread and frees all memory, and keeps the process's id and standard streams.
/// Returns only if it fails.
pub(crate) fn restart() -> io::Error {
    replace_process(None)
}

/// The same, and the new process gets `state` from [`inherited_state`].
pub(crate) fn restart_with(state: &[u8]) -> io::Error {
    let written = || {
        let mut file = tempfile::Builder::new().prefix("phiral-state-").tempfile()?;
        file.write_all(state).map(|()| file)
    };
    written().map_or_else(|error| error, |file| replace_process(Some(file.path())))
}

/// What the process before this one has handed over; nothing if this is the first.
pub(crate) fn inherited_state() -> Vec<u8> {
    let take =
        |path| std::fs::read(&path).and_then(|state| std::fs::remove_file(path).map(|()| state));
    std::env::var_os(STATE_FILE).and_then(|path| take(path).ok()).unwrap_or_default()
}

fn replace_process(state: Option<&Path>) -> io::Error {
    let mut words = std::env::args_os();
    // By the name that it was called by: the file behind `current_exe` may have been rebuilt.
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).envs(state.map(|path| (STATE_FILE, path)));
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    io::ErrorKind::Unsupported.into()
}
