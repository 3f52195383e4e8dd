//! The YAML that machine functions are written in: mappings and sequences, indented or in
//! brackets, of plain, quoted and literal scalars. It has no anchors, tags or folded blocks.
//!
//! Values become attributes as [`crate::property`] says. A general YAML library would lose their
//! style, refuse bytes that are not UTF-8, and refuse what `llc` writes for `callSites`.

mod blocks;
mod flow;
mod scalars;
mod write;

use std::ops::Range;

use memchr::{memchr, memrchr};
use phiral_sdk::{Attr, Field, NESTING_LIMIT, Name, Span};
use rustc_hash::FxHashSet;

use super::{Result, fault};
pub(super) use write::{write_literal, write_properties};

/// One key at the top of a function's document.
pub(super) struct Entry {
    pub(super) key: Name,
    pub(super) value: Attr,
    /// The value's first line, or the key if it has none.
    pub(super) span: Span,
    /// If the value is a sequence, where each item is.
    pub(super) items: Vec<Span>,
}

pub(super) struct Document {
    pub(super) start: Span,
    entries: Vec<Entry>,
    /// The lines under `body: |`, with their indentation.
    pub(super) body: Range<usize>,
}

impl Document {
    pub(super) fn entry(&self, key: Name) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub(super) fn properties(&self) -> Attr {
        let fields = self.entries.iter().map(|entry| Field::new(entry.key, entry.value));
        Attr::dict(&fields.collect::<Vec<_>>())
    }
}

/// A cursor over one document.
pub(super) struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    line_start: usize,
    depth: usize,
    /// The column of the key or the dash whose value is being read.
    parent_column: usize,
    /// The places of the items of the outermost sequence that is being read.
    item_spans: Vec<Span>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a [u8], at: usize) -> Self {
        let line_start = memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
        Self { text, at, line_start, depth: 0, parent_column: 0, item_spans: Vec::new() }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    /// Whether the byte at `at` is `mark`, with a blank or the end after it.
    #[inline]
    fn is_indicator(&self, at: usize, mark: u8) -> bool {
        self.text.get(at) == Some(&mark)
            && self.text.get(at + 1).is_none_or(u8::is_ascii_whitespace)
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |length| from + length)
    }

    fn rest_of_line(&self, from: usize) -> Range<usize> {
        from..from + self.text[from..self.line_end(from)].trim_ascii_end().len()
    }

    fn here(&self) -> Range<usize> {
        self.at..self.text.len().min(self.at + 1)
    }

    #[inline]
    fn skip_spaces(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\t' | b'\r')) {
            self.at += 1;
        }
    }

    #[inline]
    fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'\n' | b'#'))
    }

    /// Skips blanks, comments and line breaks.
    #[inline]
    fn skip_blanks(&mut self) {
        loop {
            self.skip_spaces();
            match self.peek() {
                Some(b'#') => self.at = self.line_end(self.at),
                Some(b'\n') => {
                    self.at += 1;
                    self.line_start = self.at;
                }
                _ => return,
            }
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // Each level takes two levels of attributes, and the function takes a few of its own.
        const LIMIT: usize = NESTING_LIMIT / 4;
        if self.depth >= LIMIT {
            return fault(
                self.here(),
                format_args!("the YAML nests deeper than the limit of {LIMIT}"),
            );
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads one item of a sequence, and notes its place.
    fn item(&mut self, read: impl FnOnce(&mut Self) -> Result<Attr>) -> Result<Attr> {
        let start = self.at;
        let item = read(self)?;
        if self.depth == 1 {
            self.item_spans
                .push((start..start + self.text[start..self.at].trim_ascii_end().len()).into());
        }
        Ok(item)
    }
}

/// The keys of one mapping so far.
#[derive(Default)]
struct Keys {
    few: smallvec::SmallVec<[Name; 8]>,
    more: FxHashSet<Name>,
}

impl Keys {
    #[inline]
    fn add(&mut self, key: Name, span: Range<usize>) -> Result<()> {
        let is_full = self.few.len() == self.few.inline_size();
        if self.few.contains(&key) || is_full && !self.more.insert(key) {
            return fault(span, format_args!("the key `{key}` is given twice"));
        }
        if !is_full {
            self.few.push(key);
        }
        Ok(())
    }
}
