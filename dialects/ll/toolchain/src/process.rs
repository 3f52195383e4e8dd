//! Running other programs. No shell is ever involved.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Output, Stdio};

use crate::signals;

/// Systems refuse command lines of a few times this length.
const LONGEST_COMMAND_LINE: usize = 30_000;

/// Writes to standard error. If nobody listens there, nobody can be told.
pub(crate) fn say(text: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(text.as_ref());
}

/// A command line. One that is too long goes through a response file in `scratch`.
pub(crate) fn command(
    program: &OsStr,
    arguments: &[OsString],
    scratch: &Path,
) -> Result<Command, String> {
    let mut command = Command::new(program);
    if arguments.iter().map(|it| it.len() + 1).sum::<usize>() <= LONGEST_COMMAND_LINE {
        command.args(arguments);
        return Ok(command);
    }
    let mut text = Vec::new();
    for argument in arguments {
        text.push(b'"');
        for &byte in argument.as_encoded_bytes() {
            text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]));
        }
        text.extend(b"\"\n");
    }
    let file = tempfile::NamedTempFile::new_in(scratch).and_then(|it| Ok(it.keep()?.1));
    let file = file.map_err(|error| cannot("write in", scratch, &error))?;
    write(&file, &text)?;
    command.arg(joined("@", file));
    Ok(command)
}

pub(crate) fn joined(prefix: &str, rest: impl AsRef<OsStr>) -> OsString {
    let mut whole = OsString::from(prefix);
    whole.push(rest);
    whole
}

pub(crate) fn cannot(verb: &str, path: impl AsRef<Path>, error: &io::Error) -> String {
    format!("cannot {verb} `{}`: {error}", path.as_ref().display())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| cannot("read", path, &error))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    std::fs::write(path, bytes).map_err(|error| cannot("write", path, &error))
}

/// Whether `path` is a file itself, and no device, pipe or link such as `/dev/stdout`.
pub(crate) fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_file())
}

/// Runs `command` with the streams that it has been given, or else with ours.
pub(crate) fn run(command: &mut Command) -> Result<ExitStatus, String> {
    let status = signals::spawn(command).and_then(|(mut child, _watched)| child.wait());
    status.map_err(|error| cannot("run", command.get_program(), &error))
}

/// As [`run`], but keeps what it writes to standard error.
pub(crate) fn hear(command: &mut Command) -> Result<Output, String> {
    let output = signals::spawn(command.stderr(Stdio::piped()))
        .and_then(|(child, _watched)| child.wait_with_output());
    output.map_err(|error| cannot("run", command.get_program(), &error))
}

/// Runs `command` on `input`, and keeps all that it prints.
pub(crate) fn capture(command: &mut Command, input: &[u8]) -> Result<Output, String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = signals::spawn(command).and_then(|(mut child, _watched)| {
        let stdin = child.stdin.take();
        std::thread::scope(|scope| {
            // A program that stops reading says why itself.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })
    });
    output.map_err(|error| cannot("run", command.get_program(), &error))
}

/// The output of a program that must succeed. Its warnings go to the user.
pub(crate) fn filter(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let output = capture(command, input)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let program = command.get_program().display();
        return Err(format!("`{program}` failed ({})\n{said}", output.status)
            .trim_end()
            .to_owned());
    }
    say(output.stderr);
    Ok(output.stdout)
}

/// Turns this process into `command`, so that its streams, status and signals are that program's.
pub(crate) fn become_program(command: &mut Command) -> Result<ExitCode, String> {
    #[cfg(unix)]
    let status = Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(not(unix))]
    let status = command.status();
    status.map(exit_code).map_err(|error| cannot("run", command.get_program(), &error))
}

/// Our status after a program ended with `status`.
pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
