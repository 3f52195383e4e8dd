//! Finds where a token, a type or an attribute ends. The host reads what is between.
//!
//! Each function takes the offset at which the thing would start, and gives none if it does not.

#[inline]
fn byte(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

#[inline]
pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

#[inline]
fn past(text: &[u8], mut at: usize, holds: impl Fn(u8) -> bool) -> usize {
    while at < text.len() && holds(text[at]) {
        at += 1;
    }
    at
}

/// Past blank space and comments.
#[inline]
pub(super) fn blank(text: &[u8], mut at: usize) -> usize {
    loop {
        match byte(text, at) {
            b' ' | b'\n' | b'\t' | b'\r' => at += 1,
            b'/' if byte(text, at + 1) == b'/' => {
                at = past(text, at, |it| !matches!(it, b'\n' | b'\r'))
            }
            _ => return at,
        }
    }
}

/// A keyword must not run on into a longer word, nor `-` into `->`.
#[inline]
pub(super) fn literal(text: &[u8], at: usize, word: &str) -> Option<usize> {
    let (word, end) = (word.as_bytes(), at + word.len());
    if byte(text, at) != *word.first()? || text.get(at..end)? != word {
        return None;
    }
    let next = byte(text, end);
    // The `x` of a shape stands directly before a size or a type.
    let runs_on = is_word_byte(next) && word != b"x" && is_word_byte(word[word.len() - 1]);
    (!runs_on && (word, next) != (b"-", b'>')).then_some(end)
}

#[inline]
pub(super) fn word(text: &[u8], at: usize) -> Option<usize> {
    let first = byte(text, at);
    (first.is_ascii_alphabetic() || first == b'_').then(|| past(text, at, is_word_byte))
}

/// What follows a sigil.
#[inline]
fn suffix(text: &[u8], start: usize) -> Option<usize> {
    let mut at = past(text, start, |it| it.is_ascii_digit());
    if at == start {
        while is_word_byte(byte(text, at)) || byte(text, at) == b'-' && byte(text, at + 1) != b'>' {
            at += 1;
        }
    }
    (at > start).then_some(at)
}

/// `%name`, or with the sigil `^` the name of a block.
#[inline]
pub(super) fn name(text: &[u8], at: usize, sigil: u8) -> Option<usize> {
    (byte(text, at) == sigil).then(|| suffix(text, at + 1))?
}

/// `%name` or `%name#1`.
#[inline]
pub(super) fn value(text: &[u8], at: usize) -> Option<usize> {
    let end = name(text, at, b'%')?;
    let is_member = byte(text, end) == b'#' && byte(text, end + 1).is_ascii_digit();
    Some(if is_member { past(text, end + 1, |it| it.is_ascii_digit()) } else { end })
}

/// Whether `%a, %b:2 =`, `"name"(` or the head of a block stands at `at`.
pub(super) fn starts_statement(text: &[u8], mut at: usize) -> bool {
    if let Some(end) = string(text, at) {
        return byte(text, end) == b'(';
    } else if let Some(end) = name(text, at, b'^') {
        let end = if byte(text, end) == b'(' { group(text, end) } else { Some(end) };
        return end.is_some_and(|end| byte(text, end) == b':');
    }
    // No op has so many names for its results, and a long list of operands stays linear.
    for _ in 0..64 {
        let Some(mut end) = name(text, at, b'%') else { break };
        if byte(text, end) == b':' {
            end = past(text, end + 1, |it| it.is_ascii_digit());
        }
        let next = blank(text, end);
        if byte(text, next) != b',' {
            return byte(text, next) == b'=';
        }
        at = blank(text, next + 1);
    }
    false
}

pub(super) fn string(text: &[u8], mut at: usize) -> Option<usize> {
    if byte(text, at) != b'"' {
        return None;
    }
    loop {
        at = past(text, at + 1, |it| !matches!(it, b'"' | b'\\' | b'\n'));
        match byte(text, at) {
            b'"' => return Some(at + 1),
            b'\\' => at += 1,
            _ => return None,
        }
    }
}

pub(super) fn integer(text: &[u8], at: usize) -> Option<usize> {
    let start = at + usize::from(byte(text, at) == b'-');
    if text.get(start..start + 2) == Some(b"0x") && byte(text, start + 2).is_ascii_hexdigit() {
        return Some(past(text, start + 2, |it| it.is_ascii_hexdigit()));
    }
    Some(past(text, start, |it| it.is_ascii_digit())).filter(|&end| end > start)
}

pub(super) fn number(text: &[u8], at: usize) -> Option<usize> {
    let mut end = integer(text, at)?;
    if byte(text, end) == b'.' {
        end = past(text, end + 1, |it| it.is_ascii_digit());
        let digits = end + 1 + usize::from(matches!(byte(text, end + 1), b'+' | b'-'));
        if matches!(byte(text, end), b'e' | b'E') && byte(text, digits).is_ascii_digit() {
            end = past(text, digits, |it| it.is_ascii_digit());
        }
    }
    Some(end)
}

/// `@name` or `@a::@b`.
pub(super) fn symbol(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        (byte(text, at) == b'@').then_some(())?;
        let end = word(text, at + 1).or_else(|| string(text, at + 1))?;
        if text.get(end..end + 3) != Some(b"::@") {
            return Some(end);
        }
        at = end + 2;
    }
}

