//! The search: for each kind of part, try to take out all of them, then halves, then quarters, and so
//! on. Definitions go first and rounds stay coarse while they gain much, since a try costs as much
//! as the file is large.
//!
//! Of the candidates that are tried together the first to hold wins, so the result does not depend
//! on how many that are.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::candidates::{Attempt, Best, Kind, Size};
use super::trial::{Test, Trials};
use crate::failure::Outcome;
use crate::progress::Progress;

/// Each pass, with how many runs the parts of one of its kinds are cut into in the first round.
const PASSES: [(&str, usize); 2] = [("shrink-symbols", 16), ("shrink", 8)];

/// The definitions that nothing names, of which any gain may leave more.
const UNNAMED: Kind = Kind { pass: "shrink-symbols", number: 2 };

pub(super) struct Search<'a> {
    best: Best,
    trials: Trials,
    /// The hashes of the candidates of which the test does not hold.
    refused: HashSet<u64>,
    hasher: RandomState,
    output: &'a Path,
    progress: Progress,
}

impl<'a> Search<'a> {
    pub(super) fn new(best: Best, trials: Trials, output: &'a Path) -> Outcome<Self> {
        let (refused, hasher) = Default::default();
        let search = Self { best, trials, refused, hasher, output, progress: Progress::start() };
        search.save().map(|()| search)
    }

    pub(super) fn run(mut self) -> Outcome<(Size, Trials)> {
        let mut fineness: usize = 1;
        loop {
            self.shrink_pipeline()?;
            let (before, mut is_exhaustive) = (self.best.size, true);
            for (pass, most_runs) in PASSES {
                is_exhaustive &= self.shrink_by(pass, most_runs.saturating_mul(fineness))?;
            }
            if is_exhaustive && self.best.size == before {
                return Ok((Size::of(self.best.text()), self.trials));
            } else if self.best.size.bytes > before.bytes / 4 * 3 {
                fineness = fineness.saturating_mul(2);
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

    /// Goes through the kinds of `pass`. Returns whether each came down to single parts.
    fn shrink_by(&mut self, pass: &'static str, most_runs: usize) -> Outcome<bool> {
        let (mut kind, mut kinds, mut is_exhaustive) = (Kind { pass, number: 0 }, 1, true);
        while kind.number < kinds {
            let (before, all) = (self.best.size, self.best.without(kind, 0..usize::MAX)?);
            kinds = all.kinds;
            is_exhaustive &= self.try_then_bisect(kind, all, most_runs)?;
            if self.best.size != before && pass != UNNAMED.pass {
                let has_gained_much = self.best.size.bytes < before.bytes / 8 * 7;
                let all = self.best.without(UNNAMED, 0..usize::MAX)?;
                self.try_then_bisect(UNNAMED, all, if has_gained_much { most_runs } else { 0 })?;
            }
            kind.number += 1;
        }
        Ok(is_exhaustive)
    }

    /// `all` lacks every part of `kind`.
    fn try_then_bisect(&mut self, kind: Kind, all: Attempt, most_runs: usize) -> Outcome<bool> {
        let most_runs =
            if all.parts <= most_runs.saturating_mul(4) { all.parts } else { most_runs };
        Ok(all.parts == 0
            || all.is_same
            || self.try_one(all.text)?
            || self.bisect(kind, all.parts, most_runs)?)
    }

    /// Halves the runs that it tries, until there would be more than `most_runs`. Returns
    /// whether it came down to single parts.
    fn bisect(&mut self, kind: Kind, mut parts: usize, most_runs: usize) -> Outcome<bool> {
        let mut length = parts;
        while length > 1 {
            length = length.div_ceil(2).min(parts);
            if parts > length.saturating_mul(most_runs) {
                return Ok(false);
            }
            // From the end, so that taking parts out does not move those that are yet to be tried.
            let (mut end, before) = (parts, self.best.size);
            while end > 0 {
                end = self.try_before(kind, end, length)?;
            }
            if self.best.size != before {
                parts = self.best.count(kind)?;
            }
        }
        Ok(true)
    }

    /// Tries to take out a few runs of `length` parts before `end`, each alone. Returns where the
    /// next should end.
    fn try_before(&mut self, kind: Kind, mut end: usize, length: usize) -> Outcome<usize> {
        let (mut starts, mut texts) = (Vec::new(), Vec::new());
        while end > 0 && texts.len() < self.trials.width {
            let start = end.saturating_sub(length);
            if let Some(text) = self.best.without(kind, start..end)?.text
                && self.is_worth_trying(&text)?
            {
                starts.push(start);
                texts.push(text);
            }
            end = start;
        }
        Ok(self.try_all(texts)?.map_or(end, |winner| starts[winner]))
    }

    fn is_worth_trying(&self, text: &[u8]) -> Outcome<bool> {
        Ok(!self.refused.contains(&self.hasher.hash_one(text)) && self.best.is_readable(text)?)
    }

    /// Says whether `text` has become the best.
    fn try_one(&mut self, text: Option<Vec<u8>>) -> Outcome<bool> {
        let before = self.best.size;
        if let Some(text) = text
            && self.is_worth_trying(&text)?
        {
            self.try_all(vec![text])?;
        }
        Ok(self.best.size != before)
    }

    /// Adopts the first of which the test holds, and returns its position.
    fn try_all(&mut self, mut texts: Vec<Vec<u8>>) -> Outcome<Option<usize>> {
        let borrowed: Vec<&[u8]> = texts.iter().map(Vec::as_slice).collect();
        let winner = self.trials.first_to_hold(&borrowed)?;
        let losers = &borrowed[..winner.unwrap_or(texts.len())];
        self.refused.extend(losers.iter().map(|&text| self.hasher.hash_one(text)));
        if let Some(winner) = winner
            && self.best.adopt(texts.swap_remove(winner))?
        {
            self.save()?;
        }
        let (lines, tries) = (self.best.size.lines, self.trials.count);
        self.progress.now(format!("{lines} lines after {tries} tries"));
        Ok(winner)
    }

    fn save(&self) -> Outcome<()> {
        crate::toolchain::write_module(Some(self.output), |out| out.write_all(self.best.text()))
    }
}
