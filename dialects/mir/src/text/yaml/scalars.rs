//! Plain and quoted scalars.

use std::borrow::Cow;

use phiral_sdk::{Attr, Name, memo};

use super::Reader;
use crate::property;
use crate::text::{Result, fault};

/// The letter after a backslash, and the character that it stands for.
pub(super) const ESCAPES: &[(u8, char)] = &[
    (b'0', '\0'),
    (b'a', '\x07'),
    (b'b', '\x08'),
    (b't', '\t'),
    (b'n', '\n'),
    (b'v', '\x0b'),
    (b'f', '\x0c'),
    (b'r', '\r'),
    (b'e', '\x1b'),
    (b'"', '"'),
    (b'\\', '\\'),
    (b'/', '/'),
    (b' ', ' '),
    (b'N', '\u{85}'),
    (b'_', '\u{a0}'),
    (b'L', '\u{2028}'),
    (b'P', '\u{2029}'),
];

/// The bytes that no plain scalar starts with.
pub(super) const RESERVED: &[u8] = b",[]{}#&*!|>'\"@`";

/// How many bytes at the start of `text` mean nothing to YAML, wherever a plain scalar has them.
#[inline]
pub(super) fn word_length(text: &[u8]) -> usize {
    static IS_ORDINARY: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
            byte += 1;
        }
        table
    };
    text.iter().take_while(|&&byte| IS_ORDINARY[usize::from(byte)]).count()
}

/// How much of `text` a plain scalar takes, with any blanks after it.
#[inline]
pub(super) fn plain_length(text: &[u8], in_flow: bool) -> usize {
    let is_flow_mark = |byte: u8| in_flow && matches!(byte, b',' | b'[' | b']' | b'{' | b'}');
    let ends_word = |next: &u8| next.is_ascii_whitespace() || is_flow_mark(*next);
    let ends_at = |at: usize| match text[at] {
        b'\n' => true,
        b':' => text.get(at + 1).is_none_or(ends_word),
        b'#' => at > 0 && text[at - 1].is_ascii_whitespace(),
        byte => is_flow_mark(byte),
    };
    let mut at = word_length(text);
    while at < text.len() && !ends_at(at) {
        at += 1 + word_length(&text[at + 1..]);
    }
    at
}

