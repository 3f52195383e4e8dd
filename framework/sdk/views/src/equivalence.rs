//! Telling whether two ops compute the same thing, and merging them, by attribute roles alone.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{Block, Field, Ir, Op, Role, Traits, Value};

impl Ir {
    /// Whether the ops differ at most in hints, in location, and in the order of commutative
    /// operands or of incomings. Ops with regions never match. It says nothing of effects: two
    /// loads from one address match.
    pub fn computes_same(&self, first: Op, second: Op) -> bool {
        let types = |op: Op| self.results(op).iter().map(|&value| self.type_of(value));
        self.op_name(first) == self.op_name(second)
            && self.regions(first).is_empty()
            && self.regions(second).is_empty()
            && self.reads_same(first, second)
            && types(first).eq(types(second))
            && self.means_same(first, second)
    }

    /// A hash that is equal for ops that [compute the same](Self::computes_same). It differs
    /// between runs.
    pub fn computation_hash(&self, op: Op) -> u64 {
        let ty = self.results(op).first().map(|&value| self.type_of(value));
        let mut hash = FxBuildHasher.hash_one((self.op_name(op), ty));
        for &field in self.meaning(op) {
            hash = hash.wrapping_add(scramble(FxBuildHasher.hash_one(field)));
        }
        match *self.operands(op) {
            _ if self.is_phi(op) => {
                let parts = self.incomings(op).map(|part| scramble(FxBuildHasher.hash_one(part)));
                parts.fold(hash, u64::wrapping_add)
            }
            [left, right] => FxBuildHasher.hash_one((hash, left.min(right), left.max(right))),
            ref operands => FxBuildHasher.hash_one((hash, operands)),
        }
    }

    /// Drops each hint of `kept` that `other` does not give too, so that it can stand for both.
    pub fn intersect_hints(&mut self, kept: Op, other: Op) {
        let unshared = self.attrs(kept).iter().filter(|field| !self.attrs(other).contains(field));
        let hints = unshared.filter(|field| self.attr_role(kept, field.name) == Role::Hint);
        for field in hints.copied().collect::<SmallVec<[Field; 4]>>() {
            self.remove_attr(kept, field.name);
        }
    }

    fn meaning(&self, op: Op) -> impl Iterator<Item = &Field> {
        self.attrs(op).iter().filter(move |field| self.attr_role(op, field.name) == Role::Meaning)
    }

    fn means_same(&self, first: Op, second: Op) -> bool {
        let covers = |one, other| self.meaning(one).all(|field| self.attrs(other).contains(field));
        self.attrs(first) == self.attrs(second) || covers(first, second) && covers(second, first)
    }

    fn reads_same(&self, first: Op, second: Op) -> bool {
        if self.is_phi(first) {
            let sorted = |phi: Op| {
                let mut incomings: Vec<(Value, Block)> = self.incomings(phi).collect();
                incomings.sort_unstable();
                incomings
            };
            return self.block_of(first) == self.block_of(second)
                && sorted(first) == sorted(second);
        }
        let swapped = || {
            matches!(*self.operands(first), [left, right] if self.operands(second) == [right, left])
                && self.has(first, Traits::COMMUTATIVE)
        };
        self.block_refs(first) == self.block_refs(second)
            && (self.operands(first) == self.operands(second) || swapped())
    }
}

/// Makes a hash fit to be summed: the plain one is nearly linear in its input.
fn scramble(hash: u64) -> u64 {
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
