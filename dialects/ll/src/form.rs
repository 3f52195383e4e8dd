//! Forms: the numbers that the reader gives to the ops of one template.
//!
//! Invariant: ops of one form differ at most in which locals and blocks they use, and in which node
//! each [reference](is_reference) among their attributes names. So the verifier checks the rest once,
//! and the printer lays it out once. No number stands for two templates in one process.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use phiral_sdk::Attr;

use crate::symbols;

pub(crate) type Form = NonZeroU32;

/// How many forms a [`Series`] has.
pub(crate) const SERIES_LENGTH: usize = 1 << 14;

/// In no series: the definition of a `DILocation` of numbers and references, whose source is just
/// what the printer would write.
pub(crate) const PLAIN_LOCATION: Form = Form::MIN;

/// In no series: a function whose source skips no number, so that its values and blocks are printed
/// as they are labelled.
pub(crate) const DENSELY_NUMBERED: Form = PLAIN_LOCATION.saturating_add(1);

/// The forms of one table of templates.
#[derive(Clone, Copy)]
pub(crate) struct Series {
    /// None once a process has used up all numbers.
    first: Option<Form>,
}

impl Series {
    pub(crate) fn fresh() -> Self {
        const STEP: u32 = SERIES_LENGTH as u32;
        static NEXT: AtomicU32 = AtomicU32::new(STEP);
        let first =
            NEXT.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_add(STEP));
        Self { first: first.ok().and_then(Form::new) }
    }

    pub(crate) fn get(self, index: usize) -> Option<Form> {
        self.first.filter(|_| index < SERIES_LENGTH)?.checked_add(index as u32)
    }
}

pub(crate) fn is_reference(term: Attr) -> bool {
    term.as_symbol().is_some_and(|symbol| symbol.space() == symbols::metadata_space())
}

/// The positions of the bits that are set, from the lowest up.
#[inline(always)]
pub(crate) fn bits(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// What one thread knows of forms. It mostly meets those of its own series, which share no slot.
pub(crate) struct ByForm<T>(Vec<Option<(Form, T)>>);

impl<T> Default for ByForm<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> ByForm<T> {
    #[inline(always)]
    pub(crate) fn get(&self, form: Form) -> Option<&T> {
        let (held, known) = self.0.get(form.get() as usize % SERIES_LENGTH)?.as_ref()?;
        (*held == form).then_some(known)
    }

    pub(crate) fn insert(&mut self, form: Form, known: T) {
        let slot = form.get() as usize % SERIES_LENGTH;
        if slot >= self.0.len() {
            self.0.resize((slot + 1).next_power_of_two().max(256), None);
        }
        self.0[slot] = Some((form, known));
    }
}
