//! The two ways in which text is cut: into references, and at separators outside all brackets.

use std::ops::Range;

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// The end of the string that opens at `quote`. LLVM spells a quote inside one as `\22`.
fn string_end(bytes: &[u8], quote: usize) -> usize {
    memchr::memchr(b'"', &bytes[quote + 1..]).map_or(bytes.len(), |length| quote + length + 2)
}

/// Each `@name`, `%name`, `#name` and `!name` outside strings and comments, with its sigil.
pub(crate) fn references(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            at += 1;
            match *bytes.get(start)? {
                b'"' => at = string_end(bytes, start),
                b';' => at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at),
                b'@' | b'%' if bytes.get(at) == Some(&b'"') => {
                    at = string_end(bytes, at);
                    return Some(start..at);
                }
                b'@' | b'%' | b'#' | b'!' => {
                    at += bytes[at..].iter().take_while(|&&byte| is_name_byte(byte)).count();
                    return Some(start..at);
                }
                _ => {}
            }
        }
    })
}

/// The trimmed parts of `text` between each `separator` that is outside brackets and strings.
fn parts(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let next = move || {
        let (start, mut depth) = (at, 0_usize);
        bytes.get(start)?;
        while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != separator || depth > 0) {
            match byte {
                b'"' => at = string_end(bytes, at) - 1,
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += 1;
        }
        at += 1;
        Some(text[start..at - 1].trim_ascii())
    };
    std::iter::from_fn(next).filter(|part| !part.is_empty())
}

/// `constant [2 x i8] c"a b"` has three words.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    parts(text, b' ')
}

/// `global { i8, i8 } undef, align 1` has two clauses.
pub(crate) fn clauses(text: &str) -> impl Iterator<Item = &str> {
    parts(text, b',')
}

/// A name without its sigil and its quotes.
pub(crate) fn bare(name: &str) -> &str {
    name.get(1..).unwrap_or_default().trim_matches('"')
}

/// The number of `!12` or `#12`.
pub(crate) fn number(reference: &str) -> Option<u32> {
    reference.get(1..)?.parse().ok()
}
