//! The one interner of the process, for names, symbols, types and attributes.
//!
//! Invariant: equal terms have one handle, and a term's storage is never freed or moved.

use std::cell::Cell;
use std::hash::Hasher;
use std::sync::{Mutex, Once, PoisonError};

use hashbrown::HashTable;
use phiral_sdk::Attr;
use phiral_sdk::abi::{RawTerm, Slice, TermKind};
use rustc_hash::FxHasher;

const SHARD_COUNT: usize = 64;
const RECENT_COUNT: usize = 1 << 12;
const CHUNK_BYTES: usize = 4096;

// The terms that have fixed handles, and so need no lookup.
const UNIT: u32 = 1;
const FALSE: u32 = 2;
const FIRST_SMALL_INT: u32 = 4;
const SMALL_INTS: std::ops::Range<i64> = -64..1024;

static TERMS: boxcar::Vec<RawTerm<'static>> = boxcar::Vec::new();
static SHARDS: [Mutex<Shard>; SHARD_COUNT] = [const { Mutex::new(Shard::new()) }; SHARD_COUNT];
static NO_TERM: RawTerm<'static> = RawTerm::new(TermKind::UNIT);

thread_local! {
    /// Spares the common terms a lock.
    static RECENT: [Cell<Entry>; RECENT_COUNT] =
        const { [const { Cell::new(Entry { hash: 0, handle: 0 }) }; RECENT_COUNT] };
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    handle: u32,
}

impl Entry {
    #[inline]
    fn holds(self, hash: u32, wanted: &RawTerm<'_>) -> bool {
        self.hash == hash && self.handle != 0 && {
            let term = term(Attr::from_raw(self.handle));
            (term.kind, term.head, term.number) == (wanted.kind, wanted.head, wanted.number)
                && (wanted.text().is_empty() && term.text().is_empty()
                    || term.text() == wanted.text())
                && term.children() == wanted.children()
        }
    }
}

#[repr(align(128))]
struct Shard {
    table: HashTable<Entry>,
    spare_text: &'static mut [u8],
    spare_children: &'static mut [Attr],
}

impl Shard {
    const fn new() -> Self {
        Self { table: HashTable::new(), spare_text: &mut [], spare_children: &mut [] }
    }

    fn find_or_add(&mut self, hash: u32, wanted: &RawTerm<'_>) -> Entry {
        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if let Some(&entry) = self.table.find(spread(hash), |entry| entry.holds(hash, wanted)) {
            return entry;
        }
        let stored = RawTerm {
            kind: wanted.kind,
            head: wanted.head,
            number: wanted.number,
            text: keep(&mut self.spare_text, wanted.text()),
            children: keep(&mut self.spare_children, wanted.children()),
        };
        let entry = Entry { hash, handle: TERMS.push(stored) as u32 };
        self.table.insert_unique(spread(hash), entry, |entry| spread(entry.hash));
        entry
    }
}

/// Copies `items` to storage that lives for good.
fn keep<T: Copy>(spare: &mut &'static mut [T], items: &[T]) -> Slice<'static, T> {
    if size_of_val(items) > CHUNK_BYTES / 8 {
        return Slice::new(items.to_vec().leak());
    }
    if items.len() > spare.len() {
        *spare = vec![items[0]; CHUNK_BYTES / size_of::<T>()].leak();
    }
    let (kept, rest) = std::mem::take(spare).split_at_mut(items.len());
    kept.copy_from_slice(items);
    *spare = rest;
    Slice::new(kept)
}

/// Stores the terms with fixed handles. It runs before the sdk is connected.
pub(crate) fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let numbered = |kind: TermKind, number: i64| RawTerm { number, ..RawTerm::new(kind) };
        let fixed = [NO_TERM, NO_TERM, numbered(TermKind::BOOL, 0), numbered(TermKind::BOOL, 1)];
        for term in fixed.into_iter().chain(SMALL_INTS.map(|n| numbered(TermKind::INT, n))) {
            TERMS.push(term);
        }
    });
}

/// What `handle` stands for; an unknown handle reads as the unit attribute.
#[inline]
pub(crate) fn term(handle: Attr) -> &'static RawTerm<'static> {
    TERMS.get(handle.raw() as usize).unwrap_or(&NO_TERM)
}

#[inline]
pub(crate) fn intern(term: &RawTerm<'_>) -> Attr {
    Attr::from_raw(match term.kind {
        TermKind::UNIT => UNIT,
        TermKind::BOOL => FALSE + u32::from(term.number != 0),
        TermKind::INT if SMALL_INTS.contains(&term.number) => {
            FIRST_SMALL_INT + (term.number - SMALL_INTS.start) as u32
        }
        _ => look_up(term),
    })
}

fn look_up(term: &RawTerm<'_>) -> u32 {
    let hash = hash(term);
    RECENT.with(|recent| {
        let recent = &recent[hash as usize % RECENT_COUNT];
        if !recent.get().holds(hash, term) {
            let shard = &SHARDS[(hash >> 24) as usize % SHARD_COUNT];
            recent
                .set(shard.lock().unwrap_or_else(PoisonError::into_inner).find_or_add(hash, term));
        }
        recent.get().handle
    })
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
