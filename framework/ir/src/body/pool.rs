//! Many short lists in one vector. A list that outgrows its room moves to the end.

/// A range of a pool. Once grown it has room up to the next power of two.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct List {
    pub(super) start: u32,
    length_and_flag: u32,
}

impl List {
    pub(super) const EMPTY: Self = Self { start: 0, length_and_flag: 0 };
    const GROWN: u32 = 1 << 31;

    #[inline]
    pub(super) fn new(start: usize, length: usize) -> Self {
        Self { start: start as u32, length_and_flag: length as u32 }
    }

    /// A list at `start` that has room for `room_for(length)` items.
    pub(super) fn grown(start: usize, length: usize) -> Self {
        Self { start: start as u32, length_and_flag: length as u32 | Self::GROWN }
    }

    pub(super) fn room_for(length: usize) -> usize {
        (length + 1).next_power_of_two()
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        (self.length_and_flag & !Self::GROWN) as usize
    }

    #[inline]
    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    /// Whether one more item fits in place.
    pub(super) fn has_room(self) -> bool {
        self.length_and_flag & Self::GROWN != 0
            && Self::room_for(self.len() + 1) == Self::room_for(self.len())
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Pool<T>(Vec<T>);

impl<T: Copy> Pool<T> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    pub(super) fn get(&self, list: List) -> &[T] {
        &self.0[list.range()]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, list: List) -> &mut [T] {
        &mut self.0[list.range()]
    }

    #[inline]
    pub(super) fn add(&mut self, items: impl IntoIterator<Item = T>) -> List {
        let start = self.0.len();
        // Lists are so short that a plain loop beats a copy that is set up for long ones.
        items.into_iter().for_each(|item| self.0.push(item));
        List::new(start, self.0.len() - start)
    }

    pub(super) fn push(&mut self, list: List, item: T) -> List {
        let length = list.len() + 1;
        if list.has_room() {
            self.0[list.range().end] = item;
            return List::grown(list.start as usize, length);
        }
        if list.range().end == self.0.len() {
            self.0.push(item);
            return List::new(list.start as usize, length);
        }
        let start = self.0.len();
        self.0.extend_from_within(list.range());
        self.0.resize(start + List::room_for(length), item);
        List::grown(start, length)
    }

    pub(super) fn remove(&mut self, list: List, index: usize) -> List {
        self.get_mut(list)[index..].rotate_left(1);
        List::new(list.start as usize, list.len() - 1)
    }
}
