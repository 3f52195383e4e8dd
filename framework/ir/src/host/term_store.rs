//! The memory of terms, which plugins read in place. Nothing here is ever freed or moved.
//!
//! Each thread fills handles and storage of its own, so adding a term takes no lock.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use phiral_sdk::Attr;
use phiral_sdk::abi::{RawTerm, Slice, TermDirectory};

use crate::retained;

/// How many handles of the first page a thread takes at a time. That page is set before any plugin
/// runs. Each later one goes to one thread, so that none waits for another to fill it.
const FIRST_BATCH_LENGTH: u32 = 256;
const CHUNK_BYTES: usize = 8192;
/// A term itself, its place in the interner, and its share of the engine's tables.
const BYTES_PER_HANDLE: usize = 128;

pub(crate) static TERMS: TermDirectory = TermDirectory::empty();
static NEXT_BATCH: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static SPARE: RefCell<Spare> = const { RefCell::new(Spare { handles: 0..0, text: &mut [], children: &mut [] }) };
}

struct Spare {
    handles: Range<u32>,
    text: &'static mut [u8],
    children: &'static mut [Attr],
}

/// Stores a copy of `term` under a new handle. The first thread to call gets 0, 1, 2 and so on,
/// for as long as no other calls.
#[inline]
pub(crate) fn add(term: &RawTerm<'_>) -> u32 {
    SPARE.with_borrow_mut(|spare| {
        if spare.handles.is_empty() {
            spare.handles = take_batch();
        }
        let handle = spare.handles.start;
        spare.handles.start += 1;
        if handle.is_multiple_of(FIRST_BATCH_LENGTH) {
            retained::add(FIRST_BATCH_LENGTH as usize * BYTES_PER_HANDLE);
        }
        let (text, children) =
            (keep(&mut spare.text, term.text()), keep(&mut spare.children, term.children()));
        let stored =
            RawTerm { kind: term.kind, head: term.head, number: term.number, text, children };
        // SAFETY: the batch is this thread's and has its page, and the handle is not given out yet.
        unsafe {
            let page = TERMS.page_of(handle).load(Ordering::Acquire);
            page.add(handle as usize % TermDirectory::PAGE_LENGTH).write(stored);
        }
        handle
    })
}

#[cold]
fn take_batch() -> Range<u32> {
    const PAGE_LENGTH: u32 = TermDirectory::PAGE_LENGTH as u32;
    let length_at = |start: u32| if start < PAGE_LENGTH { FIRST_BATCH_LENGTH } else { PAGE_LENGTH };
    let start = NEXT_BATCH
        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |start| {
            start.checked_add(length_at(start))
        })
        .expect("four billion terms do not fit in memory");
    if start.is_multiple_of(PAGE_LENGTH) {
        // Fresh memory is zeroed already, so what a short run leaves unused is never touched.
        let page = Box::leak(Box::<[RawTerm<'_>]>::new_zeroed_slice(TermDirectory::PAGE_LENGTH));
        // SAFETY: only a page's first batch sets it, and never frees it. Zeros are the unit term.
        unsafe { TERMS.page_of(start) }.store(page.as_mut_ptr().cast(), Ordering::Release);
    }
    start..start + length_at(start)
}

/// Copies `items` to storage that lives for good.
#[inline]
fn keep<T: Copy>(spare: &mut &'static mut [T], items: &[T]) -> Slice<'static, T> {
    if items.is_empty() {
        return Slice::new(&[]);
    }
    if size_of_val(items) > CHUNK_BYTES / 8 {
        retained::add(size_of_val(items));
        return Slice::new(items.to_vec().leak());
    }
    if items.len() > spare.len() {
        retained::add(CHUNK_BYTES);
        *spare = vec![items[0]; CHUNK_BYTES / size_of::<T>()].leak();
    }
    let (kept, rest) = std::mem::take(spare).split_at_mut(items.len());
    kept.copy_from_slice(items);
    *spare = rest;
    Slice::new(kept)
}
