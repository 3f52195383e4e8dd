//! The search: for each kind of part, try to take out all of them, then halves, then quarters, and so
//! on. Rounds stay coarse while they gain much, since a try costs as much as the file is large.
//!
//! The pass `shrink` makes the candidates, so each has been verified. Of those that are tried together
//! the first to hold wins, so the result does not depend on how many that are.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::path::Path;

use phiral_engine::{Build, Document, Job, Options, Pipeline};

use super::trial::{Test, Trials};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

const PASS: &str = "shrink";

/// Each result must be less than the one before, so the search ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size {
    pub(super) lines: usize,
    bytes: usize,
}

impl Size {
    pub(super) fn of(text: &[u8]) -> Self {
        let lines = text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        Self { lines: lines.count(), bytes: text.len() }
    }
}

pub(super) struct Search<'a> {
    best: Document,
    /// That of the best as it is printed, which all candidates are.
    size: Size,
    options: Options,
    trials: Trials,
    /// The hashes of the candidates of which the test does not hold.
    refused: HashSet<u64>,
    hasher: RandomState,
    output: &'a Path,
    progress: Progress,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        best: Document,
        options: Options,
        trials: Trials,
        output: &'a Path,
    ) -> Outcome<Self> {
        let (size, (refused, hasher)) = (Size::of(&best.build().output()), Default::default());
        let progress = Progress::start();
        let search = Self { best, size, options, trials, refused, hasher, output, progress };
        search.save().map(|()| search)
    }

    pub(super) fn run(mut self) -> Outcome<(Size, Trials)> {
        let (kinds, mut most_runs) = (self.count(usize::MAX, "kinds")?, 2);
        loop {
            self.shrink_pipeline()?;
            let (before, mut is_exhaustive) = (self.size, true);
            for kind in 0..kinds {
                is_exhaustive &= self.shrink_kind(kind, most_runs)?;
            }
            if is_exhaustive && self.size == before {
                return Ok((Size::of(self.best.text()), self.trials));
            } else if self.size.bytes > before.bytes / 4 * 3 {
                most_runs = most_runs.saturating_mul(2);
            }
        }
    }

    fn shrink_pipeline(&mut self) -> Outcome<()> {
        let Test::Fails(mut best) = self.trials.test.clone() else { return Ok(()) };
        for position in (0..best.pipeline.names().count()).rev() {
            let mut shorter = best.clone();
            shorter.pipeline = best.pipeline.without(position);
            self.trials.test = Test::Fails(shorter.clone());
            if self.trials.first_to_hold(&[self.best.text()])?.is_some() {
                best = shorter;
                self.refused.clear();
            }
        }
        self.trials.test = Test::Fails(best);
        Ok(())
    }

    /// Halves the runs that it tries, until there would be more than `most_runs`. Returns
    /// whether it came down to single parts.
    fn shrink_kind(&mut self, kind: usize, most_runs: usize) -> Outcome<bool> {
        let (mut length, mut parts) = (usize::MAX, self.count(kind, "parts")?);
        while length > 1 {
            length = length.div_ceil(2).min(parts);
            if parts > length.saturating_mul(most_runs) {
                return Ok(false);
            }
            // From the end, so that taking parts out does not move those that are yet to be tried.
            let (mut end, before) = (parts, self.size);
            while end > 0 {
                end = self.try_before(kind, end, length)?;
            }
            if self.size != before {
                parts = self.count(kind, "parts")?;
            }
        }
        Ok(true)
    }

    /// Tries to take out a few runs of `length` parts before `end`, each alone. Returns where the
    /// next should end.
    fn try_before(&mut self, kind: usize, mut end: usize, length: usize) -> Outcome<usize> {
        let mut candidates: Vec<(usize, Vec<u8>)> = Vec::new();
        while end > 0 && candidates.len() < self.trials.width {
            let start = end.saturating_sub(length);
            let text = self.candidate(kind, start..end)?;
            candidates.extend(text.map(|text| (start, text)));
            end = start;
        }
        let texts: Vec<&[u8]> = candidates.iter().map(|(_, text)| &text[..]).collect();
        let winner = self.trials.first_to_hold(&texts)?;
        let losers = &texts[..winner.unwrap_or(texts.len())];
        self.refused.extend(losers.iter().map(|text| self.hasher.hash_one(text)));
        if let Some((start, text)) = winner.map(|winner| candidates.swap_remove(winner)) {
            self.adopt(text)?;
            end = start;
        }
        self.progress.now(format!("{} lines after {} tries", self.size.lines, self.trials.count));
        Ok(end)
    }

    /// The best without these parts, if that is valid, smaller and new.
    fn candidate(&mut self, kind: usize, parts: Range<usize>) -> Outcome<Option<Vec<u8>>> {
        let build = self.shrink(kind, parts, true)?;
        let is_worth_trying = |text: &Vec<u8>| {
            Size::of(text) < self.size && !self.refused.contains(&self.hasher.hash_one(&text[..]))
        };
        Ok(build.succeeded().then(|| build.output()).filter(is_worth_trying))
    }

    fn adopt(&mut self, text: Vec<u8>) -> Outcome<()> {
        let next = Document::new(self.best.registry(), self.best.language(), text, &self.options)?;
        if !next.diagnostics().iter().any(|it| it.is_error()) {
            (self.size, self.best) = (Size::of(next.text()), next);
            self.save()?;
        }
        Ok(())
    }

    fn save(&self) -> Outcome<()> {
        crate::toolchain::write_module(Some(self.output), |out| out.write_all(self.best.text()))
    }

    fn count(&mut self, kind: usize, statistic: &str) -> Outcome<usize> {
        let counts = self.shrink(kind, 0..0, false)?.statistics;
        Ok(counts.get(&(PASS.to_owned(), statistic.to_owned())).map_or(0, |&count| count as usize))
    }

    fn shrink(&mut self, kind: usize, parts: Range<usize>, prints: bool) -> Outcome<Build> {
        let pipeline = format!("{PASS}<kind={kind};from={};to={}>", parts.start, parts.end);
        let mut job = Job::default();
        job.pipeline = Pipeline::parse(&pipeline, self.best.registry()).map_err(Failure::usage)?;
        job.disable_output = !prints;
        self.best.set_job(job)?;
        Ok(self.best.build())
    }
}
