//! The values that a solver found, and what terms come to under them.

use std::cell::RefCell;

use phiral_sdk::semantics::arithmetic::{Int, Primitive, Term};
use rustc_hash::FxHashMap;

/// What the solver was not asked about is zero.
#[derive(Default)]
pub(crate) struct Model {
    /// By position.
    values: RefCell<FxHashMap<u32, Int>>,
    /// The unknown functions, by their parameters and arguments.
    functions: RefCell<FxHashMap<(u32, Vec<Int>), Int>>,
}

impl Model {
    /// The arguments of an unknown function must be set before it is.
    pub(super) fn set(&mut self, leaf: Term<'_>, value: Int) {
        let node = leaf.node();
        if node.primitive == Primitive::Unknown {
            let arguments =
                node.arguments().iter().map(|&at| self.value(leaf.terms().at(at))).collect();
            self.functions.get_mut().insert((node.parameter, arguments), value.clone());
        }
        self.values.get_mut().insert(leaf.position(), value);
    }

    pub(crate) fn holds(&self, truth: Term<'_>) -> bool {
        !self.value(truth).is_zero()
    }

    pub(crate) fn value(&self, root: Term<'_>) -> Int {
        let (mut values, mut pending) = (self.values.borrow_mut(), vec![root]);
        while let Some(&term) = pending.last() {
            let node = term.node();
            let missing = node.arguments().iter().find(|at| !values.contains_key(at));
            if let Some(&argument) = missing.filter(|_| !values.contains_key(&term.position())) {
                pending.push(term.terms().at(argument));
                continue;
            }
            pending.pop();
            if values.contains_key(&term.position()) {
                continue;
            }
            let arguments: Vec<_> = node.arguments().iter().map(|at| &values[at]).collect();
            let known = || {
                let key = (node.parameter, arguments.iter().map(|&it| it.clone()).collect());
                self.functions
                    .borrow()
                    .get(&key)
                    .cloned()
                    .filter(|_| node.primitive == Primitive::Unknown)
            };
            let value = term.as_constant().or_else(|| node.evaluate(&arguments)).or_else(known);
            values.insert(term.position(), value.unwrap_or_else(|| Int::zero(node.width)));
        }
        values[&root.position()].clone()
    }
}
