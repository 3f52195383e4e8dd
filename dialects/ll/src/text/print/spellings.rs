//! Remembers the text of types and attribute sets, on each thread and within a bounded size.

use std::cell::Cell;
use std::ops::Range;

use phiral_sdk::Attr;
use rustc_hash::FxHashMap;

use super::Printer;

const MOST_BYTES: usize = 1 << 20;
const LONGEST_SPELLING: usize = 512;

thread_local!(static SPARE: Cell<Option<Box<Spellings>>> = const { Cell::new(None) });

#[derive(Default)]
pub(super) struct Spellings {
    places: FxHashMap<Attr, Range<u32>>,
    bytes: Vec<u8>,
}

impl Spellings {
    /// Runs `work` with this thread's spellings.
    pub(super) fn with(work: impl FnOnce(&mut Self)) {
        let mut spellings = SPARE.take().unwrap_or_default();
        work(&mut spellings);
        SPARE.set(Some(spellings));
    }

    fn insert(&mut self, term: Attr, text: &[u8]) {
        if self.bytes.len() > MOST_BYTES {
            *self = Self::default();
        }
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        self.places.insert(term, start..self.bytes.len() as u32);
    }
}

impl Printer<'_> {
    /// Prints `term` as `print` does, which must depend on nothing else.
    #[inline]
    pub(super) fn remembered(&mut self, term: Attr, print: impl FnOnce(&mut Self)) {
        if let Some(place) = self.spellings.places.get(&term) {
            let text = &self.spellings.bytes[place.start as usize..];
            return push_prefix(&mut self.out, text, place.len());
        }
        let start = self.out.len();
        print(self);
        if !self.is_odd && self.out.len() - start <= LONGEST_SPELLING {
            self.spellings.insert(term, &self.out[start..]);
        }
    }
}

/// Appends the first `length` bytes of `text`. Copying a fixed size spares a call of `memcpy`.
#[inline(always)]
pub(super) fn push_prefix(out: &mut Vec<u8>, text: &[u8], length: usize) {
    match text.first_chunk::<32>() {
        Some(chunk) if length <= chunk.len() => {
            let end = out.len() + length;
            out.extend_from_slice(chunk);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&text[..length]),
    }
}
