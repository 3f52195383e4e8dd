//! [`Context`]: the host's state behind one [`Ir`](phiral_sdk::Ir).

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic;
use std::sync::Arc;

use phiral_sdk::abi::guard;
use phiral_sdk::{Field, Name, Op, Part, Placement, Span, Subject, Symbol, Value};
use rustc_hash::FxHashMap;

use crate::flow::Flows;
use crate::host::access::{Access, Neighbour};
use crate::scope::Scope;
use crate::services::{Services, Uncached};
use crate::{Body, Catalog, Finding, Output, Report, Severity};

/// The edit count that an analysis's result is true of, and the result.
type Dated = (u64, Arc<[u8]>);

/// By a symbol, and the table inside the body from which it was asked for.
type Neighbours<'a> = FxHashMap<(Symbol, Option<Op>), Option<Neighbour<'a>>>;

/// What a survey lists, and whether the pass after it gets answers.
#[derive(Default)]
pub struct SurveyState {
    pub(crate) found: RefCell<Vec<(Op, Field)>>,
    /// Whether the running pass has surveyed the module.
    pub is_visible: Cell<bool>,
    /// Set whenever it gets an answer.
    pub was_used: Cell<bool>,
}

/// Finds the file, the line and the column of a span.
pub(crate) type Positions<'a> = &'a dyn Fn(Span) -> Option<(Name, u32, u32)>;

/// One body, the module around it, and what hooks have reported about it.
pub struct Context<'a> {
    pub(crate) access: Access<'a>,
    pub(crate) catalog: &'a Catalog,
    services: Uncached<'a>,
    /// Whether the engine's caches are about this body.
    is_cached: bool,
    pub(crate) flows: Flows,
    pub(crate) report: RefCell<Report>,
    pub(crate) output: RefCell<Output>,
    pub(crate) options: RefCell<Vec<(Name, Name)>>,
    pub(crate) scope: Scope<'a>,
    /// How many fresh symbols its hooks have asked for.
    pub fresh_count: Cell<u32>,
    /// The running pass's survey.
    pub survey: SurveyState,
    /// The last answer to `symbols_used_by`.
    pub(crate) used_symbols: RefCell<Vec<Symbol>>,
    pub(crate) is_printing: Cell<bool>,
    pub(crate) placement: Cell<Placement>,
    pub(crate) wants_mentions: bool,
    /// What each placeholder became, while mentions are wanted.
    pub(crate) resolved: RefCell<FxHashMap<Value, Value>>,
    /// By analysis and function.
    pub(crate) analyses: RefCell<FxHashMap<(Name, Op), Dated>>,
    pub(crate) neighbours: RefCell<Neighbours<'a>>,
    pub(crate) fragments: RefCell<Vec<Neighbour<'a>>>,
    pub(crate) positions: Option<Positions<'a>>,
    /// The text of the body's entity.
    pub(crate) source: Option<&'a [u8]>,
    pub(crate) changes: RefCell<Vec<Op>>,
    /// Why the running plugin is broken: it panicked, or misused the table.
    failure: RefCell<Option<String>>,
    interruption: Cell<Option<Box<dyn Any + Send>>>,
    pub(crate) is_interrupted: Cell<bool>,
}

impl<'a> Context<'a> {
    /// A context through which `body` can be read.
    pub fn reading(body: &'a Body, catalog: &'a Catalog, services: &'a dyn Services) -> Self {
        Self::new(Access::shared(body), catalog, services)
    }

    /// A context through which `body` can be edited.
    pub fn editing(body: &'a mut Body, catalog: &'a Catalog, services: &'a dyn Services) -> Self {
        Self::new(Access::exclusive(body), catalog, services)
    }

    fn new(access: Access<'a>, catalog: &'a Catalog, services: &'a dyn Services) -> Self {
        Self {
            access,
            catalog,
            services: Uncached(services),
            is_cached: true,
            flows: Flows::default(),
            report: RefCell::default(),
            output: RefCell::default(),
            options: RefCell::default(),
            scope: Scope::default(),
            fresh_count: Cell::default(),
            survey: SurveyState::default(),
            used_symbols: RefCell::default(),
            is_printing: Cell::default(),
            placement: Cell::new(Placement { depth: 0, part: Part::WHOLE }),
            wants_mentions: false,
            resolved: RefCell::default(),
            analyses: RefCell::default(),
            neighbours: RefCell::default(),
            fragments: RefCell::default(),
            positions: None,
            source: None,
            changes: RefCell::default(),
            failure: RefCell::default(),
            interruption: Cell::default(),
            is_interrupted: Cell::default(),
        }
    }

