//! The parser that is generated from `ll.pest`, and the meaning of its simplest tokens.

use std::ops::Range;

use phiral_sdk::grammar::{self, Parser};

mod generated {
    phiral_sdk::include_grammar!("ll");
}

pub(super) use generated::Rule;

pub(super) type Node<'text> = grammar::Node<'text, Rule>;
pub(super) type Children<'text> = grammar::Children<'text, Rule>;

/// Steps through children whose presence the grammar guarantees.
pub(super) trait Parts<'text> {
    fn part(&mut self) -> Node<'text>;
    fn next_rule(&self) -> Option<Rule>;
}

impl<'text> Parts<'text> for Children<'text> {
    #[inline(always)]
    fn part(&mut self) -> Node<'text> {
        self.next().expect("the grammar puts a node here")
    }

    #[inline(always)]
    fn next_rule(&self) -> Option<Rule> {
        self.peek().map(Node::rule)
    }
}

/// Asks whether rules match in one text, and not why they fail.
pub(super) struct Matcher<'text> {
    text: &'text [u8],
    parser: Parser<Rule>,
}

impl<'text> Matcher<'text> {
    pub(super) fn new(text: &'text [u8]) -> Self {
        Self { text, parser: Parser::new() }
    }

    #[inline]
    pub(super) fn end_of(&mut self, rule: Rule, at: usize) -> Option<usize> {
        self.parser.try_parse(rule, self.text, at).map(Node::end)
    }

    /// The first node inside the match of `rule`.
    pub(super) fn first(&mut self, rule: Rule, at: usize) -> Option<Node<'_>> {
        self.parser.try_parse(rule, self.text, at)?.first()
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// A word with 1 in each byte.
pub(super) const EACH_BYTE: u64 = u64::MAX / 255;

/// The value of `text[range]`, if that is one to eight digits and not at the very end.
#[inline(always)]
pub(super) fn short_number(text: &[u8], range: Range<usize>) -> Option<u32> {
    let unused = (range.start + 8).checked_sub(range.end).filter(|&unused| unused < 8)?;
    let word = u64::from_le_bytes(*text.get(range.start..)?.first_chunk()?);
    let digits = (word ^ (EACH_BYTE * u64::from(b'0'))) << (8 * unused);
    (non_digits(digits) == 0).then(|| sum_of_digits(digits))
}

/// How many digits begin the eight bytes of `word`, and their value if there are any.
#[inline(always)]
pub(super) fn leading_number(word: u64) -> (usize, u32) {
    let digits = word ^ (EACH_BYTE * u64::from(b'0'));
    let count = non_digits(digits).trailing_zeros() / 8;
    (count as usize, sum_of_digits(digits.wrapping_shl(64 - 8 * count)))
}

/// Its lowest set bit is in the first byte that is above 9.
#[inline(always)]
fn non_digits(digits: u64) -> u64 {
    (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0)
}

/// Adds up all digits at once, since the length of a loop over them would be hard to predict.
#[inline(always)]
fn sum_of_digits(digits: u64) -> u32 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}

/// The value of decimal digits, or of `u0x` and hex digits, if it fits.
#[inline(always)]
pub(super) fn unsigned(text: &[u8]) -> Option<u64> {
    const SAFE_DIGITS: usize = 19;
    let mut sum = 0;
    for &byte in text {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 || text.len() > SAFE_DIGITS {
            return rarer_unsigned(text);
        }
        sum = sum * 10 + u64::from(digit);
    }
    Some(sum)
}

fn rarer_unsigned(text: &[u8]) -> Option<u64> {
    if let [b'u', b'0', b'x', hex @ ..] = text {
        return u64::from_str_radix(str::from_utf8(hex).ok()?, 16).ok();
    }
    text.iter().try_fold(0_u64, |sum, &byte| {
        let digit = byte.is_ascii_digit().then(|| u64::from(byte - b'0'))?;
        sum.checked_mul(10)?.checked_add(digit)
    })
}

/// How much of `text` precedes anything that might begin a comment.
pub(super) fn comment_free_length(text: &[u8]) -> usize {
    memchr::memchr2(b';', b'/', text).unwrap_or(text.len())
}

/// The length of `text` without the blanks and comments that end it.
pub(super) fn code_length(text: &[u8]) -> usize {
    if comment_free_length(text) == text.len() {
        return text.trim_ascii_end().len();
    }
    let (mut at, mut length) = (0, 0);
    while let Some(&byte) = text.get(at) {
        let rest = &text[at + 1..];
        let past = |found: Option<usize>, width| found.map_or(text.len(), |n| at + 1 + n + width);
        at = match byte {
            b';' => past(memchr::memchr2(b'\n', b'\r', rest), 1),
            b'/' => past(memchr::memmem::find(rest.get(1..).unwrap_or(&[]), b"*/"), 3),
            b'"' => past(memchr::memchr(b'"', rest), 1),
            _ => at + 1,
        };
        if !matches!(byte, b';' | b'/') && !byte.is_ascii_whitespace() {
            length = at;
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::short_number;

    #[test]
    fn a_short_number_is_one_to_eight_digits_and_nothing_else() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let byte =
                |_| if random.u8(..10) == 0 { random.u8(..) } else { random.u8(b'0'..=b'9') };
            let text: Vec<u8> = (0..20).map(byte).collect();
            let token = &text[1..1 + random.usize(..11)];
            let is_number = token.len() <= 8 && token.iter().all(u8::is_ascii_digit);
            let wanted =
                str::from_utf8(token).ok().filter(|_| is_number).and_then(|it| it.parse().ok());
            assert_eq!(short_number(&text, 1..1 + token.len()), wanted, "{token:?}");
        }
    }
}
