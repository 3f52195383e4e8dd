//! Remembers the text of terms that recur, on each thread and within a bounded size.

use std::cell::Cell;
use std::hash::BuildHasher;

use phiral_sdk::Attr;
use rustc_hash::FxBuildHasher;

use super::Printer;
use super::names::Names;
use crate::text::slots::Slots;

const SLOT_COUNT: usize = 1 << 12;
const MOST_BYTES: usize = 1 << 20;
const LONGEST_SPELLING: usize = 512;

thread_local!(static SPARE: Cell<Option<Box<Spellings>>> = const { Cell::new(None) });

/// What a term is printed as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Type,
    Attributes,
    Word,
    Unsigned,
    /// The name of an attribute that attaches metadata.
    Attachment,
    /// The name of a field of a specialized node.
    Field,
}

type Key = (Role, Attr);

#[derive(Default)]
pub(super) struct Spellings {
    slots: Slots<Option<Slot>, SLOT_COUNT>,
    bytes: Vec<u8>,
    /// Those of the entity at hand, kept here for the sake of their buffers.
    pub(super) names: Names,
}

#[derive(Clone, Copy)]
struct Slot {
    term: Key,
    start: u32,
    length: u32,
}

#[inline(always)]
fn hash_of((_, term): Key) -> usize {
    FxBuildHasher.hash_one(term) as usize
}

impl Spellings {
    /// Runs `work` with this thread's spellings.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut spellings = SPARE.take().unwrap_or_default();
        let result = work(&mut spellings);
        SPARE.set(Some(spellings));
        result
    }

    fn insert(&mut self, term: Key, text: &[u8]) {
        if self.bytes.len() > MOST_BYTES {
            self.slots = Slots::default();
            self.bytes.clear();
        }
        let (start, length) = (self.bytes.len() as u32, text.len() as u32);
        self.slots.set(hash_of(term), Some(Slot { term, start, length }));
        self.bytes.extend_from_slice(text);
    }
}

impl Printer<'_> {
    /// Prints `term` in `role` as `print` does, which must depend on nothing else.
    #[inline(always)]
    pub(super) fn remembered(&mut self, role: Role, term: Attr, print: impl FnOnce(&mut Self)) {
        let term = (role, term);
        match self.spellings.slots.get(hash_of(term)) {
            Some(slot) if slot.term == term => {
                let text = &self.spellings.bytes[slot.start as usize..];
                push_prefix(&mut self.out, text, slot.length as usize);
            }
            _ => self.learn(term, print),
        }
    }

    #[inline(never)]
    fn learn(&mut self, term: Key, print: impl FnOnce(&mut Self)) {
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
    push_prefix_within::<32>(out, text, length);
}

/// The same, where `length` is seldom above `USUAL`.
#[inline(always)]
pub(super) fn push_prefix_within<const USUAL: usize>(
    out: &mut Vec<u8>,
    text: &[u8],
    length: usize,
) {
    match text.first_chunk::<USUAL>() {
        Some(chunk) if length <= chunk.len() && chunk.len() <= out.capacity() - out.len() => {
            let end = out.len() + length;
            out.extend_from_slice(chunk);
            out.truncate(end);
        }
        _ => push_slowly(out, &text[..length]),
    }
}

#[inline(never)]
fn push_slowly(out: &mut Vec<u8>, text: &[u8]) {
    out.extend_from_slice(text);
}
