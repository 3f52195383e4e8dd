//! [`Line`]: one line of text, with the names that vary from line to line cut out as holes.
//!
//! This only compares texts. What is a hole here is a guess, which [`templates`](super::templates)
//! holds against the grammar before it relies on it.

use phiral_sdk::Span;

use crate::text::escape::needs_no_quotes;
use crate::text::syntax::{EACH_BYTE, leading_number};

const MOST_WORDS: usize = 32;
const MOST_HOLES: usize = 12;

/// `%12`, `%sum` or `!12`, spelled as the printer would spell it.
#[derive(Clone, Copy, Default)]
pub(super) struct Hole {
    pub(super) span: Span,
    pub(super) number: Option<u32>,
}

#[derive(Default)]
pub(super) struct Line {
    /// The text around the holes, up to eight bytes to a word. A word ends after a stop.
    words: [u64; MOST_WORDS],
    word_count: usize,
    /// A bit for each word that a hole follows.
    pub(super) gaps: u32,
    holes: [Hole; MOST_HOLES],
    hole_count: usize,
    pub(super) hash: u64,
    /// Where it is, without its line break.
    pub(super) span: Span,
}

impl Line {
    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        &self.words[..self.word_count]
    }

    #[inline]
    pub(super) fn holes(&self) -> &[Hole] {
        &self.holes[..self.hole_count]
    }

    /// Becomes the line from `start` on. None if that is too long, or too near the end of `text`.
    #[inline(never)]
    pub(super) fn scan(&mut self, text: &[u8], start: usize) -> Option<()> {
        let (mut rest, mut hash) = (&text[start..], 0_u64);
        (self.gaps, self.hole_count) = (0, 0);
        for index in 0..MOST_WORDS {
            let (bytes, after) = rest.split_first_chunk()?;
            let word = u64::from_le_bytes(*bytes);
            let stops = stops(word);
            self.words[index] = word & (stops ^ stops.wrapping_sub(1));
            hash = hash
                .wrapping_add(self.words[index])
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(26);
            if stops == 0 {
                rest = after;
                continue;
            }
            let place = stops.trailing_zeros() as usize / 8;
            let (stop, at) = (bytes[place], text.len() - rest.len() + place);
            rest = &rest[place + 1..];
            if stop == b'\n' {
                (self.word_count, self.hash, self.span) = (index + 1, hash, (start..at).into());
                return Some(());
            }
            let (length, number) = match leading_number(u64::from_le_bytes(*rest.first_chunk()?)) {
                _ if stop != b'%' && stop != b'!' => continue,
                (8, _) => return None,
                (2.., _) if rest[0] == b'0' => return None,
                (digits @ 1.., number) => (digits, Some(number)),
                _ if stop == b'%'
                    && let length @ 1.. = local_name_length(rest) =>
                {
                    (length, None)
                }
                _ => continue,
            };
            *self.holes.get_mut(self.hole_count)? =
                Hole { span: (at..at + 1 + length).into(), number };
            self.hole_count += 1;
            self.gaps |= 1 << index;
            rest = &rest[length..];
        }
        None
    }
}

/// Its lowest set bit is the top of the first `%`, `!` or line break. One comparison finds all
/// three, with a few rare bytes that do no harm.
#[inline(always)]
fn stops(word: u64) -> u64 {
    // This makes the space the next byte above those.
    let swapped = word ^ (EACH_BYTE * 5);
    swapped.wrapping_sub(EACH_BYTE * u64::from(b' ' ^ 5)) & !swapped & (EACH_BYTE * 0x80)
}

/// The length of the name that starts `text`, or 0 if clang would give that name to a type.
#[inline(never)]
fn local_name_length(text: &[u8]) -> usize {
    if text.starts_with(b"struct.") || text.starts_with(b"class.") || text.starts_with(b"union.") {
        return 0;
    }
    text.iter().take_while(|&&byte| needs_no_quotes(byte)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a template compares.
    type Key = (Vec<u64>, u32);

    fn scanned(text: &str) -> (Key, Vec<(&str, Option<u32>)>) {
        let mut line = Line::default();
        line.scan(format!("{text}\n        ").as_bytes(), 0).unwrap();
        assert_eq!(line.span, (0..text.len()).into());
        let spelled =
            |hole: &Hole| (&text[hole.span.start as usize..hole.span.end as usize], hole.number);
        ((line.words().to_vec(), line.gaps), line.holes().iter().map(spelled).collect())
    }

    #[test]
    fn holes_are_locals_and_numbered_nodes() {
        let (_, holes) = scanned("%1234567 = load %struct.a, ptr %-x.1, !dbg !70, !k !{}");
        assert_eq!(holes, [("%1234567", Some(1_234_567)), ("%-x.1", None), ("!70", Some(70))]);
    }

    #[test]
    fn lines_are_equal_exactly_if_they_differ_only_in_their_holes() {
        let key = |text| scanned(text).0;
        assert_eq!(key("%1 = add i8 %a, 1, !dbg !2"), key("%sum = add i8 %40, 1, !dbg !300"));
        let all =
            ["a %1, !2", "a %, !2", "a %1, !", "a %1, %2", "a %1, !2 ", "a %1, !2\0", "a %1x, !2"];
        for (index, first) in all.iter().enumerate() {
            assert!(all[..index].iter().all(|second| key(first) != key(second)), "{first}");
        }
    }
}
