//! phiral's commands. All reading and writing of files happens here.
//!
//! A tool with passes of its own bundled needs only `fn main() -> ExitCode { phiral_cli::main() }`.

mod arguments;
mod commands;
mod failure;
mod input;
mod output;
mod progress;
mod signals;
mod text_file;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::arguments::Arguments;

/// Runs the command line of this process, with whatever the executable has registered.
///
/// The status is 0 when done, 1 for bad input or a failed pass, and 2 for bad usage.
pub fn main() -> ExitCode {
    let command = Arguments::command();
    let words = arguments::with_two_dashes(&command, std::env::args_os());
    let arguments = Arguments::from_arg_matches(&command.get_matches_from(words))
        .unwrap_or_else(|error| error.exit());
    arguments.command.run(&arguments.plugins).unwrap_or_else(failure::Failure::report)
}
