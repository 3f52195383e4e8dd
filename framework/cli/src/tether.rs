//! Starting a program that ends with this process, even if that is killed.
//!
//! Only a child itself can ask Linux for that. So this executable is started in its place, asks, and
//! then becomes the program.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use rustix::process::{Signal, getppid, set_parent_process_death_signal};

const MARK: &str = "--tethered-to";

/// The words that go before those of the program.
pub(crate) fn prefix() -> Vec<OsString> {
    vec!["/proc/self/exe".into(), MARK.into(), std::process::id().to_string().into()]
}

/// Becomes the program if this process was started with [`prefix`], and else gives none.
pub(crate) fn become_program() -> Option<ExitCode> {
    let mut words = std::env::args_os().skip(1);
    words.next().filter(|word| word == MARK)?;
    let (parent, program): (i32, _) = (words.next()?.to_str()?.parse().ok()?, words.next()?);
    // The parent may have ended before it was asked.
    if set_parent_process_death_signal(Some(Signal::KILL)).is_ok()
        && getppid().is_some_and(|pid| pid.as_raw_pid() == parent)
    {
        let error = Command::new(&program).args(words).exec();
        crate::output::say(format!("error: cannot start `{}`: {error}\n", program.display()));
    }
    Some(ExitCode::FAILURE)
}
