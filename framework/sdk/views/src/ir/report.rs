//! Telling the user: errors, remarks, statistics, and what editors show.

use std::fmt::Display;

use crate::abi::{Level, Slice, Tag, Tagged, host};
use crate::interfaces::Spelling;
use crate::{Attr, Block, Ir, Op, Span, Symbol, Value};

/// What a note or a mention is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// An op.
    Op(Op),
    /// A block.
    Block(Block),
    /// A value.
    Value(Value),
    /// Something at the top of the module.
    Symbol(Symbol),
}

impl Subject {
    #[doc(hidden)]
    pub fn raw(self) -> Tagged {
        let (tag, handle) = match self {
            Self::Op(op) => (Tag::OP, op.raw()),
            Self::Block(block) => (Tag::BLOCK, block.raw()),
            Self::Value(value) => (Tag::VALUE, value.raw()),
            Self::Symbol(symbol) => (Tag::TERM, symbol.as_attr().raw()),
        };
        Tagged { tag, handle }
    }

    #[doc(hidden)]
    pub fn from_raw(raw: Tagged) -> Option<Self> {
        match raw.tag {
            Tag::OP => Some(Self::Op(Op::from_raw(raw.handle))),
            Tag::BLOCK => Some(Self::Block(Block::from_raw(raw.handle))),
            Tag::VALUE => Some(Self::Value(Value::from_raw(raw.handle))),
            Tag::TERM => Attr::from_raw(raw.handle).as_symbol().map(Self::Symbol),
            _ => None,
        }
    }
}

impl Ir {
    #[cold]
    fn report(&self, level: Level, span: Span, message: &dyn Display) {
        let message = message.to_string();
        host!(self.report(level, span, Slice::of_str(&message)));
    }

    /// Appends to the result of the running hook.
    #[doc(hidden)]
    pub fn output(&self, bytes: &[u8]) {
        host!(self.output(Slice::new(bytes)));
    }

    /// The same for the bytes of `string`, as hexadecimal digits in upper case. The host encodes
    /// them only as it writes, so large data is never in memory as text.
    #[doc(hidden)]
    pub fn output_hex(&self, string: Attr) {
        host!(self.output_hex(string));
    }

    /// Reports an error at `op`. The hook goes on, and the entity fails when it returns.
    pub fn error(&self, op: impl Into<Op>, message: impl Display) {
        self.report(Level::ERROR, self.span(op.into()), &message);
    }

    /// Reports an error at a place in the text being parsed.
    pub fn error_at(&self, span: impl Into<Span>, message: impl Display) {
        self.report(Level::ERROR, span.into(), &message);
    }

    /// Reports a warning at `op`.
    pub fn warning(&self, op: impl Into<Op>, message: impl Display) {
        self.report(Level::WARNING, self.span(op.into()), &message);
    }

    /// Says what a pass did, or why it did not. Users see it with `--remarks`, at the line of
    /// their program if `op` has debug information.
    pub fn remark(&self, op: impl Into<Op>, message: impl Display) {
        let op = op.into();
        let place = self.op_interface::<dyn Spelling>(op).and_then(|it| it.source_place(self, op));
        self.report(Level::REMARK, self.span(op), &message);
        if let Some(place) = place {
            self.report(Level::SOURCE_PLACE, Span::default(), &place);
        }
    }

    /// Adds a note, such as advice, to the last error, warning or remark.
    pub fn attach_note(&self, message: impl Display) {
        self.report(Level::NOTE, Span::default(), &message);
    }

    /// Adds a related place, such as "first defined here", to the last error, warning or remark.
    /// The place of an op is its [`span`](Self::span).
    pub fn attach_note_at(&self, span: impl Into<Span>, message: impl Display) {
        self.report(Level::RELATED, span.into(), &message);
    }

    /// Adds to one of the running pass's statistics, which `--stats` shows.
    pub fn count(&self, statistic: &str, amount: usize) {
        if amount > 0 {
            host!(self.count(Slice::of_str(statistic), amount as u64));
        }
    }

    /// From an analysis's `describe` hook: a line that `analyze` and an editor's hover show.
    pub fn note(&self, subject: Subject, text: impl Display) {
        let text = text.to_string();
        host!(self.note(subject.raw(), Slice::of_str(&text)));
    }

    /// Whether an editor is asking, so that a parser should call [`mention`](Self::mention).
    #[inline]
    pub fn wants_mentions(&self) -> bool {
        host!(self.wants_mentions())
    }

    /// From a parser: the name at `span`, with its sigil if it has one there, defines `subject`
    /// or refers to it. Mentions of a placeholder pass to the value that replaces it.
    pub fn mention(&self, subject: Subject, span: impl Into<Span>, defines: bool) {
        let span = span.into();
        host!(self.mention(subject.raw(), span, defines));
    }
}
