//! [`Pipeline`]: which passes run, on which ops, and in what order.
//!
//! The text is a tree. It is kept as its leaves in order, each with the anchors on its path.

mod parse;
mod step;

pub(crate) use step::{Action, OutsideStep, Step};

use crate::error::Error;
use crate::registry::Registry;

/// Passes in order, with their options and anchors.
#[derive(Clone, Default)]
pub struct Pipeline {
    pub(crate) actions: Vec<Action>,
}

impl Pipeline {
    /// Reads opt's `a,function(b<key=value;flag>,c)` and mlir-opt's
    /// `builtin.module(a,func.func(b{key=value flag}))` alike. `verify` adds nothing.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self, Error> {
        Ok(Self { actions: parse::actions(text, registry)? })
    }

    /// The names of the passes, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().map(Action::name)
    }

    /// Whether it has no pass.
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    /// Whether it has an [`OutsidePass`](crate::OutsidePass).
    pub fn has_outside_pass(&self) -> bool {
        self.actions.iter().any(|action| matches!(action, Action::Outside(_)))
    }

    /// The first `count` passes.
    #[must_use]
    pub fn prefix(&self, count: usize) -> Self {
        Self { actions: self.actions.iter().take(count).cloned().collect() }
    }

    /// Text that two pipelines of one registry share only if they do the same.
    pub(crate) fn fingerprint(&self) -> String {
        let describe = |action: &Action| match action {
            Action::Pass(it) => format!("{} {:?} {:?}\n", it.invocation(), it.anchors, it.cgscc),
            Action::Outside(it) => format!("{}({:?})\n", it.name, it.argument),
        };
        self.actions.iter().map(describe).collect()
    }
}
