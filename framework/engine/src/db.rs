//! The salsa database and its inputs: the text of each entity, each symbol, and the job.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use phiral_ir::{Catalog, FormatEntry};
use phiral_sdk::{Attr, Name, Symbol};

use crate::{Job, Registry};

/// One entity of the file. Its offset is not here, so text that moves costs nothing.
#[salsa::input]
pub(crate) struct Entity {
    #[returns(ref)]
    pub(crate) source: EntitySource,
}

#[derive(Clone, Default)]
pub(crate) struct EntitySource {
    pub(crate) buffer: Arc<Vec<u8>>,
    pub(crate) range: Range<usize>,
    pub(crate) kind: u32,
    pub(crate) has_body: bool,
}

impl EntitySource {
    pub(crate) fn text(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

/// What the module says of one symbol. It is set only when that changes.
#[salsa::input]
pub(crate) struct Slot {
    #[returns(copy)]
    pub(crate) summary: Option<Attr>,
    #[returns(copy)]
    pub(crate) owner: Option<Entity>,
}

#[salsa::input]
pub(crate) struct Controls {
    #[returns(ref)]
    pub(crate) job: Arc<Job>,
    /// Rises when a symbol gets its first slot. Whoever found none for a symbol depends on it.
    #[returns(copy)]
    pub(crate) new_symbols: u64,
}

/// What never changes in a document's life.
pub(crate) struct Constants {
    pub(crate) registry: Registry,
    pub(crate) format: FormatEntry,
    pub(crate) settings: Vec<(Name, Name)>,
    pub(crate) keeps_ir: bool,
    pub(crate) controls: OnceLock<Controls>,
    pub(crate) executions: [AtomicUsize; QUERY_KINDS],
}

#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn constants(&self) -> &Constants;

    fn slot(&self, symbol: Symbol) -> Option<Slot>;

    fn catalog(&self) -> &Catalog {
        &self.constants().registry.catalog
    }

    fn controls(&self) -> Controls {
        *self.constants().controls.get().expect("a database gets its controls when it is made")
    }

    fn count(&self, query: Query) {
        self.constants().executions[query as usize].fetch_add(1, Ordering::Relaxed);
    }
}

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    constants: Arc<Constants>,
    /// By the handle of a symbol.
    pub(crate) slots: Arc<Vec<Option<Slot>>>,
    // Last, so that a writer who waits for this handle to go finds `slots` unshared.
    storage: salsa::Storage<Self>,
}

impl Database {
    pub(crate) fn new(constants: Constants) -> Self {
        let db = Self {
            constants: Arc::new(constants),
            slots: Arc::default(),
            storage: salsa::Storage::default(),
        };
        db.constants.controls.get_or_init(|| Controls::new(&db, Arc::default(), 0));
        db
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn constants(&self) -> &Constants {
        &self.constants
    }

    #[inline]
    fn slot(&self, symbol: Symbol) -> Option<Slot> {
        *self.slots.get(symbol.as_attr().raw() as usize)?
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Query {
    Parse,
    Verify,
    Transform,
    Print,
    Dominators,
    PostDominators,
    Loops,
    Analysis,
}

const QUERY_KINDS: usize = Query::Analysis as usize + 1;

/// How often each query ran. The first four run at most once for each entity.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct QueryCounts {
    /// Entities parsed.
    pub parsed: usize,
    /// Entities verified.
    pub verified: usize,
    /// Entities taken through the pipeline.
    pub transformed: usize,
    /// Entities printed.
    pub printed: usize,
    /// Dominator trees computed.
    pub dominators: usize,
    /// Post-dominator trees computed.
    pub post_dominators: usize,
    /// Loop forests computed.
    pub loops: usize,
    /// Plugins' analyses computed.
    pub analyses: usize,
}

impl QueryCounts {
    pub(crate) fn take(constants: &Constants) -> Self {
        let [parsed, verified, transformed, printed, dominators, post_dominators, loops, analyses] =
            constants.executions.each_ref().map(|count| count.swap(0, Ordering::Relaxed));
        Self {
            parsed,
            verified,
            transformed,
            printed,
            dominators,
            post_dominators,
            loops,
            analyses,
        }
    }
}
