//! Edits to use lists, for values and for blocks alike.
//!
//! Invariant: a slot of a live list holds the target `t` exactly when it is linked, once, into
//! the chain that starts at `first[t]`. Only this module writes slots.

use phiral_sdk::abi::{Link, List, References};
use phiral_sdk::{Handle, Op};

use super::{pool, room_for, table};

const UNLINKED: Link = Link { user: Op::NONE, previous: 0, next: 0 };

pub(super) trait UseLists<T> {
    fn with_capacity(slots: usize, targets: usize) -> Self;

    /// Makes room for the uses of the next handle.
    fn add_target(&mut self);

    fn add(&mut self, user: Op, targets: &[T]) -> List;

    /// Replaces the whole of `list`.
    fn assign(&mut self, list: List, user: Op, targets: &[T]) -> List;

    fn push(&mut self, list: List, user: Op, target: T) -> List;

    fn set(&mut self, list: List, index: usize, target: T);

    fn clear(&mut self, list: List);

    /// Moves one use of `old` to `new`, which must differ, and returns its user.
    fn move_one(&mut self, old: T, new: T) -> Option<Op>;
}

impl<T: Handle> UseLists<T> for References<T> {
    fn with_capacity(slots: usize, targets: usize) -> Self {
        Self { targets: room_for(slots), links: table(UNLINKED, slots), first: table(0, targets) }
    }

    #[inline(always)]
    fn add_target(&mut self) {
        self.first.push(0);
    }

    #[inline(always)]
    fn add(&mut self, user: Op, targets: &[T]) -> List {
        let start = self.targets.len();
        for &target in targets {
            let link = self.links.len() as u32;
            let next = std::mem::replace(&mut self.first[target.index()], link);
            self.links[next as usize].previous = link;
            self.links.push(Link { user, previous: 0, next });
            self.targets.push(target);
        }
        pool::exact(start, targets.len())
    }

    fn assign(&mut self, list: List, user: Op, targets: &[T]) -> List {
        self.clear(list);
        if targets.len() > list.length() {
            return self.add(user, targets);
        }
        list.range().zip(targets).for_each(|(slot, &target)| link(self, slot, user, target));
        pool::exact(list.start as usize, targets.len())
    }

    fn push(&mut self, list: List, user: Op, target: T) -> List {
        let (mut start, length) = (list.start as usize, list.length() + 1);
        if !pool::has_room(list) {
            start = self.targets.len();
            for _ in 0..pool::room_for(length) {
                self.targets.push(target);
                self.links.push(UNLINKED);
            }
            self.clear(list);
            list.range()
                .zip(start..)
                .for_each(|(old, new)| link(self, new, user, self.targets[old]));
        }
        link(self, start + length - 1, user, target);
        pool::grown(start, length)
    }

    #[inline]
    fn set(&mut self, list: List, index: usize, target: T) {
        repoint(self, list.start as usize + index, target);
    }

    #[inline]
    fn clear(&mut self, list: List) {
        list.range().for_each(|slot| unlink(self, slot));
    }

    #[inline]
    fn move_one(&mut self, old: T, new: T) -> Option<Op> {
        let slot = self.first[old.index()].checked_sub(1)?;
        Some(repoint(self, slot as usize, new))
    }
}

#[inline]
fn repoint<T: Handle>(all: &mut References<T>, slot: usize, target: T) -> Op {
    let user = all.links[slot + 1].user;
    unlink(all, slot);
    link(all, slot, user, target);
    user
}

#[inline]
fn link<T: Handle>(all: &mut References<T>, slot: usize, user: Op, target: T) {
    let link = slot as u32 + 1;
    let next = std::mem::replace(&mut all.first[target.index()], link);
    all.targets[slot] = target;
    all.links[link as usize] = Link { user, previous: 0, next };
    all.links[next as usize].previous = link;
}

#[inline]
fn unlink<T: Handle>(all: &mut References<T>, slot: usize) {
    let Link { previous, next, .. } = all.links[slot + 1];
    all.links[next as usize].previous = previous;
    match previous {
        0 => all.first[all.targets[slot].index()] = next,
        _ => all.links[previous as usize].next = next,
    }
}
