//! Quotes and backslash escapes, in both directions.

use std::borrow::Cow;

const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

/// What `text` stands for. `\\` and `\` with two hex digits are escapes; any other `\` is itself.
pub(super) fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return Cow::Borrowed(text);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text);
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => match (digit(high), digit(low)) {
                (Some(high), Some(low)) => (high << 4 | low, 3),
                _ => (b'\\', 1),
            },
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// What a name or a string stands for, whether or not it is in quotes.
#[inline]
pub(super) fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    match text {
        [b'"', inside @ .., b'"'] => unescape(inside),
        _ => Cow::Borrowed(text),
    }
}

fn push_escape(out: &mut Vec<u8>, byte: u8) {
    out.extend([b'\\', HEX_DIGITS[usize::from(byte >> 4)], HEX_DIGITS[usize::from(byte & 15)]]);
}

/// Appends `text` in quotes.
pub(super) fn push_quoted(out: &mut Vec<u8>, text: &[u8]) {
    out.reserve(text.len() + 2);
    out.push(b'"');
    for &byte in text {
        match byte {
            b'\\' => out.extend(b"\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte),
            _ => push_escape(out, byte),
        }
    }
    out.push(b'"');
}

/// Whether LLVM prints a name with `byte` in it bare.
#[inline(always)]
pub(super) fn needs_no_quotes(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'.' | b'_')
}

/// Appends the name of a value, block, type or comdat, in quotes if LLVM would use them.
#[inline]
pub(super) fn push_name(out: &mut Vec<u8>, name: &[u8]) {
    let starts_well = name.first().is_some_and(|first| !first.is_ascii_digit());
    if name.iter().fold(starts_well, |all, &byte| all & needs_no_quotes(byte)) {
        out.extend_from_slice(name);
    } else {
        push_quoted(out, name);
    }
}

/// Appends `!name`. Such a name takes escapes, but no quotes.
pub(super) fn push_metadata_name(out: &mut Vec<u8>, name: &[u8]) {
    out.push(b'!');
    for (index, &byte) in name.iter().enumerate() {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'$' | b'.' | b'_' => out.push(byte),
            b'0'..=b'9' if index > 0 => out.push(byte),
            _ => push_escape(out, byte),
        }
    }
}
