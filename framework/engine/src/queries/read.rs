//! From an entity's text to verified IR.

use std::sync::Arc;

use phiral_ir::{Body, Context, Finding, Report};
use phiral_sdk::{Attr, Region, Span, Symbol, Traits};

use super::Held;
use super::services::{Cfg, Queries, Stage};
use crate::db::{Db, Entity, Query, Slot};

/// A rough guess, to size a body's tables at once.
const TEXT_BYTES_PER_OP: usize = 40;

/// A symbol that an entity defines.
#[derive(Clone, Copy)]
pub(crate) struct Defined {
    pub(crate) symbol: Symbol,
    pub(crate) summary: Attr,
    pub(crate) span: Span,
    pub(crate) is_redefinable: bool,
    /// A slot that holds this definition, if the symbol had none when it was read.
    pub(crate) new_slot: Option<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Outline,
    Full,
    WithMentions,
}

pub(crate) fn parse(db: &dyn Db, entity: Entity, depth: Depth) -> (Body, Report) {
    let source = entity.source(db);
    let is_outline = depth == Depth::Outline || !source.has_body;
    let expected_ops = if is_outline { 0 } else { source.text().len() / TEXT_BYTES_PER_OP };
    let mut body = Body::with_capacity(expected_ops.min(1 << 16));
    let services = Queries::new(db, entity, if is_outline { Stage::Outline } else { Stage::Parse });
    let mut context = Context::editing(&mut body, db.catalog(), &services);
    if depth == Depth::WithMentions {
        context = context.with_mentions();
    }
    context.parse(&db.constants().format, source.text(), source.kind, is_outline);
    let report = context.take_report();
    drop(context);
    body.forget_edits();
    (body, report)
}

/// The symbols that `entity` defines. They depend on its text alone.
pub(crate) fn outline(db: &dyn Db, entity: Entity) -> Arc<[Defined]> {
    let has_body = entity.source(db).has_body;
    let body = if has_body {
        Arc::new(parse(db, entity, Depth::Outline).0)
    } else {
        source_body(db, entity)
    };
    // Slots are made here, on every thread, since a file may have very many.
    let with_slot = |defined: Defined| {
        let is_new = db.slot(defined.symbol).is_none();
        let new_slot = is_new.then(|| Slot::new(db, Some(defined.summary), Some(entity)));
        Defined { new_slot, ..defined }
    };
    symbols_in(&body).map(with_slot).collect()
}

pub(crate) fn symbols_in(body: &Body) -> impl Iterator<Item = Defined> {
    body.ops_in(Body::TOP).filter_map(|op| {
        Some(Defined {
            symbol: body.symbol_of(op)?,
            summary: Attr::record(body.name(op), body.attrs(op)),
            span: body.span(op),
            is_redefinable: body.traits(op).contains(Traits::REDEFINABLE),
            new_slot: None,
        })
    })
}

pub(crate) struct Parsed {
    pub(super) body: Held,
    findings: Vec<Finding>,
}

#[salsa::tracked(returns(ref), no_eq)]
pub(crate) fn parsed(db: &dyn Db, entity: Entity) -> Parsed {
    db.count(Query::Parse);
    let (body, report) = parse(db, entity, Depth::Full);
    Parsed { body: Held::new(body), findings: report.findings }
}

/// The IR of `entity`, as it was read.
pub(crate) fn source_body(db: &dyn Db, entity: Entity) -> Arc<Body> {
    parsed(db, entity).body.get_or(|| parse(db, entity, Depth::Full).0)
}

#[derive(PartialEq, salsa::SalsaValue)]
pub(crate) struct Verified<'db> {
    /// The parser's and the verifier's.
    pub(crate) findings: Findings,
    /// The graphs that verification has made, for later queries to share.
    pub(super) graphs: Vec<(u32, Cfg<'db>)>,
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
    let services = Queries::new(db, entity, Stage::Verify);
    if !findings.iter().any(Finding::is_error) {
        let body = source_body(db, entity);
        let context = Context::reading(&body, db.catalog(), &services);
        phiral_ir::verify(&context);
        findings.extend(context.take_report().findings);
    }
    let graphs = services.into_graphs().map(|(region, cfg)| (Region::raw(region), cfg)).collect();
    Verified { findings: Findings(findings), graphs }
}
