//! [`Build`]: a document through its job.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, IoSlice, Write};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use phiral_ir::{Body, Finding};
use phiral_sdk::Attr;
use rustc_hash::FxHashSet;

use crate::db::{Database, Db};
use crate::document::Placed;
use crate::queries::print::{Printed, output_format, print, printed};
use crate::queries::read::{parsed, verified};
use crate::queries::services::{Queries, Stage};
use crate::queries::transform::{final_body, release, transformed};
use crate::runner::Record;
use crate::whole_module::{WholeModule, sorted_declarations};
use crate::{Change, Diagnostic, Judgement, Snapshot, diagnostic};

/// The output of a job, and all that was said on the way. A cache hit says the same again.
#[derive(Default)]
#[non_exhaustive]
pub struct Build {
    /// Errors, warnings and remarks, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// What passes have counted, by pass and statistic.
    pub statistics: BTreeMap<(String, String), u64>,
    /// The time of each pass, summed over all threads, if the job asks for it.
    pub times: BTreeMap<String, Duration>,
    /// What each pass changed, if the job asks for it: by function, then in the order of the passes.
    pub changes: Vec<Change>,
    /// What the job's checker said of each change.
    pub judgements: Vec<Judgement>,
    /// Each piece of output, after what separates it from the one before.
    pieces: Vec<(&'static [u8], Arc<Printed>)>,
    declarations: Vec<Attr>,
    /// A broken plugin tends to fail in the same way on every function, which is said once.
    plugin_faults: FxHashSet<String>,
}

impl Build {
    /// Whether there is no error. If there is one, there is no output.
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Writes the output, many small pieces at a time.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        const MOST_PER_CALL: usize = 1024;
        let mut parts: Vec<_> =
            self.parts().filter(|part| !part.is_empty()).map(IoSlice::new).collect();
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

    /// The output in one piece.
    pub fn output(&self) -> Vec<u8> {
        self.parts().collect::<Vec<_>>().concat()
    }

    fn parts(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().flat_map(|(separator, piece)| {
            let [text, end] = piece.text.parts();
            [separator, text, end]
        })
    }

    fn add_findings(&mut self, findings: &[Finding], within: &Range<usize>) {
        let is_news =
            |it: &&Finding| !it.blames_plugin || self.plugin_faults.insert(it.message.clone());
        self.diagnostics
            .extend(findings.iter().filter(is_news).map(|it| Diagnostic::new(it, within)));
    }

    fn add_record(&mut self, record: &Record, within: &Range<usize>) {
        self.add_findings(&record.findings, within);
        for (pass, counts) in &record.statistics {
            for (statistic, count) in counts {
                *self.statistics.entry((pass.clone(), statistic.clone())).or_default() += count;
            }
        }
        for (pass, time) in &record.times {
            *self.times.entry(pass.clone()).or_default() += *time;
        }
        self.changes.extend_from_slice(&record.changes);
        self.judgements.extend_from_slice(&record.judgements);
        self.declarations.extend(&record.declarations);
    }
}

#[derive(Default)]
struct Outcome {
    findings: Vec<Finding>,
    record: Option<Arc<Record>>,
    printed: Option<Arc<Printed>>,
}

/// Groups neighbours into runs: long ones, but enough of them to keep `threads` equally busy.
fn runs(entities: &[Placed], threads: usize) -> Vec<&[Placed]> {
    const MOST_BYTES: usize = 256 << 10;
    const RUNS_PER_THREAD: usize = 32;
    let total = entities.last().map_or(0, |last| last.range().end);
    let share = if threads == 1 { total } else { total / (threads * RUNS_PER_THREAD) };
    let bytes = share.clamp(1, MOST_BYTES);
    entities.chunk_by(|first, next| first.start / bytes == next.range().end / bytes).collect()
}

/// Takes a run through one stage after another. Its IR stays in the processor's cache, and so
/// does the code of each stage, which one small function would hardly use.
fn build_run(db: &Database, run: &&[Placed]) -> Vec<Outcome> {
    run.iter().for_each(|placed| _ = parsed(db, placed.entity));
    let sound: Vec<_> = run.iter().filter(|it| verified(db, it.entity).is_sound()).collect();
    sound.iter().for_each(|placed| _ = transformed(db, placed.entity));
    run.iter().map(|placed| build_entity(db, placed)).collect()
}

fn build_entity(db: &Database, placed: &Placed) -> Outcome {
    let (entity, job) = (placed.entity, db.controls().job(db));
    let verified = verified(db, entity);
    let mut outcome = Outcome { findings: verified.findings.0.clone(), ..Outcome::default() };
    if verified.is_sound() {
        outcome.record.clone_from(&transformed(db, entity).record);
        if job.pipeline.stages().1.is_empty() {
            let prints =
                !job.disable_output && !outcome.record.as_ref().is_some_and(|it| it.has_errors());
            outcome.printed = prints.then(|| Arc::clone(printed(db, entity)));
            release(db, entity);
        }
    }
    outcome
}

impl Snapshot {
    /// Verifies, runs the job's pipeline, verifies again and prints.
    pub fn build(&self) -> Build {
        if !self.is_safe_to_transform() {
            return Build { diagnostics: self.diagnostics(), ..Build::default() };
        }
        let runs = runs(&self.entities, self.workers.count());
        let outcomes = self.workers.map(&self.db, &runs, build_run);
        let outcomes: Vec<Outcome> = outcomes.into_iter().flatten().collect();
        let mut build = Build::default();
        for (placed, outcome) in self.entities.iter().zip(&outcomes) {
            build.add_findings(&outcome.findings, &placed.range());
        }
        if build.succeeded() {
            self.finish(&mut build, outcomes);
        }
        diagnostic::tidy(&mut build.diagnostics);
        if !build.succeeded() {
            build.pieces.clear();
        }
        build
    }

