//! A type as a list of scalars, and how those lie in memory.

use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::{
    Cell, MOST_WORDS, Object, Quality, Scalar, ScalarKind, Step, Stop, Word,
};
use phiral_sdk::{Ir, NESTING_LIMIT, Type};
use smallvec::{SmallVec, smallvec};

type Cells = SmallVec<[Cell; 16]>;

/// A scalar or a vector. In memory it is one integer that holds all its lanes.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub(crate) scalar: Scalar,
    pub(crate) lanes: usize,
    pub(crate) offset: usize,
}

/// How a value lies in memory.
#[derive(Clone, Default)]
pub struct Shape {
    leaves: SmallVec<[Leaf; 1]>,
    pub(crate) words: usize,
    /// The bytes that a store writes.
    pub(crate) size: usize,
}

pub(crate) fn unsupported_type(ty: Type) -> Stop {
    Stop::unsupported(format!("the type {}", ty.display()))
}

impl Leaf {
    /// None unless `ty` is a scalar or a fixed vector.
    pub(crate) fn of(ir: &Ir, ty: Type) -> Option<Self> {
        let layout = DataLayout::of(ir);
        let (lanes, element) = match ty.kind() {
            TypeKind::Vector { lanes, element, scalable: false } => (lanes as usize, element),
            _ => (1, ty),
        };
        let (kind, bits) = match element.kind() {
            TypeKind::Int(bits) => (ScalarKind::Integer, bits),
            TypeKind::Float(format) => (ScalarKind::Float, format.bits()),
            TypeKind::Pointer(space) if let bits @ 16..=64 = layout.pointer_bits(space) => {
                (ScalarKind::Pointer, bits)
            }
            _ => return None,
        };
        Some(Self {
            scalar: Scalar { bits, kind, big_endian: layout.is_big_endian() },
            lanes,
            offset: 0,
        })
    }

    pub(crate) fn new(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1, offset: 0 }
    }

    #[inline]
    pub(crate) fn words(self) -> usize {
        self.lanes * self.scalar.words()
    }

    #[inline]
    pub(crate) fn size(self) -> usize {
        (self.lanes * self.scalar.bits as usize).div_ceil(8)
    }

    /// For each word: its first bit in the whole integer, and how many bits it has.
    #[inline]
    fn positions(self) -> impl Iterator<Item = (usize, usize)> {
        let (bits, words) = (self.scalar.bits as usize, self.scalar.words());
        (0..self.words()).map(move |index| {
            let (lane, within) = (index / words, index % words * 64);
            let lane = if self.scalar.big_endian { self.lanes - 1 - lane } else { lane };
            (lane * bits + within, (bits - within).min(64))
        })
    }

    pub(crate) fn encode(self, words: &[Word], cells: &mut [Cell]) {
        cells.fill(Cell::new(0));
        for (&word, (start, bits)) in words.iter().zip(self.positions()) {
            if self.scalar.bits.is_multiple_of(8) {
                for (index, cell) in cells[start / 8..][..bits / 8].iter_mut().enumerate() {
                    *cell = Cell::of(word, index);
                }
            } else {
                (0..bits).for_each(|bit| {
                    put_bit(&mut cells[(start + bit) / 8], (start + bit) % 8, word, bit)
                });
            }
        }
        if self.scalar.big_endian {
            cells.reverse();
        }
    }

    /// Leaves `cells` in little-endian order.
    pub(crate) fn decode(self, cells: &mut [Cell], words: &mut [Word]) {
        if self.scalar.big_endian {
            cells.reverse();
        }
        let stride = if self.scalar.bits.is_multiple_of(8) { 8 } else { 1 };
        for (word, (start, bits)) in words.iter_mut().zip(self.positions()) {
            *word = Word { object: cells[start / 8].object, ..Word::new(0) };
            for bit in (0..bits).step_by(stride) {
                let (cell, shift) = (cells[(start + bit) / 8], (start + bit) % 8);
                let part = |byte: u8| (u64::from(byte) >> shift & ((1 << stride) - 1)) << bit;
                let quality = if part(cell.poison) == 0 { cell.quality } else { Quality::Poison };
                word.quality =
                    merged((word.quality, word.loose != 0), (quality, part(cell.loose) != 0));
                (word.bits, word.loose) =
                    (word.bits | part(cell.bits), word.loose | part(cell.loose));
                word.object = if cell.object == word.object { word.object } else { Object::NONE };
                if cell.object.is_local()
                    && (self.scalar.kind != ScalarKind::Pointer
                        || cell.object != cells[start / 8].object)
                {
                    (word.loose, word.quality) =
                        (word.loose | part(0xff), without_undef(word.quality));
                }
            }
        }
        for lane in words.chunks_mut(self.scalar.words()) {
            if lane.iter().any(|word| word.quality == Quality::Poison) {
                lane.fill(Word::POISON);
            }
        }
    }

    #[inline]
    pub(crate) fn load(
        self,
        step: &mut Step<'_>,
        pointer: Word,
        align: u64,
        words: &mut [Word],
    ) -> Result<(), Stop> {
        let mut cells: Cells = smallvec![Cell::UNDEF; self.size()];
        step.read(pointer, align, self.scalar, &mut cells)?;
        self.decode(&mut cells, words);
        if self.scalar.kind != ScalarKind::Pointer {
            for word in words.iter().filter(|word| word.object.is_local()) {
                step.expose(word.object);
            }
        }
        // Bits above the type's width show that it was written as another type.
        let used = self.lanes * self.scalar.bits as usize % 8;
        if used != 0 && cells[cells.len() - 1].bits >> used != 0 {
            let masks = (0..self.scalar.words()).map(|index| self.scalar.mask(index)).cycle();
            words.iter_mut().zip(masks).for_each(|(word, mask)| word.loose = mask);
        }
        Ok(())
    }

    pub(crate) fn store(
        self,
        step: &mut Step<'_>,
        pointer: Word,
        align: u64,
        words: &[Word],
    ) -> Result<(), Stop> {
        let mut cells: Cells = smallvec![Cell::UNDEF; self.size()];
        self.encode(words, &mut cells);
        step.write(pointer, align, &cells)
    }
}