/// From an opening bracket past the one that closes it. Inside other brackets, `<` and `>` may be
/// operators. A group that is not closed ends with its line, where the host then finds the mistake.
pub(super) fn group(text: &[u8], start: usize) -> Option<usize> {
    matches!(byte(text, start), b'(' | b'[' | b'{' | b'<').then_some(())?;
    let (mut at, mut angles, mut others) = (start, 0u32, 0u32);
    // In the angle brackets of a dialect's type or attribute, two slashes are text.
    let before = text[..start].iter().rposition(|&it| !is_word_byte(it));
    let sigil = before.filter(|&before| matches!(text[before], b'#' | b'!'));
    let mut text_ends = sigil.map_or(0, |sigil| dialect_body_end(text, sigil));
    while at < text.len() {
        match text[at] {
            b'#' | b'!' if at >= text_ends => text_ends = dialect_body_end(text, at),
            b'/' if at < text_ends => {}
            b'(' | b'[' | b'{' => others += 1,
            b')' | b']' | b'}' if others == 0 => break,
            b')' | b']' | b'}' => others -= 1,
            b'<' if others == 0 => angles += 1,
            b'>' if others == 0 && text[at - 1] != b'-' => angles -= 1,
            b'"' => at = string(text, at).map_or(at, |end| end - 1),
            b'/' if byte(text, at + 1) == b'/' => at = blank(text, at) - 1,
            _ => {}
        }
        at += 1;
        if angles == 0 && others == 0 {
            return Some(at);
        }
    }
    Some(past(text, start, |it| it != b'\n'))
}

/// Past any angle brackets after the name whose sigil is at `at`, or the end of their line.
fn dialect_body_end(text: &[u8], at: usize) -> usize {
    let (mut at, mut depth) = (past(text, at + 1, is_word_byte), 0u32);
    while !matches!(byte(text, at), 0 | b'\n' | b'\r') && (depth > 0 || text[at] == b'<') {
        match text[at] {
            b'<' => depth += 1,
            b'>' if text[at - 1] != b'-' => depth -= 1,
            b'"' => at = string(text, at).map_or(at, |end| end - 1),
            _ => {}
        }
        at += 1;
    }
    at
}

/// Past the group that `open` starts directly at `at`, if there is one.
fn past_group(text: &[u8], at: usize, open: u8) -> usize {
    if byte(text, at) == open { group(text, at).unwrap_or(at) } else { at }
}

fn named_type(text: &[u8], at: usize) -> Option<usize> {
    if byte(text, at) == b'!' {
        return Some(past_group(text, suffix(text, at + 1)?, b'<'));
    }
    let end = word(text, at)?;
    match &text[at..end] {
        [b'i' | b'f', digit, ..]
        | [b's' | b'u', b'i', digit, ..]
        | [b'b' | b't', b'f', digit, ..]
            if digit.is_ascii_digit() =>
        {
            Some(end)
        }
        b"index" | b"none" => Some(end),
        b"tensor" | b"memref" | b"vector" | b"complex" | b"tuple" => {
            Some(past_group(text, blank(text, end), b'<'))
        }
        _ => None,
    }
}

#[inline]
pub(super) fn ty(text: &[u8], at: usize) -> Option<usize> {
    if byte(text, at) != b'(' {
        return named_type(text, at);
    }
    let results = blank(text, literal(text, blank(text, group(text, at)?), "->")?);
    if byte(text, results) == b'(' { group(text, results) } else { named_type(text, results) }
}

/// `loc(..)`.
pub(super) fn location(text: &[u8], at: usize) -> Option<usize> {
    let open = blank(text, literal(text, at, "loc")?);
    (byte(text, open) == b'(').then(|| group(text, open))?
}

/// Any attribute; with `takes_type`, also the `: type` after one that may have it.
pub(super) fn attribute(text: &[u8], at: usize, takes_type: bool) -> Option<usize> {
    let typeable = match byte(text, at) {
        b'"' => string(text, at)?,
        b'-' | b'0'..=b'9' => number(text, at)?,
        b'#' => past_group(text, suffix(text, at + 1)?, b'<'),
        b'@' => return symbol(text, at),
        b'[' | b'{' => return group(text, at),
        _ => {
            let end = word(text, at).unwrap_or(at);
            let body = || past_group(text, blank(text, end), b'<');
            match &text[at.min(text.len())..end.min(text.len())] {
                b"dense" | b"dense_resource" | b"sparse" => body(),
                b"array" | b"affine_map" | b"affine_set" | b"strided" => return Some(body()),
                b"true" | b"false" | b"unit" => return Some(end),
                b"distinct" => return Some(past_group(text, past_group(text, end, b'['), b'<')),
                b"loc" => return location(text, at),
                _ => return ty(text, at),
            }
        }
    };
    let typed = || ty(text, blank(text, literal(text, blank(text, typeable), ":")?));
    Some(takes_type.then(typed).flatten().unwrap_or(typeable))
}

/// What a message quotes as found at `at`.
pub(super) fn any(text: &[u8], at: usize) -> usize {
    let named = || {
        matches!(byte(text, at), b'%' | b'^' | b'@' | b'!' | b'#').then(|| suffix(text, at + 1))?
    };
    let found = named().or_else(|| word(text, at)).or_else(|| number(text, at));
    let found = found.or_else(|| string(text, at)).or_else(|| literal(text, at, "->"));
    found.unwrap_or_else(|| past(text, at + 1, |it| it & 0xc0 == 0x80).min(text.len()))
}
