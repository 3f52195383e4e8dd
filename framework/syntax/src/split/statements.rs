//! Where a statement ends, whatever the syntax of its op.

use memchr::memchr2;

use crate::search::{WINDOW, positions};
use crate::spelling::is_word_byte;

pub(crate) struct Statement {
    pub(crate) end: usize,
    /// Whether it takes one line, and seems to have no region.
    pub(crate) is_small: bool,
}

/// The statement at `start`. One that defines or uses a value takes in all that follow it in its
/// module, since they may share that value.
pub(crate) fn statement(text: &[u8], start: usize, in_module: bool) -> Statement {
    let (mut at, mut previous) = (skip_blank(text, start), b' ');
    let (mut angles, mut shares_values, mut has_region) = (0usize, false, false);
    let (first, mut last) = (at, at);
    while let Some(&byte) = text.get(at) {
        let mut end = at + 1;
        match byte {
            b'"' => end = string_end(text, at),
            b'(' | b'[' | b'{' => {
                let next = skip_blank(text, end);
                let follows = |byte: u8| text.get(next) == Some(&byte);
                shares_values |= previous == b'"' && byte == b'(' && follows(b'%');
                has_region |=
                    byte == b'(' && follows(b'{') || byte == b'{' && starts_ops(text, next);
                end = group_end(text, end);
            }
            b'}' if in_module && at > first => break,
            b'<' => angles += 1,
            b'>' if previous != b'-' => angles = angles.saturating_sub(1),
            b'%' => shares_values = true,
            _ => {}
        }
        let goes_on = matches!((previous, byte), (_, b',' | b'=' | b':') | (b'-', b'>'));
        (at, previous, last) = (skip_blank(text, end), byte, end);
        let ends_line = text[end..at].iter().any(is_line_break);
        if !(goes_on || shares_values || angles > 0)
            && (ends_line || byte == b'{')
            && starts_statement(text, at)
        {
            at = if ends_line { line_end(text, end) } else { end };
            break;
        }
    }
    Statement { end: at, is_small: !has_region && !text[first..last].iter().any(is_line_break) }
}

fn word_end(text: &[u8], from: usize) -> usize {
    from + text[from..].iter().take_while(|&&byte| is_word_byte(byte)).count()
}

fn is_next(text: &[u8], at: usize, byte: u8) -> bool {
    text.get(skip_blank(text, at)) == Some(&byte)
}

fn starts_statement(text: &[u8], at: usize) -> bool {
    match text.get(at) {
        Some(b'"') => is_next(text, string_end(text, at), b'('),
        Some(b'#' | b'!') => is_next(text, word_end(text, at + 1), b'='),
        Some(b'{') => text[at..].starts_with(b"{-#"),
        Some(first) if first.is_ascii_alphabetic() => {
            let word = &text[at..word_end(text, at)];
            word == b"module" || word.contains(&b'.')
        }
        _ => false,
    }
}

/// Whether what follows a brace at `at` looks like ops, and not like attributes.
fn starts_ops(text: &[u8], at: usize) -> bool {
    match text.get(at) {
        Some(b'%' | b'^') => true,
        Some(b'"') => is_next(text, string_end(text, at), b'('),
        Some(first) if first.is_ascii_alphabetic() => {
            !b"=,".iter().any(|&byte| is_next(text, word_end(text, at), byte))
        }
        _ => false,
    }
}

fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length + 1)
}

/// Whether the two slashes at `at` start a comment. In `#name<..>` and `!name<..>` they are text.
fn is_comment(text: &[u8], at: usize) -> bool {
    let mut closed = 0usize;
    for index in (0..at).rev().take_while(|&index| !is_line_break(&text[index])) {
        match text[index] {
            b'>' if index == 0 || text[index - 1] != b'-' => closed += 1,
            b'<' if closed > 0 => closed -= 1,
            b'<' => {
                let sigil = text[..index].iter().rev().find(|&&byte| !is_word_byte(byte));
                if matches!(sigil, Some(b'#' | b'!')) {
                    return false;
                }
            }
            _ => {}
        }
    }
    true
}

#[inline]
pub(crate) fn skip_blank(text: &[u8], mut at: usize) -> usize {
    loop {
        match text[at..] {
            [b' ', b' ', b' ', b' ', ..] => at += 4,
            [b' ' | b'\n' | b'\t' | b'\r', ..] => at += 1,
            [b'/', b'/', ..] if is_comment(text, at) => at = line_end(text, at),
            [0xef, 0xbb, 0xbf, ..] => at += 3,
            _ => return at,
        }
    }
}

fn string_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at += 1;
        match text.get(at) {
            Some(b'"') => return at + 1,
            Some(b'\\') => at += 1,
            Some(b'\n') | None => return at.min(text.len()),
            Some(_) => {}
        }
    }
}

/// The offset past the bracket that closes the one just before `at`.
pub(crate) fn group_end(text: &[u8], mut at: usize) -> usize {
    if text[..at].ends_with(b"{") {
        return braces_end(text, at);
    }
    let mut depth = 1usize;
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'"' => at = string_end(text, at - 1),
            b'/' if starts_comment(text, at - 1) => at = line_end(text, at),
            b'{' => at = braces_end(text, at),
            b'(' | b'[' => depth += 1,
            b')' | b']' | b'}' if depth == 1 => return at,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

fn starts_comment(text: &[u8], at: usize) -> bool {
    text[at..].starts_with(b"//") && is_comment(text, at)
}

/// The same for a brace. Regions are most of a file, and other brackets do not matter in them.
fn braces_end(text: &[u8], mut at: usize) -> usize {
    let (mut depth, mut is_in_string) = (1usize, false);
    while at < text.len() {
        let start = at;
        for stop in positions(text, start, b"{}\"/\\\n") {
            match text[stop] {
                _ if stop < at => {}
                b'"' => is_in_string = !is_in_string,
                b'\n' => is_in_string = false,
                b'\\' if is_in_string => at = stop + 2,
                _ if is_in_string => {}
                b'{' => depth += 1,
                b'}' if depth == 1 => return stop + 1,
                b'}' => depth -= 1,
                _ if starts_comment(text, stop) => at = line_end(text, stop),
                _ => {}
            }
        }
        at = at.max(start + WINDOW);
    }
    text.len()
}
