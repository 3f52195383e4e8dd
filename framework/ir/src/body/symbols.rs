//! The symbols that ops define and name.

use phiral_sdk::abi::Tag;
use phiral_sdk::{Attr, AttrKind, Block, Field, Op, SYM_NAME, Span, Symbol, Traits, Value, name};
use rustc_hash::FxHashSet;

use super::{Body, NewOp};
use crate::Catalog;

/// Searches terms for symbols, and each term once.
#[derive(Default)]
struct Search {
    found: Vec<Symbol>,
    seen: FxHashSet<Attr>,
    /// Some of those, by their low bits. Most ops repeat the terms of their neighbours.
    recent: [Option<Attr>; 32],
    pending: Vec<Attr>,
}

impl Search {
    #[inline]
    fn term(&mut self, term: Attr) {
        let recent = &mut self.recent[term.raw() as usize % 32];
        if recent.replace(term) != Some(term) && self.seen.insert(term) {
            self.new_term(term);
        }
    }

    #[inline(never)]
    fn new_term(&mut self, term: Attr) {
        let mut next = Some(term);
        while let Some(term) = next {
            let parts = match term.kind() {
                AttrKind::Symbol(symbol) => {
                    self.found.push(symbol);
                    &[]
                }
                AttrKind::Type(ty) => ty.params(),
                _ => term.items(),
            };
            let values = term.fields().iter().map(|field| &field.value);
            let parts = parts.iter().chain(values).rev().copied();
            self.pending.extend(parts.filter(|&part| self.seen.insert(part)));
            next = self.pending.pop();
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
        let new = NewOp {
            name,
            traits: catalog.traits_of(name),
            span: Span::default(),
            operands: &[],
            result_types: &[],
            attrs: summary.fields(),
            block_refs: &[],
            regions: catalog.op(name).map_or(0, |op| op.regions.least),
        };
        self.create_op(&new, block, before.unwrap_or(Op::NONE));
    }

    /// The symbols in the attributes, types and constants of `ops` and of all inside them, each
    /// once, in an order that only the IR decides. An op's own name is no use.
    pub fn symbols_used_by(&self, ops: impl IntoIterator<Item = Op>) -> Vec<Symbol> {
        let (mut search, own_name) = (Search::default(), SYM_NAME.get());
        let mut pending: Vec<Block> = Vec::new();
        let mut visit = |op: Op, pending: &mut Vec<Block>| {
            let uses = self.attrs(op).iter().filter(|field| field.name != own_name);
            uses.for_each(|field| search.term(field.value));
            let mut value = |value: &Value, is_defined_here: bool| {
                let data = self.value(*value);
                if data.origin.tag == Tag::TERM {
                    search.term(Attr::from_raw(data.origin.handle));
                } else if !is_defined_here {
                    return;
                }
                search.term(data.ty.as_attr());
            };
            self.operands(op).iter().for_each(|operand| value(operand, false));
            self.results(op).iter().for_each(|result| value(result, true));
            let start = pending.len();
            for block in self.regions(op).iter().flat_map(|&region| self.blocks_in(region)) {
                self.arguments(block).iter().for_each(|argument| value(argument, true));
                pending.push(block);
            }
            pending[start..].reverse();
        };
        for op in ops {
            visit(op, &mut pending);
            while let Some(block) = pending.pop() {
                self.ops_in(block).for_each(|op| visit(op, &mut pending));
            }
        }
        search.found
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
