//! `#map` and `!matrix`. The IR holds their values, so that equal things are equal. Each top-level
//! op lists those that it used, from which the printer restores the names.
//!
//! A first outline sees no symbols, so there an alias stays a placeholder, and a definition that
//! has one keeps its text, to be read again by whoever uses it.

use phiral_sdk::builtin::{AffineMap, BuiltinAttr, BuiltinType, Location};
use phiral_sdk::{Attr, AttrKind, Field, NESTING_LIMIT, Name, Span, Subject, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::vocabulary::*;

/// How many terms an alias that uses others may expand to.
const LARGEST_EXPANSION: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Aliases {
    values: FxHashMap<Symbol, Attr>,
    /// Since the last top-level op: each alias, then its value.
    used: Vec<Attr>,
    listed: FxHashSet<Symbol>,
    /// All that are used while a template is made. None if none is, or it cannot be kept.
    log: Option<Vec<AliasUse>>,
    /// Where the text of that template ends.
    log_end: usize,
    placeholders: usize,
    /// The aliases whose definitions are being read again, outermost first.
    open: Vec<Symbol>,
    /// Where the outermost of those is used. Mistakes in them are reported there.
    pub(super) outermost_use: Option<Span>,
}

/// An alias and its value.
pub(super) type AliasUse = (Symbol, Attr);

impl Aliases {
    /// Has the current top-level op list this alias.
    pub(super) fn list(&mut self, (symbol, value): AliasUse) {
        if self.listed.insert(symbol) {
            self.used.extend([symbol.into(), value]);
        }
    }

    pub(super) fn start_log(&mut self, end: usize) {
        (self.log, self.log_end) = (Some(Vec::new()), end);
    }

    pub(super) fn take_log(&mut self) -> Option<Vec<AliasUse>> {
        self.log.take()
    }
}

pub(super) fn alias_symbol(name: Match<'_>) -> Symbol {
    Symbol::named(Name::new(&name.text()[..1]), &name.text()[1..])
}

/// A name for a scalar would replace every equal one, also where syntax wants a number.
fn deserves_name(value: Attr) -> bool {
    match value.kind() {
        AttrKind::Type(ty) => !ty.is_scalar() && ty.as_function().is_none() && ty != Type::none(),
        AttrKind::List(items) => !items.is_empty(),
        AttrKind::Dict(fields) => !fields.is_empty(),
        AttrKind::Node(..) => value.as_float().is_none() && value.big_integer_value().is_none(),
        kind => matches!(kind, AttrKind::Record(..)),
    }
}

fn is_within_limits(value: Attr) -> bool {
    let (mut pending, mut count) = (vec![(value, 0)], 0);
    while let Some((term, depth)) = pending.pop() {
        count += 1;
        if count > LARGEST_EXPANSION || depth > 2 * NESTING_LIMIT {
            return false;
        } else if AffineMap::of(term).is_none() {
            let items = term.as_type().map_or(term.items(), Type::params).iter().copied();
            let values = term.fields().iter().map(|field| field.value);
            pending.extend(items.chain(values).map(|inner| (inner, depth + 1)));
        }
    }
    true
}

impl Reader<'_> {
    /// The attributes of the op that defines an alias as `node`, besides its name.
    pub(super) fn alias_definition(&mut self, node: Match<'_>) -> Option<Vec<Field>> {
        self.known.clear();
        let before = self.aliases.placeholders;
        let mut fields = vec![Field::new(&VALUE, self.attribute(node)?)];
        if self.aliases.placeholders > before {
            fields.push(Field::new(&TEXT, self.spelling(node)));
        }
        Some(fields)
    }

    pub(super) fn alias_use(&mut self, written: Match<'_>) -> Option<Attr> {
        let symbol = alias_symbol(written);
        if self.outline && self.ir.symbol(symbol).is_none() {
            self.aliases.placeholders += 1;
            let is_type = written.rule() == Rule::type_name;
            return Some(if is_type {
                Type::new(&ALIAS, &[symbol.into()]).into()
            } else {
                symbol.into()
            });
        }
        let value = self.alias_value(symbol, written.span())?;
        if !self.outline && deserves_name(value) {
            self.aliases.list((symbol, value));
            if written.start() < self.aliases.log_end {
                self.aliases.log.iter_mut().for_each(|log| log.push((symbol, value)));
            }
        }
        Some(value)
    }

    /// An alias inside `loc(..)`, which is checked and kept.
    pub(super) fn location_alias(&mut self, written: Match<'_>) -> Option<Symbol> {
        let symbol = alias_symbol(written);
        if self.outline {
            return Some(symbol);
        }
        let value = self.alias_summary(symbol, written.span())?.field(&VALUE)?;
        if !Location::is(value) && !Location::is(self.alias_value(symbol, written.span())?) {
            return self.fail(written, format_args!("`{symbol}` is not a location"));
        }
        Some(symbol)
    }

    /// The attribute that lists the aliases used since this was last asked.
    pub(super) fn used_aliases(&mut self) -> Option<Field> {
        if self.aliases.used.is_empty() {
            return None;
        }
        // The next op must see its aliases again.
        self.known.clear();
        self.aliases.listed.clear();
        Some(Field::new(&ALIASES, Attr::list(&std::mem::take(&mut self.aliases.used))))
    }

    fn alias_summary(&mut self, symbol: Symbol, span: Span) -> Option<Attr> {
        let summary = self.ir.symbol(symbol).filter(|summary| summary.head() == Some(ALIAS.get()));
        if summary.is_none() {
            return self.fail(span, format_args!("the alias `{symbol}` is not defined"));
        } else if self.wants_mentions {
            self.ir.mention(Subject::Symbol(symbol), span, false);
        }
        summary
    }

    fn alias_value(&mut self, symbol: Symbol, span: Span) -> Option<Attr> {
        let summary = self.alias_summary(symbol, span)?;
        let Some(text) = summary.field(&TEXT).and_then(Attr::as_bytes) else {
            return summary.field(&VALUE);
        };
        // What reading a definition lists depends on what the entity has read before.
        self.aliases.log = None;
        if let Some(&value) = self.aliases.values.get(&symbol) {
            return Some(value);
        } else if self.aliases.open.contains(&symbol) {
            return self.fail(span, format_args!("the alias `{symbol}` refers to itself"));
        } else if self.aliases.open.len() == NESTING_LIMIT {
            return self.too_deep(span);
        }
        let outer = (self.text, self.wants_mentions, self.aliases.outermost_use);
        (self.text, self.wants_mentions) = (text, false);
        self.aliases.outermost_use.get_or_insert(span);
        self.aliases.open.push(symbol);
        let value = self.matching(Rule::attribute, 0, |reader, root| reader.nested(child(root, 0)));
        self.aliases.open.pop();
        (self.text, self.wants_mentions, self.aliases.outermost_use) = outer;
        if !is_within_limits(value?) {
            return self
                .fail(span, format_args!("`{symbol}` grows past the limit on an alias's size"));
        }
        self.aliases.values.insert(symbol, value?);
        value
    }

    /// Reads a definition. The depths of all that are open add up, since each takes stack.
    fn nested(&mut self, node: Match<'_>) -> Option<Attr> {
        let brackets = node.text().iter().scan(0usize, |depth, byte| {
            match byte {
                b'<' | b'[' | b'(' | b'{' => *depth += 1,
                b']' | b')' | b'}' => *depth = depth.saturating_sub(1),
                _ => {}
            }
            Some(*depth)
        });
        let depth = brackets.max().unwrap_or(0).min(NESTING_LIMIT);
        if self.term_depth + depth > 2 * NESTING_LIMIT {
            return self.too_deep(node);
        }
        self.term_depth += depth;
        let value = self.attribute(node);
        self.term_depth -= depth;
        value
    }
}
