//! Sparse memory: an object costs only what has been written to it, and a copy shares its pages.

use std::collections::BTreeMap;
use std::rc::Rc;

use phiral_sdk::semantics::{Cell, Scalar, Word};

const PAGE: u64 = 256;

#[derive(Clone, Default)]
pub(crate) struct Pages {
    /// Each page is only as long as its last written cell.
    pages: BTreeMap<u64, Rc<Vec<Option<Cell>>>>,
    held: u64,
}

/// The first page of a range, the start in it, and how many of the `length` cells it holds.
fn split(offset: u64, length: usize) -> (u64, usize, usize) {
    let start = (offset % PAGE) as usize;
    (offset / PAGE, start, length.min(PAGE as usize - start))
}

/// A scalar as it lies in memory.
pub(crate) fn cells_of(scalar: Scalar, words: &[Word]) -> Vec<Cell> {
    let cells = words.iter().flat_map(|&word| (0..8).map(move |index| Cell::of(word, index)));
    let mut cells: Vec<_> = cells.take(scalar.bytes()).collect();
    if scalar.big_endian {
        cells.reverse();
    }
    cells
}

impl Pages {
    /// How many bytes it has room for.
    pub(crate) fn held(&self) -> u64 {
        self.held
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub(crate) fn get(&self, offset: u64) -> Option<Cell> {
        *self.pages.get(&(offset / PAGE))?.get((offset % PAGE) as usize)?
    }

    /// Overwrites those of `cells` that have been written here.
    pub(crate) fn read_over(&self, mut offset: u64, mut cells: &mut [Cell]) {
        while !cells.is_empty() && !self.pages.is_empty() {
            let (page, start, count) = split(offset, cells.len());
            let stored = self.pages.get(&page).and_then(|page| page.get(start..));
            for (cell, stored) in cells[..count].iter_mut().zip(stored.unwrap_or_default()) {
                *cell = stored.unwrap_or(*cell);
            }
            (offset, cells) = (offset + count as u64, &mut cells[count..]);
        }
    }

    /// Returns by how many bytes it grew.
    pub(crate) fn write(&mut self, mut offset: u64, mut cells: &[Cell]) -> u64 {
        let before = self.held;
        while !cells.is_empty() {
            let (page, start, count) = split(offset, cells.len());
            let page = Rc::make_mut(self.pages.entry(page).or_default());
            if page.len() < start + count {
                self.held += (start + count - page.len()) as u64;
                page.resize(start + count, None);
            }
            for (stored, &cell) in page[start..].iter_mut().zip(&cells[..count]) {
                *stored = Some(cell);
            }
            (offset, cells) = (offset + count as u64, &cells[count..]);
        }
        self.held - before
    }

    /// The offsets that have been written here, in order, on pages that `other` does not equal.
    pub(crate) fn offsets_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u64> + 'a {
        let plain =
            |page: &[Option<Cell>]| page.iter().flatten().all(|cell| !cell.object.is_local());
        let unlike = self
            .pages
            .iter()
            .filter(move |&(index, page)| other.pages.get(index) != Some(page) || !plain(page));
        unlike.flat_map(|(index, page)| {
            (index * PAGE..).zip(page.iter()).filter_map(|(offset, cell)| cell.map(|_| offset))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_flat_array() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut pages, mut flat) = (Pages::default(), vec![Cell::UNDEF; 4000]);
        for _ in 0..200 {
            let (at, length) = (random.usize(..3000), random.usize(..600));
            if random.u8(..4) == 0 {
                let cells: Vec<_> = (0..length).map(|_| Cell::new(random.u8(..))).collect();
                pages.write(at as u64, &cells);
                flat[at..at + length].copy_from_slice(&cells);
            }
            let mut read = vec![Cell::UNDEF; length];
            pages.read_over(at as u64, &mut read);
            assert_eq!(read, flat[at..at + length]);
        }
    }

    #[test]
    fn a_far_write_is_cheap_and_a_copy_does_not_see_it() {
        let mut pages = Pages::default();
        pages.write(1 << 60, &[Cell::new(1)]);
        let copy = pages.clone();
        pages.write(1 << 60, &[Cell::new(2)]);
        assert_eq!((pages.held(), copy.get(1 << 60)), (1, Some(Cell::new(1))));
    }
}
