//! The YAML that indentation gives its structure.

use std::ops::Range;

use phiral_sdk::{Attr, Field, Name, Span, name};

use super::{Document, Entry, Keys, Reader};
use crate::property;
use crate::text::{Result, fault};

/// The lines of a literal block.
struct Literal {
    lines: Range<usize>,
    indentation: usize,
}

impl Reader<'_> {
    /// Reads a machine function, or only as far as the key `last`.
    pub(in crate::text) fn document(mut self, last: Option<Name>) -> Result<Document> {
        let column = self.next_line()?.unwrap_or_default();
        let start = self.rest_of_line(self.at).into();
        let (mut document, mut keys) =
            (Document { start, entries: Vec::new(), body: 0..0 }, Keys::default());
        while let Some(found) = self.next_line()? {
            if found != column {
                return self.misaligned();
            }
            let key_start = self.at;
            let key = self.key(&mut keys)?;
            let mut span =
                self.rest_of_line(if self.is_at_line_end() { key_start } else { self.at }).into();
            if key == name!("body") {
                document.body = self.body(column, span)?;
                continue;
            }
            if key == name!("name") && !self.is_at_line_end() {
                // A rename replaces this span, so it is the scalar alone.
                self.parent_column = column;
                let (start, line_start) = (self.at, self.line_start);
                if self.whole_scalar_text(false).is_ok() {
                    span = (start..self.at).into();
                }
                (self.at, self.line_start) = (start, line_start);
            }
            let value = self.value(column, true)?;
            document.entries.push(Entry {
                key,
                value,
                span,
                items: std::mem::take(&mut self.item_spans),
            });
            if Some(key) == last {
                break;
            }
        }
        Ok(document)
    }

    /// Reads a document that is one literal block. Returns the place of its bar, and its text.
    pub(in crate::text) fn text_document(mut self) -> Result<(Span, Vec<u8>)> {
        self.skip_blanks();
        let span = self.here().into();
        let literal = self.literal(0)?;
        if self.next_line()?.is_some() {
            return fault(
                self.rest_of_line(self.at),
                "the lines of the IR module must be indented",
            );
        }
        Ok((span, self.unindented(&literal)))
    }

    fn body(&mut self, column: usize, span: Span) -> Result<Range<usize>> {
        if self.is_at_line_end() && self.next_line()?.is_none_or(|next| next <= column) {
            return Ok(0..0);
        }
        if self.peek() == Some(b'|') {
            return Ok(self.literal(column)?.lines);
        }
        match self.peek() {
            Some(b'\'' | b'"')
                if property::text(self.value(column, true)?).is_some_and(|t| t.is_empty()) =>
            {
                Ok(0..0)
            }
            _ => fault(span, "expected `body: |`, with the blocks on the indented lines below it"),
        }
    }

    /// Moves to what the document says next, and returns its column.
    fn next_line(&mut self) -> Result<Option<usize>> {
        self.skip_blanks();
        if self.peek().is_none() {
            return Ok(None);
        }
        match self.text[self.line_start..self.at].iter().position(|&byte| byte == b'\t') {
            Some(tab) => {
                fault(self.line_start + tab..self.at, "YAML is indented with spaces, not tabs")
            }
            None => Ok(Some(self.column())),
        }
    }

    fn misaligned<T>(&self) -> Result<T> {
        fault(
            self.rest_of_line(self.at),
            "this line does not line up with any key or item above it",
        )
    }

    fn key(&mut self, keys: &mut Keys) -> Result<Name> {
        let start = self.at;
        let Some(key) = self.try_key() else {
            return fault(
                self.rest_of_line(start),
                "expected a YAML key, followed by `:` and a space",
            );
        };
        keys.add(key, start..self.at - 1)?;
        self.skip_spaces();
        Ok(key)
    }

    /// Takes `key:`, if that is what comes next.
    fn try_key(&mut self) -> Option<Name> {
        let (start, line_start) = (self.at, self.line_start);
        let key = self.scalar_text(false).ok().map(Name::new);
        self.skip_spaces();
        if key.is_some() && self.is_indicator(self.at, b':') {
            self.at += 1;
            return key;
        }
        (self.at, self.line_start) = (start, line_start);
        None
    }

    /// Reads what follows the key or the dash that stands in the column `parent`.
    fn value(&mut self, parent: usize, follows_key: bool) -> Result<Attr> {
        self.skip_spaces();
        if !self.is_at_line_end() {
            return if follows_key { self.line_value(parent) } else { self.node(parent) };
        }
        match self.next_line()? {
            Some(column) if column > parent => self.node(parent),
            Some(column) if column == parent && follows_key && self.is_indicator(self.at, b'-') => {
                self.node(parent)
            }
            _ => Ok(Attr::unit()),
        }
    }

    fn node(&mut self, parent: usize) -> Result<Attr> {
        let (start, column) = (self.at, self.column());
        if self.is_indicator(start, b'-') {
            return self.nested(|reader| reader.sequence(column));
        }
        if !matches!(self.peek(), Some(b'{' | b'[' | b'|')) && self.try_key().is_some() {
            self.at = start;
            return self.nested(|reader| reader.mapping(column));
        }
        self.line_value(parent)
    }

    fn line_value(&mut self, parent: usize) -> Result<Attr> {
        if self.peek() == Some(b'|') {
            let literal = self.literal(parent)?;
            return Ok(Attr::node(
                name!("mir.literal"),
                &[Attr::string(self.unindented(&literal))],
            ));
        }
        self.parent_column = parent;
        let value = self.flow_value(false)?;
        self.skip_spaces();
        if !self.is_at_line_end() {
            return fault(
                self.rest_of_line(self.at),
                "expected the end of the line after this YAML value",
            );
        }
        Ok(value)
    }

    fn sequence(&mut self, column: usize) -> Result<Attr> {
        let mut items = Vec::new();
        while self.continues_at(column)? && self.is_indicator(self.at, b'-') {
            items.push(self.item(|reader| {
                reader.at += 1;
                reader.value(column, false)
            })?);
        }
        Ok(Attr::list(&items))
    }

    fn mapping(&mut self, column: usize) -> Result<Attr> {
        let (mut fields, mut keys) = (Vec::new(), Keys::default());
        while self.continues_at(column)? {
            let key = self.key(&mut keys)?;
            fields.push(Field::new(key, self.value(column, true)?));
        }
        Ok(Attr::dict(&fields))
    }

    fn continues_at(&mut self, column: usize) -> Result<bool> {
        match self.next_line()? {
            Some(found) if found > column => self.misaligned(),
            found => Ok(found == Some(column)),
        }
    }

    /// Reads a literal block from its bar on. A line that starts with a tab belongs to it.
    fn literal(&mut self, parent: usize) -> Result<Literal> {
        self.at += 1;
        let mut indentation = None;
        while let Some(indicator @ (b'+' | b'-' | b'1'..=b'9')) = self.peek() {
            indentation =
                indicator.checked_sub(b'0').map(|more| parent + usize::from(more)).or(indentation);
            self.at += 1;
        }
        self.skip_spaces();
        if !self.is_at_line_end() {
            return fault(self.rest_of_line(self.at), "the text starts on the line after the `|`");
        }
        let start = self.text.len().min(self.line_end(self.at) + 1);
        let mut line = start;
        while line < self.text.len() {
            let spaces = self.text[line..].iter().take_while(|&&byte| byte == b' ').count();
            match self.text.get(line + spaces) {
                None | Some(b'\n' | b'\r' | b'\t') => {}
                _ if spaces <= parent => break,
                _ if spaces >= *indentation.get_or_insert(spaces) => {}
                Some(b'#') => break,
                _ => {
                    return fault(
                        self.rest_of_line(line + spaces),
                        "this line is indented less than the first of its YAML block",
                    );
                }
            }
            line = self.text.len().min(self.line_end(line + spaces) + 1);
        }
        (self.at, self.line_start) = (line, line);
        Ok(Literal { lines: start..line, indentation: indentation.unwrap_or_default() })
    }

    fn unindented(&self, literal: &Literal) -> Vec<u8> {
        let lines = self.text[literal.lines.clone()].trim_ascii_end();
        let (mut text, mut start) = (Vec::with_capacity(lines.len() + 1), 0);
        for end in
            memchr::memchr_iter(b'\n', lines).chain((!lines.is_empty()).then_some(lines.len()))
        {
            let line = &lines[start..end];
            let spaces =
                line.iter().take(literal.indentation).take_while(|&&byte| byte == b' ').count();
            text.extend_from_slice(&line.strip_suffix(b"\r").unwrap_or(line)[spaces..]);
            text.push(b'\n');
            start = end + 1;
        }
        text
    }
}