    /// A read-only context on another body of the same module.
    pub(crate) fn beside(&self, access: Access<'a>) -> Self {
        Self { is_cached: false, ..Self::new(access, self.catalog, self.services.0) }
    }

    /// Lets `work` edit a copy of `op`, alone in a body of the same module.
    pub fn with_copy<R>(&self, op: Op, work: impl FnOnce(&mut Context<'_>, Op) -> R) -> R {
        let (mut body, copy) = self.read(|body| body.extract(op, body.span(op)));
        let context = Context::editing(&mut body, self.catalog, &self.services);
        work(
            &mut context
                .in_table(self.scope.outer_table)
                .with_declarations(&self.visible_declarations()),
            copy,
        )
    }

    /// Lets hooks ask where a span is in the file.
    #[must_use]
    pub fn with_positions(self, positions: Positions<'a>) -> Self {
        Self { positions: Some(positions), ..self }
    }

    /// Lets a printer see `source`, the text of the entity, while the body is as it was read.
    #[must_use]
    pub fn with_source(self, source: Option<&'a [u8]>) -> Self {
        Self { source, ..self }
    }

    /// Has parsers record mentions.
    #[must_use]
    pub fn with_mentions(self) -> Self {
        Self { wants_mentions: true, ..self }
    }

    #[inline]
    pub(crate) fn services(&self) -> &dyn Services {
        if self.is_cached { self.services.0 } else { &self.services }
    }

    /// Hands over what has been reported so far.
    pub fn take_report(&self) -> Report {
        let mut report = self.report.take();
        let resolved = self.resolved.borrow();
        for mention in &mut report.mentions {
            if let Subject::Value(value) = &mut mention.subject {
                *value = resolved.get(value).copied().unwrap_or(*value);
            }
        }
        report
    }

    /// Whether an error has been reported and not taken.
    pub fn has_errors(&self) -> bool {
        self.report.borrow().findings.iter().any(Finding::is_error)
    }

    /// Reports an error of the host's own.
    #[cold]
    pub fn error(&self, span: Span, message: String) {
        self.report.borrow_mut().findings.push(Finding::new(Severity::Error, span, message));
    }

    /// Marks the running plugin as broken. `cause` completes a sentence that starts with its name.
    #[cold]
    pub(crate) fn fail(&self, cause: &str) {
        self.failure.borrow_mut().get_or_insert_with(|| cause.to_owned());
    }

    /// Asks the engine from inside a hook. An unwind must not cross the plugin, so it is kept,
    /// and `settle` resumes it.
    #[inline]
    pub(crate) fn ask<R>(&self, question: impl FnOnce() -> R) -> Option<R> {
        if self.is_interrupted.get() {
            return None;
        }
        let outcome = guard::catch_aloud(question);
        let keep = |payload: Box<dyn Any + Send>| {
            self.interruption.set(Some(payload));
            self.is_interrupted.set(true);
        };
        outcome.map_err(keep).ok()
    }

    /// Deals with what a hook left behind: resumes an interruption, or reports a failure at `span`.
    pub(crate) fn settle(&self, span: Span, culprit: impl Fn() -> String) {
        let mut causes = Vec::new();
        self.collect_trouble(&mut causes);
        if let Some(cause) = causes.into_iter().next() {
            let finding = Finding::blame(span, format!("{} {cause}", culprit()));
            self.report.borrow_mut().findings.push(finding);
        }
    }

    fn collect_trouble(&self, causes: &mut Vec<String>) {
        if let Some(payload) = self.interruption.take() {
            panic::resume_unwind(payload);
        }
        for neighbour in self.neighbours.borrow().values().flatten() {
            neighbour.context.collect_trouble(causes);
        }
        causes.extend(self.failure.take());
    }
}
