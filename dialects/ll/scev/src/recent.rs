//! [`Recent`]: the last few answers to a question that proofs ask again and again.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::Expr;

/// Each question has one slot, which it shares with others.
pub(crate) struct Recent<Q, const SLOTS: usize>([Option<(Q, Expr)>; SLOTS]);

impl<Q: Copy + Eq + Hash, const SLOTS: usize> Recent<Q, SLOTS> {
    pub(crate) fn new() -> Self {
        Self([None; _])
    }

    #[inline]
    fn slot(question: Q) -> usize {
        FxBuildHasher.hash_one(question) as usize % SLOTS
    }

    #[inline]
    pub(crate) fn get(&self, question: Q) -> Option<Expr> {
        self.0[Self::slot(question)].filter(|&(held, _)| held == question).map(|(_, it)| it)
    }

    #[inline]
    pub(crate) fn insert(&mut self, question: Q, answer: Expr) -> Expr {
        self.0[Self::slot(question)].insert((question, answer)).1
    }
}
