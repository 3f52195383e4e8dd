//! Why a command ends early, and the status that says so.

use std::process::ExitCode;

use crate::output::say;

pub(crate) type Outcome<T = ExitCode> = Result<T, Failure>;

pub(crate) enum Failure {
    /// Bad input, or something that could not be done.
    Error(String),
    /// Errors about places in the input, ready to print.
    Diagnostics(String),
    /// A command line that makes no sense.
    Usage(String),
}

impl Failure {
    pub(crate) fn report(self) -> ExitCode {
        match &self {
            Self::Diagnostics(rendered) => say(rendered),
            Self::Error(cause) | Self::Usage(cause) => say(format!("error: {cause}\n")),
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }

    pub(crate) fn usage(cause: impl ToString) -> Self {
        Self::Usage(cause.to_string())
    }
}

impl From<phiral_engine::Error> for Failure {
    fn from(error: phiral_engine::Error) -> Self {
        Self::Error(error.to_string())
    }
}

impl From<phiral_project::Problem> for Failure {
    fn from(problem: phiral_project::Problem) -> Self {
        Self::Diagnostics(problem.render())
    }
}
