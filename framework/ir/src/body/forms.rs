//! The forms that a reader gives to ops.
//!
//! Invariant: an op keeps its form only through edits that put one value in the place of another of
//! its type, where neither is a constant, and only while it is inside the ops that it was read in.
//! A copy in another body has none.

use phiral_sdk::abi::Tag;
use phiral_sdk::{Handle, Op, Value};

use super::Body;

impl Body {
    /// No later op than `op` may have a form. The form 0 is none.
    #[inline(always)]
    pub(crate) fn give_form(&mut self, op: Op, form: u32) {
        if form != 0 {
            if self.rows.forms.len() != op.index() {
                self.skip_formless(op);
            }
            self.rows.forms.push(form);
        }
    }

    pub(crate) fn set_form(&mut self, op: Op, form: u32) {
        match self.rows.forms.get_mut(op.index()) {
            Some(held) => *held = form,
            None => self.give_form(op, form),
        }
    }

    /// Says that ops which were not edited themselves may have other ops around them now.
    pub(super) fn rearrange(&mut self) {
        self.is_rearranged = true;
        self.rows.forms.as_vec(Vec::clear);
    }

    #[inline(never)]
    fn skip_formless(&mut self, next: Op) {
        let room = self.rows.ops.capacity();
        self.rows.forms.as_vec(|forms| {
            forms.reserve(room - forms.len());
            forms.resize(next.index(), 0);
        });
    }

    #[inline]
    pub(super) fn forget_form(&mut self, op: Op) {
        if let Some(form) = self.rows.forms.get_mut(op.index()) {
            *form = 0;
        }
    }

    /// Whether an op keeps its form when it uses `new` in the place of `old`.
    #[inline]
    pub(super) fn are_alike(&self, old: Value, new: Value) -> bool {
        let (old, new) = (self.value(old), self.value(new));
        old.ty == new.ty && old.origin.tag != Tag::TERM && new.origin.tag != Tag::TERM
    }
}
