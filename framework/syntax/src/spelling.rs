//! Strings, integers and local names, to text and back.

use std::borrow::Cow;
use std::io::Write;

use num_bigint::BigInt;
use phiral_sdk::Attr;

/// Decimal conversion is quadratic, so integers of more bytes than this print in hexadecimal.
const LONGEST_DECIMAL: usize = 128;
const HEX: &[u8; 16] = b"0123456789ABCDEF";

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

pub(crate) fn is_bare(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && text.iter().all(|&byte| is_word_byte(byte))
}

fn hex_pair(text: &[u8]) -> Option<u8> {
    let digit = |index: usize| char::from(*text.get(index)?).to_digit(16);
    Some((digit(0)? * 16 + digit(1)?) as u8)
}

fn push_escaped(out: &mut Vec<u8>, lead: u8, byte: u8) {
    out.extend([lead, HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
}

/// The bytes of a bare name, or of a quoted string that the grammar has accepted.
pub(crate) fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', inner @ .., b'"'] = text else { return text.into() };
    if !inner.contains(&b'\\') {
        return inner.into();
    }
    let (mut bytes, mut rest) = (Vec::with_capacity(inner.len()), inner);
    while let Some(&first) = rest.first() {
        let (byte, length) = match (rest, hex_pair(&rest[1..])) {
            ([b'\\', ..], Some(byte)) => (byte, 3),
            ([b'\\', b'n', ..], _) => (b'\n', 2),
            ([b'\\', b't', ..], _) => (b'\t', 2),
            ([b'\\', byte, ..], _) => (*byte, 2),
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.into()
}

pub(crate) fn push_quoted(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    for &byte in text {
        match byte {
            b'\\' => out.extend(b"\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte),
            _ => push_escaped(out, b'\\', byte),
        }
    }
    out.push(b'"');
}

pub(crate) fn push_key(out: &mut Vec<u8>, text: &[u8]) {
    if is_bare(text) { out.extend(text) } else { push_quoted(out, text) }
}

/// MLIR cannot quote the name of a value or block, so other bytes are written `$` and two digits.
pub(crate) fn encode_label(text: &[u8]) -> Cow<'_, [u8]> {
    let needs_escape = |index: usize| match text[index] {
        b'$' => hex_pair(&text[index + 1..]).is_some(),
        byte if byte.is_ascii_digit() => index == 0,
        byte => !is_word_byte(byte) && byte != b'-',
    };
    if !(0..text.len()).any(needs_escape) {
        return text.into();
    }
    let mut out = Vec::new();
    for (index, &byte) in text.iter().enumerate() {
        if needs_escape(index) { push_escaped(&mut out, b'$', byte) } else { out.push(byte) }
    }
    out.into()
}

pub(crate) fn decode_label(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'$') {
        return text.into();
    }
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((&first, after)) = rest.split_first() {
        let escaped = hex_pair(after).filter(|_| first == b'$');
        bytes.push(escaped.unwrap_or(first));
        rest = if escaped.is_some() { &after[2..] } else { after };
    }
    bytes.into()
}

pub(crate) fn decimal<T: TryFrom<u64>>(digits: &[u8]) -> Option<T> {
    let step = |sum: u64, &digit: &u8| {
        sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
    };
    digits.iter().try_fold(0, step)?.try_into().ok()
}

/// The value of an integer that the grammar has accepted.
pub(crate) fn integer(text: &[u8]) -> Attr {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let sign = if digits.len() < text.len() { -1 } else { 1 };
    if let Some(small) = decimal::<i64>(digits) {
        return Attr::int(sign * small);
    }
    let (digits, radix) = digits.strip_prefix(b"0x").map_or((digits, 10), |hex| (hex, 16));
    let magnitude = BigInt::parse_bytes(digits, radix).unwrap_or_default();
    Attr::big_int(&(magnitude * sign).to_signed_bytes_le())
}

pub(crate) fn push_number(out: &mut Vec<u8>, mut number: u64) {
    let start = out.len();
    while out.len() == start || number > 0 {
        out.push(b'0' + (number % 10) as u8);
        number /= 10;
    }
    out[start..].reverse();
}

pub(crate) fn push_integer(out: &mut Vec<u8>, number: i64) {
    out.extend((number < 0).then_some(b'-'));
    push_number(out, number.unsigned_abs());
}

pub(crate) fn push_big_integer(out: &mut Vec<u8>, bytes: &[u8]) {
    let number = BigInt::from_signed_bytes_le(bytes);
    // Writing to a vector cannot fail.
    _ = match bytes.len() {
        ..=LONGEST_DECIMAL => write!(out, "{number}"),
        _ => write!(out, "{number:#X}"),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_survive_as_a_label_and_as_a_string() {
        let alphabet = b"$2A_\\\"n\xff -";
        for code in 0..alphabet.len().pow(4) {
            let digit = |place: u32| alphabet[code / alphabet.len().pow(place) % alphabet.len()];
            let text = [0, 1, 2, 3].map(digit);
            assert_eq!(*decode_label(&encode_label(&text)), text);
            let mut quoted = Vec::new();
            push_quoted(&mut quoted, &text);
            assert_eq!(*unquote(&quoted), text);
        }
    }
}
