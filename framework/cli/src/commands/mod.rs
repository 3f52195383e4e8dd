//! One module for each command.

mod analyze;
pub(crate) mod cc;
mod list;
mod lsp;
mod new;
mod opt;
mod run;
mod view;

use clap::Subcommand;

use crate::arguments::Plugins;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Parse, verify, transform, verify and print a file
    Opt(Box<opt::Opt>),
    /// Show each function's dominators, post-dominators and loops, and what analyses say
    Analyze(analyze::Analyze),
    /// Interpret `@main`, and stop at undefined behaviour
    Run(run::Run),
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
            Self::Opt(opt) => opt.run(plugins),
            Self::Analyze(analyze) => analyze.run(plugins),
            Self::Run(run) => run.run(plugins),
            Self::Cc(cc) => cc.run(plugins),
            Self::Lsp(lsp) => lsp.run(plugins),
            Self::View(view) => view.run(plugins),
            Self::New(new) => new.run(),
            Self::List(list) => list.run(plugins),
        }
    }
}
