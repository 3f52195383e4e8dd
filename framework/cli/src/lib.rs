//! phiral's commands. All reading and writing of files happens here.
//!
//! A tool with passes of its own bundled needs only `fn main() -> ExitCode { phiral_cli::main() }`.

mod arguments;
mod commands;
#[cfg(unix)]
mod crash;
mod failure;
mod input;
mod output;
mod passes;
mod progress;
mod replace;
mod restart;
mod signals;
#[cfg(target_os = "linux")]
mod tether;
mod text_file;
mod toolchain;

use std::process::ExitCode;

use clap::FromArgMatches;

use crate::commands::Arguments;
pub use crate::toolchain::MakeToolchain;

/// Runs the command line of this process, with whatever the executable has registered.
///
/// The status is 0 when done, 1 for bad input or a failed pass, and 2 for bad usage.
pub fn main() -> ExitCode {
    run(None)
}

/// As [`main`], with another compiler's programs at hand. They add `phiral cc`, their passes in a
/// pipeline, and their binary form of IR.
pub fn main_with(toolchain: MakeToolchain) -> ExitCode {
    run(Some(toolchain))
}

fn run(make_toolchain: Option<MakeToolchain>) -> ExitCode {
    #[cfg(target_os = "linux")]
    if let Some(status) = tether::become_program() {
        return status;
    }
    #[cfg(unix)]
    crash::report_crashes();
    let words: Vec<_> = std::env::args_os().collect();
    let command = commands::describe(&words);
    let words = commands::cc::end_own_options(&command, words);
    let mut words = arguments::with_two_dashes(&command, words.into_iter());
    for subcommand in ["opt", "cc"] {
        passes::take_flags_for_passes(&command, subcommand, &mut words);
    }
    let arguments: Arguments = Arguments::from_arg_matches(&command.get_matches_from(words))
        .unwrap_or_else(|error| error.exit());
    if let Some(make) = make_toolchain {
        toolchain::install(make(arguments.llvm_tools));
    }
    arguments.command.run(&arguments.plugins).unwrap_or_else(failure::Failure::report)
}