    /// Passes trust the types and globals that they look up, so those are verified first.
    fn is_safe_to_transform(&self) -> bool {
        let is_sound = |db: &Database, placed: &Placed| {
            placed.has_body || verified(db, placed.entity).is_sound()
        };
        self.redefinitions.is_empty()
            && (self.db.controls().job(&self.db).pipeline.steps.is_empty()
                || self
                    .workers
                    .map(&self.db, &self.entities, is_sound)
                    .into_iter()
                    .all(|sound| sound))
    }

    fn finish(&self, build: &mut Build, outcomes: Vec<Outcome>) {
        let mut pieces = Vec::with_capacity(outcomes.len() + 1);
        for (placed, Outcome { record, printed, .. }) in self.entities.iter().zip(outcomes) {
            record.inspect(|record| build.add_record(record, &placed.range()));
            pieces.extend(
                printed.inspect(|printed| build.add_findings(&printed.findings, &placed.range())),
            );
        }
        if !build.succeeded() {
            return;
        }
        let declarations = sorted_declarations(std::mem::take(&mut build.declarations));
        let (job, everywhere) = (self.db.controls().job(&self.db), 0..self.text().len());
        let entities = self.entities.as_slice();
        let last_piece = match job.pipeline.stages().1 {
            [] if declarations.is_empty() || job.disable_output => None,
            [] => Some(self.workers.run(&self.db, |db| print_declarations(db, &declarations))),
            later_steps => self.workers.run(&self.db, |db| {
                let (module, records) = WholeModule::join(db, entities, final_body, &declarations)
                    .run(db, job, later_steps);
                records.iter().for_each(|record| build.add_record(record, &everywhere));
                (build.succeeded() && !job.disable_output)
                    .then(|| print(db, &module.body, 0, &module, &[]))
            }),
        };
        if let Some(piece) = last_piece {
            build.add_findings(&piece.findings, &everywhere);
            let after_functions = pieces
                .iter()
                .rposition(|piece| piece.has_function)
                .map_or(pieces.len(), |at| at + 1);
            pieces.insert(after_functions, Arc::new(piece));
        }
        let (format, mut above) = (output_format(&self.db), None);
        for piece in pieces {
            if let Some((first, last)) = piece.ends {
                let separator =
                    above.replace(last).map_or(&[][..], |above| format.separator(above, first));
                build.pieces.push((separator, piece));
            }
        }
    }
}

fn print_declarations(db: &Database, declarations: &[Attr]) -> Printed {
    let mut body = Body::with_capacity(declarations.len());
    declarations.iter().for_each(|&summary| body.declare(db.catalog(), summary, None));
    let services = Queries::of_module(db, Stage::Print);
    let context =
        phiral_ir::Context::reading(&body, db.catalog(), &services).with_declarations(declarations);
    if phiral_ir::verify(&context) {
        return print(db, &body, 0, &services, declarations);
    }
    let blame = |finding: Finding| Finding {
        message: format!("a pass has declared something invalid: {}", finding.message),
        ..finding
    };
    Printed {
        findings: context.take_report().findings.into_iter().map(blame).collect(),
        ..Printed::default()
    }
}
