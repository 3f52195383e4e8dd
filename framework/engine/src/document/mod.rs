//! [`Document`]: one file, split into entities that salsa tracks one by one.
//!
//! Splitting and the table of symbols are kept here, outside the queries, because both are
//! mended around an edit: a query could only compute them again from the whole text.

mod split;
mod symbols;

use std::ops::{Deref, Range};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use phiral_sdk::Name;
use salsa::{Database as _, Setter};

use crate::db::{Constants, Database, Db, Entity};
use crate::queries::read::{Defined, verified};
use crate::workers::Workers;
use crate::{Diagnostic, Error, Job, QueryCounts, Registry, diagnostic};

/// Spans are 32-bit.
const MOST_BYTES: usize = u32::MAX as usize;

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
}

/// An entity, where it now stands.
#[derive(Clone)]
pub(crate) struct Placed {
    pub(crate) entity: Entity,
    pub(crate) start: usize,
    pub(crate) length: usize,
    kind: u32,
    pub(crate) has_body: bool,
    pub(crate) symbols: Arc<[Defined]>,
}

impl Placed {
    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.start + self.length
    }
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
            findings.map(|finding| Diagnostic::new(finding, &placed.range())).collect::<Vec<_>>()
        });
        let mut all =
            found.into_iter().flatten().chain(self.redefinitions.iter().cloned()).collect();
        diagnostic::tidy(&mut all);
        all
    }

    /// How often each query has run since the last call.
    pub fn take_query_counts(&self) -> QueryCounts {
        QueryCounts::take(self.db.constants())
    }

    /// The result of `work`, or none if an edit to the document cancelled it.
    pub fn unless_cancelled<R>(self, work: impl FnOnce(&Self) -> R) -> Option<R> {
        salsa::Cancelled::catch(AssertUnwindSafe(|| work(&self))).ok()
    }
}

/// The text of one file, and all that is known of it. Questions go to its [`Snapshot`].
pub struct Document {
    current: Snapshot,
    /// Inputs cannot be freed, so those of entities that are gone are used again.
    spare_entities: Vec<Entity>,
    symbols: symbols::Census,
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
            keeps_ir: !options.single_use,
            controls: std::sync::OnceLock::new(),
            executions: Default::default(),
        });
        let (empty, entities, redefinitions) = Default::default();
        let current = Snapshot {
            text: empty,
            entities,
            redefinitions,
            workers: Workers::new(options.threads)?,
            db,
        };
        let mut document =
            Self { current, spare_entities: Vec::new(), symbols: symbols::Census::default() };
        document.set_text(text)?;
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
            self.split_again(replaced, new_length - suffix - prefix);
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
        self.split_again(range, replacement.len());
        Ok(())
    }

    /// Sets what [`Snapshot::build`] does. Parsing and verification are not done again.
    pub fn set_job(&mut self, job: Job) -> Result<(), Error> {
        if let Some(emit) = &job.emit {
            self.registry().format(emit)?;
        }
        self.current.db.controls().set_job(&mut self.current.db).to(Arc::new(job));
        Ok(())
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
