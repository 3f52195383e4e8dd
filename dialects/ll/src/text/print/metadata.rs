//! Metadata, and the entries of a summary.

use phiral_sdk::{Attr, AttrKind, Field, Name, name};

use super::layouts::Mention;
use super::{Printer, Role};
use crate::text::escape::push_metadata_name;
use crate::text::schema::{Content, Schema};
use crate::{Metadata, keys, symbols};

impl Printer<'_> {
    #[inline]
    pub(super) fn metadata(&mut self, term: Attr) {
        match term.as_symbol().filter(|symbol| symbol.space() == symbols::metadata_space()) {
            Some(symbol) if let Some(number) = symbol.number() => {
                let start = self.out.len();
                self.text("!");
                self.number(number);
                self.mention(start, Mention::Node(term));
            }
            _ => self.written_metadata(term),
        }
    }

    fn written_metadata(&mut self, term: Attr) {
        match Metadata::of(term) {
            Metadata::Null => self.text("null"),
            Metadata::String(_) => {
                self.text("!");
                self.string(term);
            }
            Metadata::Constant(constant) => self.typed_constant(constant),
            Metadata::Tuple(items) => self.tuple("!{", items),
            Metadata::Specialized(head, fields) => self.specialized(head, fields),
            Metadata::Expression(items) => {
                self.text("!DIExpression(");
                self.list(items.iter().copied(), Self::word_or_integer);
                self.text(")");
            }
            _ => self.is_odd = true,
        }
    }

    pub(super) fn tuple(&mut self, open: &str, items: &[Attr]) {
        self.text(open);
        self.list(items.iter().copied(), Self::metadata);
        self.text("}");
    }

    fn specialized(&mut self, head: Name, fields: &[Field]) {
        let kind = head.as_bytes().strip_prefix(b"ll.").unwrap_or_default();
        let Some(schema) = Schema::of_head(head) else { return self.is_odd = true };
        self.text("!");
        self.out.extend_from_slice(kind);
        self.text("(");
        self.list(fields, |printer, field| {
            printer.remembered(Role::Field, field.name.into(), |printer| {
                printer.word(field.name.into());
                printer.text(": ");
            });
            let content = || schema.field(field.name).map(|(_, &content)| content);
            match field.value.kind() {
                AttrKind::Int(number) => printer.number(number),
                AttrKind::BigInt(_) => printer.integer(field.value),
                AttrKind::Bool(truth) => printer.text(if truth { "true" } else { "false" }),
                AttrKind::String(_)
                    if matches!(content(), Some(Content::Text | Content::NonEmptyText)) =>
                {
                    printer.string(field.value);
                }
                AttrKind::List(items) if content() == Some(Content::List) => {
                    printer.tuple("{", items)
                }
                AttrKind::Node(head, words) if head == name!("ll.words") => {
                    printer.joined(" | ", words.iter().copied(), Self::word_or_integer);
                }
                _ => printer.metadata(field.value),
            }
        });
        self.text(")");
    }

    fn word_or_integer(&mut self, term: Attr) {
        if term.as_bytes().is_some() { self.word(term) } else { self.integer(term) }
    }

    /// An instruction's attachments, other than `!dbg`.
    #[inline(never)]
    pub(super) fn attachments(&mut self, fields: &[Field]) {
        for field in fields.iter().filter(|field| field.name != keys::DBG.get()) {
            if let Some(kind) = keys::attachment_kind(field.name) {
                let spell = |printer: &mut Self| printer.attachment_kind(", ", kind);
                self.remembered(Role::Attachment, field.name.into(), spell);
                self.metadata(field.value);
            }
        }
    }

    /// The attachments of a global or a function, each after `gap`.
    pub(super) fn global_attachments(&mut self, gap: &str, fields: &[Field]) {
        for pair in Field::find(fields, &keys::ATTACHMENTS).map_or(&[][..], Attr::items) {
            match *pair.items() {
                [kind, node] if let Some(kind) = kind.as_name().and_then(keys::attachment_kind) => {
                    self.attachment_kind(gap, kind);
                    self.metadata(node);
                }
                _ => self.is_odd = true,
            }
        }
    }

    fn attachment_kind(&mut self, gap: &str, kind: &[u8]) {
        self.is_odd |= kind.is_empty();
        self.text(gap);
        push_metadata_name(&mut self.out, kind);
        self.text(" ");
    }

    pub(super) fn summary(&mut self, term: Attr) {
        let ([open, gap, close], items) = match term.kind() {
            AttrKind::Dict([field]) => {
                self.word(field.name.into());
                self.text(": ");
                return self.summary(field.value);
            }
            AttrKind::List(items) => (["(", ", ", ")"], items),
            AttrKind::Node(head, items) if head == name!("ll.range") => (["[", ", ", "]"], items),
            AttrKind::Node(_, [word, rest @ ..]) => {
                self.word(*word);
                ([if rest.is_empty() { "" } else { " " }, " ", ""], rest)
            }
            AttrKind::Symbol(symbol) => return self.symbol(symbol),
            AttrKind::String(_) => return self.string(term),
            _ => return self.integer(term),
        };
        self.text(open);
        self.joined(gap, items.iter().copied(), Self::summary);
        self.text(close);
    }
}
