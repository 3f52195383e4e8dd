//! For editors, the names in text that is kept and not read: the IR module, the YAML values and the
//! operands that refer to the module. A rename must reach them too.

use std::ops::Range;

use phiral_sdk::{Ir, Subject, Symbol};

use super::embedded::{unescaped, unquoted};

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.$-".contains(&byte)
}

/// The length of the name or the string at the start of `text`.
fn token_length(text: &[u8]) -> usize {
    match text {
        [b'"', rest @ ..] => memchr::memchr2(b'"', b'\n', rest).map_or(text.len(), |end| end + 2),
        _ => text.iter().take_while(|&&byte| is_in_name(byte)).count(),
    }
}

/// The places in `range` of the names that start with one of `sigils`, outside comments and strings.
pub(super) fn names(text: &[u8], range: Range<usize>, sigils: &[u8]) -> Vec<Range<usize>> {
    let (text, mut at, mut found) = (&text[..range.end], range.start, Vec::new());
    while let Some(&byte) = text.get(at) {
        let rest = &text[at..];
        let length = match byte {
            b';' => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            _ if sigils.contains(&byte) => 1 + token_length(&rest[1..]),
            _ => token_length(rest).max(1),
        };
        if sigils.contains(&byte) && length > 1 {
            found.push(at..at + length);
        }
        at += length;
    }
    found
}

/// Mentions the globals in `range`. With `$` among the sigils, a comdat goes with the global whose
/// name it has.
pub(super) fn globals(ir: &Ir, text: &[u8], range: Range<usize>, sigils: &[u8]) {
    for place in names(text, range, sigils) {
        let name = &text[place.start + 1..place.end];
        if !name[0].is_ascii_digit() {
            ir.mention(Subject::Symbol(Symbol::new(unescaped(unquoted(name)))), place, false);
        }
    }
}

/// Mentions the `callee` of each of these rows of `calledGlobals`.
pub(super) fn callees(ir: &Ir, text: &[u8], rows: impl Iterator<Item = Range<usize>>) {
    const KEY: &[u8] = b"callee:";
    for row in rows {
        let Some(key) = memchr::memmem::find(&text[row.clone()], KEY) else { continue };
        let value = text[row.start + key + KEY.len()..row.end].trim_ascii_start();
        let length = match value {
            [b'\'', rest @ ..] => memchr::memchr(b'\'', rest).map_or(0, |end| end + 2),
            _ => token_length(value).min(value.len()),
        };
        let written = &value[..length];
        let name = written.strip_prefix(b"'").and_then(|rest| rest.strip_suffix(b"'"));
        let (symbol, start) =
            (Symbol::new(name.unwrap_or(unquoted(written))), row.end - value.len());
        ir.mention(Subject::Symbol(symbol), start..start + length, false);
    }
}
