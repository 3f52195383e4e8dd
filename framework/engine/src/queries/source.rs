//! From an entity's text to verified IR.

use std::cell::Cell;
use std::num::NonZeroU64;
use std::sync::Arc;

use phiral_ir::{Body, Context, Definition, Finding, GraphCache, Report, Services};
use phiral_sdk::{Attr, Name, Part, Span, Symbol, Traits, name};
use rustc_hash::FxHashMap;

use super::graphs::{Cfg, Graphs};
use crate::db::{Controls, Db, Query};
use crate::entity::{Entity, Slot, Slots, Summary};
use crate::version::{Contents, Held};

/// Rough guesses, to size a body's tables at once.
const TEXT_BYTES_PER_OP: usize = 40;
const TEXT_BYTES_PER_DEFINITION: usize = 64;
/// The one op of a function's outline has the attributes of so many.
const OUTLINE_ROOM: usize = 6;
/// Room that is never touched takes no memory, while a table that grows is copied.
const MOST_OPS_RESERVED: usize = 1 << 20;

/// How much a hook sees of the module. Each needs only those before it, so queries form no cycle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sight {
    Nothing,
    /// Summaries, as outlines gave them.
    Outlines,
    /// Settled summaries, and definitions.
    Everything,
}

/// The module as it was read, for parsers and the verifier.
struct Source<'db> {
    db: &'db dyn Db,
    sight: Sight,
    /// None if it sees nothing.
    symbols: Option<Symbols<'db>>,
    graphs: Graphs<'db>,
    was_asked: Cell<bool>,
    /// The entity that is parsed in full.
    entity: Option<Entity>,
}

impl<'db> Source<'db> {
    fn new(db: &'db dyn Db, sight: Sight) -> Self {
        let symbols = (sight != Sight::Nothing).then(|| Symbols::new(db));
        Self {
            db,
            sight,
            symbols,
            graphs: Graphs::of_source(db),
            was_asked: Cell::new(false),
            entity: None,
        }
    }
}

impl Services for Source<'_> {
    fn setting(&self, key: Name) -> Option<Name> {
        match self.entity {
            Some(entity) if key == name!("source-start") => entity.start(self.db),
            _ => self.db.constants().setting(key),
        }
    }

    fn symbol(&self, key: Symbol) -> Option<Attr> {
        self.was_asked.set(true);
        match self.sight {
            Sight::Everything => self.symbols?.summary(key),
            _ => Some(self.symbols?.outlined(key)?.record(key)),
        }
    }

    fn symbol_op(&self, key: Symbol) -> Option<Name> {
        match self.symbols.and_then(|symbols| symbols.outlined(key)) {
            Some(summary) if !summary.is_provisional => Some(summary.op),
            _ => self.symbol(key)?.head(),
        }
    }

    fn stamp(&self) -> Option<NonZeroU64> {
        let stamp = self.symbols?.stamp?;
        match self.sight {
            Sight::Everything => Some(stamp),
            _ => self.entity.and(Some(crate::stamp::of_outlines(stamp))),
        }
    }

    fn definition(&self, key: Symbol) -> Option<Definition> {
        let owner = (self.sight == Sight::Everything).then(|| self.symbols?.owner(key))??;
        Definition::in_body(source_body(self.db, owner), key, Arc::default())
    }

    fn graphs(&self) -> Option<&dyn GraphCache> {
        (self.sight == Sight::Everything).then_some(&self.graphs)
    }
}

/// Reads slots for the query that has made it. A key is a symbol's name from the root.
#[derive(Clone, Copy)]
pub(super) struct Symbols<'db> {
    db: &'db dyn Db,
    slots: &'db Slots,
    /// None if each symbol is tracked on its own.
    pub(super) stamp: Option<NonZeroU64>,
}

impl<'db> Symbols<'db> {
    pub(super) fn new(db: &'db dyn Db) -> Self {
        let stamp = (!db.constants().keeps_ir).then(|| db.controls().symbols(db));
        Self { db, slots: db.slots(), stamp }
    }

