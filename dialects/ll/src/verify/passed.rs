//! [`Passed`]: what needs no further look, in this entity and perhaps in the next.
//!
//! Invariant: what an entity hands on has passed its check, and follows from the module's summaries
//! alone. So it spares later entities work, and never changes what they report.

use std::cell::RefCell;
use std::num::NonZeroU64;

use phiral_sdk::{Attr, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::by_form::Remainder;
use super::calls::Callee;
use super::keys::CheckedFields;
use crate::form::ByForm;

/// A thread verifies a function before and after its passes, which may see two modules.
const MOST_MODULES: usize = 3;

thread_local!(static KEPT: RefCell<Vec<(NonZeroU64, Box<Passed>)>> = const { RefCell::new(Vec::new()) });

#[derive(Default)]
pub(super) struct Passed {
    /// Types, metadata nodes and references to them.
    pub(super) terms: TermSet,
    /// Such as a constant's type and content.
    pub(super) pairs: FxHashSet<(Attr, Attr)>,
    pub(super) fields: CheckedFields,
    pub(super) forms: ByForm<Remainder>,
    /// The types of a fixed size that hold no type of a target's.
    pub(super) plainly_sized: TermSet,
    pub(super) callees: FxHashMap<(Symbol, Type), Callee>,
}

impl Passed {
    /// What this thread has kept for the module with this stamp.
    pub(super) fn take(stamp: Option<NonZeroU64>) -> Box<Self> {
        KEPT.with_borrow_mut(|kept| {
            let position = kept.iter().position(|&(held, _)| Some(held) == stamp);
            position.map(|position| kept.remove(position).1).unwrap_or_default()
        })
    }

    pub(super) fn keep(self: Box<Self>, stamp: NonZeroU64) {
        KEPT.with_borrow_mut(|kept| {
            kept.truncate(MOST_MODULES - 1);
            kept.insert(0, (stamp, self));
        });
    }
}

/// Terms that are read together have neighbouring handles, so 64 of them share an entry.
#[derive(Default)]
pub(super) struct TermSet(FxHashMap<u32, u64>);

impl TermSet {
    #[inline]
    pub(super) fn contains(&self, term: Attr) -> bool {
        self.0.get(&(term.raw() / 64)).is_some_and(|bits| bits >> (term.raw() % 64) & 1 != 0)
    }

    /// Adds `term`; true if it is new.
    #[inline]
    pub(super) fn insert(&mut self, term: Attr) -> bool {
        let (bits, own) = (self.0.entry(term.raw() / 64).or_default(), 1 << (term.raw() % 64));
        std::mem::replace(bits, *bits | own) & own == 0
    }
}
