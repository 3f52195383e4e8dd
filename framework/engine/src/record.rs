//! What is observed while passes run. It is kept with their result, so a cache hit says it again.

use std::time::Duration;

use phiral_ir::{Finding, Report};
use phiral_sdk::{Attr, Name};

use crate::job::Verdict;
use crate::pipeline::Step;

/// The text of a function after a pass that changed it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The position of the pass in the pipeline.
    pub step: usize,
    /// Its name.
    pub pass: String,
    /// The function's name without its sigil; none after a module pass.
    pub function: Option<String>,
    /// In the document's own format.
    pub text: Vec<u8>,
    /// The same before the pass.
    pub before: Vec<u8>,
}

/// The text of a function before or after a pass, whether or not that changed it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Dump {
    /// The pass.
    pub pass: String,
    /// Whether the pass has run.
    pub is_after: bool,
    /// The function's name without its sigil; none for a module pass.
    pub function: Option<String>,
    /// In the document's own format.
    pub text: Vec<u8>,
}

/// What the job's checker said of one change.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The pass.
    pub pass: String,
    /// The pass with its options, as a pipeline has it.
    pub invocation: String,
    /// The function's name without its sigil.
    pub function: String,
    /// The answer.
    pub verdict: Verdict,
}

/// One run of a pass, as [`Job::bisect_limit`](crate::Job::bisect_limit) counts them.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct NumberedRun {
    /// From 1 on.
    pub number: usize,
    /// The pass.
    pub pass: String,
    /// The function's name without its sigil; none for a module pass.
    pub function: Option<String>,
    /// Whether it was past the limit.
    pub is_skipped: bool,
}

/// How many ops a step could have run on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub(crate) targets: usize,
    /// Those among them that ask not to be optimized.
    pub(crate) spared: usize,
}

/// The part of a [`Record`] that adds up.
#[derive(Default)]
pub(crate) struct Counts {
    /// For each step of the stage.
    pub(crate) reach: Vec<Reach>,
    /// By pass and name.
    pub(crate) statistics: Vec<((Name, Name), u64)>,
}

impl Counts {
    pub(crate) fn add(&mut self, more: &Self) {
        self.reach.resize(self.reach.len().max(more.reach.len()), Reach::default());
        for (all, more) in self.reach.iter_mut().zip(&more.reach) {
            (all.targets, all.spared) = (all.targets + more.targets, all.spared + more.spared);
        }
        self.statistics.extend(&more.statistics);
    }
}

/// Of one stage, on one unit or on the whole module.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) findings: Vec<Finding>,
    pub(crate) declarations: Vec<Attr>,
    pub(crate) counts: Counts,
    pub(crate) times: Vec<(String, Duration)>,
    pub(crate) changes: Vec<Change>,
    pub(crate) dumps: Vec<Dump>,
    pub(crate) judgements: Vec<Judgement>,
    pub(crate) numbered_runs: Vec<NumberedRun>,
    pub(crate) is_changed: bool,
}

impl Record {
    pub(crate) fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    pub(crate) fn has_more_than_counts(&self) -> bool {
        let Self {
            findings,
            declarations,
            times,
            changes,
            dumps,
            judgements,
            numbered_runs,
            counts: _,
            is_changed: _,
        } = self;
        let said = [findings.len(), declarations.len(), times.len(), changes.len(), dumps.len()];
        said != [0; _] || !judgements.is_empty() || !numbered_runs.is_empty()
    }

    /// Takes in what the pass of `step` has reported.
    pub(crate) fn add_report(&mut self, step: &Step, report: Report) {
        let name = &step.pass.name;
        let signed = |finding: Finding| match finding.is_error() {
            true => finding,
            false => Finding { message: format!("{} [{name}]", finding.message), ..finding },
        };
        self.findings.extend(report.findings.into_iter().map(signed));
        if !report.counts.is_empty() {
            let pass = Name::new(name);
            self.counts
                .statistics
                .extend(report.counts.iter().map(|&(it, count)| ((pass, it), count)));
        }
    }

    /// Gives a run of `pass` the number `number`, and says whether it is within `limit`.
    pub(crate) fn admit(
        &mut self,
        number: usize,
        limit: usize,
        pass: &str,
        function: Option<String>,
    ) -> bool {
        let is_skipped = number > limit;
        self.numbered_runs.push(NumberedRun {
            number,
            pass: pass.to_owned(),
            function,
            is_skipped,
        });
        !is_skipped
    }
}
