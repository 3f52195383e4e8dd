//! Remembers the terms that texts stand for, since a file says the same things again and again.
//!
//! Terms live for good, so each thread keeps its caches from one entity to the next. All are of
//! bounded size, and none holds anything that depends on the module.

use std::cell::Cell;

use phiral_sdk::{Attr, Symbol};
use rustc_hash::FxHashMap;

use crate::symbols;

const MOST_TEXTS: usize = 1 << 15;
const LONGEST_TEXT: usize = 256;
const NUMBER_SLOTS: usize = 1 << 12;

thread_local!(static SPARE: Cell<Option<Box<Caches>>> = const { Cell::new(None) });

#[derive(Default)]
pub(super) struct Caches {
    /// Types and lists of attributes.
    pub(super) phrases: TextCache,
    /// Strings, each under its own text.
    words: TextCache,
    integers: NumberCache,
    metadata: NumberCache,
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
        self.words.get(text).unwrap_or_else(|| self.words.insert(text, Attr::string(text)))
    }

    #[inline]
    pub(super) fn integer(&mut self, value: i64) -> Attr {
        self.integers.get(value, || Attr::int(value))
    }

    /// The reference `!number`.
    #[inline]
    pub(super) fn metadata(&mut self, number: u32) -> Attr {
        let make = || Symbol::numbered(symbols::metadata_space(), number).into();
        self.metadata.get(number.into(), make)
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

/// Each number has one slot, which it shares with those of the same low bits.
struct NumberCache(Vec<Option<(i64, Attr)>>);

impl Default for NumberCache {
    fn default() -> Self {
        Self(vec![None; NUMBER_SLOTS])
    }
}

impl NumberCache {
    #[inline]
    fn get(&mut self, number: i64, make: impl FnOnce() -> Attr) -> Attr {
        match &mut self.0[number as usize % NUMBER_SLOTS] {
            Some((held, term)) if *held == number => *term,
            slot => slot.insert((number, make())).1,
        }
    }
}
