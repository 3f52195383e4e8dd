//! Starting this process's command afresh, in its place.

use std::io;
use std::process::Command;

/// Ends every thread and frees all memory, and keeps the process's id and standard streams.
/// Returns only if it fails.
pub(crate) fn restart() -> io::Error {
    let mut words = std::env::args_os();
    // By the name that it was called by: the file behind `current_exe` may have been rebuilt.
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    io::ErrorKind::Unsupported.into()
}
