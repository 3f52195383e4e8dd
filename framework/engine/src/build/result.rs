//! [`Build`]: the output of a job.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, IoSlice, Write};
use std::sync::Arc;
use std::time::Duration;

use phiral_sdk::Name;
use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::printed::Printed;
use crate::record::{Change, Counts, Dump, Judgement, NumberedRun, Record};

/// The output of a job, and all that was said on the way. A cache hit says the same again.
///
/// What passes did is listed by stage, then by function, then in the order of the passes.
#[derive(Default)]
#[non_exhaustive]
pub struct Build {
    /// Errors, warnings and remarks, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// What passes have counted, by pass and statistic.
    pub statistics: BTreeMap<(String, String), u64>,
    /// The time of each pass, summed over all threads, if the job asks for it.
    pub times: BTreeMap<String, Duration>,
    /// What each pass changed, if the job asks for it.
    pub changes: Vec<Change>,
    /// The IR before and after the passes that the job names.
    pub dumps: Vec<Dump>,
    /// What the job's checker said of each change.
    pub judgements: Vec<Judgement>,
    /// Each run of a pass in the order of their numbers, if the job has a limit for bisecting.
    pub numbered_runs: Vec<NumberedRun>,
    /// The passes that had nothing to run on in the whole file.
    pub idle_passes: Vec<IdlePass>,
    pub(super) pieces: Vec<Piece>,
    /// What is yet to go into `statistics`. Nearly every function adds to it.
    counts: FxHashMap<(Name, Name), u64>,
}

/// A pass that never ran.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct IdlePass {
    /// Its name.
    pub pass: String,
    /// What it runs on, as in "found no function of the dialect `ll`".
    pub looked_for: String,
    /// How many of those it found, all of which ask not to be optimized.
    pub spared: usize,
}

/// A stretch of the output.
#[derive(Clone)]
pub(super) struct Piece {
    /// What separates it from the one before.
    pub(super) separator: &'static [u8],
    pub(super) printed: Arc<Printed>,
    /// Which half of a container's frame it is, if not the whole text.
    pub(super) half: Option<usize>,
}

/// Writes many small pieces at a time.
fn write_pieces(pieces: &[Piece], out: &mut dyn Write) -> io::Result<()> {
    let mut pending = Vec::new();
    for Piece { separator, printed, half } in pieces {
        pending.push(*separator);
        let text = half.map_or(&printed.text, |it| &printed.frame[it]);
        match text.as_plain() {
            Some(parts) => pending.extend(parts),
            None => {
                write_parts(&std::mem::take(&mut pending), out)?;
                text.write_to(out)?;
            }
        }
    }
    write_parts(&pending, out)
}

fn write_parts(parts: &[&[u8]], out: &mut dyn Write) -> io::Result<()> {
    const MOST_PER_CALL: usize = 1024;
    let filled = parts.iter().filter(|part| !part.is_empty());
    let mut parts: Vec<_> = filled.map(|part| IoSlice::new(part)).collect();
    for mut rest in parts.chunks_mut(MOST_PER_CALL) {
        while !rest.is_empty() {
            match out.write_vectored(rest) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut rest, written),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(())
}

pub(super) fn text_of(pieces: &[Piece]) -> Vec<u8> {
    let mut text = Vec::new();
    write_pieces(pieces, &mut text).expect("a vector takes all that is written");
    text
}

impl Build {
    /// Whether there is no error. If there is one, there is no output.
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Writes the output. That takes less memory than [`output`](Self::output).
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        write_pieces(&self.pieces, out)
    }

    /// The output in one piece.
    pub fn output(&self) -> Vec<u8> {
        text_of(&self.pieces)
    }

    pub(super) fn add_statistics(&mut self, counts: &Counts) {
        for &(key, count) in &counts.statistics {
            *self.counts.entry(key).or_default() += count;
        }
    }

    /// Takes in all of `record` but its findings and its counts.
    pub(super) fn add_record(&mut self, record: &Record) {
        for (pass, time) in &record.times {
            *self.times.entry(pass.clone()).or_default() += *time;
        }
        self.changes.extend_from_slice(&record.changes);
        self.dumps.extend_from_slice(&record.dumps);
        self.judgements.extend_from_slice(&record.judgements);
        self.numbered_runs.extend_from_slice(&record.numbered_runs);
    }

    pub(super) fn settle_statistics(&mut self) {
        let spelled = |name: Name| String::from_utf8_lossy(name.as_bytes()).into_owned();
        for ((pass, statistic), count) in self.counts.drain() {
            *self.statistics.entry((spelled(pass), spelled(statistic))).or_default() += count;
        }
    }

    /// Takes in the build of the rest of the pipeline, and its output.
    pub(super) fn append(&mut self, later: Self) {
        self.diagnostics.extend(later.diagnostics);
        for (key, count) in later.statistics {
            *self.statistics.entry(key).or_default() += count;
        }
        for (pass, time) in later.times {
            *self.times.entry(pass).or_default() += time;
        }
        self.changes.extend(later.changes);
        self.dumps.extend(later.dumps);
        self.judgements.extend(later.judgements);
        self.numbered_runs.extend(later.numbered_runs);
        self.idle_passes.extend(later.idle_passes);
        self.pieces = later.pieces;
    }
}