/// `quality` for a value whose loose bits depend on each other.
#[inline]
fn without_undef(quality: Quality) -> Quality {
    if quality == Quality::Undef { Quality::Defined } else { quality }
}

/// The quality of bits that come from two parts, each given with whether it has loose bits.
#[inline]
fn merged(first: (Quality, bool), second: (Quality, bool)) -> Quality {
    let counted =
        |(quality, loose): (Quality, bool)| if loose { quality } else { without_undef(quality) };
    let worst = counted(first).max(counted(second));
    let fixed = (Quality::Defined, true);
    if first == fixed || second == fixed { without_undef(worst) } else { worst }
}

fn put_bit(cell: &mut Cell, shift: usize, word: Word, bit: usize) {
    if word.quality == Quality::Poison {
        cell.poison |= 1 << shift;
        return;
    }
    let take = |bits: u64| ((bits >> bit & 1) << shift) as u8;
    cell.quality = merged((cell.quality, cell.loose != 0), (word.quality, take(word.loose) != 0));
    (cell.bits, cell.loose) = (cell.bits | take(word.bits), cell.loose | take(word.loose));
}

impl Shape {
    /// Reads a value.
    pub fn read(&self, step: &mut Step<'_>, pointer: Word, align: u64) -> Result<Vec<Word>, Stop> {
        let mut words = vec![Word::POISON; self.words];
        self.load(step, pointer, align, &mut words).map(|()| words)
    }

    /// That of an LLVM type.
    pub fn of(ir: &Ir, ty: Type) -> Result<Self, Stop> {
        let mut shape = Self::default();
        if matches!(
            ty.kind(),
            TypeKind::Void | TypeKind::Metadata | TypeKind::Token | TypeKind::Label
        ) {
            return Ok(shape);
        }
        let size =
            DataLayout::of(ir).store_size(ir, ty).filter(|&size| size <= MOST_WORDS as u64 * 16);
        let added = size.and_then(|_| shape.add(ir, ty, 0, 0, &mut (4 * MOST_WORDS)));
        shape.size = added.and(size).ok_or_else(|| unsupported_type(ty))? as usize;
        Ok(shape)
    }

    /// `budget` bounds the work for types that have many members and no scalars.
    fn add(
        &mut self,
        ir: &Ir,
        ty: Type,
        offset: u64,
        depth: usize,
        budget: &mut usize,
    ) -> Option<()> {
        *budget = budget.checked_sub(1).filter(|_| depth <= NESTING_LIMIT)?;
        let layout = DataLayout::of(ir);
        match ty.resolved(ir) {
            TypeKind::Array { length, element } => {
                let stride = layout.size(ir, element)?;
                (0..length).try_for_each(|index| {
                    self.add(ir, element, offset + index * stride, depth + 1, budget)
                })
            }
            TypeKind::Struct { fields, .. } => {
                let mut members = fields.iter().zip(layout.field_offsets(ir, ty)?);
                members.try_for_each(|(field, start)| {
                    self.add(ir, field, offset + start, depth + 1, budget)
                })
            }
            _ => {
                let leaf = Leaf { offset: offset as usize, ..Leaf::of(ir, ty)? };
                self.words += leaf.words();
                self.leaves.push(leaf);
                (self.words <= MOST_WORDS).then_some(())
            }
        }
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = Leaf> {
        self.leaves.iter().copied()
    }

    pub(crate) fn scalars(&self) -> impl Iterator<Item = Scalar> {
        self.leaves.iter().flat_map(|leaf| std::iter::repeat_n(leaf.scalar, leaf.lanes))
    }

    /// For each word, the bits that it uses.
    pub(crate) fn masks(&self) -> impl Iterator<Item = u64> {
        self.scalars().flat_map(|scalar| (0..scalar.words()).map(move |index| scalar.mask(index)))
    }

    #[inline]
    pub(crate) fn load(
        &self,
        step: &mut Step<'_>,
        pointer: Word,
        align: u64,
        mut words: &mut [Word],
    ) -> Result<(), Stop> {
        for leaf in &self.leaves {
            let part = words.split_off_mut(..leaf.words()).unwrap_or_default();
            let align = if leaf.offset == 0 { align } else { 1 };
            leaf.load(step, pointer.offset(leaf.offset as u64), align, part)?;
        }
        Ok(())
    }

    /// Padding becomes undef.
    #[inline]
    /// Writes a value.
    pub fn store(
        &self,
        step: &mut Step<'_>,
        pointer: Word,
        align: u64,
        mut words: &[Word],
    ) -> Result<(), Stop> {
        let mut cells: Cells = smallvec![Cell::UNDEF; self.size];
        for leaf in &self.leaves {
            let part = words.split_off(..leaf.words()).unwrap_or_default();
            leaf.encode(part, &mut cells[leaf.offset..][..leaf.size()]);
        }
        if cells.is_empty() { Ok(()) } else { step.write(pointer, align, &cells) }
    }
}
