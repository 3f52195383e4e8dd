//! Analyses of control flow, which stand for as long as the graph is equal.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use phiral_cfg::{Forest, Graph, Tree};
use phiral_ir::{GraphCache, Question};
use phiral_sdk::Region;

use crate::db::{Db, Query};

/// How many edited graphs one stage keeps. Later ones are computed and forgotten.
const MOST_EDITED_GRAPHS: usize = 8;

/// A control-flow graph. It keeps its identity when its query runs again, so what was computed
/// from it stands for as long as the graph is equal.
#[salsa::tracked]
pub(crate) struct Cfg<'db> {
    #[tracked]
    #[returns(ref)]
    graph: Arc<Graph>,
}

#[salsa::tracked(returns(ref))]
fn dominators<'db>(db: &'db dyn Db, cfg: Cfg<'db>) -> Arc<Tree> {
    db.count(Query::Dominators);
    Arc::new(Tree::dominators(cfg.graph(db)))
}

#[salsa::tracked(returns(ref))]
fn post_dominators<'db>(db: &'db dyn Db, cfg: Cfg<'db>) -> Arc<Tree> {
    db.count(Query::PostDominators);
    Arc::new(Tree::post_dominators(cfg.graph(db)))
}

#[salsa::tracked(returns(ref))]
fn loops<'db>(db: &'db dyn Db, cfg: Cfg<'db>) -> Arc<Forest> {
    db.count(Query::Loops);
    Arc::new(Forest::new(cfg.graph(db), dominators(db, cfg)))
}

/// The graphs of one body, for use inside a query.
pub(super) struct Graphs<'db> {
    db: &'db dyn Db,
    /// Those that its entity had when it was verified, in the order of their regions.
    verified: &'db [(u32, Cfg<'db>)],
    latest: RefCell<BTreeMap<Region, Cfg<'db>>>,
    room: Cell<usize>,
}

impl<'db> Graphs<'db> {
    pub(super) fn of_source(db: &'db dyn Db) -> Self {
        Self { room: Cell::new(usize::MAX), ..Self::after(db, &[]) }
    }

    pub(super) fn after(db: &'db dyn Db, verified: &'db [(u32, Cfg<'db>)]) -> Self {
        // A document that is built once would never ask about them again.
        let room = if db.constants().keeps_ir { MOST_EDITED_GRAPHS } else { 0 };
        Self { db, verified, latest: RefCell::default(), room: Cell::new(room) }
    }

    pub(super) fn into_list(self) -> Vec<(u32, Cfg<'db>)> {
        self.latest.into_inner().into_iter().map(|(region, cfg)| (region.raw(), cfg)).collect()
    }

    /// The tracked struct for this graph: an equal one that exists, else a new one. None where
    /// caching would cost more than it saves, so that the asker works out `query` itself.
    fn cfg(&self, Question { region, graph }: Question<'_>, query: Query) -> Option<Cfg<'db>> {
        (graph.node_count() > 1).then_some(())?;
        let verified = || {
            let found = self.verified.binary_search_by_key(&region.raw(), |&(region, _)| region);
            Some(self.verified[found.ok()?].1)
        };
        let known = self.latest.borrow().get(&region).copied().or_else(verified);
        if known.is_some_and(|cfg| cfg.graph(self.db) == graph) {
            return known;
        }
        let Some(room) = self.room.get().checked_sub(1) else {
            self.db.count(query);
            return None;
        };
        self.room.set(room);
        let cfg = Cfg::new(self.db, Arc::clone(graph));
        self.latest.borrow_mut().insert(region, cfg);
        Some(cfg)
    }
}

impl GraphCache for Graphs<'_> {
    fn dominators(&self, question: Question<'_>) -> Option<Arc<Tree>> {
        Some(Arc::clone(dominators(self.db, self.cfg(question, Query::Dominators)?)))
    }

    fn post_dominators(&self, question: Question<'_>) -> Option<Arc<Tree>> {
        Some(Arc::clone(post_dominators(self.db, self.cfg(question, Query::PostDominators)?)))
    }

    fn loops(&self, question: Question<'_>) -> Option<Arc<Forest>> {
        Some(Arc::clone(loops(self.db, self.cfg(question, Query::Loops)?)))
    }
}
