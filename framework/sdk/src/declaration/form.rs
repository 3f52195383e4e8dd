//! [`Form`]: all that a declaration can tell of an op that has no region and no successor.
//!
//! A file has many ops and few forms, so what is worked out for one op is kept for its form.

use super::Linked;
use crate::{Ir, Op, name};

/// Larger ops seldom repeat.
const MOST_WORDS: usize = 32;

/// A declaration, the types of an op, which of its operands are equal, and its attributes but for
/// its location.
pub(crate) struct Form {
    words: [u32; MOST_WORDS],
    length: usize,
}

impl Form {
    #[inline(always)]
    pub(crate) fn of_op(linked: &Linked, ir: &Ir, op: Op) -> Option<Self> {
        let parts = linked.is_flat.then(|| ir.parts(op))?;
        let (operands, results) = (parts.operands, parts.results);
        if 2 + 2 * operands.len() + results.len() + 2 * parts.attrs.len() > MOST_WORDS {
            return None;
        }
        let mut form = Self { words: [0; MOST_WORDS], length: 0 };
        form.push(linked.serial);
        form.push((operands.len() << 16 | results.len()) as u32);
        for &value in operands {
            form.push(operands.iter().take_while(|&&earlier| earlier != value).count() as u32);
            form.push(ir.type_of(value).as_attr().raw());
        }
        results.iter().for_each(|&value| form.push(ir.type_of(value).as_attr().raw()));
        let location = name!("builtin.loc");
        for field in parts.attrs.iter().filter(|field| field.name != location) {
            form.push(field.name.raw());
            form.push(field.value.raw());
        }
        Some(form)
    }

    #[inline(always)]
    fn push(&mut self, word: u32) {
        self.words[self.length] = word;
        self.length += 1;
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u32] {
        &self.words[..self.length]
    }
}
