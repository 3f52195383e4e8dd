//! Reading a document's IR through the sdk: the whole module, or one entity with its names.

use std::ops::Range;

use phiral_ir::{Context, Finding, Mention, Services};
use phiral_sdk::{Attr, Ir, Name, Op, Part, Span, Subject, Symbol, lower_dialects};

use crate::database::Database;
use crate::db::Db;
use crate::diagnostic::Diagnostic;
use crate::document::{Placed, Snapshot};
use crate::entity::Entity;
use crate::queries::lookup::Lookup;
use crate::queries::module_stage::Joined;
use crate::queries::source::{parse_with_mentions, verified};
use crate::runner::functions;
use crate::version::{Plan, Version};

/// One entity as it was read, even if it has errors.
#[non_exhaustive]
pub struct EntityView<'a> {
    /// Its IR.
    pub ir: &'a Ir,
    /// Its place in the text.
    pub range: Range<usize>,
    /// The names in its text, in order. A symbol has its name from the outermost module, and
    /// [`symbol`](Self::symbol) finds it by that.
    pub mentions: &'a [Mention],
    /// Its functions that have a body.
    pub functions: &'a [Op],
    /// Whether it is free of errors. If not, an op may lack what its definition promises.
    pub is_sound: bool,
    placed: &'a Placed,
    db: &'a Database,
}

impl EntityView<'_> {
    /// Where a span of this entity is in the text.
    pub fn range_of(&self, span: Span) -> Range<usize> {
        self.placed.range_of(span)
    }

    /// The summary of the symbol that has this name from the outermost module.
    pub fn symbol(&self, symbol: Symbol) -> Option<Attr> {
        Lookup::of_source(self.db).symbol(symbol)
    }

    /// The name from the outermost module of what `op`, one of the entity's, defines.
    pub fn symbol_of(&self, op: Op) -> Option<Symbol> {
        let key = Context::behind(self.ir, |context| context.read(|body| body.path_to(op)))?;
        Some(self.placed.place.key(key))
    }

    /// What the registered analyses say of `function`; nothing unless the entity is sound.
    pub fn notes(&self, function: Op) -> Vec<(Subject, String)> {
        if self.is_sound {
            Context::behind(self.ir, |context| context.describe_all(function).notes)
        } else {
            Vec::new()
        }
    }
}

/// The definition of one symbol.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SymbolView {
    /// What it defines, by its name from the outermost module.
    pub symbol: Symbol,
    /// The name of the defining op.
    pub op: Name,
    /// Its place in the text.
    pub range: Range<usize>,
    /// Whether it is an entity of its own with a body, as a function is.
    pub has_body: bool,
    /// Whether it is a symbol table, whose symbols follow it.
    pub is_table: bool,
}

