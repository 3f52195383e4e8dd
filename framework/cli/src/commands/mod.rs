//! The command line, and one module for each command.

mod analyze;
pub(crate) mod cc;
mod list;
mod lsp;
mod new;
mod opt;
mod prove;
mod reduce;
mod run;
mod view;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use crate::arguments::Plugins;
use crate::failure::Outcome;

/// Reads, checks and transforms LLVM IR, AMDGPU MIR and MLIR, with passes that load as plugins.
#[derive(Parser)]
#[command(name = "phiral", version, after_help = AFTER_HELP)]
pub(crate) struct Arguments<C: Subcommand = Command> {
    #[command(subcommand)]
    pub(crate) command: C,

    #[command(flatten)]
    pub(crate) plugins: Plugins,

    /// The folder of `opt`, `llvm-dis` and LLVM's other tools [default: the compiler's, else PATH]
    #[arg(long, value_name = "DIR", global = true, help_heading = "Plugins")]
    pub(crate) llvm_tools: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
Example:
  phiral opt -passes=mem2reg,cse,sink-operands,dce x.ll -o y.ll

Long options take one dash or two, and their value after `=` or a space.
The exit status is 0 when done, 1 for bad input or a failed pass, and 2 for bad usage.";

/// Describes the command line for `words`. Builds and test suites start `opt` thousands of times,
/// and to describe the other commands too would take a tenth of such a run.
pub(crate) fn describe(words: &[OsString]) -> clap::Command {
    match words.get(1) {
        Some(word) if word == "opt" => Arguments::<Frequent>::command(),
        _ => Arguments::<Command>::command(),
    }
}

#[derive(Subcommand)]
pub(crate) enum Frequent {
    /// Parse, verify, transform, verify and print a file
    Opt(Box<opt::Opt>),
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Frequent(Frequent),
    /// Show each function's dominators, post-dominators and loops, and what analyses say
    Analyze(analyze::Analyze),
    /// Interpret `@main`, and stop at undefined behaviour
    Run(run::Run),
    /// Prove that each `@tgt` function refines its `@src`, or show an input on which it does not
    Prove(prove::Prove),
    /// Shrink a file for as long as a test passes on it, or passes fail on it
    Reduce(Box<reduce::Reduce>),
    /// Launch a C or C++ compiler, with passes inside it, or to recompile only what changed
    Cc(Box<cc::Cc>),
    /// Serve an editor, over standard input and output
    Lsp(lsp::Lsp),
    /// Draw functions: a page with the IR after each pass, or a graph as SVG or DOT
    View(view::View),
    /// Show the formats, dialects, passes and analyses, and where each came from
    List(list::List),
    /// Write a working plugin crate, with a test, to start from
    New(new::New),
}

impl Command {
    pub(crate) fn run(self, plugins: &Plugins) -> Outcome {
        match self {
            Self::Frequent(Frequent::Opt(opt)) => opt.run(plugins),
            Self::Analyze(analyze) => analyze.run(plugins),
            Self::Run(run) => run.run(plugins),
            Self::Prove(prove) => prove.run(plugins),
            Self::Reduce(reduce) => reduce.run(plugins),
            Self::Cc(cc) => cc.run(plugins),
            Self::Lsp(lsp) => lsp.run(plugins),
            Self::View(view) => view.run(plugins),
            Self::New(new) => new.run(),
            Self::List(list) => list.run(plugins),
        }
    }
}
