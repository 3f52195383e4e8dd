//! Walking terms, and rebuilding them with other leaves. Neither recurses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Term, Terms};

impl Terms {
    /// `roots` and all that they are computed from, each after its arguments.
    pub fn cone<'a>(&'a self, roots: impl IntoIterator<Item = Term<'a>>) -> Vec<Term<'a>> {
        let mut pending: Vec<_> = roots.into_iter().map(Term::position).collect();
        let (mut seen, mut positions) = (FxHashSet::default(), Vec::new());
        while let Some(position) = pending.pop() {
            if seen.insert(position) {
                positions.push(position);
                pending.extend(self.at(position).node().arguments());
            }
        }
        positions.sort_unstable();
        positions.into_iter().map(|position| self.at(position)).collect()
    }
}

/// Rebuilds terms of one [`Terms`] in another, or in the same, and each only once.
pub struct Substitution<'b> {
    target: &'b Terms,
    done: FxHashMap<u32, Term<'b>>,
}

impl<'b> Substitution<'b> {
    /// One that builds in `target`.
    pub fn new(target: &'b Terms) -> Self {
        Self { target, done: FxHashMap::default() }
    }

    /// `root` anew. `replace` sees each part with its new arguments, and may give what stands for it.
    pub fn apply<'a>(
        &mut self,
        root: Term<'a>,
        replace: impl FnMut(Term<'a>, &[Term<'b>]) -> Option<Term<'b>>,
    ) -> Term<'b> {
        self.apply_pruned(root, |_| None, replace)
    }

    /// As [`apply`](Self::apply), but it does not look into a part for which `prune` has an answer.
    pub fn apply_pruned<'a>(
        &mut self,
        root: Term<'a>,
        mut prune: impl FnMut(Term<'a>) -> Option<Term<'b>>,
        mut replace: impl FnMut(Term<'a>, &[Term<'b>]) -> Option<Term<'b>>,
    ) -> Term<'b> {
        let mut pending = vec![(root, false)];
        while let Some((term, is_ready)) = pending.pop() {
            if self.done.contains_key(&term.position) {
                continue;
            }
            let node = term.node();
            let new = if is_ready {
                let arguments: Vec<_> = node.arguments().iter().map(|at| self.done[at]).collect();
                replace(term, &arguments).unwrap_or_else(|| {
                    self.target.apply(node.primitive, node.width, node.parameter, &arguments)
                })
            } else if let Some(new) =
                prune(term).or_else(|| Some(self.target.constant(term.as_constant()?)))
            {
                new
            } else {
                pending.push((term, true));
                pending.extend(node.arguments().iter().rev().map(|&at| (term.terms.at(at), false)));
                continue;
            };
            self.done.insert(term.position, new);
        }
        self.done[&root.position]
    }
}
