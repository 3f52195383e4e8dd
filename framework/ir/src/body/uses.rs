//! Use lists, for values and for blocks alike.
//!
//! Invariant: a slot of a live list holds the target `t` exactly when it is linked, once, into
//! the chain that starts at `first[t]`. Only this module writes slots.

use phiral_sdk::{Handle, Op, Use};

use super::pool::List;

#[derive(Clone, Copy, PartialEq)]
struct Link {
    user: Op,
    previous: u32,
    next: u32,
}

const UNLINKED: Link = Link { user: Op::NONE, previous: 0, next: 0 };

/// The operands, or the block references, of all ops. Link `i + 1` belongs to target slot `i`, so
/// that link 0 can end every chain and absorb writes to "none".
#[derive(Clone, PartialEq)]
pub(super) struct References<T> {
    targets: Vec<T>,
    links: Vec<Link>,
    first: Vec<u32>,
}

impl<T: Handle> References<T> {
    pub(super) fn with_capacity(slots: usize, targets: usize) -> Self {
        let (mut links, mut first) =
            (Vec::with_capacity(slots + 1), Vec::with_capacity(targets + 2));
        links.push(UNLINKED);
        first.push(0);
        Self { targets: Vec::with_capacity(slots), links, first }
    }

    /// Makes room for the uses of the next handle.
    #[inline]
    pub(super) fn add_target(&mut self) {
        self.first.push(0);
    }

    #[inline]
    pub(super) fn targets(&self, list: List) -> &[T] {
        &self.targets[list.range()]
    }

    #[inline]
    pub(super) fn add(&mut self, user: Op, targets: &[T]) -> List {
        let start = self.targets.len();
        for &target in targets {
            let link = self.links.len() as u32;
            let next = std::mem::replace(&mut self.first[target.index()], link);
            self.links[next as usize].previous = link;
            self.links.push(Link { user, previous: 0, next });
            self.targets.push(target);
        }
        List::new(start, targets.len())
    }

    /// Replaces the whole of `list`.
    pub(super) fn assign(&mut self, list: List, user: Op, targets: &[T]) -> List {
        self.clear(list);
        if targets.len() > list.len() {
            return self.add(user, targets);
        }
        list.range().zip(targets).for_each(|(slot, &target)| self.link(slot, user, target));
        List::new(list.start as usize, targets.len())
    }

    pub(super) fn push(&mut self, list: List, user: Op, target: T) -> List {
        let (mut start, length) = (list.start as usize, list.len() + 1);
        if !list.has_room() {
            start = self.targets.len();
            self.targets.resize(start + List::room_for(length), target);
            self.links.resize(self.targets.len() + 1, UNLINKED);
            self.clear(list);
            list.range()
                .zip(start..)
                .for_each(|(old, new)| self.link(new, user, self.targets[old]));
        }
        self.link(start + length - 1, user, target);
        List::grown(start, length)
    }

    #[inline]
    pub(super) fn set(&mut self, list: List, index: usize, target: T) {
        self.repoint(list.start as usize + index, target);
    }

    #[inline]
    pub(super) fn clear(&mut self, list: List) {
        list.range().for_each(|slot| self.unlink(slot));
    }

    /// Moves one use of `old` to `new`, which must differ, and returns its user.
    #[inline]
    pub(super) fn move_one(&mut self, old: T, new: T) -> Option<Op> {
        let slot = self.first[old.index()].checked_sub(1)?;
        Some(self.repoint(slot as usize, new))
    }

    #[inline]
    fn repoint(&mut self, slot: usize, target: T) -> Op {
        let user = self.links[slot + 1].user;
        self.unlink(slot);
        self.link(slot, user, target);
        user
    }

    #[inline]
    fn link(&mut self, slot: usize, user: Op, target: T) {
        let link = slot as u32 + 1;
        let next = std::mem::replace(&mut self.first[target.index()], link);
        self.targets[slot] = target;
        self.links[link as usize] = Link { user, previous: 0, next };
        self.links[next as usize].previous = link;
    }

    #[inline]
    fn unlink(&mut self, slot: usize) {
        let Link { previous, next, .. } = self.links[slot + 1];
        self.links[next as usize].previous = previous;
        match previous {
            0 => self.first[self.targets[slot].index()] = next,
            _ => self.links[previous as usize].next = next,
        }
    }

    #[inline]
    pub(super) fn first(&self, target: T, list_of: impl Fn(Op) -> List) -> Use {
        self.site(self.first[target.index()], list_of)
    }

    #[inline]
    pub(super) fn next(&self, site: Use, list_of: impl Fn(Op) -> List) -> Use {
        let slot = list_of(site.op).range().nth(site.index as usize);
        self.site(slot.map_or(0, |slot| self.links[slot + 1].next), list_of)
    }

    #[inline]
    fn site(&self, link: u32, list_of: impl Fn(Op) -> List) -> Use {
        if link == 0 {
            return Use { op: Op::NONE, index: 0 };
        }
        let op = self.links[link as usize].user;
        Use { op, index: link - list_of(op).start - 1 }
    }
}
