//! Remembers the text of terms that recur, on each thread and within a bounded size.

use std::cell::Cell;
use std::hash::BuildHasher;

use phiral_sdk::Attr;
use rustc_hash::FxBuildHasher;

use super::Printer;
use super::names::Names;

const SLOT_COUNT: usize = 1 << 12;
const MOST_BYTES: usize = 1 << 20;
const LONGEST_SPELLING: usize = 512;

thread_local!(static SPARE: Cell<Option<Box<Spellings>>> = const { Cell::new(None) });

/// What a term is printed as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Type = 1,
    Attributes,
    Word,
    Unsigned,
    /// The name of an attribute that attaches metadata.
    Attachment,
    /// The name of a field of a specialized node.
    Field,
}

type Key = (Role, Attr);

/// Each term has one slot, which it shares with others.
pub(super) struct Spellings {
    slots: Vec<Slot>,
    bytes: Vec<u8>,
    /// Those of the entity at hand, kept here for the sake of their buffers.
    pub(super) names: Names,
}

/// A role or 0, a term, and the start and length of its text. As plain numbers, the slots that a
/// small file never uses are never written.
type Slot = [u32; 4];

impl Default for Spellings {
    fn default() -> Self {
        Self { slots: vec![[0; _]; SLOT_COUNT], bytes: Vec::new(), names: Names::default() }
    }
}

#[inline(always)]
fn slot_of((_, term): Key) -> usize {
    FxBuildHasher.hash_one(term) as usize % SLOT_COUNT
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
            self.slots.fill([0; _]);
            self.bytes.clear();
        }
        let (start, length) = (self.bytes.len() as u32, text.len() as u32);
        self.slots[slot_of(term)] = [term.0 as u32, term.1.raw(), start, length];
        self.bytes.extend_from_slice(text);
    }
}

impl Printer<'_> {
    /// Prints `term` in `role` as `print` does, which must depend on nothing else.
    #[inline(always)]
    pub(super) fn remembered(&mut self, role: Role, term: Attr, print: impl FnOnce(&mut Self)) {
        let term = (role, term);
        match self.spellings.slots[slot_of(term)] {
            [held_role, held, start, length]
                if [held_role, held] == [role as u32, term.1.raw()] =>
            {
                let text = &self.spellings.bytes[start as usize..];
                push_prefix(&mut self.out, text, length as usize);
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