impl Snapshot {
    /// Every symbol's definition, in the order of the text. Nothing is parsed for this.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolView> + '_ {
        self.entities.iter().flat_map(move |placed| {
            let is_table = placed.part == Part::BEGIN;
            let has_body = placed.has_body && !is_table && placed.symbols().nth(1).is_none();
            placed.symbols().map(move |(symbol, defined)| {
                let mut range = placed.range_of(defined.span);
                if has_body {
                    // An outline stops at the body, so the span may too.
                    let length = self.text()[placed.extent()].trim_ascii_end().len();
                    range.end = range.end.max(placed.start + length);
                }
                SymbolView { symbol, op: defined.summary.op, range, has_body, is_table }
            })
        })
    }

    /// The name from the outermost module of the symbol table around `offset`; none for that one.
    pub fn table_at(&self, offset: usize) -> Option<Symbol> {
        self.entities[self.entity_at(offset)?].place.table
    }

    /// Runs `look` on each entity whose text `is_wanted`, in parallel, and returns the results in
    /// order.
    pub fn inspect_entities<R: Send>(
        &self,
        is_wanted: impl Fn(&[u8]) -> bool + Sync,
        look: impl Fn(&EntityView<'_>) -> R + Sync,
    ) -> Vec<R> {
        let view = |db: &Database, placed: &Placed| {
            (placed.part != Part::END && is_wanted(placed.entity.source(db).text()))
                .then(|| view_entity(db, placed, &look))
        };
        self.workers.map(&self.db, &self.entities, view).into_iter().flatten().collect()
    }

    /// Runs `look` on the whole module as it was read, and returns its result with all that it
    /// reported. If the module has errors, returns those.
    pub fn inspect<R: Send>(
        &self,
        look: impl FnOnce(&Ir) -> R + Send,
    ) -> Result<(R, Vec<Diagnostic>), Vec<Diagnostic>> {
        self.inspect_module(None, look)
    }

    /// The same, once each dialect that offers a lowering, and has an op that `lowers` picks, is lowered.
    pub fn inspect_lowered<R: Send>(
        &self,
        lowers: fn(&Ir, Op) -> bool,
        look: impl FnOnce(&Ir) -> R + Send,
    ) -> Result<(R, Vec<Diagnostic>), Vec<Diagnostic>> {
        self.inspect_module(Some(lowers), look)
    }

    fn inspect_module<R: Send>(
        &self,
        lowers: Option<fn(&Ir, Op) -> bool>,
        look: impl FnOnce(&Ir) -> R + Send,
    ) -> Result<(R, Vec<Diagnostic>), Vec<Diagnostic>> {
        let diagnostics = self.diagnostics();
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        let (plan, entities) = (self.plan(), self.entities.as_slice());
        let (result, findings) =
            self.workers.run(&self.db, |db| with_module(db, plan, lowers, look));
        let diagnose = |(entity, finding): (Option<Entity>, Finding)| {
            let placed = entities.iter().find(|placed| Some(placed.entity) == entity);
            placed.map_or_else(|| Diagnostic::new(&finding, &(0..0)), |it| it.diagnose(&finding))
        };
        let diagnostics = findings.into_iter().map(diagnose).collect();
        match result {
            Some(result) => Ok((result, diagnostics)),
            None => Err(diagnostics),
        }
    }

    /// Runs `look` on this module and on that of `other`, as [`inspect_lowered`](Self::inspect_lowered)
    /// does. None if that would fail on either.
    pub fn inspect_beside<R: Send>(
        &self,
        other: &Self,
        lowers: fn(&Ir, Op) -> bool,
        look: impl FnOnce(&Ir, &Ir) -> R + Send,
    ) -> Option<R> {
        let (own, its, other) = (self.plan(), other.plan(), other.db.clone());
        self.workers.run(&self.db, move |db| {
            with_module(db, own, Some(lowers), |first| {
                with_module(&other, its, Some(lowers), |second| look(first, second)).0
            })
            .0?
        })
    }

    /// Parses the entity at `position` afresh, and runs `look` on it. The end of a container is
    /// part of the entity that begins it.
    pub fn inspect_entity<R: Send>(
        &self,
        position: usize,
        look: impl FnOnce(&EntityView<'_>) -> R + Send,
    ) -> Option<R> {
        let here = self.entities.get(position)?;
        let begins_it = |placed: &&Placed| placed.end == Some(here.range());
        let beginning = (here.part == Part::END).then(|| self.entities.iter().rfind(begins_it));
        let placed = beginning.flatten().unwrap_or(here);
        Some(self.workers.run(&self.db, |db| view_entity(db, placed, look)))
    }
}

/// What `look` makes of the whole module, unless lowering it fails, and all that was reported.
fn with_module<R>(
    db: &Database,
    plan: Plan,
    lowers: Option<fn(&Ir, Op) -> bool>,
    look: impl FnOnce(&Ir) -> R,
) -> (Option<R>, Vec<(Option<Entity>, Finding)>) {
    let mut joined = Joined::bodies(db, Version { plan, stages: 0 }, db.controls().items(db));
    let (services, no_outlines, (top, _)) =
        (Lookup::of_source(db), Default::default(), joined.root());
    let mut context =
        Context::editing(&mut joined.body, db.catalog(), &services).with_top(top, &no_outlines);
    let is_ready = lowers.is_none_or(|it| context.with_ir_mut(|ir| lower_dialects(ir, it)));
    let (result, report) = (is_ready.then(|| context.with_ir(look)), context.take_report());
    drop(context);
    (result, report.findings.into_iter().map(|mut it| (joined.relocate(&mut it), it)).collect())
}

fn view_entity<R>(db: &Database, placed: &Placed, look: impl FnOnce(&EntityView<'_>) -> R) -> R {
    let is_sound = verified(db, placed.entity).is_sound();
    let (body, mut report) = parse_with_mentions(db, placed.entity);
    report.mentions.sort_by_key(|mention| mention.span.start);
    let (services, functions) = (Lookup::of_source(db), functions(&body));
    let context = Context::reading(&body, db.catalog(), &services).in_table(placed.place.table);
    context.qualify_mentions(&mut report.mentions);
    context.with_ir(|ir| {
        let (range, mentions, functions) = (placed.range(), &report.mentions, &functions);
        look(&EntityView { ir, range, mentions, functions, is_sound, placed, db })
    })
}
