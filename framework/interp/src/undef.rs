//! Following undef through arithmetic.
//!
//! A word can say that some of its bits are undef, but not that it is, say, the sign extension of
//! such bits. So a word that is computed from undef names its *derivation* in place of an object.
//! Running that again with other choices shows whether the word varies, or could be poison.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use phiral_sdk::semantics::{Ending, Flow, Object, Quality, Routine, Storage, Word};

/// Derivations have the serials of globals from here up, which no global reaches.
const FIRST_SERIAL: u32 = 1 << 29;
/// Older ones are forgotten, and their words are then only loose.
const MOST_DERIVATIONS: usize = 1 << 12;
/// How many ops one derivation may run again.
const MOST_OPS: usize = 24;
/// A wide op is not worth running again.
const MOST_WORDS: usize = 64;
/// How many ops that are run again count as a step.
const REPLAYS_PER_STEP: u64 = 8;
/// What undef bits are set to, beside the other operands of the op.
const PATTERNS: [u64; 12] =
    [0, u64::MAX, 1, 2, 0x7f, 0x80, 0x7fff, 0x8000, 0x7fff_ffff, 1 << 31, u64::MAX >> 1, 1 << 63];

struct Derivation {
    routine: Rc<Routine>,
    operands: Rc<[Word]>,
    /// Which of the results it is.
    index: usize,
    /// The word, as a check that what names it has not been cut or spliced.
    word: Word,
    ops: usize,
}

#[derive(Default)]
pub(crate) struct Derivations {
    recent: VecDeque<Derivation>,
    /// How many were ever made.
    count: u32,
    /// How many ops were run again and not yet counted as steps.
    replays: Cell<u64>,
}

impl Derivations {
    fn find(&self, word: Word) -> Option<&Derivation> {
        let serial = word.object.serial().checked_sub(FIRST_SERIAL)?;
        let index = serial.checked_sub(self.count - self.recent.len() as u32)?;
        self.recent.get(index as usize).filter(|found| found.word == word)
    }

    fn depends_on_undef(&self, word: Word) -> bool {
        word.has_undef() || self.find(word).is_some()
    }

    /// `word` as it is if all the undef behind it takes its bits from `pattern`.
    fn chosen(&self, word: Word, pattern: u64) -> Word {
        let Some(Derivation { routine, operands, index, .. }) = self.find(word) else {
            let undef = if word.has_undef() { word.loose } else { 0 };
            return Word {
                bits: word.bits & !undef | pattern & undef,
                loose: word.loose & !undef,
                ..word
            };
        };
        let operands: Vec<_> = operands.iter().map(|&it| self.chosen(it, pattern)).collect();
        self.replays.update(|count| count + 1);
        let mut output = Vec::new();
        routine.run(&operands, 0, &|_| false, &mut output).map_or(word, |_| output[*index])
    }

    /// The steps that running ops again has taken since this was last asked.
    #[inline]
    pub(crate) fn take_steps(&self) -> u64 {
        self.replays.replace(self.replays.get() % REPLAYS_PER_STEP) / REPLAYS_PER_STEP
    }

    /// One of the other values of `word`, until there are no more.
    pub(crate) fn variant(&self, word: Word, index: usize) -> Option<Word> {
        self.depends_on_undef(word).then_some(self.chosen(word, *PATTERNS.get(index)?))
    }

    /// Whether `word` could surely be another number.
    pub(crate) fn varies(&self, word: Word) -> bool {
        let mut variants = (0..).map_while(|index| self.variant(word, index));
        word.has_undef() || variants.any(|other| other.bits != word.bits)
    }

    /// Runs `routine`. Where a choice for an undef makes it undefined or a result poison, it is.
    #[inline]
    pub(crate) fn run(
        &mut self,
        routine: &Rc<Routine>,
        operands: &[Word],
        filler: u64,
        output: &mut Vec<Word>,
    ) -> Result<Ending, &'static str> {
        let ending = routine.run(operands, filler, &|word| self.varies(word), output)?;
        if ending.flow == Flow::Next && operands.iter().any(|word| word.loose != 0) {
            self.follow(routine, operands, output)?;
        }
        Ok(ending)
    }

    #[cold]
    fn follow(
        &mut self,
        routine: &Rc<Routine>,
        operands: &[Word],
        output: &mut [Word],
    ) -> Result<(), &'static str> {
        if routine.freezes() {
            let named = output.iter_mut().filter(|word| word.object.serial() >= FIRST_SERIAL);
            named.for_each(|word| word.object = Object::NONE);
            return Ok(());
        }
        if operands.len() > MOST_WORDS || !operands.iter().any(|&it| self.depends_on_undef(it)) {
            return Ok(());
        }
        let others = operands.iter().filter(|word| word.is_exact()).map(|word| word.bits).take(4);
        let mut other = Vec::new();
        // One bit that is loose decides a branch, so every value of a byte is tried for it.
        let is_open_truth = |word: &Word| word.loose == 1 && word.quality == Quality::Defined;
        for (count, pattern) in PATTERNS.into_iter().chain(others).chain(0..256).enumerate() {
            if count >= PATTERNS.len() + 4 && !output.iter().any(is_open_truth) {
                break;
            }
            // Each use of an undef is free, so the first operand may differ from the rest.
            for first in [pattern, 0] {
                let choose = |(at, &word)| self.chosen(word, if at == 0 { first } else { pattern });
                let chosen: Vec<_> = operands.iter().enumerate().map(choose).collect();
                routine.run(&chosen, 0, &|_| false, &mut other)?;
                for (word, other) in output.iter_mut().zip(&other) {
                    if other.quality == Quality::Poison {
                        *word = Word::POISON;
                    } else if is_open_truth(word) && word.bits != other.bits {
                        (word.quality, word.object) = (Quality::Undef, Object::NONE);
                    }
                }
            }
        }
        self.remember(routine, operands, output);
        Ok(())
    }

    fn remember(&mut self, routine: &Rc<Routine>, operands: &[Word], output: &mut [Word]) {
        let earlier = operands.iter().filter_map(|&word| self.find(word));
        let (ops, operands) = (1 + earlier.map(|it| it.ops).sum::<usize>(), Rc::from(operands));
        for (index, word) in output.iter_mut().enumerate() {
            let is_unexplained =
                word.loose != 0 && !word.has_undef() && word.object == Object::NONE;
            if is_unexplained && ops <= MOST_OPS && self.count < FIRST_SERIAL {
                word.object = Object::new(Storage::Global, FIRST_SERIAL + self.count);
                if self.recent.len() == MOST_DERIVATIONS {
                    self.recent.pop_front();
                }
                let (routine, operands) = (Rc::clone(routine), Rc::clone(&operands));
                self.recent.push_back(Derivation { routine, operands, index, word: *word, ops });
                self.count += 1;
            }
        }
    }
}
