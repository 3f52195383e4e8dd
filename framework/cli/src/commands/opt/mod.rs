//! `phiral opt`.

mod changes;
mod expectations;
mod reports;
mod testing;
mod transform;
mod validate;
mod watch;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use phiral_engine::{Build, Document, Job, QueryCounts, Registry};

pub(crate) use self::transform::Transform;

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::say;
use crate::passes::idle_notes;
use crate::progress::Progress;
use crate::toolchain;

#[derive(Args)]
#[command(after_help = "Example:\n  phiral opt -passes=mem2reg,cse,sink-operands,dce x.ll -o y.ll")]
pub(crate) struct Opt {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    transform: Transform,

    /// Write here, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// The syntax to print: ll, mir, mlir or generic [default: the input's]
    #[arg(long, value_name = "SYNTAX")]
    emit: Option<String>,

    /// The same as `--emit=generic`
    #[arg(long, conflicts_with = "emit")]
    mlir_print_op_generic: bool,

    /// Print text; accepted for scripts written for LLVM's opt, as phiral always does
    #[arg(short = 'S')]
    text: bool,

    /// Print no IR
    #[arg(long)]
    disable_output: bool,

    /// Build again whenever the file or a loaded plugin changes, reusing what the change left alone
    #[arg(long, conflicts_with = "Testing")]
    watch: bool,

    #[command(flatten)]
    testing: testing::Testing,
}

impl Opt {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        if self.watch {
            return self.watch(plugins);
        }
        let prepare = || {
            let registry = self.input.registry(plugins)?;
            Ok((self.job(&registry)?, registry))
        };
        if self.testing.is_wanted() {
            let (job, registry) = prepare()?;
            return self.test(&registry, &job);
        }
        let ((job, registry), text) = self.input.read_after(prepare)?;
        let mut options = self.input.options();
        options.single_use = job.checker.is_none();
        let progress = Progress::start();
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
        let mut job = self.transform.job(registry, Self::augment_args)?;
        job.emit = self.mlir_print_op_generic.then(|| "generic".to_owned()).or(self.emit.clone());
        job.disable_output = self.disable_output;
        Ok(job)
    }

    /// Shows the reports that were asked for, and writes the output unless there is an error.
    fn deliver(&self, document: &Document, build: &Build, counts: QueryCounts) -> Outcome<()> {
        let transform = &self.transform;
        say(transform.passes.observations(build));
        let report = transform.diagnostics(&self.input.name(), document, build)
            + &idle_notes(&build.idle_passes)
            + &transform.verdicts(document, build);
        self.conclude(report, build.succeeded(), |out| build.write_to(out))?;
        say(transform.measurements(document, build, counts, !self.disable_output));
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
}
