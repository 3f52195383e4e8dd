//! Builds ops from the matches of the grammar, an item or a statement at a time.
//!
//! The reader refuses what the ops could not hold, and what is best shown at a single token. The
//! verifier judges the rest. After a mistake the reader goes on with the next top-level item.

mod attributes;
mod body;
mod cache;
mod calls;
mod constants;
mod debug;
mod functions;
mod globals;
mod instructions;
mod items;
mod line;
mod matching;
mod metadata;
mod sketch;
mod templates;
mod tokens;
mod types;

use std::fmt::Display;

use phiral_sdk::grammar::Parser;
use phiral_sdk::{
    Attr, Field, InsertPoint, Ir, Op, OpSpec, Source, Span, StaticName, Symbol, Type,
};
use rustc_hash::FxHashMap;

use super::entity::{EntityKind, Sort, Spaces};
use super::split;
use super::syntax::{Node, Rule, code_length, comment_free_length};
use crate::form::Form;
use crate::{Opcode, TypeExt, TypeKind};
use cache::Caches;

/// The mistake has been reported.
struct Failed;

type Read<T = ()> = Result<T, Failed>;

/// Appends the ops of one entity to the top of `ir`.
pub(super) fn entity(ir: &mut Ir, source: Source<'_>) {
    let kind = EntityKind::from_raw(source.kind);
    Caches::with(|caches| {
        let mut parser = std::mem::take(&mut caches.item_parser);
        let mut reader = Reader {
            wants_mentions: ir.wants_mentions(),
            ir,
            text: source.text,
            caches,
            spaces: kind.spaces,
            usual_types: types::UsualTypes::get(),
            aliases: FxHashMap::default(),
            is_repeatable: true,
            next_comment: 0,
            fields: Vec::with_capacity(16),
        };
        reader.items(&mut parser, kind.sort, source.outline);
        caches.item_parser = parser;
    });
}

struct Reader<'a> {
    ir: &'a mut Ir,
    text: &'a [u8],
    caches: &'a mut Caches,
    wants_mentions: bool,
    spaces: Spaces,
    usual_types: types::UsualTypes,
    aliases: FxHashMap<Symbol, types::Alias>,
    /// Whether the phrase or statement that is being read means the same in every module.
    is_repeatable: bool,
    /// No comment begins between the latest item or statement and here.
    next_comment: usize,
    /// The attributes of the op that is being read.
    fields: Vec<Field>,
}

impl Reader<'_> {
    fn items(&mut self, parser: &mut Parser<Rule>, sort: Sort, outline: bool) {
        let skips_bodies = outline && matches!(sort, Sort::Function | Sort::Remainder);
        let (text, mut at) = (self.text, 0);
        loop {
            at = parser.try_parse(Rule::_s, text, at).map_or(at, Node::end);
            if at >= text.len() {
                return;
            }
            let end = self.matched(parser, Rule::item, at).and_then(|root| {
                let item = root.children().next().ok_or(Failed)?;
                self.fields.clear();
                match item.rule() {
                    Rule::definition if skips_bodies => self.function(item).map(|_| None),
                    Rule::definition => self.definition(item).map(Some),
                    _ => {
                        self.refuse_stray_text(item)?;
                        self.item(item).map(|()| Some(item.end()))
                    }
                }
            });
            at = match end {
                Ok(Some(end)) => end,
                _ if sort == Sort::Function => return,
                _ => split::item_end(text, at),
            };
        }
    }

    /// The place of `node`, without the blanks that follow it.
    fn span(&self, node: impl Into<Span>) -> Span {
        let Span { start, end } = node.into();
        Span { start, end: start + code_length(&self.text[start as usize..end as usize]) as u32 }
    }

    /// The same for a whole item or statement, which is quicker because they come in order.
    #[inline(always)]
    fn next_span(&mut self, node: Node<'_>) -> Span {
        if self.next_comment <= node.start() {
            self.next_comment = node.start() + comment_free_length(&self.text[node.start()..]);
        }
        match self.text[..node.end()] {
            [.., last, b'\n', b' ', b' '] if last > b' ' && self.next_comment >= node.end() => {
                (node.start()..node.end() - 3).into()
            }
            _ if self.next_comment < node.end() => self.span(node),
            _ => (node.start()..node.start() + node.text().trim_ascii_end().len()).into(),
        }
    }

    #[cold]
    fn report(&self, place: Span, message: &dyn Display) {
        self.ir.error_at(self.span(place), message);
    }

    #[inline(always)]
    fn fail<T>(&self, node: impl Into<Span>, message: impl Display) -> Read<T> {
        self.report(node.into(), &message);
        Err(Failed)
    }

    /// Gives the op that is being read an attribute, in place of any earlier one of that name.
    #[inline]
    fn set(&mut self, key: &StaticName, value: impl Into<Attr>) {
        self.set_field(Field::new(key, value));
    }

    #[inline]
    fn set_field(&mut self, field: Field) {
        match self.fields.iter_mut().find(|earlier| earlier.name == field.name) {
            Some(earlier) => *earlier = field,
            None => self.fields.push(field),
        }
    }

    fn mark(&mut self, key: &StaticName) {
        self.set(key, cached!(Attr, Attr::unit()));
    }

    /// Sets `key` to the keyword `node`.
    #[inline]
    fn set_word(&mut self, key: &StaticName, node: Node<'_>) {
        let word = self.caches.word(node.text());
        self.set(key, word);
    }

    /// Creates the top-level op for `item`, with the attributes that have been set.
    fn define(&mut self, opcode: Opcode, item: Node<'_>) -> Op {
        self.define_of_form(opcode, item, None)
    }

    fn define_of_form(&mut self, opcode: Opcode, item: Node<'_>, form: Option<Form>) -> Op {
        let span = self.next_span(item);
        let spec = OpSpec::new(opcode).attrs(&self.fields).span(span).form(form);
        let end = InsertPoint::End(self.ir.top());
        self.ir.create_op(end, spec.regions((opcode == Opcode::Func).into()))
    }

    /// The IR, to look into `ty` with. What a named type holds depends on the module.
    fn ir_for(&mut self, ty: Type) -> &Ir {
        self.is_repeatable &= !matches!(ty.kind(), TypeKind::Named(_));
        self.ir
    }

    /// What `read` makes of `phrase`, which is a type or a list of attributes.
    #[inline]
    fn remembered(
        &mut self,
        phrase: &[u8],
        read: impl FnOnce(&mut Self) -> Read<Attr>,
    ) -> Read<Attr> {
        if !self.aliases.is_empty() {
            return read(self);
        }
        if let Some(term) = self.caches.phrases.get(phrase) {
            return Ok(term);
        }
        let was_repeatable = std::mem::replace(&mut self.is_repeatable, true);
        let term = read(self)?;
        if self.is_repeatable {
            self.caches.phrases.insert(phrase, term);
        }
        self.is_repeatable &= was_repeatable;
        Ok(term)
    }
}
