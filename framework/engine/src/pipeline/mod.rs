//! [`Pipeline`]: which passes run, on which ops, and in what order.
//!
//! The text is a tree. It is kept as its leaves in order, each with the anchors on its path.

mod parse;
mod step;

use std::fmt;

use phiral_sdk::Name;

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

    /// All passes but the one at `position`.
    #[must_use]
    pub fn without(&self, position: usize) -> Self {
        let others = self.actions.iter().enumerate().filter(|&(at, _)| at != position);
        let renumbered = |(at, (_, action)): (usize, (usize, &Action))| match action.clone() {
            Action::Pass(step) => Action::Pass(Step { position: at, ..step }),
            Action::Outside(step) => Action::Outside(OutsideStep { position: at, ..step }),
        };
        Self { actions: others.enumerate().map(renumbered).collect() }
    }
}

/// Text that [`Pipeline::parse`] reads as the same pipeline.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cgscc =
            |action: &Action| if let Action::Pass(step) = action { step.cgscc } else { None };
        let spell = |action: &Action| match action {
            Action::Outside(step) => format!("{}({})", step.name, step.argument),
            Action::Pass(step) => {
                let names = step.anchors.iter().map(|it| it.map_or("any", Name::as_str));
                let nested = names.rfold(step.invocation(), |inner, it| format!("{it}({inner})"));
                // The outermost name would be taken to mean the file.
                if step.anchors.is_empty() { nested } else { format!("module({nested})") }
            }
        };
        let group = |actions: &[Action]| {
            let all = actions.iter().map(spell).collect::<Vec<_>>().join(",");
            if cgscc(&actions[0]).is_some() { format!("cgscc({all})") } else { all }
        };
        let groups = self.actions.chunk_by(|first, next| cgscc(first) == cgscc(next));
        f.write_str(&groups.map(group).collect::<Vec<_>>().join(","))
    }
}
