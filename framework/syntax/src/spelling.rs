//! Strings, integers and local names, to text and back.

use std::borrow::Cow;
use std::io::Write;

use phiral_sdk::builtin::BigInt;
use phiral_sdk::digits::push_decimal;
use phiral_sdk::grammar::Parser;

use crate::grammar::Rule;

/// Decimal conversion is quadratic, so integers of more bytes than this print in hexadecimal.
const LONGEST_DECIMAL: usize = 128;
/// In bytes.
const HEX_PIECE: usize = 1 << 18;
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
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
    if text.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        out.extend_from_slice(text);
        return out.push(b'"');
    }
    for &byte in text {
        match byte {
            b'\\' => out.extend(b"\\\\"),
            _ if is_plain(byte) => out.push(byte),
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

/// The sign, the digits and the radix of an integer that the grammar has accepted.
fn integer_parts(text: &[u8]) -> (i64, &[u8], u32) {
    let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
    digits.strip_prefix(b"0x").map_or((sign, digits, 10), |hex| (sign, hex, 16))
}

/// Its value, if that fits 63 bits and a sign.
pub(crate) fn small_integer(text: &[u8]) -> Option<i64> {
    let (sign, digits, radix) = integer_parts(text);
    let step = |sum: i64, &digit: &u8| {
        sum.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    };
    Some(sign * digits.iter().try_fold(0, step)?)
}

pub(crate) fn big_integer(text: &[u8]) -> BigInt {
    let (sign, digits, radix) = integer_parts(text);
    BigInt::parse_bytes(digits, radix).unwrap_or_default() * sign
}

/// Hands the bytes of `"0x.."` to `take`, a piece at a time. False if `string` is not of that form.
pub(crate) fn hex_pieces(string: &[u8], mut take: impl FnMut(&[u8])) -> bool {
    let [b'"', b'0', b'x', digits @ .., b'"'] = string else { return false };
    let mut piece = vec![0; HEX_PIECE.min(digits.len() / 2)];
    digits.len().is_multiple_of(2)
        && digits.chunks(2 * HEX_PIECE).all(|digits| {
            let piece = &mut piece[..digits.len() / 2];
            const_hex::decode_to_slice(digits, piece).map(|()| take(piece)).is_ok()
        })
}

pub(crate) fn push_hex(out: &mut Vec<u8>, bytes: &[u8]) {
    let start = out.len();
    out.resize(start + 2 * bytes.len(), 0);
    // The lengths agree, so this cannot fail.
    _ = const_hex::encode_to_slice_upper(bytes, &mut out[start..]);
}

/// The text of a type or attribute of a dialect that is not loaded, as MLIR prints it: `!t<a>` is
/// `!t.a`.
pub(crate) fn with_dotted_name(text: &[u8]) -> Cow<'_, [u8]> {
    let open = text.iter().position(|&byte| matches!(byte, b'<' | b'.')).unwrap_or(0);
    let (dialect, [b'<', body @ .., b'>']) = text.split_at(open) else { return text.into() };
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
    let rest = &body[body.iter().take_while(is_in_name).count()..];
    let group_end = || Some(Parser::new().try_parse(Rule::body, rest, 0)?.end());
    if body.first().is_some_and(u8::is_ascii_alphabetic) && group_end().unwrap_or(0) == rest.len() {
        return [dialect, b".", body].concat().into();
    }
    text.into()
}

/// `text` without the blank space that separates no words, outside strings.
pub(crate) fn without_spacing(text: &[u8]) -> Vec<u8> {
    let (mut out, mut in_string, mut spaced) = (Vec::new(), false, false);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        if !in_string && byte.is_ascii_whitespace() {
            spaced = true;
            continue;
        }
        let between_words = is_word_byte(byte) && out.last().copied().is_some_and(is_word_byte);
        out.extend((std::mem::take(&mut spaced) && between_words).then_some(b' '));
        out.push(byte);
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => out.extend(bytes.next()),
            _ => {}
        }
    }
    out
}

pub(crate) fn push_integer(out: &mut Vec<u8>, number: i64) {
    out.extend((number < 0).then_some(b'-'));
    push_decimal(out, number.unsigned_abs());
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
