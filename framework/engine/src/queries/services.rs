//! What plugins ask of the engine, answered by queries so that salsa knows who depends on what.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use phiral_cfg::{Forest, Graph, Tree};
use phiral_ir::{Body, Context, Finding, Question, Services};
use phiral_sdk::{Attr, Name, Op, Region, Symbol};

use super::read::{source_body, verified};
use super::transform::final_body;
use crate::db::{Db, Entity, Query, Slot};

/// How many edited graphs one run of the pipeline keeps. Later ones are computed and forgotten.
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

#[salsa::tracked(returns(ref))]
fn plugin_analysis(
    db: &dyn Db,
    entity: Entity,
    name: u32,
    function: u32,
) -> (Arc<[u8]>, Vec<Finding>) {
    db.count(Query::Analysis);
    let (body, services) = (source_body(db, entity), Queries::new(db, entity, Stage::Transform));
    let context = Context::reading(&body, db.catalog(), &services);
    let analysis = db.catalog().analyses.get(Name::from_raw(name).as_str());
    let result = analysis.map(|analysis| context.run_analysis(analysis, Op::from_raw(function)));
    (result.unwrap_or_default().into(), context.take_report().findings)
}

/// Who is asking. Each stage may see only the stages before it, so queries form no cycle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Outline,
    Parse,
    Verify,
    Transform,
    Print,
}

pub(crate) struct Queries<'db> {
    db: &'db dyn Db,
    entity: Option<Entity>,
    stage: Stage,
    graphs: RefCell<BTreeMap<Region, Cfg<'db>>>,
    edited_graphs: Cell<usize>,
}

impl<'db> Queries<'db> {
    /// For use inside a query about `entity`.
    pub(crate) fn new(db: &'db dyn Db, entity: Entity, stage: Stage) -> Self {
        Self { entity: Some(entity), ..Self::of_module(db, stage) }
    }

    /// For a body that is no entity's, or for use outside a query.
    pub(crate) fn of_module(db: &'db dyn Db, stage: Stage) -> Self {
        Self { db, entity: None, stage, graphs: RefCell::default(), edited_graphs: Cell::new(0) }
    }

    pub(super) fn into_graphs(self) -> impl Iterator<Item = (Region, Cfg<'db>)> {
        self.graphs.into_inner().into_iter()
    }

    #[inline]
    fn slot(&self, symbol: Symbol) -> Option<Slot> {
        let slot = self.db.slot(symbol);
        if slot.is_none() {
            self.db.controls().new_symbols(self.db);
        }
        slot
    }

    /// The tracked struct for this graph: an equal one that exists, else a new one. None where
    /// caching would cost more than it saves.
    fn cfg(&self, Question { region, graph }: Question<'_>) -> Option<Cfg<'db>> {
        let entity = self.entity.filter(|_| graph.node_count() > 1)?;
        let from_source = || {
            let graphs = &verified(self.db, entity).graphs;
            let position =
                graphs.binary_search_by_key(&region.raw(), |&(region, _)| region).ok()?;
            Some(graphs[position].1)
        };
        let latest = self.graphs.borrow().get(&region).copied();
        let known = latest.or_else(|| (self.stage > Stage::Verify).then(from_source).flatten());
        if known.is_some_and(|cfg| cfg.graph(self.db) == graph) {
            return known;
        }
        if self.stage > Stage::Verify
            && self.edited_graphs.replace(self.edited_graphs.get() + 1) >= MOST_EDITED_GRAPHS
        {
            return None;
        }
        let cfg = Cfg::new(self.db, Arc::clone(graph));
        self.graphs.borrow_mut().insert(region, cfg);
        Some(cfg)
    }
}

impl Services for Queries<'_> {
    fn setting(&self, key: Name) -> Option<Name> {
        let settings = &self.db.constants().settings;
        settings.iter().rfind(|(known, _)| *known == key).map(|&(_, value)| value)
    }

    fn symbol(&self, symbol: Symbol) -> Option<Attr> {
        (self.stage > Stage::Outline).then(|| self.slot(symbol)?.summary(self.db))?
    }

    fn definition(&self, symbol: Symbol, transformed: bool) -> Option<(Arc<Body>, Op)> {
        if self.stage < if transformed { Stage::Print } else { Stage::Verify } {
            return None;
        }
        let owner = self.slot(symbol)?.owner(self.db)?;
        if self.stage > Stage::Verify && !verified(self.db, owner).is_sound() {
            return None;
        }
        let body =
            if transformed { final_body(self.db, owner) } else { source_body(self.db, owner) };
        let op = body.ops_in(Body::TOP).filter(|&op| body.symbol_of(op) == Some(symbol)).last()?;
        Some((body, op))
    }

    fn analysis(&self, name: Name, function: Op) -> Option<(Arc<[u8]>, Vec<Finding>)> {
        let entity = self.entity.filter(|_| self.stage == Stage::Transform)?;
        Some(plugin_analysis(self.db, entity, name.raw(), function.raw()).clone())
    }

    fn dominators(&self, question: Question<'_>) -> Arc<Tree> {
        let cached = self.cfg(question).map(|cfg| Arc::clone(dominators(self.db, cfg)));
        cached.unwrap_or_else(|| Arc::new(Tree::dominators(question.graph)))
    }

    fn post_dominators(&self, question: Question<'_>) -> Arc<Tree> {
        let cached = self.cfg(question).map(|cfg| Arc::clone(post_dominators(self.db, cfg)));
        cached.unwrap_or_else(|| Arc::new(Tree::post_dominators(question.graph)))
    }

    fn loops(&self, question: Question<'_>) -> Arc<Forest> {
        let cached = self.cfg(question).map(|cfg| Arc::clone(loops(self.db, cfg)));
        cached.unwrap_or_else(|| {
            Arc::new(Forest::new(question.graph, &Tree::dominators(question.graph)))
        })
    }
}
