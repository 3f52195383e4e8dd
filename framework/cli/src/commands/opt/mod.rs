//! `phiral opt`.

mod changes;
mod expectations;
mod reports;
mod testing;
mod validate;
mod watch;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use phiral_engine::{Build, Diagnostic, Document, Job, QueryCounts, Registry, Severity};

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::say;
use crate::passes::{PassOptions, idle_notes};
use crate::progress::Progress;
use crate::toolchain;

#[derive(Args)]
#[command(after_help = "Example:\n  phiral opt -passes=mem2reg,cse,sink-operands,dce x.ll -o y.ll")]
pub(crate) struct Opt {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    passes: PassOptions,

    /// Write here, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// The syntax to print: ll, mir, mlir or generic [default: the input's]
    #[arg(long, value_name = "SYNTAX")]
    emit: Option<String>,

    /// Print text; accepted for scripts written for LLVM's opt, as phiral always does
    #[arg(short = 'S')]
    text: bool,

    /// Print no IR
    #[arg(long)]
    disable_output: bool,

    /// Build again whenever the file or a loaded plugin changes, reusing what the change left alone
    #[arg(long, conflicts_with = "Testing")]
    watch: bool,

    /// Interpret each function before and after each pass, and fail if its meaning has changed
    #[arg(long, help_heading = "Checks")]
    validate: bool,

    /// Where to write a small file that shows a failed validation [default: a new temporary file]
    #[arg(long, value_name = "FILE", requires = "validate", help_heading = "Checks")]
    reproducer: Option<PathBuf>,

    #[command(flatten)]
    testing: testing::Testing,

    /// Show what passes say they did, or why they did not
    #[arg(long, help_heading = "Reports, on standard error")]
    remarks: bool,

    /// Show what passes have counted, and how many queries were run and reused
    #[arg(long, help_heading = "Reports, on standard error")]
    stats: bool,

    /// Show the time that each pass took
    #[arg(long, help_heading = "Reports, on standard error")]
    time_passes: bool,
}

impl Opt {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        if self.watch {
            return self.watch(plugins);
        }
        let registry = plugins.registry()?;
        let job = self.job(&registry)?;
        if self.testing.is_wanted() {
            return self.test(&registry, &job);
        }
        let mut options = self.input.reading.options();
        options.single_use = job.checker.is_none();
        let (text, progress) = (self.input.read()?, Progress::start());
        progress.now(format!("working on {}", self.input.name().escape_debug()));
        let mut document = self.input.document(&registry, text, &options)?;
        document.set_job(job).map_err(Failure::usage)?;
        let build = document.build();
        drop(progress);
        self.deliver(&document, &build, document.take_query_counts())?;
        // The process is about to end, which frees all this much faster.
        std::mem::forget((document, build));
        Ok(ExitCode::SUCCESS)
    }

    fn job(&self, registry: &Registry) -> Outcome<Job> {
        let options = Self::augment_args(clap::Command::new("opt"));
        let mut job = self.passes.job(registry, &options)?;
        job.emit.clone_from(&self.emit);
        job.disable_output = self.disable_output;
        job.time_passes = self.time_passes;
        if self.validate {
            job.checker = Some(Arc::new(validate::Interpreting));
        }
        Ok(job)
    }

    fn shows(&self, diagnostic: &Diagnostic) -> bool {
        self.remarks || diagnostic.severity != Severity::Remark
    }

    /// Shows the reports that were asked for, and writes the output unless there is an error.
    fn deliver(&self, document: &Document, build: &Build, counts: QueryCounts) -> Outcome<()> {
        say(self.passes.observations(build));
        let shown: Vec<Diagnostic> =
            build.diagnostics.iter().filter(|it| self.shows(it)).cloned().collect();
        let report = document.render(&self.input.name(), &shown)
            + &idle_notes(&build.idle_passes)
            + &self.verdicts(document, build);
        self.conclude(report, build.succeeded(), |out| build.write_to(out))?;
        say(self.measurements(document, build, counts));
        Ok(())
    }

    fn conclude(
        &self,
        report: String,
        succeeded: bool,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome<()> {
        if !succeeded {
            return Err(Failure::Diagnostics(report));
        }
        say(report);
        if self.disable_output {
            Ok(())
        } else {
            toolchain::write_module(self.output.as_deref(), write)
        }
    }

    /// What `--validate` has to say. A failure leaves its reproducer.
    fn verdicts(&self, document: &Document, build: &Build) -> String {
        if !self.validate || !build.succeeded() && build.judgements.is_empty() {
            return String::new();
        }
        validate::reproduce(document, build, self.reproducer.as_deref())
            + &validate::summary(build, self.remarks)
    }

    fn measurements(&self, document: &Document, build: &Build, counts: QueryCounts) -> String {
        let mut text = String::new();
        if self.stats {
            text += &reports::statistics(build);
            text += &reports::queries(counts, document.entity_count(), !self.disable_output);
        }
        if self.time_passes {
            text += &reports::times(build);
        }
        text
    }
}
