//! What every query may ask of the database.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use phiral_ir::{Body, Catalog, FormatEntry};
use phiral_sdk::{Attr, Name, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::entity::{Entity, Slots};
use crate::fresh::FreshSymbols;
use crate::needs::Needs;
use crate::registry::Registry;
use crate::version::{Ahead, Item, Module, Outcome, Plan, Unit, Version};

/// The inputs that are about the whole file.
#[salsa::input]
pub(crate) struct Controls {
    /// The document's own job.
    #[returns(copy)]
    pub(crate) plan: Plan,
    /// New when a symbol gets its first slot, or one without a stamp of its own changes. Whoever
    /// found no such stamp for a symbol depends on it.
    #[returns(copy)]
    pub(crate) symbols: NonZeroU64,
    #[returns(ref)]
    pub(crate) items: Arc<[Item]>,
    /// By space, the highest number that a symbol has.
    #[returns(ref)]
    pub(crate) highest_numbers: FxHashMap<Name, u32>,
}

/// What salsa does not track: it never changes in a document's life, or no answer depends on it.
pub(crate) struct Constants {
    pub(crate) registry: Registry,
    pub(crate) format: FormatEntry,
    pub(crate) settings: Vec<(Name, Name)>,
    /// The name of the file, and the line of it on which the text starts.
    pub(crate) source: Option<(Name, u32)>,
    pub(crate) keeps_ir: bool,
    pub(crate) controls: OnceLock<Controls>,
    pub(crate) fresh: FreshSymbols,
    pub(crate) executions: Executions,
    pub(crate) head_start: Mutex<HeadStart>,
}

/// How finishing units ahead of a pass on symbols has gone so far.
#[derive(Default)]
pub(crate) struct HeadStart {
    pub(crate) needs: Needs,
    /// Those that have been tried.
    pub(crate) units: FxHashSet<Unit>,
    /// Those that nothing was known to need when they came, each with its function.
    pub(crate) passed_over: Vec<(Unit, Symbol)>,
    /// Those that are needed, and that give the other threads work while the pass runs.
    pub(crate) held_back: Vec<Unit>,
    pub(crate) failures: usize,
}

impl Constants {
    pub(crate) fn setting(&self, key: Name) -> Option<Name> {
        self.settings.iter().rfind(|(known, _)| *known == key).map(|&(_, value)| value)
    }
}

/// A stage asks about the stage before it, whichever kind that is. Those questions go through this
/// trait, so that the kinds need not know each other.
#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn constants(&self) -> &Constants;

    /// salsa does not see what is read here; `queries::source::Symbols` tells it.
    fn slots(&self) -> &Slots;

    /// The IR of `unit` in `version`.
    fn body(&self, version: Version, unit: Unit) -> Arc<Body>;

    /// One field from the survey before the stage that leaves `version`.
    fn surveyed(&self, version: Version, key: Symbol, name: Name) -> Option<Attr>;

    /// What the stage that leaves `version` has made of `unit`.
    fn outcome(&self, version: Version, unit: Unit) -> &Outcome;

    /// What the module pass that leaves `version` has made of the module.
    fn module(&self, version: Version) -> &Module;

    /// What was made of `unit` ahead of time, if `version` is the last and would have the same.
    fn ahead(&self, version: Version, unit: Unit) -> Option<&Ahead>;

    /// The longest chain of callees below `unit`, for the stage that leaves `version`.
    fn height(&self, version: Version, unit: Unit) -> Option<u32>;

    fn catalog(&self) -> &Catalog {
        &self.constants().registry.catalog
    }

    fn controls(&self) -> Controls {
        *self.constants().controls.get().expect("a database gets its controls when it is made")
    }

    fn count(&self, query: Query) {
        self.constants().executions.counts[query as usize].fetch_add(1, Ordering::Relaxed);
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Query {
    Parse,
    Verify,
    ModulePass,
    Print,
    Dominators,
    PostDominators,
    Loops,
    Analysis,
}

#[derive(Default)]
pub(crate) struct Executions {
    counts: [AtomicUsize; Query::Analysis as usize + 1],
    transformed: Mutex<FxHashSet<Entity>>,
}

impl Executions {
    pub(crate) fn count_transform(&self, unit: Unit) {
        self.transformed.lock().unwrap_or_else(PoisonError::into_inner).extend(unit.entity());
    }

    pub(crate) fn take(&self) -> QueryCounts {
        let take = |query: Query| self.counts[query as usize].swap(0, Ordering::Relaxed);
        let mut transformed = self.transformed.lock().unwrap_or_else(PoisonError::into_inner);
        QueryCounts {
            parsed: take(Query::Parse),
            verified: take(Query::Verify),
            transformed: transformed.drain().count(),
            printed: take(Query::Print),
            module_passes: take(Query::ModulePass),
            dominators: take(Query::Dominators),
            post_dominators: take(Query::PostDominators),
            loops: take(Query::Loops),
            analyses: take(Query::Analysis),
        }
    }
}

/// How often each query ran.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct QueryCounts {
    /// Entities parsed.
    pub parsed: usize,
    /// Entities verified.
    pub verified: usize,
    /// Entities taken through one or more stages of function passes.
    pub transformed: usize,
    /// Entities printed.
    pub printed: usize,
    /// Module passes run.
    pub module_passes: usize,
    /// Dominator trees computed.
    pub dominators: usize,
    /// Post-dominator trees computed.
    pub post_dominators: usize,
    /// Loop forests computed.
    pub loops: usize,
    /// Plugins' analyses computed.
    pub analyses: usize,
}
