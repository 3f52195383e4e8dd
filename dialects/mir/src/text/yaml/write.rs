//! Writes YAML in the layout that `llc` gives it.

use phiral_sdk::{Attr, AttrKind, Field, name};

use super::scalars::{ESCAPES, RESERVED, plain_length, word_length};
use crate::text::write_integer;

/// Values start in this column, counted from their key's.
const VALUE_COLUMN: usize = 17;
/// A collection in brackets goes on in a new line once it is past this column.
const WRAP_COLUMN: usize = 70;

/// Writes the keys at the top of a document. None if a value is no YAML.
pub(in crate::text) fn write_properties(fields: &[Field], out: &mut Vec<u8>) -> Option<()> {
    let mut writer = Writer { line_start: out.len(), out };
    writer.mapping(fields, 0)?;
    writer.out.push(b'\n');
    Some(())
}

/// Writes a bar and then `text`, whose lines start in the column `indentation`.
pub(in crate::text) fn write_literal(text: &[u8], indentation: usize, out: &mut Vec<u8>) {
    let starts_indented =
        text.iter().find(|&&byte| byte != b'\n').is_some_and(u8::is_ascii_whitespace);
    out.extend_from_slice(if starts_indented { b"|2\n" } else { b"|\n" });
    let unfinished = text.last().is_some_and(|&last| last != b'\n').then_some(text.len());
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text).chain(unfinished) {
        out.resize(out.len() + indentation, b' ');
        out.extend_from_slice(&text[start..end]);
        out.push(b'\n');
        start = end + 1;
    }
}

/// Each method leaves the last line that it writes unfinished.
struct Writer<'a> {
    out: &'a mut Vec<u8>,
    line_start: usize,
}

impl Writer<'_> {
    fn put(&mut self, text: &[u8]) {
        self.out.extend_from_slice(text);
    }

    fn column(&self) -> usize {
        self.out.len() - self.line_start
    }

    fn pad_to(&mut self, column: usize) {
        self.out.resize(self.out.len().max(self.line_start + column), b' ');
    }

    fn new_line(&mut self, column: usize) {
        self.out.push(b'\n');
        self.line_start = self.out.len();
        self.pad_to(column);
    }

    fn mapping(&mut self, fields: &[Field], column: usize) -> Option<()> {
        for (index, field) in fields.iter().enumerate() {
            if index > 0 {
                self.new_line(column);
            }
            self.text(field.name.as_bytes(), false);
            self.put(b":");
            if is_indented(field.value) {
                self.new_line(column + 2);
            } else if field.value.kind() != AttrKind::Unit {
                self.put(b" ");
                self.pad_to(column + VALUE_COLUMN);
            }
            self.value(field.value, column + 2)?;
        }
        Some(())
    }

    fn value(&mut self, value: Attr, column: usize) -> Option<()> {
        match value.kind() {
            AttrKind::Dict(fields @ [_, ..]) => self.mapping(fields, column),
            AttrKind::List(items @ [_, ..]) => {
                items.iter().enumerate().try_for_each(|(index, &item)| {
                    if index > 0 {
                        self.new_line(column);
                    }
                    self.put(b"- ");
                    self.value(item, column + 2)
                })
            }
            AttrKind::Node(head, [text]) if head == name!("mir.literal") => {
                write_literal(text.as_bytes()?, column, self.out);
                self.out.pop();
                Some(())
            }
            _ => self.flow_value(value, false, column),
        }
    }

    fn flow_value(&mut self, value: Attr, in_flow: bool, column: usize) -> Option<()> {
        match value.kind() {
            AttrKind::Unit => {}
            AttrKind::Bool(truth) => self.put(if truth { b"true" } else { b"false" }),
            AttrKind::Int(number) => write_integer(number, self.out),
            AttrKind::String(text) => self.text(text, in_flow),
            AttrKind::List([]) => self.put(b"[]"),
            AttrKind::Dict([]) => self.put(b"{}"),
            AttrKind::List(items) => {
                for &item in items {
                    self.new_line(column + 2);
                    self.put(b"- ");
                    self.flow_value(item, true, column + 4)?;
                }
            }
            AttrKind::Dict(_) => self.collection(value, column)?,
            AttrKind::Node(head, &[inner]) if head == name!("mir.flow") => {
                self.collection(inner, column)?
            }
            AttrKind::Node(_, [text]) => self.quoted(text.as_bytes()?),
            _ => return None,
        }
        Some(())
    }

    fn collection(&mut self, collection: Attr, column: usize) -> Option<()> {
        let start = self.column();
        let is_mapping = matches!(collection.kind(), AttrKind::Dict(_));
        self.put(if is_mapping { b"{ " } else { b"[ " });
        let keyed = collection.fields().iter().map(|field| (Some(field.name), field.value));
        let entries = keyed.chain(collection.items().iter().map(|&item| (None, item)));
        for (index, (key, value)) in entries.enumerate() {
            if index > 0 {
                self.put(b", ");
            }
            if self.column() > WRAP_COLUMN {
                // A long key before the bracket must not be paid for on every line.
                self.new_line(start.min(WRAP_COLUMN) + 2);
            }
            if let Some(key) = key {
                self.text(key.as_bytes(), true);
                self.put(b": ");
            }
            self.flow_value(value, true, column)?;
        }
        self.put(if is_mapping { b" }" } else { b" ]" });
        Some(())
    }

    /// Writes `text` plain if it would be read back so.
    fn text(&mut self, text: &[u8], in_flow: bool) {
        if text.first().is_some_and(|&first| first != b'-') && word_length(text) == text.len() {
            return self.put(text);
        }
        let is_plain = text.first().is_some_and(|first| !RESERVED.contains(first))
            && !matches!(
                text,
                b"-" | [b'-', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..]
            )
            && !text.iter().any(u8::is_ascii_control)
            && text.trim_ascii().len() == plain_length(text, in_flow)
            && text.trim_ascii().len() == text.len();
        if is_plain { self.put(text) } else { self.quoted(text) }
    }

    fn quoted(&mut self, text: &[u8]) {
        let needs_escapes = text.iter().any(|&byte| byte.is_ascii_control() || !byte.is_ascii());
        let quote = if needs_escapes { b'"' } else { b'\'' };
        self.out.push(quote);
        for &byte in text {
            if needs_escapes && (byte.is_ascii_control() || matches!(byte, b'"' | b'\\')) {
                match ESCAPES.iter().find(|escape| escape.1 == char::from(byte)) {
                    Some(&(letter, _)) => self.put(&[b'\\', letter]),
                    None => self.put(format!("\\x{byte:02X}").as_bytes()),
                }
            } else if byte == quote {
                self.put(b"''");
            } else {
                self.out.push(byte);
            }
        }
        self.out.push(quote);
    }
}

fn is_indented(value: Attr) -> bool {
    matches!(value.kind(), AttrKind::Dict([_, ..]) | AttrKind::List([_, ..]))
}