    #[inline]
    fn slot(self, key: Symbol) -> Option<&'db Slot> {
        let slot = self.slots.get(key);
        if slot.is_none() && self.stamp.is_none() {
            has_slot(self.db, self.db.controls(), key);
        }
        slot
    }

    #[inline]
    fn outlined(self, key: Symbol) -> Option<Summary> {
        let slot = self.slot(key)?;
        slot.stamp.inspect(|stamp| stamp.summary(self.db));
        Some(slot.winner?.0)
    }

    #[inline]
    pub(super) fn summary(self, key: Symbol) -> Option<Attr> {
        let summary = self.outlined(key)?;
        let settled = || settled_summaries(self.db, self.owner(key)?).get(&key.leaf()).copied();
        Some(summary.is_provisional.then(settled).flatten().unwrap_or_else(|| summary.record(key)))
    }

    pub(super) fn owner(self, key: Symbol) -> Option<Entity> {
        let slot = self.slot(key)?;
        slot.stamp.inspect(|stamp| stamp.owner(self.db));
        Some(slot.winner?.1)
    }
}

/// Shields those who asked for a symbol that was never defined from all other new ones.
#[salsa::tracked(returns(copy))]
fn has_slot(db: &dyn Db, controls: Controls, key: Symbol) -> bool {
    controls.symbols(db);
    db.slots().get(key).is_some()
}

/// A second outline, which sees the summaries that the first went without.
#[salsa::tracked(returns(ref))]
fn settled_summaries(db: &dyn Db, entity: Entity) -> FxHashMap<Symbol, Attr> {
    let (body, _) = parse(db, entity, Depth::Outline, &Source::new(db, Sight::Outlines));
    body.ops_in(Body::TOP).filter_map(|op| Some((body.symbol_of(op)?, body.summary(op)))).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Outline,
    Full,
    WithMentions,
}

fn parse(db: &dyn Db, entity: Entity, depth: Depth, services: &Source<'_>) -> (Body, Report) {
    let source = entity.source(db);
    let is_outline = depth == Depth::Outline || !source.has_body;
    let expected =
        |bytes_per_op: usize| (source.text().len() / bytes_per_op).min(MOST_OPS_RESERVED);
    let mut body = match (source.has_body, is_outline) {
        (false, _) => Body::for_definitions(expected(TEXT_BYTES_PER_DEFINITION).min(256)),
        (true, true) => Body::for_definitions(OUTLINE_ROOM),
        (true, false) => Body::with_capacity(expected(TEXT_BYTES_PER_OP)),
    };
    let mut context = Context::editing(&mut body, db.catalog(), services);
    if services.sight != Sight::Nothing {
        context = context.in_table(entity.place(db).table);
    }
    if depth == Depth::WithMentions {
        context = context.with_mentions();
    }
    if source.part != Part::END {
        context.parse(&db.constants().format, source.text(), source.kind, is_outline);
    }
    let report = context.take_report();
    drop(context);
    body.finish_reading();
    (body, report)
}

fn parse_whole(db: &dyn Db, entity: Entity, depth: Depth) -> (Body, Report) {
    let sight = if entity.source(db).has_body { Sight::Outlines } else { Sight::Nothing };
    parse(db, entity, depth, &Source { entity: Some(entity), ..Source::new(db, sight) })
}

/// Parses `entity` afresh, and has the parser record the names in its text.
pub(crate) fn parse_with_mentions(db: &dyn Db, entity: Entity) -> (Body, Report) {
    parse_whole(db, entity, Depth::WithMentions)
}

/// What an entity's text says of its top-level ops, whatever is around it.
#[derive(Default)]
pub(crate) struct Outline {
    pub(crate) symbols: Vec<Defined>,
    pub(crate) contents: Contents,
    /// The name of its first op.
    pub(crate) first_op: Option<Name>,
    /// By space, the highest number among its symbols.
    pub(crate) highest_numbers: Vec<(Name, u32)>,
}

