//! Making up arguments, memory and the answers of unknown callees.
//!
//! Memory is made up when it is first read, as the type that is read, so a function finds
//! pointers where it expects pointers. Both runs of a trial see the same contents.

use fastrand::Rng;
use phiral_sdk::semantics::arithmetic::{Float, FloatFormat, Int};
use phiral_sdk::semantics::{Cell, Object, Scalar, ScalarKind, Storage, Word};

use super::plans::{Needs, Numbers, Plan, sign_extended};
use crate::Halt;
use crate::memory::{Allocation, Blank, Memory};
use crate::pages::cells_of;

/// How far a roomy buffer reaches on each side of its pointer.
const ROOM: u64 = 1 << 17;
/// Chains of pointers end here, so that walking a list does.
const LONGEST_CHAIN: u32 = 5;

/// How hard one trial tries. Each chance is in sixteenths.
#[derive(Clone, Copy)]
pub(super) struct Temper {
    /// Numbers lie in this range unless they are edges or wild.
    small: (u64, u64),
    /// An edge value, or a constant of the function, or a neighbour of one.
    edge: u8,
    /// Random bits, or a tight buffer.
    wild: u8,
    poison: u8,
    null: u8,
    /// A value that is in use already: for a pointer, an alias.
    repeat: u8,
}

/// Most real functions have undefined behaviour on hard inputs, so gentle ones come first.
const TEMPERS: [Temper; 8] = [
    Temper { small: (1, 8), edge: 0, wild: 0, poison: 0, null: 0, repeat: 0 },
    Temper { small: (0, 3), edge: 0, wild: 0, poison: 0, null: 2, repeat: 0 },
    Temper { small: (0, 16), edge: 14, wild: 0, poison: 0, null: 0, repeat: 1 },
    Temper { small: (0, 40), edge: 4, wild: 0, poison: 0, null: 1, repeat: 4 },
    Temper { small: (0, 4), edge: 7, wild: 6, poison: 1, null: 1, repeat: 2 },
    Temper { small: (0, 1), edge: 2, wild: 1, poison: 0, null: 0, repeat: 0 },
    Temper { small: (0, 300), edge: 9, wild: 2, poison: 0, null: 0, repeat: 3 },
    Temper { small: (0, 2), edge: 5, wild: 0, poison: 5, null: 0, repeat: 1 },
];

/// A scalar that was made up in memory.
pub(super) struct Content {
    pub(super) object: Object,
    pub(super) offset: u64,
    pub(super) scalar: Scalar,
    pub(super) words: Vec<Word>,
}

pub(crate) struct Inputs {
    random: Rng,
    temper: Temper,
    plan: Plan,
    pub(super) needs: Needs,
    /// The constants of both versions.
    constants: Vec<(Scalar, u64)>,
    numbers: Vec<u64>,
    pointers: Vec<Word>,
    /// The variables that either version names.
    globals: Vec<Word>,
    pub(super) has_aliases: bool,
    pub(super) contents: Vec<Content>,
}

fn format(scalar: Scalar) -> Option<FloatFormat> {
    use FloatFormat::*;
    [Half, Single, Double, X87, Quad].into_iter().find(|format| format.width() == scalar.bits)
}

impl Inputs {
    pub(super) fn new(plan: Plan, constants: &[(Scalar, u64)], globals: &[Word]) -> Self {
        Self {
            random: Rng::with_seed(plan.index as u64).fork(),
            plan,
            needs: Needs::default(),
            globals: globals.to_vec(),
            temper: TEMPERS[plan.index % TEMPERS.len()],
            constants: constants.to_vec(),
            numbers: Vec::new(),
            pointers: Vec::new(),
            has_aliases: false,
            contents: Vec::new(),
        }
    }

    fn chance(&mut self, sixteenths: u8) -> bool {
        self.random.u8(..16) < sixteenths
    }

