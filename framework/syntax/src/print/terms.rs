//! Prints attributes, and what dialects define. Every term has a spelling that reads back as it.

use std::ops::Range;

use phiral_sdk::syntax::{Outcome, Syntax, WriteHost, WriteRequest};
use phiral_sdk::{Attr, AttrKind, Field, Ir, Name, Symbol, name};
use rustc_hash::FxHashMap;

use super::attributes::has_default_type;
use crate::spelling::{is_bare, push_big_integer, push_hex, push_integer, push_key, push_quoted};
use crate::vocabulary::*;

const LONGEST_REMEMBERED: usize = 128;
/// From this many bytes on, data is left for the host to encode.
const SHORTEST_DEFERRED: usize = 4096;

#[derive(Clone, Copy)]
struct Dialect {
    /// Whether the reader takes `dialect.name<..>` apart.
    is_readable: bool,
    syntax: Option<&'static Syntax>,
}

pub(super) struct Speller<'a> {
    ir: Option<&'a Ir>,
    pub(super) out: &'a mut Vec<u8>,
    /// Data whose digits `out` lacks, each with their position. None while `out` must be whole.
    pub(super) deferred: Option<Vec<(usize, Attr)>>,
    /// By the full name of an op, type or attribute.
    dialects: FxHashMap<Name, Dialect>,
    /// The text of each short type, and of each short field with its name, as a range of `memory`.
    known: FxHashMap<(Option<Name>, Attr), Range<usize>>,
    memory: Vec<u8>,
    /// By value, the aliases that the text of the current top-level op used.
    aliases: FxHashMap<Attr, Symbol>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(ir: Option<&'a Ir>, out: &'a mut Vec<u8>) -> Self {
        Self {
            ir,
            out,
            deferred: None,
            dialects: FxHashMap::default(),
            known: FxHashMap::default(),
            memory: Vec::new(),
            aliases: FxHashMap::default(),
        }
    }

    pub(super) fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    pub(super) fn hex(&mut self, data: &[u8]) {
        match self.deferred.as_mut().filter(|_| data.len() >= SHORTEST_DEFERRED) {
            Some(deferred) => deferred.push((self.out.len(), Attr::string(data))),
            None => push_hex(self.out, data),
        }
    }

    /// Takes back all that was written from `start` on.
    pub(super) fn truncate(&mut self, start: usize) {
        self.out.truncate(start);
        while self.deferred.as_mut().and_then(|all| all.pop_if(|(at, _)| *at > start)).is_some() {}
    }

    /// Runs `write`, which may move text, with nothing deferred.
    fn whole(&mut self, write: impl FnOnce(&mut Self)) {
        let deferred = self.deferred.take();
        write(self);
        self.deferred = deferred;
    }

    /// Runs `write`, or repeats what it wrote for `key` before.
    pub(super) fn remembered(&mut self, key: (Option<Name>, Attr), write: impl FnOnce(&mut Self)) {
        if let Some(text) = self.known.get(&key) {
            return self.out.extend_from_slice(&self.memory[text.clone()]);
        }
        let start = self.out.len();
        write(self);
        let (text, at) = (&self.out[start..], self.memory.len());
        let last_deferred = self.deferred.as_ref().and_then(|all| all.last());
        if text.len() <= LONGEST_REMEMBERED && last_deferred.is_none_or(|&(at, _)| at <= start) {
            self.known.insert(key, at..at + text.len());
            self.memory.extend_from_slice(text);
        }
    }

    pub(super) fn enclosed<T: Copy>(
        &mut self,
        [open, close]: [&str; 2],
        items: &[T],
        mut each: impl FnMut(&mut Self, T),
    ) {
        self.put(open);
        for (index, &item) in items.iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            each(self, item);
        }
        self.put(close);
    }

    fn dialect(&mut self, name: Name) -> Dialect {
        *self.dialects.entry(name).or_insert_with(|| Dialect {
            is_readable: is_bare(name.as_bytes())
                && !matches!(name.dialect(), "" | "builtin" | "phiral")
                && self.ir.is_none_or(|ir| ir.has_dialect(name.dialect())),
            syntax: self.ir.and_then(|ir| ir.interface(name.dialect())),
        })
    }

    /// From now on, prints by name the aliases in `list`, the [`ALIASES`] of a top-level op.
    pub(super) fn use_aliases(&mut self, list: Option<Attr>) {
        if list.is_some() || !self.aliases.is_empty() {
            let pairs = list.map_or(&[][..], Attr::items).chunks_exact(2).rev();
            self.aliases = pairs.filter_map(|pair| Some((pair[1], pair[0].as_symbol()?))).collect();
            self.known.clear();
        }
    }

    /// Prints the alias of `term`, if it has one.
    pub(super) fn alias(&mut self, term: Attr) -> bool {
        let Some(alias) = self.aliases.get(&term) else { return false };
        self.out.extend([alias.space().as_bytes(), alias.text()].concat());
        true
    }

    pub(super) fn attribute(&mut self, attr: Attr) {
        if !self.alias(attr) {
            self.unaliased(attr);
        }
    }

    pub(super) fn unaliased(&mut self, attr: Attr) {
        match attr.kind() {
            AttrKind::Bool(truth) => self.put(if truth { "true" } else { "false" }),
            AttrKind::Int(number) => push_integer(self.out, number),
            AttrKind::BigInt(bytes) => push_big_integer(self.out, bytes),
            AttrKind::String(text) => push_quoted(self.out, text),
            AttrKind::Symbol(symbol) => self.symbol(symbol),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::List(items) => self.enclosed(["[", "]"], items, Self::attribute),
            AttrKind::Dict(fields) => self.dictionary(fields),
            AttrKind::Node(head, items) => {
                if self.builtin_node(attr, head, items).is_none() {
                    self.dialect_term(attr, head, items);
                }
            }
            AttrKind::Record(head, fields) => self.record(head, fields),
            AttrKind::Unit => self.put("unit"),
            _ => {
                let message = "this version of phiral cannot print an attribute of this kind";
                self.ir.inspect(|ir| ir.error_at(0..0, message));
            }
        }
    }

    /// MLIR states the default type of a number everywhere but in a list.
    pub(super) fn field_value(&mut self, value: Attr) {
        self.attribute(value);
        if value.as_int().is_some() {
            self.put(" : i64");
        } else if has_default_type(value) {
            self.put(" : f64");
        }
    }

    pub(super) fn dictionary(&mut self, fields: &[Field]) {
        self.enclosed(["{", "}"], fields, |speller, field| {
            speller.remembered((Some(field.name), field.value), |speller| {
                push_key(speller.out, field.name.as_bytes());
                if field.value.kind() != AttrKind::Unit {
                    speller.put(" = ");
                    speller.field_value(field.value);
                }
            });
        });
    }

    fn symbol(&mut self, symbol: Symbol) {
        let (space, text) = (symbol.space(), symbol.text());
        if symbol.number().is_none() && space == name!("@") {
            for (index, name) in symbol.path().enumerate() {
                self.put(if index > 0 { "::@" } else { "@" });
                push_key(self.out, name.text());
            }
            return;
        }
        let is_alias = |ir: &Ir| ir.symbol(symbol).and_then(Attr::head) == Some(ALIAS.get());
        if is_alias_symbol(symbol) && self.ir.is_none_or(is_alias) {
            self.put("#");
            return self.out.extend(text);
        }
        let name = symbol.number().map_or_else(|| Attr::string(text), |n| Attr::int(n.into()));
        self.reserved("#phiral.symbol<", space, name);
    }

    fn reserved(&mut self, open: &str, head: Name, rest: Attr) {
        self.enclosed([open, ">"], &[head.into(), rest], Self::attribute);
    }

    /// A type or node of a dialect.
    pub(super) fn dialect_term(&mut self, term: Attr, head: Name, parameters: &[Attr]) {
        self.whole(|speller| speller.whole_dialect_term(term, head, parameters));
    }

    fn whole_dialect_term(&mut self, term: Attr, head: Name, parameters: &[Attr]) {
        let (dialect, start) = (self.dialect(head), self.out.len());
        let is_type = term.as_type().is_some();
        if dialect.is_readable {
            self.put(if is_type { "!" } else { "#" });
            self.put(head.as_str());
            let rest = self.out.len();
            match dialect.syntax.map(|syntax| syntax.write_term(self, term)) {
                Some(Outcome::Done) if matches!(self.out[rest..], [] | [b'<', .., b'>']) => return,
                Some(Outcome::Done) => {
                    // `#dialect<name ..>`
                    self.out[start + 1 + head.dialect().len()] = b'<';
                    self.out.insert(rest, b' ');
                    return self.put(">");
                }
                Some(Outcome::Failed) => self.out.truncate(start),
                _ if parameters.is_empty() => return,
                _ => return self.enclosed(["<", ">"], parameters, Self::attribute),
            }
        }
        let open = if is_type { "!phiral.type<" } else { "#phiral.node<" };
        self.reserved(open, head, Attr::list(parameters));
    }

    /// An attribute of a dialect, without its name if `<..>` follows that.
    fn stripped(&mut self, term: Attr) {
        let start = self.out.len();
        self.whole(|speller| speller.unaliased(term));
        let name = term.head().map_or(&[][..], Name::as_bytes);
        let rest = self.out.get(start + 1..).and_then(|text| text.strip_prefix(name));
        if rest.is_some_and(|rest| rest.starts_with(b"<")) {
            self.out.drain(start..=start + name.len());
        }
    }

    fn record(&mut self, head: Name, fields: &[Field]) {
        if !self.dialect(head).is_readable {
            return self.reserved("#phiral.node<", head, Attr::dict(fields));
        }
        self.put("#");
        self.put(head.as_str());
        self.enclosed(["<", ">"], fields, |speller, field| {
            push_key(speller.out, field.name.as_bytes());
            speller.put(" = ");
            speller.attribute(field.value);
        });
    }
}

impl WriteHost for Speller<'_> {
    fn ir(&self) -> &Ir {
        self.ir.expect("only an `Ir` finds a dialect's syntax")
    }

    fn answer(&mut self, request: WriteRequest<'_>) {
        match request {
            WriteRequest::Text(text) => self.out.extend(text.get()),
            WriteRequest::Term(term) => self.attribute(term),
            WriteRequest::TypedTerm(term) => self.field_value(term),
            WriteRequest::Literal(term) => self.literal(term),
            WriteRequest::Stripped(term) => self.stripped(term),
            WriteRequest::NewLine => self.put(" "),
            _ => {}
        }
    }
}
