//! Asks clang's driver what it would run (`-###`), so that no flag of its needs to be understood.

use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, ExitStatus};

use crate::process;

/// How the lines start with which the driver introduces itself, after its version.
const BANNER: [&str; 7] = [
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "Configuration file: ",
    "System configuration file directory: ",
    "User configuration file directory: ",
];

/// One program that the driver would run.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Job {
    pub(crate) program: OsString,
    pub(crate) arguments: Vec<OsString>,
}

impl Job {
    /// The argument after the last `option`.
    pub(crate) fn value_of(&self, option: &str) -> Option<&OsString> {
        self.arguments.windows(2).rfind(|pair| pair[0] == option).map(|pair| &pair[1])
    }

    pub(crate) fn has(&self, argument: impl AsRef<OsStr>) -> bool {
        self.arguments.iter().any(|it| it == argument.as_ref())
    }

    /// Takes our own `options` out of the command line that the object is to record.
    fn forget(&mut self, options: &str) {
        let mut is_record = false;
        for argument in &mut self.arguments {
            if let Some(record) = argument.to_str().filter(|_| is_record) {
                *argument = record.replacen(options, "", 1).into();
            }
            is_record = argument == "-dwarf-debug-flags" || argument == "-record-command-line";
        }
    }

    pub(crate) fn command(&self, scratch: &Path) -> Result<Command, String> {
        process::command(&self.program, &self.arguments, scratch)
    }
}

/// The driver's answer.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) jobs: Vec<Job>,
    /// Its line with `clang version`.
    pub(crate) version: Option<String>,
    /// Its own warnings and errors.
    pub(crate) messages: Vec<u8>,
    /// All that it said, which is what `-v` shows.
    pub(crate) transcript: Vec<u8>,
    pub(crate) status: ExitStatus,
}

pub(crate) struct Driver<'a> {
    pub(crate) compiler: &'a OsString,
    pub(crate) arguments: &'a [OsString],
}

impl Driver<'_> {
    /// The command as the user wrote it.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(self.compiler);
        command.args(self.arguments);
        command
    }

    /// The words before the first option. In `ccache clang` or `xcrun clang`, they lead to clang.
    fn leading_words(&self) -> usize {
        let is_option = |it: &OsString| matches!(it.as_encoded_bytes(), [b'-' | b'@', ..]);
        self.arguments.iter().take_while(|it| !is_option(it)).count()
    }

    /// The command with `options` before the user's, which so have the last word.
    fn command_with(&self, options: &[&str]) -> Command {
        let (leading, rest) = self.arguments.split_at(self.leading_words());
        let mut command = Command::new(self.compiler);
        // These ask for the default, which `plan` has worked out.
        let is_default = |it: &&OsString| *it == "-fdiagnostics-color=auto";
        command.args(leading).args(options).args(rest.iter().filter(|it| !is_default(it)));
        command
    }

    /// The arguments, with the words of each response file in its place.
    fn words(&self) -> impl Iterator<Item = String> {
        self.arguments.iter().map(|it| it.to_string_lossy()).flat_map(|argument| {
            let file = argument.strip_prefix('@').filter(|it| Path::new(it).is_file());
            let words = file.and_then(|it| shlex::split(&std::fs::read_to_string(it).ok()?));
            words.unwrap_or_else(|| vec![argument.into_owned()])
        })
    }

    /// Whether the user has told the driver to run nothing.
    pub(crate) fn is_dry_run(&self) -> bool {
        self.words().any(|word| matches!(&*word, "-###" | "-fdriver-only"))
    }

    /// Writes what `-MJ` asks for, which the driver does itself, but not under `-###`.
    pub(crate) fn write_compilation_database(&self, scratch: &Path) -> Result<(), String> {
        let mut words = self.words().skip_while(|word| !word.starts_with("-MJ"));
        let Some(flag) = words.next() else { return Ok(()) };
        process::capture(self.command_with(&["-fdriver-only"]).env("TMPDIR", scratch), b"")?;
        let name = if flag == "-MJ" { words.next().unwrap_or_default() } else { flag[3..].into() };
        let Some(file) = Some(Path::new(&name)).filter(|it| it.is_file()) else { return Ok(()) };
        let entries =
            String::from_utf8_lossy(&process::read(file)?).replace(" \"-fdriver-only\",", "");
        process::write(file, entries.as_bytes())
    }

    /// The files that pass from one job to the next will be in `scratch`.
    pub(crate) fn plan(&self, scratch: &Path) -> Result<Plan, String> {
        // The driver would look at our standard error, but now sees a pipe.
        let has_colours = std::io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
            && std::env::var_os("TERM").is_some_and(|it| it != "dumb");
        let options: &[_] = if has_colours { &["-###", "-fcolor-diagnostics"] } else { &["-###"] };
        let output = process::capture(self.command_with(options).env("TMPDIR", scratch), b"")?;
        let mut plan = Plan::read(output.stderr);
        plan.status = output.status;
        for job in &mut plan.jobs {
            job.forget(&format!(" {}", options.join(" ")));
        }
        if plan.version.is_some() || self.says_it_is_clang()? {
            return Ok(plan);
        }
        let compiler = self.compiler.display();
        Err(format!("`{compiler}` is not clang, and `phiral cc` needs clang to get IR"))
    }

    /// For `-dumpversion` and the like, which the driver answers before it introduces itself.
    fn says_it_is_clang(&self) -> Result<bool, String> {
        let mut command = Command::new(self.compiler);
        command.args(&self.arguments[..self.leading_words()]).arg("--version");
        let said = process::capture(&mut command, b"")?.stdout;
        Ok(String::from_utf8_lossy(&said).contains("clang version"))
    }
}

