//! Which symbol a name means.
//!
//! A name with `@` is looked up in the nearest symbol table alone. One with another sigil, such as
//! an alias, is also looked up in the tables around that. Most tables are the engine's, and lie
//! around the body. One that a format has not cut open lies inside it, and is searched here.

use std::cell::{Cell, OnceCell, RefCell};
use std::num::NonZeroU64;
use std::sync::Arc;

use phiral_sdk::{Attr, Block, HandleMap, Name, Op, Subject, Symbol, Traits, name};
use rustc_hash::FxHashMap;

use crate::body::Body;
use crate::context::Context;
use crate::report::Mention;
use crate::services::Definition;

/// The symbols of each op of an outline, which lacks the ops that name them.
pub type OutlineUses = HandleMap<Op, Arc<[Symbol]>>;

/// Where a context stands in its module.
#[derive(Default)]
pub(crate) struct Scope<'a> {
    /// The block that hooks see as the top one, if not the body's own.
    pub(crate) top: Option<Block>,
    outline_uses: Option<&'a OutlineUses>,
    /// The key of the table around the body.
    pub(crate) outer_table: Option<Symbol>,
    /// The table inside the body that the running hook is in.
    inner_table: Cell<Option<Op>>,
    /// The symbols of inner tables, as they were when first asked for.
    inner_symbols: RefCell<FxHashMap<Op, FxHashMap<Symbol, Op>>>,
    /// The body as it was when first asked for a definition in an inner table.
    snapshot: OnceCell<Arc<Body>>,
    /// Some of the engine's answers, by the low bits of the symbol. Hooks ask for a few again and again.
    recent: [Cell<Option<(Symbol, Attr)>>; 32],
    /// What the module lacks so far.
    known: RefCell<FxHashMap<Symbol, Attr>>,
    /// The same in order, each with whether a hook of this context has declared it.
    listed: RefCell<Vec<(Attr, bool)>>,
}

impl Scope<'_> {
    pub(crate) fn inner_table(&self) -> Option<Op> {
        self.inner_table.get()
    }

    #[inline]
    fn recent_slot(&self, symbol: Symbol) -> &Cell<Option<(Symbol, Attr)>> {
        &self.recent[symbol.as_attr().raw() as usize % self.recent.len()]
    }

    /// The summary of `symbol`, if the engine has lately given it.
    #[inline]
    pub(crate) fn recent_summary(&self, symbol: Symbol) -> Option<Attr> {
        let (held, summary) = self.recent_slot(symbol).get()?;
        (held == symbol && self.inner_table.get().is_none()).then_some(summary)
    }
}

impl<'a> Context<'a> {
    /// Puts the body in the symbol table with this key.
    #[must_use]
    pub fn in_table(mut self, table: Option<Symbol>) -> Self {
        self.scope.outer_table = table;
        self
    }

    /// Has hooks see `top` as the top block. Those of its ops that are shells name `uses`.
    #[must_use]
    pub fn with_top(mut self, top: Block, uses: &'a OutlineUses) -> Self {
        (self.scope.top, self.scope.outline_uses) = (Some(top), Some(uses));
        self
    }

    /// Shows the hooks these summaries too, as if the module had them.
    #[must_use]
    pub fn with_declarations(self, summaries: &[Attr]) -> Self {
        summaries.iter().for_each(|&summary| self.learn(summary, false));
        self
    }

    /// Looks names up as the ops inside `op` mean them, from now on.
    pub fn look_from_inside(&self, op: Op) {
        self.look_from(Some(op));
    }

    pub(crate) fn look_from(&self, op: Option<Op>) {
        self.scope.inner_table.set(self.body().table_from(op));
    }

    fn learn(&self, summary: Attr, is_own: bool) {
        let Some(symbol) = Symbol::of_summary(summary) else { return };
        if self.scope.known.borrow_mut().insert(symbol, summary).is_none() {
            self.scope.listed.borrow_mut().push((summary, is_own));
        }
    }

    pub(crate) fn declare(&self, summary: Attr) {
        match Symbol::of_summary(summary) {
            None => self.fail("declared something that is not a record with a `sym_name`"),
            Some(symbol) if self.symbol(symbol).is_none() => self.learn(summary, true),
            Some(_) => {}
        }
    }

    /// The summaries that hooks have asked the module to declare.
    pub fn declarations(&self) -> Vec<Attr> {
        let listed = self.scope.listed.borrow();
        listed.iter().filter(|(_, is_own)| *is_own).map(|&(summary, _)| summary).collect()
    }

    /// Those, and all others that hooks could see although the module lacks them.
    pub fn visible_declarations(&self) -> Vec<Attr> {
        self.scope.listed.borrow().iter().map(|&(summary, _)| summary).collect()
    }

    /// The engine's stamp, unless names mean something of their own here.
    pub(crate) fn module_stamp(&self) -> Option<NonZeroU64> {
        let Scope { outer_table, inner_table, listed, .. } = &self.scope;
        (outer_table.is_none() && inner_table.get().is_none() && listed.borrow().is_empty())
            .then(|| self.services().stamp())?
    }

    /// The first answer of `find` to the keys that `symbol` may have, from the outer table.
    #[inline]
    fn by_key<R>(&self, symbol: Symbol, find: impl Fn(Symbol) -> Option<R>) -> Option<R> {
        let Some(nearest) = self.scope.outer_table else { return find(symbol) };
        if symbol.space() == name!("@") {
            return find(symbol.inside(nearest));
        }
        let tables = std::iter::successors(Some(nearest), |table| table.table());
        tables.map(|table| symbol.inside(table)).chain([symbol]).find_map(find)
    }

