//! `phiral cc`.

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::Args;
use phiral_engine::{Document, Job, Options, Registry};
use phiral_toolchain::{Incremental, Launch, Passes};

use super::opt::Transform;
use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::output::say;
use crate::passes::idle_notes;
use crate::toolchain;

#[derive(Args)]
#[command(after_help = "Example:\n  make CC=\"phiral cc -passes=mem2reg,dce --incremental clang\"")]
pub(crate) struct Cc {
    #[command(flatten)]
    transform: Transform,

    /// Compile only the parts of a file that changed; the rest come from PHIRAL_CACHE_DIR
    #[arg(long, help_heading = "Incremental builds")]
    incremental: bool,

    /// The most units of one file [default: by its size, up to 64]
    #[arg(long, value_name = "N", requires = "incremental", help_heading = "Incremental builds")]
    units: Option<NonZeroUsize>,

    /// The most that the cache may hold, such as `500MB`
    #[arg(long, value_name = "SIZE", default_value = "2GB", value_parser = bytes)]
    #[arg(help_heading = "Incremental builds")]
    cache_size: u64,

    /// The most threads and compilers at once [default: as the jobserver allows, else the cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// The compiler
    #[arg(value_name = "COMPILER")]
    compiler: OsString,

    /// Its arguments
    #[arg(value_name = "ARGS")]
    arguments: Vec<OsString>,
}

fn bytes(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::parse_size(text)
}

impl Cc {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let toolchain = toolchain::installed().ok_or_else(|| {
            Failure::usage("this executable has no toolchain: see `phiral_cli::main_with`")
        })?;
        let registry = plugins.registry()?;
        let job = self.transform.job(&registry, Self::augment_args)?;
        let passes: Passes<'_> = &|source, text| {
            let after = self.run_passes(&registry, &job, toolchain.language(), source, text);
            after.map_err(Failure::report).ok()
        };
        let launch = Launch {
            compiler: &self.compiler,
            arguments: &self.arguments,
            passes: (!job.pipeline.is_empty()).then_some(passes),
            replaces_optimizer: job.pipeline.has_outside_pass(),
            incremental: self.incremental.then_some(Incremental {
                units: self.units,
                jobs: self.jobs,
                cache_size: self.cache_size,
            }),
            remarks: self.transform.remarks,
            stats: self.transform.stats,
        };
        toolchain.launch(&launch).map_err(Failure::Error)
    }

    fn run_passes(
        &self,
        registry: &Registry,
        job: &Job,
        language: &str,
        source: &str,
        text: Vec<u8>,
    ) -> Outcome<Vec<u8>> {
        let mut options = Options::default();
        options.threads = self.jobs.map_or(0, usize::from);
        options.single_use = job.checker.is_none();
        let mut document = Document::new(registry, language, text, &options)?;
        document.set_job(job.clone()).map_err(Failure::usage)?;
        let (build, transform) = (document.build(), &self.transform);
        say(transform.passes.observations(&build));
        let mut report = transform.diagnostics(&format!("<IR of {source}>"), &document, &build);
        // In a whole build, many files have nothing for some pass.
        if transform.remarks {
            report += &idle_notes(&build.idle_passes);
        }
        report += &transform.verdicts(&document, &build);
        if !build.succeeded() {
            return Err(Failure::Diagnostics(report));
        }
        say(report + &transform.measurements(&document, &build, document.take_query_counts(), true));
        let mut after = Vec::new();
        build.write_to(&mut after).map_err(|error| Failure::Error(error.to_string()))?;
        Ok(after)
    }
}

/// Puts `--` before the compiler of `phiral cc`, so that none of its arguments is taken for ours.
pub(crate) fn end_own_options(command: &clap::Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let options = || command.find_subcommand("cc").into_iter().chain([command]);
    let takes_next_word = |word: &str| {
        let name = word.trim_start_matches('-');
        options().flat_map(clap::Command::get_arguments).any(|option| {
            let is_named = option.get_short().is_some_and(|it| name.chars().eq([it]))
                || option.get_long() == Some(name)
                || option.get_all_aliases().is_some_and(|all| all.contains(&name));
            is_named && option.get_action().takes_values() && !option.is_require_equals_set()
        })
    };
    let (mut at, mut is_in_cc) = (1, false);
    while let Some(word) = words.get(at).map(|it| it.to_string_lossy()).filter(|it| it != "--") {
        if word.starts_with('-') {
            at += usize::from(takes_next_word(&word));
        } else if is_in_cc {
            words.insert(at, "--".into());
            break;
        } else if word == "cc" {
            is_in_cc = true;
        } else {
            break;
        }
        at += 1;
    }
    words
}
