//! Trying candidates: several at a time, each within a time limit.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use phiral_engine::Document;

use super::failure::{Failing, Symptom};
use crate::failure::{Failure, Outcome};
use crate::signals::DeferredSignals;

const LEAST_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_NAP: Duration = Duration::from_millis(10);

/// What makes a candidate worth keeping.
#[derive(Clone)]
pub(super) enum Test {
    /// This command exits with 0.
    Succeeds(Vec<OsString>),
    Fails(Failing),
}

impl Test {
    fn words(&self) -> Vec<OsString> {
        match self {
            Self::Succeeds(words) => words.clone(),
            Self::Fails(failing) => failing.words(),
        }
    }

    fn holds(&self, ended: &Ended) -> bool {
        ended.status.is_some_and(|status| match self {
            Self::Succeeds(_) => status.success(),
            Self::Fails(failing) => Symptom::of(status, &ended.messages) == failing.symptom,
        })
    }
}

struct Ended {
    /// None if it ran out of time.
    status: Option<ExitStatus>,
    messages: String,
}

pub(super) struct Trials {
    pub(super) test: Test,
    /// How many run at a time.
    pub(super) width: usize,
    pub(super) count: usize,
    file_name: String,
    timeout: Option<Duration>,
}

impl Trials {
    /// Fails unless the test holds of `original`.
    pub(super) fn start(
        test: Test,
        original: &Document,
        threads: usize,
        timeout: Option<Duration>,
    ) -> Outcome<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let width = if threads == 0 { cores() } else { threads };
        let file_name = format!("candidate.{}", original.language());
        let mut trials = Self { test, width, count: 0, file_name, timeout };
        let started = Instant::now();
        let Ended { status, messages } = trials.run(&[original.text()])?.remove(0);
        trials.timeout.get_or_insert(LEAST_TIMEOUT.max(10 * started.elapsed()));
        let refusal = match (&mut trials.test, status) {
            (_, None) => "the first try ran out of time; raise --timeout".to_owned(),
            (Test::Succeeds(_), Some(status)) if status.success() => return Ok(trials),
            (Test::Succeeds(_), Some(status)) => {
                format!(
                    "the test must exit with 0 on the input, but ends with {status}\n{messages}"
                )
            }
            (Test::Fails(_), Some(status)) if status.success() => {
                "the passes do not fail on the input".to_owned()
            }
            (Test::Fails(failing), Some(status)) => {
                failing.symptom = Symptom::of(status, &messages);
                return Ok(trials);
            }
        };
        Err(Failure::Error(refusal.trim_end().to_owned()))
    }

    /// The position of the first candidate of which the test holds.
    pub(super) fn first_to_hold(&mut self, candidates: &[&[u8]]) -> Outcome<Option<usize>> {
        Ok(self.run(candidates)?.iter().position(|ended| self.test.holds(ended)))
    }

    fn run(&mut self, candidates: &[&[u8]]) -> Outcome<Vec<Ended>> {
        self.count += candidates.len();
        // An interrupt takes its course once the tests and their files are gone.
        let (words, signals) = (self.test.words(), DeferredSignals::start());
        let (name, timeout) = (Path::new(&self.file_name), self.timeout);
        let run = |text: &[u8]| run_one(&words, name, text, timeout, &signals);
        let ended: io::Result<_> = std::thread::scope(|scope| {
            let runs: Vec<_> = candidates.iter().map(|text| scope.spawn(|| run(text))).collect();
            runs.into_iter().flat_map(|it| it.join()).collect()
        });
        ended.map_err(|error| {
            Failure::Error(format!("cannot run `{}`: {error}", words[0].display()))
        })
    }
}

fn run_one(
    words: &[OsString],
    name: &Path,
    text: &[u8],
    timeout: Option<Duration>,
    signals: &DeferredSignals,
) -> io::Result<Ended> {
    let folder = tempfile::Builder::new().prefix("phiral-reduce-").tempdir()?;
    let (path, log) = (folder.path().join(name), folder.path().join("messages"));
    fs::write(&path, text)?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).arg(path);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (mut child, started) = (command.spawn()?, Instant::now());
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break Some(status);
        } else if signals.have_arrived() || timeout.is_some_and(|it| started.elapsed() > it) {
            kill_with_descendants(&mut child)?;
            break None;
        }
        std::thread::sleep((started.elapsed() / 8).min(LONGEST_NAP));
    };
    Ok(Ended { status, messages: String::from_utf8_lossy(&fs::read(log)?).into_owned() })
}

fn kill_with_descendants(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        // It may have left its group.
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    child.kill().and_then(|()| child.wait()).map(drop)
}
