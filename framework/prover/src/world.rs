//! All that two runs share: the unknowns that stand for what lies outside them, and their choices.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use phiral_sdk::semantics::arithmetic::{Lane, Primitive, Substitution, Term, Terms};
use phiral_sdk::semantics::{Scalar, ScalarKind};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Who makes the choices of a run.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Role {
    /// The second function, which must be right however it chooses.
    Target,
    /// The first function, choosing as the second did in the same place, and else zero. If that is
    /// enough for a proof, the solver needs no quantifier.
    Mimic,
    /// The first function, for which any one way to choose is enough.
    Source,
}

#[derive(Clone, Copy)]
struct Choice {
    role: Role,
    /// Whether each use makes it anew.
    is_undef: bool,
}

#[derive(Default)]
struct State {
    /// The parameter of each unknown, by its name and the widths of its result and its arguments.
    unknowns: FxHashMap<(String, Vec<u32>), u32>,
    /// By the parameter of a choice.
    choices: Vec<Choice>,
    /// How often each role has chosen in a place.
    visits: FxHashMap<(Role, u64), u32>,
    /// The target's choices, by place, visit, width and whether they are undef.
    made: FxHashMap<(u64, u32, u32, bool), u32>,
    /// Whether a term depends on undef, as far as that has been asked.
    has_undef: Vec<bool>,
    serials: FxHashMap<(&'static str, String), u32>,
}

pub(crate) struct World<'t> {
    pub(crate) terms: &'t Terms,
    state: RefCell<State>,
}

impl<'t> World<'t> {
    pub(crate) fn new(terms: &'t Terms) -> Self {
        Self { terms, state: RefCell::default() }
    }

    pub(crate) fn truth(&self, value: bool) -> Term<'t> {
        self.terms.constant(value)
    }

    pub(crate) fn any(&self, truths: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        truths.into_iter().fold(self.truth(false), |any, truth| any | truth)
    }

    pub(crate) fn all(&self, truths: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        truths.into_iter().fold(self.truth(true), |all, truth| all & truth)
    }

    /// Any function of at most three arguments, and the same one wherever it has this name.
    pub(crate) fn unknown(&self, name: &str, width: u32, arguments: &[Term<'t>]) -> Term<'t> {
        let widths = arguments.iter().map(|argument| argument.width()).chain([width]).collect();
        let unknowns = &mut self.state.borrow_mut().unknowns;
        let next = unknowns.len() as u32;
        let parameter = *unknowns.entry((name.to_owned(), widths)).or_insert(next);
        self.terms.apply(Primitive::Unknown, width, parameter, arguments)
    }

    /// A lane that comes from outside. If it is a pointer, its object has the bits of `objects`.
    pub(crate) fn lane(
        &self,
        name: &str,
        scalar: Scalar,
        of: &[Term<'t>],
        objects: u32,
    ) -> Lane<'t> {
        let part = |part: &str, width| self.unknown(&format!("{part} of {name}"), width, of);
        let lane = Lane::from(part("bits", scalar.bits)).poison_if(part("poison", 1));
        match scalar.kind {
            ScalarKind::Pointer => {
                Lane { object: part("object", 32).resize(objects, false).resize(32, false), ..lane }
            }
            _ => lane,
        }
    }

    /// A small number that stands for `name` among those of its `kind`, from 1 up.
    pub(crate) fn serial(&self, kind: &'static str, name: String) -> u32 {
        let serials = &mut self.state.borrow_mut().serials;
        let next = serials.len() as u32 + 1;
        *serials.entry((kind, name)).or_insert(next)
    }

    /// Bits that `role` may choose. `place` only serves to find the choice that a mimic follows.
    pub(crate) fn choose(
        &self,
        role: Role,
        place: impl Hash,
        width: u32,
        is_undef: bool,
    ) -> Term<'t> {
        let (place, state) =
            (FxBuildHasher.hash_one((place, width)), &mut *self.state.borrow_mut());
        let visits = state.visits.entry((role, place)).or_default();
        *visits += 1;
        let key = (place, *visits, width, is_undef);
        if role == Role::Mimic {
            return state
                .made
                .get(&key)
                .map_or_else(|| self.terms.int(width, 0), |&at| self.terms.at(at));
        }
        let choice = self.terms.apply(Primitive::Choice, width, state.choices.len() as u32, &[]);
        state.choices.push(Choice { role, is_undef });
        if role == Role::Target {
            state.made.insert(key, choice.position());
        }
        choice
    }

    /// Whether `role` has come to any choice.
    pub(crate) fn has_chosen(&self, role: Role) -> bool {
        self.state.borrow().visits.keys().any(|key| key.0 == role)
    }

    /// Whose choice `term` is, if it is one.
    pub(crate) fn chooser(&self, term: Term<'t>) -> Option<Role> {
        let node = Some(term.node()).filter(|node| node.primitive == Primitive::Choice)?;
        Some(self.state.borrow().choices[node.parameter as usize].role)
    }

    pub(crate) fn has_undef(&self, term: Term<'t>) -> bool {
        let State { has_undef, choices, .. } = &mut *self.state.borrow_mut();
        for position in has_undef.len() as u32..=term.position() {
            let node = self.terms.at(position).node();
            has_undef.push(match node.primitive {
                Primitive::Choice => choices[node.parameter as usize].is_undef,
                _ => node.arguments().iter().any(|&argument| has_undef[argument as usize]),
            });
        }
        has_undef[term.position() as usize]
    }

    /// Gives terms with new choices for their undef, which are undef in turn if `stays_undef`.
    pub(crate) fn renaming(
        &self,
        role: Role,
        stays_undef: bool,
    ) -> impl FnMut(Term<'t>) -> Term<'t> {
        let mut substitution = Substitution::new(self.terms);
        move |term| {
            let keep = |part| (!self.has_undef(part)).then_some(part);
            substitution.apply_pruned(term, keep, |part, arguments| {
                let choose =
                    || self.choose(role, (part.position(), stays_undef), part.width(), stays_undef);
                arguments.is_empty().then(choose)
            })
        }
    }

    /// `value` as one more use sees it.
    pub(crate) fn used(&self, role: Role, value: &[Lane<'t>]) -> Vec<Lane<'t>> {
        let mut rename = self.renaming(role, true);
        let lane = |lane: &Lane<'t>| {
            let [bits, poison, object] = [lane.bits, lane.poison, lane.object].map(&mut rename);
            Lane { bits, poison, object }
        };
        value.iter().map(lane).collect()
    }
}

/// The value whose guard holds, among several of which at most one does.
pub(crate) fn merge<'t, V: AsRef<[Lane<'t>]>>(
    values: impl IntoIterator<Item = (Term<'t>, V)>,
) -> Vec<Lane<'t>> {
    let mut values = values.into_iter();
    let mut merged = values.next().map(|first| first.1.as_ref().to_vec()).unwrap_or_default();
    for (guard, value) in values {
        for (lane, &new) in merged.iter_mut().zip(value.as_ref()) {
            *lane = Lane::either(guard, new, *lane);
        }
    }
    merged
}

/// The widths of the lanes of `value`.
pub(crate) fn widths<'t>(value: &[Lane<'t>]) -> Vec<u32> {
    value.iter().map(|lane| lane.bits.width()).collect()
}
