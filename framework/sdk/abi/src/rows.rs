//! [`Rows`]: a vector whose layout two compilers agree on.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// A `Vec`, taken apart. Only the side that made it may change or drop it.
#[repr(C)]
pub struct Rows<T: Copy> {
    data: NonNull<T>,
    length: usize,
    capacity: usize,
}

// SAFETY: it owns its items, as a `Vec` does.
unsafe impl<T: Copy + Send> Send for Rows<T> {}
// SAFETY: as above.
unsafe impl<T: Copy + Sync> Sync for Rows<T> {}

impl<T: Copy> Rows<T> {
    /// No rows, and no room.
    pub const fn new() -> Self {
        Self { data: NonNull::dangling(), length: 0, capacity: 0 }
    }

    /// How many rows fit before it must grow.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Appends `row`.
    #[inline(always)]
    pub fn push(&mut self, row: T) {
        let length = self.length;
        if length == self.capacity {
            self.grow();
        }
        // SAFETY: there is room at `length`.
        unsafe { self.data.add(length).write(row) };
        self.length = length + 1;
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.as_vec(|rows| rows.reserve(1));
    }

    /// Lets `change` do what only a `Vec` can.
    pub fn as_vec(&mut self, change: impl FnOnce(&mut Vec<T>)) {
        let mut rows = self.take();
        change(&mut rows);
        *self = rows.into();
    }

    fn take(&mut self) -> Vec<T> {
        let taken = ManuallyDrop::new(std::mem::take(self));
        // SAFETY: these are the parts of a `Vec`, and nothing else has them now.
        unsafe { Vec::from_raw_parts(taken.data.as_ptr(), taken.length, taken.capacity) }
    }
}

impl<T: Copy> From<Vec<T>> for Rows<T> {
    fn from(rows: Vec<T>) -> Self {
        let (data, length, capacity) = rows.into_raw_parts();
        Self { data: NonNull::new(data).unwrap_or(NonNull::dangling()), length, capacity }
    }
}

impl<T: Copy> Default for Rows<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Copy> Drop for Rows<T> {
    fn drop(&mut self) {
        drop(self.take());
    }
}

impl<T: Copy> Clone for Rows<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T: Copy + PartialEq> PartialEq for Rows<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Copy> Deref for Rows<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `length` rows are written.
        unsafe { std::slice::from_raw_parts(self.data.as_ptr(), self.length) }
    }
}

impl<T: Copy> DerefMut for Rows<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above, and they are ours alone.
        unsafe { std::slice::from_raw_parts_mut(self.data.as_ptr(), self.length) }
    }
}

#[cfg(test)]
mod tests {
    use super::Rows;

    #[test]
    fn rows_survive_growth_and_a_copy_is_its_own() {
        let mut rows = Rows::new();
        (0..1000).for_each(|row| rows.push(row));
        let copy = rows.clone();
        rows.as_vec(|rows| rows.truncate(2));
        rows[0] = 7;
        assert_eq!(*rows, [7, 1]);
        assert!(copy.iter().copied().eq(0..1000));
    }
}