impl Plan {
    fn read(transcript: Vec<u8>) -> Self {
        let (mut plan, mut rest) = (Self::default(), &transcript[..]);
        while !rest.is_empty() {
            let mut words = std::iter::from_fn(|| take_quoted(&mut rest));
            if let Some(program) = words.next() {
                plan.jobs.push(Job { program, arguments: words.collect() });
                rest = rest.strip_prefix(b"\n").unwrap_or(rest);
                continue;
            }
            let end = memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1);
            let line = String::from_utf8_lossy(&rest[..end]);
            if plan.version.is_none() && line.contains("clang version") {
                plan.version = Some(line.trim().to_owned());
            } else if !BANNER.iter().any(|it| line.starts_with(it))
                && !matches!(line.trim(), "(in-process)" | "")
            {
                plan.messages.extend(&rest[..end]);
            }
            rest = &rest[end..];
        }
        Self { transcript, ..plan }
    }
}

/// Takes a space and a word in quotes, in which a backslash keeps the next byte.
fn take_quoted(rest: &mut &[u8]) -> Option<OsString> {
    let (mut bytes, mut word) = (rest.strip_prefix(b" \"")?.iter(), Vec::new());
    loop {
        match *bytes.next()? {
            b'"' => break,
            b'\\' => word.push(*bytes.next()?),
            byte => word.push(byte),
        }
    }
    *rest = bytes.as_slice();
    #[cfg(unix)]
    return Some(std::os::unix::ffi::OsStringExt::from_vec(word));
    #[cfg(not(unix))]
    return Some(String::from_utf8_lossy(&word).into_owned().into());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_falls_into_jobs_and_messages() {
        let transcript = "My clang version 22\nTarget: x\nclang: warning: odd\n (in-process)\n \
            \"/a b/clang\" \"-cc1\" \"q\\\"\\$\\\\\nr.c\" \"\"\n \"ld\" \"-o\" \"x\"\n";
        let plan = Plan::read(transcript.into());
        let job = |program: &str, arguments: &[&str]| Job {
            program: program.into(),
            arguments: arguments.iter().map(OsString::from).collect(),
        };
        assert_eq!(
            plan.jobs,
            [job("/a b/clang", &["-cc1", "q\"$\\\nr.c", ""]), job("ld", &["-o", "x"])]
        );
        assert_eq!(plan.version.as_deref(), Some("My clang version 22"));
        assert_eq!(plan.messages, b"clang: warning: odd\n");
    }
}
