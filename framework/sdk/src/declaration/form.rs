//! [`Form`]: all that a declaration can tell of an op that has no region and no successor.
//!
//! A file has many ops and few forms, so what is worked out for one op is kept for its form.

use smallvec::SmallVec;

use super::Linked;
use crate::{Ir, Op, name};

/// Larger ops seldom repeat.
const MOST_WORDS: usize = 32;

/// A declaration, and then words that depend on what is asked about it.
pub(crate) struct Form(SmallVec<[u32; MOST_WORDS]>);

impl Form {
    /// None if `words` more would be too many.
    #[inline]
    pub(crate) fn with_room(linked: &Linked, words: usize) -> Option<Self> {
        let mut form = (words < MOST_WORDS).then(|| Self(SmallVec::new()))?;
        form.push(linked.serial);
        Some(form)
    }

    /// The types of `op`, which of its operands are equal, and its attributes but for its location.
    #[inline]
    pub(crate) fn of_op(linked: &Linked, ir: &Ir, op: Op) -> Option<Self> {
        let parts = linked.is_flat.then(|| ir.parts(op))?;
        let (operands, results) = (parts.operands, parts.results);
        let words = 1 + 2 * operands.len() + results.len() + 2 * parts.attrs.len();
        let mut form = Self::with_room(linked, words)?;
        form.push((operands.len() << 16 | results.len()) as u32);
        for &value in operands {
            form.push(operands.iter().take_while(|&&earlier| earlier != value).count() as u32);
            form.push(ir.type_of(value).as_attr().raw());
        }
        results.iter().for_each(|&value| form.push(ir.type_of(value).as_attr().raw()));
        for field in parts.attrs.iter().filter(|field| field.name != name!("builtin.loc")) {
            form.push(field.name.raw());
            form.push(field.value.raw());
        }
        Some(form)
    }

    #[inline]
    pub(crate) fn push(&mut self, word: u32) {
        self.0.push(word);
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u32] {
        &self.0
    }
}
