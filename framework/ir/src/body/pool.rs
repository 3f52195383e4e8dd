//! Many short lists in one table. A list that outgrows its room moves to the end, and then has
//! room up to the next power of two.

use phiral_sdk::abi::{List, Rows};

#[inline]
pub(super) fn exact(start: usize, length: usize) -> List {
    List { start: start as u32, length_and_flag: length as u32 }
}

/// A list at `start` that has room for `room_for(length)` items.
pub(super) fn grown(start: usize, length: usize) -> List {
    List { start: start as u32, length_and_flag: length as u32 | List::GROWN }
}

pub(super) fn room_for(length: usize) -> usize {
    (length + 1).next_power_of_two()
}

/// Whether one more item fits in place.
pub(super) fn has_room(list: List) -> bool {
    list.length_and_flag & List::GROWN != 0
        && room_for(list.length() + 1) == room_for(list.length())
}

#[inline(always)]
pub(super) fn add<T: Copy>(pool: &mut Rows<T>, items: impl IntoIterator<Item = T>) -> List {
    let start = pool.len();
    // Lists are so short that a plain loop beats a copy that is set up for long ones.
    for item in items {
        pool.push(item);
    }
    exact(start, pool.len() - start)
}

pub(super) fn push<T: Copy>(pool: &mut Rows<T>, list: List, item: T) -> List {
    let length = list.length() + 1;
    if has_room(list) {
        pool[list.range().end] = item;
        return grown(list.start as usize, length);
    }
    if list.range().end == pool.len() {
        pool.push(item);
        return exact(list.start as usize, length);
    }
    let start = pool.len();
    pool.as_vec(|pool| {
        pool.extend_from_within(list.range());
        pool.resize(start + room_for(length), item);
    });
    grown(start, length)
}

pub(super) fn remove<T>(pool: &mut [T], list: List, index: usize) -> List {
    pool[list.range()][index..].rotate_left(1);
    exact(list.start as usize, list.length() - 1)
}
