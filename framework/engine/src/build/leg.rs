//! [`Leg`]: as many stages as a unit can go through without waiting for any other.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use phiral_sdk::Name;

use crate::database::Database;
use crate::db::Db;
use crate::printed::Printed;
use crate::queries::ahead::go_ahead;
use crate::queries::call_graph::callees;
use crate::queries::module_stage::outline;
use crate::queries::numbering::fresh_symbols_in;
use crate::queries::print::printed;
use crate::queries::source::{parsed, verified};
use crate::queries::stage::{outcome, release, set_aside};
use crate::record::{Counts, Record};
use crate::version::{Unit, Version};
use crate::workers::Workers;

const MOST_BYTES_IN_A_RUN: usize = 96 << 10;
const RUNS_PER_THREAD: usize = 32;
/// A pass on symbols takes about as long as finishing one in so many functions.
const SHARE_HELD_BACK: usize = 16;

/// What is to be done with each unit, once it has come to a version.
#[derive(Clone, Copy)]
pub(super) enum Then {
    Nothing,
    FindCallees,
    Outline,
    Print(Name),
}

pub(super) struct Leg {
    pub(super) stages: RangeInclusive<usize>,
    /// What the last of those leaves.
    pub(super) version: Version,
    pub(super) then: Then,
    /// Whether nothing will need the IR afterwards.
    pub(super) is_end: bool,
}

/// What has come of a run of units.
#[derive(Default)]
pub(super) struct Arrival {
    /// The verifier's findings stand for stage 0.
    pub(super) by_stage: Vec<Gathered>,
    pub(super) printed: Vec<(Unit, Arc<Printed>)>,
}

/// The records of one stage. Most have only numbers, which the thread that made them adds up soonest.
#[derive(Default)]
pub(super) struct Gathered {
    pub(super) counts: Counts,
    /// Those that have more to say.
    pub(super) records: Vec<(Unit, Arc<Record>)>,
}

impl Leg {
    /// Takes `units` through it on all threads.
    pub(super) fn run(&self, db: &Database, workers: &Workers, units: &[Unit]) -> Vec<Arrival> {
        let (runs, started) = (runs(db, units, workers.count()), AtomicUsize::new(0));
        let held_back = if workers.count() > 1 { runs.len() / SHARE_HELD_BACK } else { 0 };
        let work = |db: &Database, run: &&[Unit]| {
            let is_late = started.fetch_add(1, Ordering::Relaxed) + held_back >= runs.len();
            self.advance(db, run, is_late)
        };
        workers.map(db, &runs, work)
    }

    /// Takes a run through one stage after another. Its IR stays in the processor's cache, and so
    /// does the code of each stage, which one small function would hardly use.
    fn advance(&self, db: &Database, run: &[Unit], is_late: bool) -> Arrival {
        let (version, mut found, mut sound) = (self.version, Arrival::default(), Vec::new());
        for stage in self.stages.clone() {
            if stage == 0 {
                run.iter().filter_map(|unit| unit.entity()).for_each(|it| _ = parsed(db, it));
            }
            let mut gathered = Gathered::default();
            sound.clear();
            for &unit in run {
                let (record, is_sound) = result_of(db, version.after(stage), unit);
                sound.extend(is_sound.then_some(unit));
                let Some(record) = record else { continue };
                gathered.counts.add(&record.counts);
                gathered.records.extend(record.has_more_than_counts().then_some((unit, record)));
            }
            found.by_stage.push(gathered);
        }
        if let Then::Outline = self.then {
            sound.iter().for_each(|&unit| _ = outline(db, version, unit));
        }
        for unit in sound {
            // Such a document has no query for a first stage without passes, to count itself.
            if !db.constants().keeps_ir && self.stages.contains(&1) {
                db.constants().executions.count_transform(unit);
            }
            match self.then {
                Then::Nothing => {}
                Then::FindCallees => _ = callees(db, version, unit),
                Then::Outline if go_ahead(db, version, unit, is_late) => continue,
                Then::Outline => {}
                // Its names are not final until all units are here.
                Then::Print(_)
                    if !db.constants().fresh.is_empty()
                        && !fresh_symbols_in(db, version, unit).is_empty() =>
                {
                    continue;
                }
                Then::Print(format) => {
                    found.printed.push((unit, printed(db, version, unit, format)))
                }
            }
            if self.is_end {
                release(db, version, unit);
            } else {
                set_aside(db, version, unit);
            }
        }
        found
    }
}

/// What the stage that leaves `version` has recorded, and whether `unit` has come so far without an error.
fn result_of(db: &Database, version: Version, unit: Unit) -> (Option<Arc<Record>>, bool) {
    match unit {
        Unit::Read(entity) if version.stages == 0 => {
            let read = verified(db, entity);
            let findings = read.findings.0.clone();
            let record = || Arc::new(Record { findings, ..Record::default() });
            ((!read.findings.0.is_empty()).then(record), read.is_sound())
        }
        _ => {
            let outcome = outcome(db, version, unit);
            (outcome.record.clone(), !outcome.has_failed)
        }
    }
}

/// Groups neighbours into runs: long ones, but enough of them to keep `threads` equally busy.
fn runs<'a>(db: &Database, units: &'a [Unit], threads: usize) -> Vec<&'a [Unit]> {
    let size = |unit: &Unit| unit.entity().map_or(0, |entity| entity.source(db).range.len());
    let total: usize = units.iter().map(size).sum();
    let share = if threads == 1 { total } else { total / (threads * RUNS_PER_THREAD) };
    let (most, stretch) = (share.min(MOST_BYTES_IN_A_RUN), total / threads + 1);
    let (mut bytes, mut passed) = (0, 0);
    let goes_on = |last: &Unit, next: &Unit| {
        (bytes, passed) = (bytes + size(last), passed + size(last));
        // Runs get short where a thread's stretch ends, so that all threads finish together.
        let left = if threads == 1 { usize::MAX } else { stretch - passed % stretch };
        let has_room = bytes + size(next) <= most.min(left / 2);
        bytes *= usize::from(has_room);
        has_room
    };
    units.chunk_by(goes_on).collect()
}
