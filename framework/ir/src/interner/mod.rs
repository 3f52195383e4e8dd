//! The one interner of the process, for names, symbols, types and attributes.
//!
//! Invariant: equal terms have one handle. Each term takes exactly one of the three ways to it:
//! a fixed handle, the table of numbered symbols, or the hash table.

mod table;

use std::cell::Cell;
use std::hash::Hasher;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Once, OnceLock};

use phiral_sdk::Attr;
use phiral_sdk::abi::{RawTerm, TermKind};
use rustc_hash::FxHasher;

use crate::host::term_store::{self, TERMS};

const RECENT_COUNT: usize = 1 << 12;

const UNIT: u32 = 1;
const FALSE: u32 = 2;
const FIRST_SMALL_INT: u32 = 4;
const SMALL_INTS: std::ops::Range<i64> = -16..236;

const NUMBERED_SPACES: usize = 6;
const NUMBERED_PAGES: usize = 1 << 12;
const NUMBERS_PER_PAGE: usize = 1 << 10;

static HASHED: table::Table = table::Table::new();

/// The symbols `!0`, `!1` and so on of one space. A file has very many, and names them roughly in
/// order, which a table by number keeps together and a hash would scatter.
struct Numbered {
    space: u32,
    pages: Box<[OnceLock<Box<[AtomicU32; NUMBERS_PER_PAGE]>>]>,
}

static NUMBERED: [OnceLock<Numbered>; NUMBERED_SPACES] = [const { OnceLock::new() }; _];

thread_local! {
    /// Spares the common terms a search.
    static RECENT: [Cell<Entry>; RECENT_COUNT] = const { [const { Cell::new(Entry { hash: 0, handle: 0 }) }; _] };
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    handle: u32,
}

#[inline]
fn stands_for(handle: u32, wanted: &RawTerm<'_>) -> bool {
    let term = TERMS.get(Attr::from_raw(handle));
    (term.kind, term.head, term.number) == (wanted.kind, wanted.head, wanted.number)
        && (wanted.text().is_empty() && term.text().is_empty() || term.text() == wanted.text())
        && term.children().iter().eq(wanted.children())
}

/// Stores the terms with fixed handles. It runs before the sdk is connected.
pub(crate) fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let unit = RawTerm::new(TermKind::UNIT);
        let numbered = |kind: TermKind, number: i64| RawTerm { kind, number, ..unit };
        let fixed = [unit, unit, numbered(TermKind::BOOL, 0), numbered(TermKind::BOOL, 1)];
        for term in fixed.into_iter().chain(SMALL_INTS.map(|n| numbered(TermKind::INT, n))) {
            term_store::add(&term);
        }
    });
}

#[inline]
pub(crate) fn intern(term: &RawTerm<'_>) -> Attr {
    Attr::from_raw(match term.kind {
        TermKind::UNIT => UNIT,
        TermKind::BOOL => FALSE + u32::from(term.number != 0),
        TermKind::INT if SMALL_INTS.contains(&term.number) => {
            FIRST_SMALL_INT + (term.number - SMALL_INTS.start) as u32
        }
        TermKind::SYMBOL if term.number >= 0 && term.children().is_empty() => {
            by_number(term).unwrap_or_else(|| by_hash(term))
        }
        _ => by_hash(term),
    })
}

#[inline(never)]
fn by_number(symbol: &RawTerm<'_>) -> Option<u32> {
    let (space, number) = (symbol.head.raw(), usize::try_from(symbol.number).ok()?);
    let claim =
        || Numbered { space, pages: (0..NUMBERED_PAGES).map(|_| OnceLock::new()).collect() };
    let table =
        NUMBERED.iter().map(|table| table.get_or_init(claim)).find(|table| table.space == space)?;
    let page = table
        .pages
        .get(number / NUMBERS_PER_PAGE)?
        .get_or_init(|| Box::new([const { AtomicU32::new(0) }; _]));
    let slot = &page[number % NUMBERS_PER_PAGE];
    Some(match slot.load(Ordering::Acquire) {
        0 => {
            let new = term_store::add(symbol);
            // If another thread came first, its term counts and ours is never seen.
            slot.compare_exchange(0, new, Ordering::AcqRel, Ordering::Acquire)
                .map_or_else(|first| first, |_| new)
        }
        known => known,
    })
}

#[inline(never)]
fn by_hash(term: &RawTerm<'_>) -> u32 {
    let hash = hash(term);
    RECENT.with(|recent| {
        let recent = &recent[hash as usize % RECENT_COUNT];
        if recent.get().hash != hash || !stands_for(recent.get().handle, term) {
            recent.set(Entry { hash, handle: find_or_add(hash, term) });
        }
        recent.get().handle
    })
}

#[inline(never)]
fn find_or_add(hash: u32, term: &RawTerm<'_>) -> u32 {
    let youngest = term.children().iter().map(|child| child.raw()).max();
    HASHED.find_or_add(hash, youngest, |handle| stands_for(handle, term), || term_store::add(term))
}

#[inline]
fn hash(term: &RawTerm<'_>) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write_u64(u64::from(term.kind.0) << 32 | u64::from(term.head.raw()));
    hasher.write_i64(term.number);
    if !term.text().is_empty() {
        hasher.write(term.text());
    }
    term.children().iter().for_each(|child| hasher.write_u32(child.raw()));
    let hash = hasher.finish();
    ((hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}