/// An integer, if printing it gives `text` again.
#[inline]
fn canonical_integer(text: &[u8]) -> Option<i64> {
    let is_canonical = matches!(text, b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
    is_canonical.then(|| str::from_utf8(text).ok()?.parse().ok())?
}

/// What `make` gives for this spelling, remembered: a table repeats a few words in every row.
fn remembered(spelling: &[u8], make: impl FnOnce() -> Attr) -> Attr {
    memo!(SCALARS: Box<[u8]> => Attr);
    SCALARS.get(spelling).unwrap_or_else(|| {
        let made = make();
        SCALARS.insert(spelling.into(), made);
        made
    })
}

impl<'a> Reader<'a> {
    pub(super) fn scalar(&mut self, in_flow: bool) -> Result<Attr> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        let text = match rest.split_at(word_length(rest)) {
            // The rows of a table are nearly all such words.
            (word @ [first, ..], [b',', ..] | [b':', b' ', ..]) if in_flow && *first != b'-' => {
                self.at += word.len();
                word.into()
            }
            _ => self.whole_scalar_text(in_flow)?,
        };
        Ok(remembered(&self.text[start..self.at], || match &*text {
            text if matches!(self.text[start], b'\'' | b'"') => property::quoted(text),
            b"true" => Attr::bool(true),
            b"false" => Attr::bool(false),
            text => canonical_integer(text).map_or_else(|| Attr::string(text), Attr::int),
        }))
    }

    pub(super) fn flow_key(&mut self) -> Result<Name> {
        let key = property::bare(self.scalar(true)?);
        Ok(key.as_name().unwrap_or_else(|| Name::new(property::text(key).unwrap_or_default())))
    }

    /// A scalar with the lines in which it goes on.
    #[inline]
    pub(super) fn whole_scalar_text(&mut self, in_flow: bool) -> Result<Cow<'a, [u8]>> {
        let is_plain = !matches!(self.peek(), Some(b'\'' | b'"'));
        let mut text = self.scalar_text(in_flow)?;
        while is_plain && let Some((breaks, line)) = self.continuation(in_flow) {
            let (joint, count) = if breaks == 1 { (b' ', 1) } else { (b'\n', breaks - 1) };
            text.to_mut().extend(std::iter::repeat_n(joint, count).chain(line.iter().copied()));
        }
        Ok(text)
    }

    /// Takes the next line of a plain scalar. Returns the number of breaks before it, and its text.
    #[inline]
    fn continuation(&mut self, in_flow: bool) -> Option<(usize, &'a [u8])> {
        let rest = self.text[self.at..].trim_ascii_start();
        let start = self.text.len() - rest.len();
        let gap = &self.text[self.at..start];
        let line_start = self.at + gap.iter().rposition(|&byte| byte == b'\n')? + 1;
        let is_apart = match in_flow {
            true => self.is_indicator(start, b'-'),
            false => start - line_start <= self.parent_column,
        };
        if is_apart || rest.starts_with(b"#") {
            return None;
        }
        let length = plain_length(rest, in_flow);
        let line = rest[..length].trim_ascii_end();
        // A key here is a mistake, which the caller reports.
        if line.is_empty() || rest.get(length) == Some(&b':') {
            return None;
        }
        (self.at, self.line_start) = (start + line.len(), line_start);
        Some((gap.iter().filter(|&&byte| byte == b'\n').count(), line))
    }

    pub(super) fn scalar_text(&mut self, in_flow: bool) -> Result<Cow<'a, [u8]>> {
        let rest = &self.text[self.at..];
        match rest.first() {
            Some(&quote @ (b'\'' | b'"')) => return self.quoted(quote),
            Some(b'&' | b'*' | b'!' | b'>') => {
                return fault(
                    self.here(),
                    "YAML's anchors, tags and folded blocks are not supported; quote it if it is text",
                );
            }
            _ => {}
        }
        let text = rest[..plain_length(rest, in_flow)].trim_ascii_end();
        if text.first().is_none_or(|first| RESERVED.contains(first))
            || self.is_indicator(self.at, b'-')
        {
            return fault(self.here(), "expected a YAML value");
        }
        self.at += text.len();
        Ok(text.into())
    }

    fn quoted(&mut self, quote: u8) -> Result<Cow<'a, [u8]>> {
        let (open, mut text) = (self.here(), Vec::new());
        self.at += 1;
        loop {
            let rest = &self.text[self.at..];
            let is_special =
                |&byte: &u8| byte == quote || byte == b'\n' || byte == b'\\' && quote == b'"';
            let Some(length) = rest.iter().position(is_special) else {
                return fault(open, "this quote is never closed");
            };
            self.at += length + 1;
            match rest[length] {
                b'\n' => self.fold_lines(&rest[..length], &mut text),
                b'\\' if matches!(self.text[self.at..], [b'\n', ..] | [b'\r', b'\n', ..]) => {
                    text.extend_from_slice(&rest[..length]);
                    self.line_start = self.line_end(self.at) + 1;
                    self.at = self.line_start;
                    self.skip_spaces();
                }
                b'\\' => {
                    text.extend_from_slice(&rest[..length]);
                    text.extend_from_slice(self.escape()?.encode_utf8(&mut [0; 4]).as_bytes());
                }
                b'\'' if self.peek() == Some(b'\'') => {
                    text.extend_from_slice(&rest[..=length]);
                    self.at += 1;
                }
                _ if text.is_empty() => return Ok(rest[..length].into()),
                _ => return Ok([&text, &rest[..length]].concat().into()),
            }
        }
    }

    /// A line break in quotes is a space, and each further one is a line break.
    fn fold_lines(&mut self, line: &[u8], text: &mut Vec<u8>) {
        text.extend_from_slice(line.trim_ascii_end());
        let length = text.len();
        loop {
            self.line_start = self.at;
            self.skip_spaces();
            if self.peek() != Some(b'\n') {
                break;
            }
            self.at += 1;
            text.push(b'\n');
        }
        if text.len() == length {
            text.push(b' ');
        }
    }

    fn escape(&mut self) -> Result<char> {
        let (letter, start) = (self.peek(), self.at);
        let digits = match letter {
            Some(b'x') => 2,
            Some(b'u') => 4,
            Some(b'U') => 8,
            _ => 0,
        };
        self.at = self.text.len().min(start + 1 + digits);
        let coded = || {
            let digits = str::from_utf8(self.text.get(start + 1..start + 1 + digits)?).ok()?;
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        };
        let named = ESCAPES.iter().find(|escape| Some(escape.0) == letter).map(|escape| escape.1);
        named
            .or_else(coded)
            .map_or_else(|| fault(start - 1..self.at, "YAML has no such escape"), Ok)
    }
}
