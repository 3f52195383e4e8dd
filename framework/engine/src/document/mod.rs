//! [`Document`]: one file, split into entities that salsa tracks one by one.
//!
//! Splitting and the table of symbols are kept here, outside the queries, because both are
//! mended around an edit: a query could only compute them again from the whole text.

mod nesting;
mod placed;
mod slots;
mod split;

use std::ops::{Deref, Range};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use phiral_sdk::{Name, name};
use rustc_hash::FxHashMap;
use salsa::{Database as _, Setter};

pub(crate) use placed::Placed;

use crate::database::Database;
use crate::db::{Constants, Db, QueryCounts};
use crate::diagnostic::{self, Diagnostic};
use crate::entity::Entity;
use crate::error::Error;
use crate::job::Job;
use crate::queries::source::{outline, verified};
use crate::registry::Registry;
use crate::schedule::Schedule;
use crate::version::Plan;
use crate::workers::Workers;

/// Spans are 32-bit.
const MOST_BYTES: usize = u32::MAX as usize;
/// So small a text is built before more threads would have started.
const MOST_BYTES_ALONE: usize = 32 << 10;

/// How a [`Document`] works.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many threads run queries; 0 means one for each core. Results never depend on it.
    pub threads: usize,
    /// Lets go of each function's IR once a build has printed it. That saves time and most of the
    /// memory when the document is built once; asking more of it is still right, but slower.
    pub single_use: bool,
    /// What plugins read through `Ir::setting`, such as `mcpu`.
    pub settings: Vec<(String, String)>,
    /// The name of the file, and the line of it on which the text starts. With these, a module pass
    /// can ask where an op was written. With the setting `mlir-print-debuginfo` too, a parser can ask
    /// where its entity starts, and text that moves is then parsed again.
    pub source: Option<(String, usize)>,
}

/// What all snapshots of a document share, beside its database.
#[derive(Default)]
pub(crate) struct Side {
    pub(crate) options: Options,
    /// By the text of a pipeline.
    pub(crate) previews: Mutex<FxHashMap<String, Plan>>,
    pub(crate) downstream: Mutex<Option<Downstream>>,
}

/// What an outside pass made of the module in the last build.
pub(crate) struct Downstream {
    pub(crate) upstream: Arc<Schedule>,
    /// The number of its run, for bisecting.
    pub(crate) number: usize,
    pub(crate) input: Vec<u8>,
    pub(crate) document: Document,
}

/// One version of a [`Document`], to ask questions of.
///
/// A clone can go to another thread. An edit cancels the work of all clones and waits until they
/// are dropped, so use one inside [`unless_cancelled`](Self::unless_cancelled), and never keep one
/// on the thread that edits.
#[derive(Clone)]
pub struct Snapshot {
    text: Arc<Vec<u8>>,
    pub(crate) entities: Arc<Vec<Placed>>,
    pub(crate) redefinitions: Arc<Vec<Diagnostic>>,
    pub(crate) workers: Workers,
    pub(crate) side: Arc<Side>,
    // Last, so that an edit that waits for this handle to go finds the rest unshared.
    pub(crate) db: Database,
}

impl Snapshot {
    /// The text.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The name of its format.
    pub fn language(&self) -> &str {
        &self.db.constants().format.name
    }

    /// The plugins that it works with.
    pub fn registry(&self) -> &Registry {
        &self.db.constants().registry
    }

    /// What the parser and the verifier find in every entity, in the order of the text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let found = self.workers.map(&self.db, &self.entities, |db, placed| {
            let findings = verified(db, placed.entity).findings.0.iter();
            findings.map(|finding| placed.diagnose(finding)).collect::<Vec<_>>()
        });
        let mut all =
            found.into_iter().flatten().chain(self.redefinitions.iter().cloned()).collect();
        diagnostic::tidy(&mut all);
        all
    }

    /// How often each query has run since the last call.
    pub fn take_query_counts(&self) -> QueryCounts {
        self.db.constants().executions.take()
    }

    /// How many entities the text has.
    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    /// The position of the entity that holds the byte at `offset`, or of the last one.
    pub fn entity_at(&self, offset: usize) -> Option<usize> {
        let after = self.entities.partition_point(|placed| placed.start <= offset);
        (!self.entities.is_empty()).then(|| after.saturating_sub(1))
    }

    pub(crate) fn plan(&self) -> Plan {
        self.db.controls().plan(&self.db)
    }

    /// The result of `work`, or none if an edit to the document cancelled it.
    pub fn unless_cancelled<R>(self, work: impl FnOnce(&Self) -> R) -> Option<R> {
        salsa::Cancelled::catch(AssertUnwindSafe(|| work(&self))).ok()
    }
}

/// The text of one file, and all that is known of it. Questions go to its [`Snapshot`].
pub struct Document {
    current: Snapshot,
    spare_entities: Vec<Entity>,
    repeats: slots::Repeats,
}