    /// A value that lies `depth` pointers away from the arguments.
    pub(super) fn value(
        &mut self,
        memory: &mut Memory,
        scalars: &[Scalar],
        depth: u32,
    ) -> Result<Vec<Word>, Halt> {
        let mut words = Vec::new();
        for &scalar in scalars {
            if self.chance(self.temper.poison) {
                words.extend((0..scalar.words()).map(|_| Word::POISON));
            } else if scalar.kind == ScalarKind::Pointer && scalar.words() == 1 {
                words.push(self.pointer(memory, scalar, depth)?);
            } else {
                let is_float = scalar.kind == ScalarKind::Float;
                let narrow_bits = if scalar.bits <= 8 { scalar.bits } else { 0 };
                self.needs.narrow_bits = self.needs.narrow_bits.saturating_add(narrow_bits);
                self.needs.add(Needs { integers: !is_float, floats: is_float, ..Needs::default() });
                let bits = match self.planned(scalar) {
                    Some(number) => (0..scalar.words()).map(|at| number.digit(at)).collect(),
                    None if is_float => self.float(scalar),
                    None => self.integer(scalar),
                };
                words.extend(
                    bits.iter().enumerate().map(|(at, bits)| Word::new(bits & scalar.mask(at))),
                );
            }
        }
        Ok(words)
    }

    /// The next number, if the plan does not leave it to chance.
    fn planned(&mut self, wanted: Scalar) -> Option<Int> {
        match &mut self.plan.numbers {
            &mut Numbers::Pinned { scalar, bits, is_everywhere } if scalar.kind == wanted.kind => {
                if !is_everywhere && self.random.bool() {
                    return None;
                }
                Some(match scalar.kind {
                    ScalarKind::Float => Float::from_bits(format(scalar)?, bits.into())
                        .convert(format(wanted)?)
                        .into(),
                    _ => Int::new(wanted.bits, bits.cast_signed()),
                })
            }
            Numbers::Swept { width, counter, left } if wanted.bits <= *width => {
                // Once the counter is used up, later numbers take its low byte in other orders.
                let (total, count) =
                    (self.needs.narrow_bits, u64::from(self.needs.narrow_bits / 8));
                let Some(rest) = left.checked_sub(wanted.bits) else {
                    return Some(Int::new(
                        wanted.bits,
                        *counter * (2 * count + 1) + u64::from(total) * 37,
                    ));
                };
                *left = rest;
                Some(Int::new(wanted.bits, *counter >> rest))
            }
            _ => None,
        }
    }

    fn constant(&mut self, kind: ScalarKind) -> Option<(Scalar, u64)> {
        let index = self.random.usize(..self.constants.len().max(1));
        self.constants.get(index).copied().filter(|(scalar, _)| scalar.kind == kind)
    }

    fn integer(&mut self, scalar: Scalar) -> Vec<u64> {
        if scalar.bits == 1 {
            return vec![self.random.u64(..)];
        }
        if self.chance(self.temper.wild) {
            return (0..scalar.words()).map(|_| self.random.u64(..)).collect();
        }
        let nudge = self.random.choice([0, 0, 0, 1, u64::MAX, 2, u64::MAX - 1]).unwrap_or(0);
        let number = if !self.numbers.is_empty() && self.chance(self.temper.repeat) {
            self.numbers[self.random.usize(..self.numbers.len())].wrapping_add(nudge)
        } else if !self.chance(self.temper.edge) {
            self.random.u64(self.temper.small.0..=self.temper.small.1)
        } else if let (true, Some((from, bits))) =
            (self.chance(7), self.constant(ScalarKind::Integer))
        {
            sign_extended(bits, from.bits).wrapping_add(nudge)
        } else if scalar.bits > 64 && self.chance(8) {
            return self.wide_edge(scalar);
        } else {
            self.edge(scalar.bits.min(64)).wrapping_add(nudge)
        };
        self.numbers.push(number);
        let fill = (number as i64 >> 63) as u64;
        (0..scalar.words()).map(|index| if index == 0 { number } else { fill }).collect()
    }

    /// Where some type of at most `width` bits wraps.
    fn edge(&mut self, width: u32) -> u64 {
        let narrower = self.random.choice([8, 16, 32]).unwrap_or(8).min(width);
        match self.random.u8(..10) {
            0 => 0,
            1 | 2 => u64::MAX,
            3 | 4 => 1 << (width - 1),
            5 | 6 => (1 << (width - 1)) - 1,
            7 => 1 << (narrower - 1),
            8 => u64::MAX >> (64 - narrower),
            _ => 1 << self.random.u32(..width),
        }
    }

    /// The least or the greatest signed number.
    fn wide_edge(&mut self, scalar: Scalar) -> Vec<u64> {
        let mut words = vec![if self.random.bool() { 0 } else { u64::MAX }; scalar.words()];
        words[scalar.words() - 1] ^= 1 << ((scalar.bits - 1) % 64);
        words
    }

