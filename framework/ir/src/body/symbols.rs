//! The symbols that ops define and name.

use std::cell::Cell;

use phiral_sdk::abi::{RawOp, Tag};
use phiral_sdk::{Attr, Block, Field, Name, Op, SYM_NAME, Symbol, Traits, Type, name};
use rustc_hash::FxHashSet;

use super::Body;
use super::edit::bare_op;
use crate::Catalog;

/// Some terms that hold no symbol, by their low bits. Most ops have only such, and the same few.
type Plain = [Cell<Attr>; 1 << 10];

/// A larger table takes longer to clear than to make.
const MOST_TERMS_KEPT: usize = 1 << 9;

thread_local! {
    static PLAIN: Plain = const { [const { Cell::new(Attr::NONE) }; _] };
    static SCRATCH: Cell<Scratch> = Cell::default();
}

#[derive(Default)]
struct Scratch {
    seen: FxHashSet<Attr>,
    pending: Vec<Attr>,
}

/// Searches terms for symbols, and each term once.
struct Search<'a> {
    found: Vec<Symbol>,
    plain: &'a Plain,
    scratch: Scratch,
}

#[inline(always)]
fn slot(plain: &Plain, term: Attr) -> &Cell<Attr> {
    &plain[term.raw() as usize % plain.len()]
}

impl Search<'_> {
    #[inline(always)]
    fn term(&mut self, term: Attr) {
        if slot(self.plain, term).get() != term {
            self.rarer_term(term);
        }
    }

    #[inline(never)]
    fn rarer_term(&mut self, term: Attr) {
        let Scratch { seen, pending } = &mut self.scratch;
        let mut next = seen.insert(term).then_some(term);
        while let Some(term) = next {
            if let Some(symbol) = term.as_symbol() {
                self.found.push(symbol);
            } else {
                let items = term.as_type().map_or(term.items(), Type::params).iter();
                let parts = items.chain(term.fields().iter().map(|field| &field.value));
                let mut is_plain = true;
                for &part in parts.rev().filter(|&&part| slot(self.plain, part).get() != part) {
                    is_plain = false;
                    pending.extend(seen.insert(part).then_some(part));
                }
                if is_plain {
                    slot(self.plain, term).set(term);
                }
            }
            next = pending.pop();
        }
    }
}

impl Body {
    /// The symbol that `op` defines.
    pub fn symbol_of(&self, op: Op) -> Option<Symbol> {
        Symbol::defined_by(Field::find(self.attrs(op), &SYM_NAME)?)
    }

    /// The name and the attributes of `op`, as one record.
    pub fn summary(&self, op: Op) -> Attr {
        Attr::record(self.name(op), self.attrs(op))
    }

    /// Creates the declaration that `summary` describes in `block`, before `before` or else last.
    pub fn declare(&mut self, catalog: &Catalog, summary: Attr, block: Block, before: Option<Op>) {
        let Some(name) = summary.head() else { return };
        let regions = catalog.op(name).map_or(0, |op| op.regions.least);
        let new = bare_op(name, summary.fields(), regions as usize, block);
        let new = RawOp { before: before.unwrap_or(Op::NONE), ..new };
        self.create_op(&new, catalog.traits_of(name));
    }

    /// The symbols in the attributes, types and constants of `ops` and of all inside them, each
    /// once, in an order that only the IR decides. An op's own name is no use.
    pub fn symbols_used_by(&self, ops: impl IntoIterator<Item = Op>) -> Vec<Symbol> {
        let (own_name, mut pending) = (SYM_NAME.get(), Vec::<Block>::new());
        self.search(|search| {
            for op in ops {
                self.search_op(op, own_name, search, &mut pending);
                while let Some(block) = pending.pop() {
                    for op in self.ops_in(block) {
                        self.search_op(op, own_name, search, &mut pending);
                    }
                }
            }
        })
    }

    /// The same for one top-level op, in an order that may also depend on how it was made.
    pub fn symbols_used_at_top(&self, op: Op) -> Vec<Symbol> {
        let is_alone = self.ops_in(Body::TOP).eq([op]);
        if !is_alone || !self.is_as_read() || self.has_leftovers {
            return self.symbols_used_by([op]);
        }
        // All in the tables is then its own, and reading those through beats a walk.
        let (rows, own_name) = (&self.rows, SYM_NAME.get());
        self.search(|search| {
            for field in rows.attrs.iter().filter(|field| field.name != own_name) {
                search.term(field.value);
            }
            for (value, &first_use) in rows.values.iter().zip(&*rows.operands.first).skip(1) {
                match value.origin.tag {
                    Tag::TERM if first_use == 0 => continue,
                    Tag::TERM => search.term(Attr::from_raw(value.origin.handle)),
                    _ => {}
                }
                search.term(value.ty.as_attr());
            }
        })
    }

    #[inline(always)]
    fn search(&self, look: impl FnOnce(&mut Search<'_>)) -> Vec<Symbol> {
        PLAIN.with(|plain| {
            let mut search = Search { found: Vec::new(), plain, scratch: SCRATCH.take() };
            look(&mut search);
            if search.scratch.seen.capacity() <= MOST_TERMS_KEPT {
                search.scratch.seen.clear();
                SCRATCH.set(search.scratch);
            }
            search.found
        })
    }

    #[inline(always)]
    fn search_op(&self, op: Op, own_name: Name, search: &mut Search<'_>, inner: &mut Vec<Block>) {
        let (rows, row) = (&self.rows, self.op(op));
        for field in row.attrs.of(&rows.attrs).iter().filter(|field| field.name != own_name) {
            search.term(field.value);
        }
        for &operand in row.operands.of(&rows.operands.targets) {
            let data = self.value(operand);
            if data.origin.tag == Tag::TERM {
                search.term(Attr::from_raw(data.origin.handle));
                search.term(data.ty.as_attr());
            }
        }
        for &result in row.results.of(&rows.definitions) {
            search.term(self.value(result).ty.as_attr());
        }
        if row.regions.length() > 0 {
            self.search_regions(op, search, inner);
        }
    }

    fn search_regions(&self, op: Op, search: &mut Search<'_>, inner: &mut Vec<Block>) {
        let start = inner.len();
        for block in self.regions(op).iter().flat_map(|&region| self.blocks_in(region)) {
            self.arguments(block).iter().for_each(|&it| search.term(self.value(it).ty.as_attr()));
            inner.push(block);
        }
        inner[start..].reverse();
    }

    /// The nearest symbol table that is `op` or holds it.
    pub(crate) fn table_from(&self, op: Option<Op>) -> Option<Op> {
        let outward = op.filter(|_| self.may_have(Traits::SYMBOL_TABLE));
        std::iter::successors(outward, |&op| self.parent_op(op))
            .find(|&op| self.traits(op).contains(Traits::SYMBOL_TABLE))
    }

    /// The name from the top of this body of what is called `symbol` in `table`.
    pub(crate) fn path_from_top(&self, table: Option<Op>, symbol: Symbol) -> Symbol {
        let unnamed =
            |table: Op| Symbol::numbered(name!("unnamed table at "), self.span(table).start);
        let tables = std::iter::successors(table, |&table| self.table_from(self.parent_op(table)));
        tables
            .fold(symbol, |path, it| path.inside(self.symbol_of(it).unwrap_or_else(|| unnamed(it))))
    }

    /// The name from the top of this body of the symbol that `op` defines.
    pub fn path_to(&self, op: Op) -> Option<Symbol> {
        Some(self.path_from_top(self.table_from(self.parent_op(op)), self.symbol_of(op)?))
    }
}
