//! What generated parsers call. Only `phiral-grammar` of the same version may rely on it.

pub use std::hint::black_box as opaque;

use crate::NESTING_LIMIT;

/// The offset that a rule returns when it does not match.
pub const FAIL: usize = usize::MAX;

/// Every cycle of rules counts at least once, and a level of nesting may cross several cycles.
const DEPTH_LIMIT: usize = 4 * NESTING_LIMIT + 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Capture<R> {
    pub(super) start: u32,
    pub(super) end: u32,
    /// How many of the captures that follow are inside this one.
    pub(super) descendants: u32,
    pub(super) rule: R,
}

pub type RuleFn<R> = fn(&mut State<R>, &[u8], usize) -> usize;

#[derive(Debug)]
pub struct State<R> {
    pub(super) captures: Vec<Capture<R>>,
    depth: usize,
    pub(super) too_deep: Option<usize>,
}

impl<R> State<R> {
    pub(super) const fn new() -> Self {
        Self { captures: Vec::new(), depth: 0, too_deep: None }
    }

    pub(super) fn reset(&mut self) {
        self.captures.clear();
        self.depth = 0;
        self.too_deep = None;
    }

    #[inline]
    pub fn mark(&self) -> usize {
        self.captures.len()
    }

    #[inline]
    pub fn rewind(&mut self, mark: usize) {
        self.captures.truncate(mark);
    }

    #[inline]
    pub fn leaf(&mut self, rule: R, start: usize, end: usize) {
        self.captures.push(Capture { start: start as u32, end: end as u32, descendants: 0, rule });
    }

    #[inline]
    pub fn open(&mut self, rule: R, start: usize) -> usize {
        let mark = self.mark();
        self.leaf(rule, start, start);
        mark
    }

    #[inline]
    pub fn close(&mut self, mark: usize, end: usize) {
        let descendants = self.captures.len() - mark - 1;
        let capture = &mut self.captures[mark];
        capture.end = end as u32;
        capture.descendants = descendants as u32;
    }

    /// Calls `rule` one level deeper. Once it has refused it always does, so that no alternative
    /// descends again.
    #[inline]
    pub fn descend(&mut self, rule: RuleFn<R>, text: &[u8], at: usize) -> usize {
        if self.depth >= DEPTH_LIMIT {
            self.too_deep.get_or_insert(at);
            self.depth = usize::MAX / 2;
            return FAIL;
        }
        self.depth += 1;
        let end = rule(self, text, at);
        self.depth -= 1;
        end
    }

    /// Calls `rule`, which skips blanks, unless there is none or just one space. `kinds` has `0`
    /// for a byte that begins no blank, and `2` for one that `rule` is sure to pass by itself.
    #[inline(always)]
    pub fn blanks(&mut self, rule: RuleFn<R>, kinds: &[u8; 256], text: &[u8], at: usize) -> usize {
        let ends = |byte: u8| kinds[usize::from(byte)] == b'0';
        match text.get(at..) {
            Some(&[b' ', next, ..]) if ends(next) => at + 1,
            Some(&[next, _, ..]) if ends(next) => at,
            _ => self.more_blanks(text, at, rule, kinds),
        }
    }

    /// The next most usual is a line break and a short indent.
    #[inline(never)]
    fn more_blanks(&mut self, text: &[u8], at: usize, rule: RuleFn<R>, kinds: &[u8; 256]) -> usize {
        if let Some(word) = word_at(text, at)
            && kinds[usize::from(word as u8)] == b'2'
            && let others @ 1.. = (word ^ (EACH_BYTE * u64::from(b' '))) & !0xff
            && let length = others.trailing_zeros() / 8
            && kinds[usize::from((word >> (8 * length)) as u8)] == b'0'
        {
            return at + length as usize;
        }
        rule(self, text, at)
    }
}

const EACH_BYTE: u64 = u64::MAX / 255;

#[inline(always)]
fn word_at(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?))
}

/// Passes spaces, and may leave the last few of the text.
#[inline(always)]
pub fn past_spaces(text: &[u8], mut at: usize) -> usize {
    while let Some(word) = word_at(text, at) {
        match word ^ (EACH_BYTE * u64::from(b' ')) {
            0 => at += 8,
            others => return at + others.trailing_zeros() as usize / 8,
        }
    }
    at
}

/// The next of `stops`, or the end. Most runs are too short to pay for starting `memchr`.
#[inline]
pub fn until<const N: usize>(text: &[u8], mut at: usize, stops: [u8; N]) -> usize {
    // The lowest bit that this sets is in the lowest zero byte.
    let zero_bytes = |word: u64| word.wrapping_sub(EACH_BYTE) & !word & (EACH_BYTE << 7);
    while let Some(word) = word_at(text, at) {
        let found = |all: u64, &stop: &u8| all | zero_bytes(word ^ (EACH_BYTE * u64::from(stop)));
        match stops.iter().fold(0, found) {
            0 => at += 8,
            found => return at + found.trailing_zeros() as usize / 8,
        }
    }
    at + text[at..].iter().take_while(|byte| !stops.contains(byte)).count()
}

/// The byte at `at` as an index into a table. The end of the text reads as zero.
#[inline(always)]
pub fn peek(text: &[u8], at: usize) -> usize {
    if at < text.len() { text[at] as usize } else { 0 }
}

#[inline]
pub fn literal<const N: usize>(text: &[u8], at: usize, word: &[u8; N]) -> bool {
    matches!(text.get(at..).and_then(<[u8]>::first_chunk), Some(found) if found == word)
}

#[inline]
pub fn insensitive(text: &[u8], at: usize, word: &[u8]) -> bool {
    matches!(text.get(at..at + word.len()), Some(found) if found.eq_ignore_ascii_case(word))
}

/// The end of the character at `at`. A byte that starts no UTF-8 sequence is a character.
#[inline]
pub fn next_char(text: &[u8], at: usize) -> usize {
    if text[at] < 0x80 { at + 1 } else { at + decode(text, at).map_or(1, char::len_utf8) }
}

fn decode(text: &[u8], at: usize) -> Option<char> {
    text.get(at..text.len().min(at + 4))?.utf8_chunks().next()?.valid().chars().next()
}

/// Matches one character of the sorted `ranges`.
pub fn char_in(text: &[u8], at: usize, ranges: &[(char, char)]) -> usize {
    let Some(found) = decode(text, at) else { return FAIL };
    match ranges.get(ranges.partition_point(|range| range.1 < found)) {
        Some(range) if range.0 <= found => at + found.len_utf8(),
        _ => FAIL,
    }
}

/// The grammar as data, for explaining a failure. Numbers are indices into `steps` or `rules`.
#[derive(Debug)]
pub struct Tables {
    pub rules: &'static [RuleInfo],
    pub steps: &'static [Step],
    /// The rules `WHITESPACE` and `COMMENT`.
    pub trivia: &'static [u32],
}

#[derive(Debug)]
pub struct RuleInfo {
    pub name: &'static str,
    pub silent: bool,
    pub spacing: Spacing,
    pub body: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Spacing {
    Inherited,
    Token,
    Tight,
    Loose,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Literal(&'static str),
    Insensitive(&'static str),
    Chars(&'static [(char, char)]),
    Any,
    Start,
    End,
    Rule(u32),
    Sequence(&'static [u32]),
    Choice(&'static [u32]),
    Optional(u32),
    Repeat(u32),
    Ahead(u32),
    NotAhead(u32),
}
