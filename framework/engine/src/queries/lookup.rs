//! One version of the module, as passes, analyses and printers see it: a symbol at a time, so that
//! salsa knows who depends on what.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU64;
use std::sync::Arc;

use phiral_ir::{Context, Definition, Finding, GraphCache, Services};
use phiral_sdk::{Attr, Name, Op, Symbol};
use rustc_hash::FxHashMap;

use super::graphs::Graphs;
use super::source::{Symbols, source_body, verified};
use crate::db::{Db, Query};
use crate::entity::Entity;
use crate::fresh::Request;
use crate::schedule::Stage;
use crate::version::{Item, Module, Plan, Unit, Version};

/// What a [`Lookup`] has been asked.
pub(super) struct Questions {
    /// Shared only by lookups that note their questions.
    pub(super) stamp: NonZeroU64,
    pub(super) summaries: RefCell<FxHashMap<Symbol, Option<Attr>>>,
    /// Whether anything else was asked of the module.
    pub(super) has_others: Cell<bool>,
}

pub(crate) struct Lookup<'db> {
    db: &'db dyn Db,
    version: Version,
    /// The version that it has its symbols from.
    base: Version,
    symbols: Symbols<'db>,
    /// What the module pass that left `base` has made, in a document that is built once.
    module: Option<&'db Module>,
    /// Whether a stage is asking, the one after `version`, and for which unit.
    asker: Option<Option<Unit>>,
    /// In a walk of the call graph, the height of that unit.
    height: Option<u32>,
    graphs: Option<Graphs<'db>>,
    /// The entity whose cached analyses apply.
    analysed: Option<Entity>,
    questions: Option<&'db Questions>,
}

impl<'db> Lookup<'db> {
    /// Caches nothing, so it also serves outside a query.
    pub(crate) fn new(db: &'db dyn Db, version: Version) -> Self {
        let (mut base, symbols) = (version.base(db), Symbols::new(db));
        while base.stages > 0 && symbols.stamp.is_some() && db.module(base).is_idle {
            base = base.previous().base(db);
        }
        let module = (base.stages > 0 && symbols.stamp.is_some()).then(|| db.module(base));
        Self {
            db,
            version,
            base,
            symbols,
            module,
            asker: None,
            height: None,
            graphs: None,
            analysed: None,
            questions: None,
        }
    }

    /// The module as it was read.
    pub(crate) fn of_source(db: &'db dyn Db) -> Self {
        Self::new(db, Version { plan: db.controls().plan(db), stages: 0 })
    }

    /// For a query about `entity` as it was read.
    pub(crate) fn for_entity(db: &'db dyn Db, entity: Entity) -> Self {
        let graphs = Some(Graphs::after(db, &verified(db, entity).graphs));
        Self { graphs, analysed: Some(entity), ..Self::of_source(db) }
    }

    /// For the module pass that leaves `version`.
    pub(super) fn for_module_pass(db: &'db dyn Db, version: Version) -> Self {
        Self { asker: Some(None), ..Self::new(db, version.previous()) }
    }

    /// For the passes that leave `version` of `unit`.
    pub(super) fn for_stage(db: &'db dyn Db, version: Version, unit: Unit) -> Self {
        let entity = if let Unit::Read(entity) = unit { Some(entity) } else { None };
        let known_graphs = entity.map_or(&[][..], |entity| &verified(db, entity).graphs);
        let is_bottom_up = matches!(version.stage(db), Some(Stage::CallGraph(_)));
        Self {
            asker: Some(Some(unit)),
            height: is_bottom_up.then(|| db.height(version, unit)).flatten(),
            graphs: Some(Graphs::after(db, known_graphs)),
            analysed: entity.filter(|_| version.stages == 1),
            ..Self::new(db, version.previous())
        }
    }

    /// Has it keep no graph, which only a query can.
    pub(super) fn without_graphs(self) -> Self {
        Self { graphs: None, ..self }
    }

    /// Has it note what it is asked, and give no fresh symbol.
    pub(super) fn noting(self, questions: &'db Questions) -> Self {
        Self { questions: Some(questions), asker: None, ..self }
    }

    fn summary(&self, key: Symbol) -> Option<Attr> {
        let summary = match self.base.stages {
            0 => self.symbols.summary(key),
            _ => self.after_module_pass(key).map(|(summary, _)| summary),
        };
        summary.or_else(|| self.fresh_summary(key.leaf()))
    }

    /// The unit that defines the symbol whose name from the root is `key`.
    pub(super) fn owner(&self, key: Symbol) -> Option<Unit> {
        match self.base.stages {
            0 => self.symbols.owner(key).map(Unit::Read),
            _ => Some(self.after_module_pass(key)?.1),
        }
    }

    #[inline]
    fn after_module_pass(&self, key: Symbol) -> Option<(Attr, Unit)> {
        match self.module {
            Some(module) => module.symbols.get(&key).copied(),
            None => symbol_after(self.db, self.base, key),
        }
    }

    /// The summary of a fresh symbol that no module pass has met yet. The asker has it from a
    /// stage that is done, or else knows it without asking.
    #[cold]
    fn fresh_summary(&self, symbol: Symbol) -> Option<Attr> {
        let Request { version, unit, .. } = self.db.constants().fresh.request(symbol)?;
        let is_done = version.stages <= self.version.stages || self.sees_transformed(unit?);
        let is_pending = version.plan == self.version.plan && version.stages > self.base.stages;
        (is_pending && is_done)
            .then(|| fresh_summaries(self.db, version, unit?).get(&symbol).copied())?
    }

