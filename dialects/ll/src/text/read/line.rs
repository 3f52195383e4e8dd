//! [`Line`]: one line of text, with the names that vary from line to line cut out as holes.
//!
//! This only compares texts. What is a hole here is a guess, which [`templates`](super::templates)
//! holds against the grammar before it relies on it.

use phiral_sdk::Span;

use crate::text::escape::needs_no_quotes;
use crate::text::syntax::{EACH_BYTE, leading_number};

const MOST_WORDS: usize = 32;
const MOST_HOLES: usize = 12;
/// A word may start at any offset that a byte holds.
const WINDOW: usize = u8::MAX as usize + size_of::<u64>();
/// How the printer goes on with an `invoke` or a `landingpad`, which counts as one line here.
const CONTINUATION: &[u8] = b"\n          ";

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

    /// Becomes the line from `start` on. None if that is too long, or has no line break.
    #[inline(always)]
    pub(super) fn scan(&mut self, text: &[u8], start: usize) -> Option<()> {
        match text[start..].first_chunk() {
            Some(window) => self.scan_window(window, start as u32),
            None => self.scan_last(&text[start..], start as u32),
        }
    }

    #[inline(never)]
    fn scan_last(&mut self, rest: &[u8], start: u32) -> Option<()> {
        let mut window = [b' '; _];
        window[..rest.len()].copy_from_slice(rest);
        self.scan_window(&window, start)
    }

    /// A byte cannot point past the window, so no read needs a check.
    #[inline(never)]
    fn scan_window(&mut self, window: &[u8; WINDOW], start: u32) -> Option<()> {
        let word_at =
            |at: u8| window[at.into()..].first_chunk().map_or(0, |it| u64::from_le_bytes(*it));
        let (mut at, mut hash, mut gaps, mut holes) = (0_u8, 0_u64, 0, 0);
        for index in 0..MOST_WORDS {
            let word = word_at(at);
            let stops = stops(word);
            let word = word & (stops ^ stops.wrapping_sub(1));
            self.words[index] = word;
            hash = hash.wrapping_add(word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
            if stops == 0 {
                at = at.checked_add(8)?;
                continue;
            }
            let place = at.checked_add(stops.trailing_zeros() as u8 / 8)?;
            let (stop, end) = (window[usize::from(place)], start + u32::from(place));
            if stop == b'\n' && !window[place.into()..].starts_with(CONTINUATION) {
                (self.word_count, self.hole_count) = (index + 1, holes);
                (self.hash, self.gaps, self.span) = (hash, gaps, Span { start, end });
                return Some(());
            }
            at = place.checked_add(1)?;
            let (length, number) = match leading_number(word_at(at)) {
                _ if stop != b'%' && stop != b'!' => continue,
                (8, _) => return None,
                (2.., _) if window[usize::from(at)] == b'0' => return None,
                (digits @ 1.., number) => (digits as u8, Some(number)),
                _ if stop == b'%'
                    && let length @ 1.. = local_name_length(&window[at.into()..]) =>
                {
                    (length.try_into().ok()?, None)
                }
                _ => continue,
            };
            at = at.checked_add(length)?;
            let span = Span { start: end, end: start + u32::from(at) };
            *self.holes.get_mut(holes)? = Hole { span, number };
            (holes, gaps) = (holes + 1, gaps | 1 << index);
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
        line.scan(format!("{text}\n}}").as_bytes(), 0).unwrap();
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
