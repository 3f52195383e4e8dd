//! Telling whether passes fail in the same way as at first.

use std::ffi::OsString;
use std::process::ExitStatus;
use std::sync::LazyLock;

use phiral_engine::Pipeline;
use regex_lite::Regex;

#[derive(Clone)]
pub(super) struct Failing {
    /// `phiral opt`, without its passes.
    command: Vec<OsString>,
    pub(super) pipeline: Pipeline,
    /// What the first run showed.
    pub(super) symptom: Option<Symptom>,
}

impl Failing {
    pub(super) fn new(command: Vec<OsString>, pipeline: Pipeline) -> Self {
        Self { command, pipeline, symptom: None }
    }

    pub(super) fn words(&self) -> Vec<OsString> {
        self.command.iter().cloned().chain([format!("--passes={}", self.pipeline).into()]).collect()
    }
}

/// A failure, without the names and numbers that a smaller file would change.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Symptom {
    status: ExitStatus,
    cause: String,
}

impl Symptom {
    /// None if the run succeeded.
    pub(super) fn of(status: ExitStatus, messages: &str) -> Option<Self> {
        // The place of a panic is kept, since it tells one from another.
        static DETAIL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(panicked at \S+)|`[@%^][^`]*`|\d+").expect("the pattern is valid")
        });
        let cause = messages.lines().find_map(|line| line.split_once("error: "));
        let cause = DETAIL.replace_all(cause.unwrap_or_default().1, "$1").into_owned();
        (!status.success()).then_some(Self { status, cause })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn places_and_names_do_not_count_but_the_line_of_a_panic_does() {
        let symptom = |messages: &str| Symptom::of(ExitStatus::from_raw(256), messages);
        let first = symptom("a.ll:3:1: error: the pass `p` panicked at p.rs:7:1: `%x` has 3 uses");
        assert_eq!(
            first,
            symptom("b.ll:1:9: error: the pass `p` panicked at p.rs:7:1: `%0` has 12 uses")
        );
        assert_ne!(
            first,
            symptom("a.ll:3:1: error: the pass `p` panicked at p.rs:9:1: `%x` has 3 uses")
        );
        assert_ne!(
            first,
            symptom("a.ll:3:1: error: the pass `q` panicked at p.rs:7:1: `%x` has 3 uses")
        );
        assert_eq!(Symptom::of(ExitStatus::default(), ""), None);
    }
}
