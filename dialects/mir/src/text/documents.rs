//! Splitting a YAML stream: each document, with the comments before it, is one entity.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};
use phiral_sdk::Piece;

pub(super) const MODULE: u32 = 1;
const FUNCTION: u32 = 2;

/// Where the parts of the first document of a text are.
struct Extent {
    /// After the `---`, or at the first line that says anything.
    start: usize,
    /// At the line that ends it.
    end: usize,
    /// After that line if it is `...`, which belongs to this document.
    next: usize,
}

fn is_marker(line: &[u8], marker: &[u8]) -> bool {
    line.strip_prefix(marker).is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}

fn next_line(text: &[u8], at: usize) -> usize {
    memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length + 1)
}

/// The first byte from `at` on that is neither blank nor in a comment.
fn skip_comments(text: &[u8], mut at: usize) -> usize {
    loop {
        match text.get(at) {
            Some(b'#') => at = next_line(text, at),
            Some(byte) if byte.is_ascii_whitespace() => at += 1,
            _ => return at,
        }
    }
}

fn extent(text: &[u8]) -> Extent {
    let mut start = skip_comments(text, 0);
    let starts_line = |at: usize| at == 0 || text[at - 1] == b'\n';
    while starts_line(start)
        && (text[start..].starts_with(b"%YAML") || is_marker(&text[start..], b"..."))
    {
        start = skip_comments(text, next_line(text, start));
    }
    if starts_line(start) && is_marker(&text[start..], b"---") {
        start += 3;
    }
    for line in memchr_iter(b'\n', &text[start..]).map(|at| start + at + 1) {
        match text.get(line) {
            Some(b'-') if is_marker(&text[line..], b"---") => {
                return Extent { start, end: line, next: line };
            }
            Some(b'.') if is_marker(&text[line..], b"...") => {
                return Extent { start, end: line, next: next_line(text, line) };
            }
            _ => {}
        }
    }
    Extent { start, end: text.len(), next: text.len() }
}

pub(super) fn split(rest: &[u8], _previous_kind: u32) -> Piece {
    let Extent { start, end, next } = extent(rest);
    let first = rest[..end].get(skip_comments(&rest[..end], start));
    let kind = if first == Some(&b'|') { MODULE } else { FUNCTION };
    Piece { length: next, kind, has_body: kind == FUNCTION && first.is_some() }
}

/// What the document of an entity says, without its markers; none if it is empty.
pub(super) fn content(entity: &[u8]) -> Option<Range<usize>> {
    let Extent { start, end, .. } = extent(entity);
    (skip_comments(&entity[..end], start) < end).then_some(start..end)
}

/// YAML ends a line there, and the readers here do not.
pub(super) fn lone_carriage_return(text: &[u8]) -> Option<usize> {
    memchr_iter(b'\r', text).find(|at| !matches!(text.get(at + 1), None | Some(b'\n' | b'\r')))
}

pub(super) fn detect(text: &[u8]) -> u32 {
    let first = &text[skip_comments(text, 0)..];
    let has_body = || memmem::find(first, b"\nbody:").is_some();
    if is_marker(first, b"---") || first.starts_with(b"name:") && has_body() { 95 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(mut text: &str) -> Vec<Option<&str>> {
        let mut found = Vec::new();
        while !text.is_empty() {
            let (entity, rest) = text.split_at(split(text.as_bytes(), 0).length);
            found.push(content(entity.as_bytes()).map(|range| entity[range].trim()));
            text = rest;
        }
        found
    }

    #[test]
    fn either_marker_ends_a_document() {
        let text =
            "# one\n--- |\n  ir\n...\n---\na: 1\n---\r\nb: 2\r\n...\r\nc: 3\n...\n...\n# end";
        assert_eq!(
            contents(text),
            [Some("|\n  ir"), Some("a: 1"), Some("b: 2"), Some("c: 3"), None]
        );
    }

    #[test]
    fn a_marker_stands_alone_at_the_start_of_its_line() {
        assert_eq!(contents("---\na: |\n  ---\n----\n"), [Some("a: |\n  ---\n----")]);
        assert_eq!(contents("---\n---"), [None, None]);
    }
}
