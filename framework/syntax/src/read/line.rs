//! [`Line`]: the text of what may be an op, without the names of its values and blocks.
//!
//! This only compares texts. [`templates`](super::templates) holds its guesses against the grammar.

use memchr::{memchr, memrchr};
use phiral_sdk::Span;

use crate::search::{WINDOW, positions};
use crate::spelling::is_word_byte;
use crate::split::skip_blank;

const LONGEST: usize = 512;

#[derive(Default)]
pub(super) struct Line {
    /// The text around the names, and then what sort of thing follows it.
    pub(super) key: Vec<u8>,
    /// Each with its sigil.
    pub(super) names: Vec<Span>,
    /// Before its line break, or before a location that ends it.
    pub(super) end: usize,
    pub(super) has_location: bool,
}

impl Line {
    /// Becomes the line from `start` on, with `prefix` before its key. None if that cannot be one
    /// whole op, or if what follows might belong to it.
    #[inline]
    pub(super) fn scan(&mut self, text: &[u8], start: usize, prefix: &[u8]) -> Option<()> {
        let rest = &text[start..];
        let whole = rest[..memchr(b'\n', &rest[..rest.len().min(LONGEST)])?].trim_ascii_end();
        if matches!(whole, [] | [b'}' | b'^', ..] | [.., b'{']) {
            return None;
        }
        let line = without_location(whole);
        (self.end, self.has_location) = (start + line.len(), line.len() < whole.len());
        self.key.clear();
        self.key.extend_from_slice(prefix);
        self.names.clear();
        let mut at = 0;
        for window in (0..line.len()).step_by(WINDOW) {
            let sigils = positions(rest, window, b"%^");
            for sigil in sigils.take_while(|&sigil| sigil < line.len()) {
                self.key.extend_from_slice(&line[at..=sigil]);
                at = name_end(line, sigil)?;
                self.names.push((start + sigil..start + at).into());
            }
        }
        self.key.extend_from_slice(&line[at..]);
        if !self.has_location {
            self.key.push(b'\n');
            self.key.extend_from_slice(statement_mark(&text[skip_blank(text, self.end)..])?);
        }
        Some(())
    }
}

#[inline]
fn without_location(line: &[u8]) -> &[u8] {
    let open = line.ends_with(b")").then(|| memrchr(b'(', line)).flatten();
    open.and_then(|open| line[..open].strip_suffix(b" loc")).unwrap_or(line)
}

/// The end of the name whose sigil is at `sigil`.
#[inline]
fn name_end(text: &[u8], sigil: usize) -> Option<usize> {
    let rest = text[sigil + 1..].iter();
    let length = match text.get(sigil + 1)? {
        b'0'..=b'9' => rest.take_while(|byte| byte.is_ascii_digit()).count(),
        _ => rest.take_while(|&&byte| is_word_byte(byte) || byte == b'-').count(),
    };
    (length > 0).then_some(sigil + 1 + length)
}

/// As much of the statement that starts `text` as the rule of the op before it can look at.
#[inline]
fn statement_mark(text: &[u8]) -> Option<&[u8]> {
    let starts_statement = match text.first()? {
        b'}' => true,
        b'%' => match &text[name_end(text, 0)?..] {
            [b':', b'0'..=b'9', rest @ ..] | rest => rest.starts_with(b" ="),
        },
        b'"' => {
            let length = text[1..].iter().take_while(|&&byte| is_word_byte(byte)).count();
            text[1 + length..].starts_with(b"\"(")
        }
        _ => {
            let word = &text[..text.iter().take_while(|&&byte| is_word_byte(byte)).count()];
            return (!word.is_empty() && word != b"loc").then_some(word);
        }
    };
    starts_statement.then(|| &text[..1])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str) -> Option<String> {
        let mut line = Line::default();
        line.scan(text.as_bytes(), 0, b"")?;
        String::from_utf8(line.key).ok()
    }

    #[test]
    fn a_key_has_no_names_and_ends_with_what_follows() {
        assert_eq!(key("%1:2 = a.b %x-y#1, ^bb0\n %z = c.d").unwrap(), "%:2 = a.b %#1, ^\n%");
        assert_eq!(key("a.b %1x\r\n // c\n return").unwrap(), "a.b %x\nreturn");
        assert_eq!(key("a.b %a loc(#loc3)\n, %b").unwrap(), "a.b %");
    }

    #[test]
    fn a_line_that_may_go_on_has_no_key() {
        for rest in ["%a : i8", "%a, %b", ": i8", "loc(unknown)", "\"text\"", "{a}", "^bb1", ""] {
            assert_eq!(key(&format!("return\n  {rest}")), None, "{rest}");
        }
    }
}