impl Document {
    /// A document in the format `language`. What is wrong with `text` is no error here: it shows
    /// in the diagnostics.
    pub fn new(
        registry: &Registry,
        language: &str,
        text: Vec<u8>,
        options: &Options,
    ) -> Result<Self, Error> {
        let db = Database::new(Constants {
            format: registry.format(language)?.clone(),
            registry: registry.clone(),
            settings: options
                .settings
                .iter()
                .map(|(key, value)| (Name::new(key), Name::new(value)))
                .collect(),
            source: options.source.as_ref().map(|(file, line)| (Name::new(file), *line as u32)),
            keeps_ir: !options.single_use,
            controls: std::sync::OnceLock::new(),
            fresh: Default::default(),
            executions: Default::default(),
            head_start: Default::default(),
        });
        let (empty, entities, redefinitions) = Default::default();
        let current = Snapshot {
            text: empty,
            entities,
            redefinitions,
            workers: workers_for(text.len(), registry, options)?,
            side: Arc::new(Side { options: options.clone(), ..Side::default() }),
            db,
        };
        let mut document =
            Self { current, spare_entities: Vec::new(), repeats: Default::default() };
        document.workers.clone().enter(|| document.set_text(text))?;
        Ok(document)
    }

    /// Replaces the whole text. Entities whose text is the same keep all that is known of them.
    pub fn set_text(&mut self, text: Vec<u8>) -> Result<(), Error> {
        check_size(text.len())?;
        let (old, new_length) = (self.text(), text.len());
        let (prefix, suffix) = split::common_ends(old, &text);
        if prefix < old.len().max(new_length) {
            let replaced = prefix..old.len() - suffix;
            self.current.db.trigger_cancellation();
            self.current.text = Arc::new(text);
            self.mend(replaced, new_length - suffix - prefix);
        }
        Ok(())
    }

    /// Replaces the bytes in `range` by `replacement`.
    pub fn edit(&mut self, range: Range<usize>, replacement: &[u8]) -> Result<(), Error> {
        let length = self.text().len();
        if self.text().get(range.clone()).is_none() {
            return Err(Error(format!("the edit {range:?} is outside the text of {length} bytes")));
        }
        check_size(length - range.len() + replacement.len())?;
        self.current.db.trigger_cancellation();
        Arc::make_mut(&mut self.current.text).splice(range.clone(), replacement.iter().copied());
        self.mend(range, replacement.len());
        Ok(())
    }

    /// Sets what [`Snapshot::build`] does. Parsing and verification are not done again.
    pub fn set_job(&mut self, job: Job) -> Result<(), Error> {
        if let Some(emit) = &job.emit {
            self.registry().format(emit)?;
        }
        self.schedule(job, 0);
        Ok(())
    }

    /// Sets the job, whose runs are numbered for bisecting after `earlier_runs` others.
    pub(crate) fn schedule(&mut self, job: Job, earlier_runs: usize) {
        let schedule = Schedule::new(job, earlier_runs, self.db.constants());
        self.plan().set_schedule(&mut self.current.db).to(Arc::new(schedule));
    }

    /// Brings entities, places and slots up to date, after the bytes `replaced` of the old text
    /// became `inserted` new ones.
    fn mend(&mut self, replaced: Range<usize>, inserted: usize) {
        let Snapshot { text, entities, redefinitions, workers, db, side } = &mut self.current;
        let (entities, spare) = (Arc::make_mut(entities), &mut self.spare_entities);
        let wants_starts = db.constants().setting(name!("mlir-print-debuginfo")).is_some();
        let mut gone = if entities.is_empty() && spare.is_empty() {
            *entities = split::first_entities((db, workers), text, !wants_starts);
            Vec::new()
        } else {
            split::Splitter { db, text, entities, spare }.split_again(replaced, inserted)
        };
        nesting::pair(db, text, entities, &mut gone);
        if let Some((file, first_line)) = side.options.source.as_ref().filter(|_| wants_starts) {
            placed::record_starts(db, text, entities, (file, *first_line));
        }

        let mut unread: Vec<_> = entities.iter_mut().filter(|it| it.outline.is_none()).collect();
        let outlines = workers.map(db, &unread, |db, placed| Arc::new(outline(db, placed.entity)));
        unread
            .iter_mut()
            .zip(outlines)
            .for_each(|(placed, outline)| placed.outline = Some(outline));
        nesting::arrange(db, entities, &mut gone);

        let count = |placed: &mut Placed| {
            (!std::mem::replace(&mut placed.is_counted, true)).then(|| placed.clone())
        };
        let added: Vec<Placed> = entities.iter_mut().filter_map(count).collect();
        *redefinitions = Arc::new(self.repeats.update((db, workers), entities, &gone, &added));
    }
}

fn workers_for(bytes: usize, registry: &Registry, options: &Options) -> Result<Workers, Error> {
    let is_alone = options.threads == 1 || options.threads == 0 && bytes <= MOST_BYTES_ALONE;
    // A library may overflow the stack, which Rust reports only if that is a thread's own.
    let suits_caller = is_alone && options.single_use && registry.libraries.is_empty();
    match suits_caller.then(Workers::caller).flatten() {
        Some(caller) => Ok(caller),
        None => Workers::pool(options.threads),
    }
}

fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > MOST_BYTES {
        Err(Error("the text is larger than the limit of 4 GiB".to_owned()))
    } else {
        Ok(())
    }
}

impl Deref for Document {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.current
    }
}