    /// Whether `unit` goes through the asking stage before the asker does.
    fn sees_transformed(&self, unit: Unit) -> bool {
        let theirs = || self.db.height(self.version.after(self.version.stages + 1), unit);
        self.height.is_some_and(|own| theirs().is_some_and(|theirs| theirs < own))
    }
}

impl Services for Lookup<'_> {
    fn setting(&self, key: Name) -> Option<Name> {
        self.db.constants().setting(key)
    }

    fn symbol(&self, key: Symbol) -> Option<Attr> {
        match self.questions {
            Some(asked) => {
                *asked.summaries.borrow_mut().entry(key).or_insert_with(|| self.summary(key))
            }
            None => self.summary(key),
        }
    }

    fn stamp(&self) -> Option<NonZeroU64> {
        self.db.constants().fresh.is_empty().then_some(())?;
        match (self.questions, self.module) {
            (Some(asked), _) => Some(asked.stamp),
            (_, Some(module)) => module.stamp,
            _ => self.symbols.stamp,
        }
    }

    fn definition(&self, key: Symbol) -> Option<Definition> {
        self.questions.inspect(|asked| asked.has_others.set(true));
        let (db, owner) = (self.db, self.owner(key)?);
        let version =
            self.version.after(self.version.stages + usize::from(self.sees_transformed(owner)));
        is_sound(db, version, owner).then_some(())?;
        Definition::in_body(db.body(version, owner), key, declarations(db, version, owner))
    }

    fn fresh_symbol(&self, like: Symbol, ordinal: u32) -> Option<Symbol> {
        let version = self.version.after(self.version.stages + 1);
        let request = Request { version, unit: self.asker?, ordinal, like: like.leaf() };
        let fresh = &self.db.constants().fresh;
        // A copy of a fresh definition is named after the first one's model.
        let like = fresh.request(request.like).map_or(request.like, |earlier| earlier.like);
        Some(
            fresh.answer(Request { like, ..request }, |symbol| {
                self.db.slots().get(symbol).is_some()
            }),
        )
    }

    fn surveyed(&self, key: Symbol, name: Name) -> Option<Attr> {
        self.db.surveyed(self.version.after(self.version.stages + 1), key, name)
    }

    fn analysis(&self, name: Name, function: Op) -> Option<(Arc<[u8]>, Vec<Finding>)> {
        Some(plugin_analysis(self.db, self.analysed?, name.raw(), function.raw()).clone())
    }

    fn graphs(&self) -> Option<&dyn GraphCache> {
        Some(self.graphs.as_ref()?)
    }
}

/// Shields those who asked for one symbol from all else that a module pass does.
#[salsa::tracked(returns(copy))]
fn symbol_after(db: &dyn Db, version: Version, key: Symbol) -> Option<(Attr, Unit)> {
    db.module(version).symbols.get(&key).copied()
}

/// What the stage that leaves `version` has declared for `unit`. Most edits leave that the same.
#[salsa::tracked(returns(ref))]
fn fresh_summaries(db: &dyn Db, version: Version, unit: Unit) -> FxHashMap<Symbol, Attr> {
    let summaries = db.outcome(version, unit).record.iter().flat_map(|it| &it.declarations);
    summaries.filter_map(|&summary| Some((Symbol::of_summary(summary)?, summary))).collect()
}

#[salsa::tracked(returns(ref))]
fn plugin_analysis(
    db: &dyn Db,
    entity: Entity,
    name: u32,
    function: u32,
) -> (Arc<[u8]>, Vec<Finding>) {
    db.count(Query::Analysis);
    let (body, services) = (source_body(db, entity), Lookup::for_entity(db, entity));
    let context = Context::reading(&body, db.catalog(), &services).in_table(entity.place(db).table);
    let function = Op::from_raw(function);
    context.look_from_inside(function);
    let analysis = db.catalog().analyses.get(Name::from_raw(name).as_str());
    let result = analysis.map(|analysis| context.run_analysis(analysis, function));
    (result.unwrap_or_default().into(), context.take_report().findings)
}

/// The items of `version`, without what passes have declared since the last module pass.
pub(crate) fn items(db: &dyn Db, version: Version) -> &Arc<[Item]> {
    match version.base(db) {
        Version { stages: 0, .. } => db.controls().items(db),
        Version { plan, stages } => items_after(db, plan, stages),
    }
}

/// Most module passes that run again leave the same units.
#[salsa::tracked(returns(ref))]
fn items_after(db: &dyn Db, plan: Plan, stages: usize) -> Arc<[Item]> {
    Arc::clone(&db.module(Version { plan, stages }).items)
}

/// Whether `unit` has come as far as `version` without an error.
pub(crate) fn is_sound(db: &dyn Db, version: Version, unit: Unit) -> bool {
    match unit {
        Unit::Read(entity) if version.stages == 0 => verified(db, entity).is_sound(),
        _ => !db.outcome(version, unit).has_failed,
    }
}

/// What the ops of `unit` may name although `version` lacks it.
pub(super) fn declarations(db: &dyn Db, version: Version, unit: Unit) -> Arc<[Attr]> {
    match version.stages {
        0 => Arc::default(),
        _ => Arc::clone(&db.outcome(version, unit).declarations),
    }
}
