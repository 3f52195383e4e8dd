//! Remembers the terms that texts stand for, since a file says the same things again and again.
//!
//! Terms live for good, so each thread keeps its caches from one entity to the next. None
//! grows with the size of a file, and none holds anything that depends on the module.

use std::cell::Cell;
use std::hash::BuildHasher;

use phiral_sdk::grammar::Parser;
use phiral_sdk::{Attr, Name, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::templates::Templates;
use crate::symbols;
use crate::text::slots::Slots;
use crate::text::syntax::Rule;

const MOST_TEXTS: usize = 1 << 15;
const LONGEST_TEXT: usize = 256;
const NAME_SLOTS: usize = 1 << 10;
const FEWEST_SLOTS: usize = 1 << 8;
const MOST_INTEGERS: usize = 1 << 12;
const MOST_NODES: usize = 1 << 13;

thread_local!(static SPARE: Cell<Option<Box<Caches>>> = const { Cell::new(None) });

#[derive(Default)]
pub(super) struct Caches {
    /// Types and lists of attributes.
    pub(super) phrases: TextCache,
    /// Most keywords, fields and kinds of metadata are short.
    short_names: Slots<Option<(ShortText, Name)>, NAME_SLOTS>,
    integers: NumberCache<MOST_INTEGERS>,
    metadata: NumberCache<MOST_NODES>,
    pub(super) templates: Option<Templates>,
    /// Kept for the sake of their buffers.
    pub(super) item_parser: Parser<Rule>,
    pub(super) statement_parser: Parser<Rule>,
}

impl Caches {
    /// Runs `work` with this thread's caches.
    pub(super) fn with(work: impl FnOnce(&mut Self)) {
        let mut caches = SPARE.take().unwrap_or_default();
        work(&mut caches);
        SPARE.set(Some(caches));
    }

    /// The string that holds `text`.
    #[inline]
    pub(super) fn word(&mut self, text: &[u8]) -> Attr {
        self.name(text).into()
    }

    #[inline]
    pub(super) fn name(&mut self, text: &[u8]) -> Name {
        let Some(key) = ShortText::of(text) else { return Name::new(text) };
        let hash = FxBuildHasher.hash_one(key) as usize;
        match self.short_names.get(hash) {
            Some((held, name)) if held == key => name,
            _ => {
                let name = Name::new(text);
                self.short_names.set(hash, Some((key, name)));
                name
            }
        }
    }

    #[inline]
    pub(super) fn integer(&mut self, value: i64) -> Attr {
        let make = || Attr::int(value);
        i32::try_from(value).map_or_else(|_| make(), |small| self.integers.get(small as u32, make))
    }

    /// The reference `!number`.
    #[inline]
    pub(super) fn metadata(&mut self, number: u32) -> Attr {
        let make = || Symbol::numbered(symbols::metadata_space(), number).into();
        self.metadata.get(number, make)
    }
}

/// Up to 16 bytes, as a head and a tail that may overlap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ShortText {
    head: u64,
    tail: u64,
    length: u8,
}

impl ShortText {
    #[inline]
    fn of(text: &[u8]) -> Option<Self> {
        let (head, tail) = match text.len() {
            1..4 => (
                text[0].into(),
                u16::from_le_bytes([text[text.len() / 2], text[text.len() - 1]]).into(),
            ),
            4..8 => (
                u32::from_le_bytes(*text.first_chunk()?).into(),
                u32::from_le_bytes(*text.last_chunk()?).into(),
            ),
            8..=16 => {
                (u64::from_le_bytes(*text.first_chunk()?), u64::from_le_bytes(*text.last_chunk()?))
            }
            _ => return None,
        };
        Some(Self { head, tail, length: text.len() as u8 })
    }
}

#[derive(Default)]
pub(super) struct TextCache(FxHashMap<Box<[u8]>, Attr>);

impl TextCache {
    #[inline]
    pub(super) fn get(&self, text: &[u8]) -> Option<Attr> {
        if text.len() > LONGEST_TEXT { None } else { self.0.get(text).copied() }
    }

    pub(super) fn insert(&mut self, text: &[u8], term: Attr) -> Attr {
        if self.0.len() == MOST_TEXTS {
            self.0.clear();
        }
        if text.len() <= LONGEST_TEXT {
            self.0.insert(text.into(), term);
        }
        term
    }
}

/// Each number has one slot, which past `MOST` it shares with those of the same low bits.
#[derive(Default)]
struct NumberCache<const MOST: usize>(Vec<Option<(u32, Attr)>>);

impl<const MOST: usize> NumberCache<MOST> {
    #[inline]
    fn get(&mut self, number: u32, make: impl FnOnce() -> Attr) -> Attr {
        let index = number as usize % MOST;
        match self.0.get(index) {
            Some(&Some((held, term))) if held == number => term,
            _ => self.insert(index, number, make()),
        }
    }

    #[cold]
    fn insert(&mut self, index: usize, number: u32, term: Attr) -> Attr {
        if index >= self.0.len() {
            self.0.resize((index + 1).next_power_of_two().max(FEWEST_SLOTS), None);
        }
        self.0[index] = Some((number, term));
        term
    }
}