    /// The op that `symbol` names in the inner tables; `Err` if they do not decide.
    fn inner_op(&self, symbol: Symbol) -> Result<Option<Op>, ()> {
        let (body, nearest) = (self.body(), self.scope.inner_table.get().ok_or(())?);
        let child = |table: Op, name: Symbol| {
            let named = || body.children(table).filter_map(|op| Some((body.symbol_of(op)?, op)));
            let mut tables = self.scope.inner_symbols.borrow_mut();
            tables.entry(table).or_insert_with(|| named().collect()).get(&name).copied()
        };
        if symbol.space() == name!("@") {
            return Ok(symbol.path().try_fold(nearest, child));
        }
        let mut tables =
            std::iter::successors(Some(nearest), |&it| body.table_from(body.parent_op(it)));
        tables.find_map(|table| child(table, symbol)).map(Some).ok_or(())
    }

    pub(crate) fn symbol(&self, symbol: Symbol) -> Option<Attr> {
        let found = match self.inner_op(symbol) {
            Ok(op) => op.map(|op| self.body().summary(op)),
            Err(()) => self
                .by_key(symbol, |key| self.services().symbol(key))
                .inspect(|&summary| self.scope.recent_slot(symbol).set(Some((symbol, summary)))),
        };
        found.or_else(|| self.unlisted_symbol(symbol))
    }

    /// The head of the summary of `symbol`, which the engine may know without making that.
    pub(crate) fn symbol_op(&self, symbol: Symbol) -> Option<Name> {
        let listed = || self.by_key(symbol, |key| self.services().symbol_op(key));
        let found = self.scope.inner_table.get().is_none().then(listed).flatten();
        found.or_else(|| self.symbol(symbol)?.head())
    }

    #[cold]
    fn unlisted_symbol(&self, symbol: Symbol) -> Option<Attr> {
        let known = self.scope.known.borrow().get(&symbol).copied();
        known.or_else(|| {
            symbol.table().and_then(|_| self.definition(symbol)).map(|it| it.body.summary(it.op))
        })
    }

    pub(crate) fn definition(&self, symbol: Symbol) -> Option<Definition> {
        let table = self.scope.outer_table;
        if let Ok(op) = self.inner_op(symbol) {
            let body = self.scope.snapshot.get_or_init(|| Arc::new(self.body().clone()));
            let (op, declarations) = (op.filter(|&op| body.has_op(op))?, Arc::default());
            return Some(Definition { body: Arc::clone(body), op, table, declarations });
        }
        // The engine may know only the first few names of a path.
        let mut rest = Vec::new();
        let mut paths = std::iter::successors(Some(symbol), |path| path.table());
        let mut found = paths.find_map(|path| {
            let found = self.by_key(path, |key| self.services().definition(key));
            rest.extend(found.is_none().then(|| path.leaf()));
            found
        })?;
        for name in rest.into_iter().rev() {
            let is_table = found.body.traits(found.op).contains(Traits::SYMBOL_TABLE);
            let is_it = |op: &Op| is_table && found.body.symbol_of(*op) == Some(name);
            let child = found.body.children(found.op).find(is_it)?;
            found.op = child;
        }
        // What is copied from there may name them.
        if found.table == table {
            found.declarations.iter().for_each(|&summary| self.learn(summary, false));
        }
        Some(found)
    }

    pub(crate) fn surveyed(&self, symbol: Symbol, name: Name) -> Option<Attr> {
        (self.survey.is_visible.get() && self.inner_op(symbol).is_err()).then_some(())?;
        let found = self.by_key(symbol, |key| self.services().surveyed(key, name));
        found.inspect(|_| self.survey.was_used.set(true))
    }

    pub(crate) fn symbols_used_by(&self, op: Op) -> Vec<Symbol> {
        let body = self.body();
        match self.scope.outline_uses.and_then(|uses| uses.get(op)) {
            Some(listed) if !body.is_edited(op) => listed.to_vec(),
            Some(listed) if !body.regions(op).is_empty() => {
                let mut all = body.symbols_used_by([op]);
                let own: rustc_hash::FxHashSet<Symbol> = all.iter().copied().collect();
                all.extend(listed.iter().filter(|symbol| !own.contains(symbol)));
                all
            }
            _ => body.symbols_used_by([op]),
        }
    }

    /// Gives each symbol among `mentions` its key.
    pub fn qualify_mentions(&self, mentions: &mut [Mention]) {
        let body = self.body();
        let extent = |table: Op| {
            let (first, last) = (body.children(table).next()?, body.children(table).last()?);
            Some((body.span(first).start..body.span(last).end, table))
        };
        let tables =
            body.isolated_ops().into_iter().filter(|&op| body.table_from(Some(op)) == Some(op));
        let mut tables: Vec<_> = tables.filter_map(extent).collect();
        tables.sort_by_key(|(extent, _)| extent.len());
        for mention in mentions {
            let Subject::Symbol(symbol) = mention.subject else { continue };
            let around = tables.iter().find(|(extent, _)| extent.contains(&mention.span.start));
            let inner = around.map(|&(_, table)| table).filter(|_| symbol.space() == name!("@"));
            let path = body.path_from_top(inner, symbol);
            let nearest = self.scope.outer_table.map_or(path, |table| path.inside(table));
            let defined = self.by_key(path, |key| self.services().symbol(key).map(|_| key));
            mention.subject = Subject::Symbol(defined.unwrap_or(nearest));
        }
    }
}
