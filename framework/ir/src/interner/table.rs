//! A hash table of handles that only grows, and takes no lock: a lock's cache line would travel
//! between the cores with every new term.
//!
//! A new term mostly has a child that is nearly as new. So its path starts on a page that belongs
//! to that child's handle, which is still in the processor's cache, and only then leads through the
//! levels that all terms share.
//!
//! Invariant: an entry sits in the first slot of its path that was empty, and never moves. The path
//! leaves a level after a full bucket without its hash, so a search that meets a gap is complete.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

const PAGE_BUCKETS: usize = 64;
/// Enough for what plugins register, and no more for a short run to touch.
const FIRST_PAGES: usize = 8;
/// Each later level has four times as many. Together they have more than there are handles.
const SECOND_PAGES: usize = 64;
const LEVELS: usize = 12;
const HANDLES_PER_PAGE: u32 = 256;
const FIRST_NEAR_PAGES: usize = 64;
/// Enough for every handle.
const NEAR_LISTS: usize = 19;

/// A slot holds a hash and a handle, or 0.
type Bucket = [AtomicU64; 8];

#[repr(align(64))]
struct Page([Bucket; PAGE_BUCKETS]);

/// Each is made when it is first needed.
type Pages = Box<[OnceLock<Box<Page>>]>;

struct Level {
    pages: Pages,
    /// Random, so that hashes which crowd one bucket part ways at the next level.
    multiplier: u64,
}

pub(super) struct Table {
    /// A page for each run of handles. Each list is twice as long as the one before.
    near: [OnceLock<Pages>; NEAR_LISTS],
    levels: [OnceLock<Level>; LEVELS],
}

/// What is looked for, and how to make it if it is not there.
struct Search<M, C> {
    hash: u32,
    matches: M,
    create: C,
    created: Option<u32>,
}

impl<M: Fn(u32) -> bool, C: Fn() -> u32> Search<M, C> {
    /// The handle, or else whether the full `bucket` has another with the same hash.
    #[inline(always)]
    fn in_bucket(&mut self, bucket: &Bucket) -> Result<u32, bool> {
        let mut has_twin = false;
        for slot in bucket {
            let mut entry = slot.load(Ordering::Acquire);
            if entry == 0 {
                let handle = *self.created.get_or_insert_with(&self.create);
                let own = u64::from(self.hash) << 32 | u64::from(handle);
                match slot.compare_exchange(0, own, Ordering::AcqRel, Ordering::Acquire) {
                    Ok(_) => return Ok(handle),
                    Err(first) => entry = first,
                }
            }
            if (entry >> 32) as u32 == self.hash {
                if (self.matches)(entry as u32) {
                    return Ok(entry as u32);
                }
                has_twin = true;
            }
        }
        Err(has_twin)
    }
}

fn empty_page() -> Box<Page> {
    Box::new(Page([const { [const { AtomicU64::new(0) }; _] }; _]))
}

impl Table {
    pub(super) const fn new() -> Self {
        Self { near: [const { OnceLock::new() }; _], levels: [const { OnceLock::new() }; _] }
    }

    #[inline]
    fn page_near(&self, handle: u32) -> &Page {
        let position = (handle / HANDLES_PER_PAGE) as usize + FIRST_NEAR_PAGES;
        let length = 1 << position.ilog2();
        let list = &self.near[(length / FIRST_NEAR_PAGES).ilog2() as usize];
        let pages = list.get_or_init(|| (0..length).map(|_| OnceLock::new()).collect());
        pages[position - length].get_or_init(empty_page)
    }

    /// The handle under `hash` that `matches`, or else one from `create`, which is never 0. Equal
    /// terms must give the same `youngest_child`.
    #[inline]
    pub(super) fn find_or_add(
        &self,
        hash: u32,
        youngest_child: Option<u32>,
        matches: impl Fn(u32) -> bool,
        create: impl Fn() -> u32,
    ) -> u32 {
        let mut search = Search { hash, matches, create, created: None };
        if let Some(child) = youngest_child
            && let Ok(handle) =
                search.in_bucket(&self.page_near(child).0[hash as usize % PAGE_BUCKETS])
        {
            return handle;
        }
        // Each level is likely a miss in the processor's cache. Asking for all at once overlaps them.
        let levels = self.levels[1..].iter().map_while(OnceLock::get);
        levels.for_each(|level| _ = std::hint::black_box(level.peek(hash)));
        for (depth, level) in self.levels.iter().enumerate() {
            let pages =
                depth.checked_sub(1).map_or(FIRST_PAGES, |later| SECOND_PAGES << (2 * later));
            for bucket in level.get_or_init(|| Level::new(pages)).buckets_from(hash) {
                match search.in_bucket(bucket) {
                    Ok(handle) => return handle,
                    // No later level would part the entries of one hash, so they spread out in this one.
                    Err(true) => {}
                    Err(false) => break,
                }
            }
        }
        unreachable!("the levels have room for every handle")
    }
}

impl Level {
    #[cold]
    fn new(pages: usize) -> Self {
        let multiplier = RandomState::new().hash_one(pages) | 1;
        Self { pages: (0..pages).map(|_| OnceLock::new()).collect(), multiplier }
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        let spread = u64::from(hash).wrapping_mul(self.multiplier) >> 32;
        ((u128::from(spread) * (self.pages.len() * PAGE_BUCKETS) as u128) >> 32) as usize
    }

    /// The first slot of the bucket for `hash`.
    #[inline]
    fn peek(&self, hash: u32) -> u64 {
        let at = self.home(hash);
        self.pages[at / PAGE_BUCKETS]
            .get()
            .map_or(0, |page| page.0[at % PAGE_BUCKETS][0].load(Ordering::Relaxed))
    }

    /// The bucket for `hash`, and those after it.
    #[inline]
    fn buckets_from(&self, hash: u32) -> impl Iterator<Item = &Bucket> {
        let (first, count) = (self.home(hash), self.pages.len() * PAGE_BUCKETS);
        (first..count).map(move |at| {
            &self.pages[at / PAGE_BUCKETS].get_or_init(empty_page).0[at % PAGE_BUCKETS]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn racing_threads_agree_on_every_handle_even_where_hashes_collide() {
        const KEYS: u32 = 60_000;
        let table = Table::new();
        let fill = |thread: u32| -> Vec<u32> {
            let hash = |key: u32| if key < 300 { 7 } else { key.wrapping_mul(0x9e37_79b9) };
            let child = |key: u32| [None, Some(1), Some(key / 3)][key as usize % 3];
            let add = |key| {
                table.find_or_add(hash(key), child(key), |it| it / 4 == key, || key * 4 + thread)
            };
            (1..KEYS).map(add).collect()
        };
        let found = std::thread::scope(|scope| {
            [0, 1, 2].map(|thread| scope.spawn(move || fill(thread))).map(|it| it.join().unwrap())
        });
        assert!(found[0].iter().map(|handle| handle / 4).eq(1..KEYS));
        assert!(found.iter().all(|handles| *handles == found[0]) && fill(3) == found[0]);
    }
}