    fn float(&mut self, scalar: Scalar) -> Vec<u64> {
        const EDGES: [f64; 8] = [0.0, 1.0, 0.5, f64::INFINITY, f64::NAN, f64::MAX, 5e-324, 1e-40];
        if self.chance(self.temper.wild) || !matches!(scalar.bits, 32 | 64) {
            let mask = if self.chance(2) { 0 } else { u64::MAX };
            return (0..scalar.words()).map(|_| self.random.u64(..) & mask).collect();
        }
        let number = if !self.chance(self.temper.edge) {
            self.random.u64(self.temper.small.0 * 4..=self.temper.small.1 * 4) as f64 / 4.0
        } else if let Some((from, bits)) = self.constant(ScalarKind::Float)
            && from.bits == scalar.bits
        {
            return vec![bits.wrapping_add_signed(self.random.i64(-1..=1))];
        } else {
            EDGES[self.random.usize(..EDGES.len())] * if self.random.bool() { 1.0 } else { -1.0 }
        };
        vec![if scalar.bits == 32 { (number as f32).to_bits().into() } else { number.to_bits() }]
    }

    fn pointer(&mut self, memory: &mut Memory, scalar: Scalar, depth: u32) -> Result<Word, Halt> {
        if depth > LONGEST_CHAIN || self.chance(self.temper.null * (1 + depth as u8)) {
            return Ok(Word::new(0));
        }
        self.needs.pointers = true;
        let is_alias = self.plan.aliases && depth == 0 || self.chance(self.temper.repeat * 2);
        let pointer = if is_alias && !self.globals.is_empty() && self.random.bool() {
            self.has_aliases = true;
            self.globals[self.random.usize(..self.globals.len())]
        } else if is_alias && !self.pointers.is_empty() {
            self.has_aliases = true;
            let distance = self.random.choice([0, 0, 0, 4, 8, 16, 64]).unwrap_or(0);
            self.pointers[self.random.usize(..self.pointers.len())].offset(distance)
        } else {
            let tight = self.chance(self.temper.wild);
            let size = if tight { 1 << self.random.u32(..7) } else { 2 * ROOM };
            let mut buffer = Allocation::new(size, Blank::Input);
            (buffer.origin, buffer.depth) = (if tight { 0 } else { ROOM }, depth);
            let pointer =
                memory.allocate(Storage::Input, if tight { size } else { 4096 }, buffer)?;
            self.pointers.push(pointer);
            pointer
        };
        Ok(if pointer.bits > scalar.mask(0) { Word::new(0) } else { pointer })
    }

    /// Reads an input, and makes up as `expected` scalars what has been neither read nor written.
    pub(crate) fn read(
        &mut self,
        memory: &mut Memory,
        (object, start): (Object, u64),
        expected: Scalar,
        cells: &mut [Cell],
    ) -> Result<(), Halt> {
        let (end, stride) = (start + cells.len() as u64, expected.bytes().max(1));
        for offset in (start..end).step_by(stride) {
            let Some(buffer) = memory.get(object) else { break };
            let is_new =
                |&at: &u64| buffer.written.get(at).is_none() && buffer.initial.get(at).is_none();
            let new: Vec<_> = (offset..end.min(offset + stride as u64)).filter(is_new).collect();
            if new.is_empty() {
                continue;
            }
            let words = self.value(memory, &[expected], buffer.depth + 1)?;
            let made = cells_of(expected, &words);
            for (at, cell) in (offset..).zip(made).filter(|(at, _)| new.binary_search(at).is_ok()) {
                memory.initialize(object, at, &[cell]);
                if new.len() < stride {
                    let (scalar, words) = (Scalar::integer(8), vec![cell.word()]);
                    self.contents.push(Content { object, offset: at, scalar, words });
                }
            }
            if new.len() == stride {
                self.contents.push(Content { object, offset, scalar: expected, words });
            }
        }
        memory.get(object).inspect(|buffer| buffer.read(start, cells));
        Ok(())
    }

    /// What `object` held at `offset` before either run.
    pub(super) fn initial(&mut self, memory: &mut Memory, object: Object, offset: u64) -> Cell {
        let Some(buffer) = memory.get(object) else { return Cell::UNDEF };
        if let Some(cell) = buffer.initial.get(offset) {
            return cell;
        }
        if buffer.blank != Blank::Input {
            return buffer.blank_cell();
        }
        let cell = Cell::new(self.random.u8(..));
        memory.initialize(object, offset, &[cell]);
        cell
    }
}
