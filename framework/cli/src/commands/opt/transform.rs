//! The options that run, check and report on passes, which `opt` and `cc` share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use phiral_engine::{Build, Diagnostic, Document, Job, QueryCounts, Registry, Severity};

use super::{reports, validate};
use crate::commands::prove::Solving;
use crate::failure::Outcome;
use crate::passes::{OwnOptions, PassOptions};

#[derive(Args)]
pub(crate) struct Transform {
    #[command(flatten)]
    pub(crate) passes: PassOptions,

    /// Prove or test that each pass keeps the meaning of each function, and fail if one does not
    #[arg(long, help_heading = "Checks")]
    validate: bool,

    /// Where to write a small file that shows a failed validation [default: a new temporary file]
    #[arg(long, value_name = "FILE", requires = "validate", help_heading = "Checks")]
    reproducer: Option<PathBuf>,

    #[command(flatten)]
    solving: Solving,

    /// Show what passes say they did, or why they did not
    #[arg(long, help_heading = "Reports, on standard error")]
    pub(crate) remarks: bool,

    /// Show what passes have counted, and how much work was done and reused
    #[arg(long, help_heading = "Reports, on standard error")]
    pub(crate) stats: bool,

    /// Show the time that each pass took
    #[arg(long, help_heading = "Reports, on standard error")]
    time_passes: bool,
}

impl Transform {
    pub(crate) fn job(&self, registry: &Registry, options: OwnOptions) -> Outcome<Job> {
        let mut job = self.passes.job(registry, options)?;
        job.time_passes = self.time_passes;
        if self.validate {
            job.checker = Some(Arc::new(validate::Validator { prover: self.solving.validator()? }));
        }
        Ok(job)
    }

    pub(super) fn shows(&self, diagnostic: &Diagnostic) -> bool {
        self.remarks || diagnostic.severity != Severity::Remark
    }

    /// The diagnostics that were asked for, as those of the file `name`.
    pub(crate) fn diagnostics(&self, name: &str, document: &Document, build: &Build) -> String {
        let shown: Vec<_> = build.diagnostics.iter().filter(|it| self.shows(it)).cloned().collect();
        document.render(name, &shown)
    }

    /// What `--validate` has to say. A failure leaves its reproducer.
    pub(crate) fn verdicts(&self, document: &Document, build: &Build) -> String {
        if !self.validate || !build.succeeded() && build.judgements.is_empty() {
            return String::new();
        }
        validate::reproduce(document, build, self.reproducer.as_deref())
            + &validate::summary(build, self.remarks)
    }

    pub(crate) fn measurements(
        &self,
        document: &Document,
        build: &Build,
        counts: QueryCounts,
        prints: bool,
    ) -> String {
        let mut text = String::new();
        if self.stats {
            text += &reports::statistics(build);
            text += &reports::queries(counts, document.entity_count(), prints);
        }
        if self.time_passes {
            text += &reports::times(build);
        }
        text
    }
}
