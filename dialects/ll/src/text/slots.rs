//! [`Slots`]: the table of a cache, which costs a small file next to nothing.

const FEWEST: usize = 1 << 6;

/// Each hash has one slot, which it shares with others. `MOST` is a power of two.
pub(super) struct Slots<T, const MOST: usize> {
    all: Vec<T>,
    stores: usize,
}

impl<T: Copy + Default, const MOST: usize> Default for Slots<T, MOST> {
    fn default() -> Self {
        Self { all: vec![T::default(); FEWEST], stores: 0 }
    }
}

impl<T: Copy + Default, const MOST: usize> Slots<T, MOST> {
    #[inline(always)]
    pub(super) fn get(&self, hash: usize) -> T {
        self.all[hash & (self.all.len() - 1)]
    }

    /// Once the first few slots are busy, it starts afresh with all.
    #[inline]
    pub(super) fn set(&mut self, hash: usize, content: T) {
        self.stores += 1;
        if self.stores == FEWEST {
            // Memory that is zeroed lazily, and read before it is written, faults twice.
            self.all.clear();
            self.all.resize(MOST, T::default());
        }
        let index = hash & (self.all.len() - 1);
        self.all[index] = content;
    }
}