/// A symbol that an entity defines.
#[derive(Clone, Copy)]
pub(crate) struct Defined {
    pub(crate) symbol: Symbol,
    pub(crate) summary: Summary,
    pub(crate) span: Span,
    pub(crate) is_redefinable: bool,
}

pub(crate) fn outline(db: &dyn Db, entity: Entity) -> Outline {
    let services = Source::new(db, Sight::Nothing);
    let body = match entity.source(db).has_body {
        true => Arc::new(parse(db, entity, Depth::Outline, &services).0),
        false => source_body(db, entity),
    };
    let is_provisional = services.was_asked.get();
    let defined = |op| {
        let symbol = body.symbol_of(op)?;
        Some(Defined {
            symbol,
            summary: Summary::of(&body, op, symbol, is_provisional),
            span: body.span(op),
            is_redefinable: body.traits(op).contains(Traits::REDEFINABLE),
        })
    };
    let mut symbols: Vec<Defined> = Vec::with_capacity(body.ops_in(Body::TOP).count());
    symbols.extend(body.ops_in(Body::TOP).filter_map(defined));
    let mut highest_numbers: Vec<(Name, u32)> = Vec::new();
    for (space, number) in
        symbols.iter().filter_map(|it| Some((it.symbol.space(), it.symbol.number()?)))
    {
        match highest_numbers.iter_mut().find(|(known, _)| *known == space) {
            Some((_, highest)) => *highest = number.max(*highest),
            None => highest_numbers.push((space, number)),
        }
    }
    let contents = Contents::of(body.ops_in(Body::TOP).map(|op| body.traits(op)));
    let first_op = body.ops_in(Body::TOP).next().map(|op| body.name(op));
    Outline { symbols, contents, first_op, highest_numbers }
}

pub(crate) struct Parsed {
    pub(super) body: Held,
    findings: Vec<Finding>,
}

#[salsa::tracked(returns(ref), no_eq)]
pub(crate) fn parsed(db: &dyn Db, entity: Entity) -> Parsed {
    db.count(Query::Parse);
    let (body, report) = parse_whole(db, entity, Depth::Full);
    Parsed { body: Held::new(body), findings: report.findings }
}

/// The IR of `entity`, as it was read.
pub(crate) fn source_body(db: &dyn Db, entity: Entity) -> Arc<Body> {
    parsed(db, entity).body.get_or(|| Arc::new(parse_whole(db, entity, Depth::Full).0))
}

#[derive(PartialEq, salsa::SalsaValue)]
pub(crate) struct Verified<'db> {
    /// The parser's and the verifier's.
    pub(crate) findings: Findings,
    /// The graphs that verification has made, for later queries to share.
    pub(super) graphs: Vec<(u32, Cfg<'db>)>,
    /// Whether the first stage has anything to erase.
    pub(super) has_use_orders: bool,
}

#[derive(PartialEq, Clone, Default, salsa::SalsaValue)]
pub(crate) struct Findings(pub(crate) Vec<Finding>);

impl Verified<'_> {
    pub(crate) fn is_sound(&self) -> bool {
        !self.findings.0.iter().any(Finding::is_error)
    }
}

#[salsa::tracked(returns(ref))]
pub(crate) fn verified(db: &dyn Db, entity: Entity) -> Verified<'_> {
    db.count(Query::Verify);
    let mut findings = parsed(db, entity).findings.clone();
    let (services, mut has_use_orders) = (Source::new(db, Sight::Everything), false);
    if !findings.iter().any(Finding::is_error) {
        let body = source_body(db, entity);
        has_use_orders = body.may_have(Traits::USE_ORDER);
        let context =
            Context::reading(&body, db.catalog(), &services).in_table(entity.place(db).table);
        // Verifying needs few trees, but each later stage would make the others anew.
        if phiral_ir::verify(&context) && db.constants().keeps_ir {
            context.share_graphs();
        }
        findings.extend(context.take_report().findings);
    }
    Verified { findings: Findings(findings), graphs: services.graphs.into_list(), has_use_orders }
}
