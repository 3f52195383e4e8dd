//! One pass in a pipeline.

use std::sync::Arc;

use phiral_ir::PassEntry;
use phiral_sdk::Name;

use crate::outside::OutsidePass;

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a pipeline has few, and most are passes")]
pub(crate) enum Action {
    Pass(Step),
    Outside(OutsideStep),
}

impl Action {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Pass(step) => &step.pass.name,
            Self::Outside(step) => &step.name,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Step {
    /// Its position among all of the pipeline's passes.
    pub(crate) position: usize,
    pub(crate) pass: PassEntry,
    pub(crate) options: Vec<(Name, Name)>,
    /// The ops that lead from the outermost module to where it runs. None stands for any op.
    pub(crate) anchors: Vec<Option<Name>>,
    /// The `cgscc(..)` around it, by the position of that group's first pass.
    pub(crate) cgscc: Option<usize>,
    /// Whether it surveys the module first, which only a document's schedule can say.
    pub(crate) surveys: bool,
}

impl Step {
    /// The pass with its options, as `-passes=` takes it.
    pub(crate) fn invocation(&self) -> String {
        let spell = |(key, value): &(Name, Name)| match value.as_bytes() {
            [] => key.to_string(),
            _ => format!("{key}={value}"),
        };
        match self.options.iter().map(spell).collect::<Vec<_>>().join(";") {
            options if options.is_empty() => self.pass.name.clone(),
            options => format!("{}<{options}>", self.pass.name),
        }
    }

    /// How a message starts that blames the pass.
    pub(crate) fn culprit(&self) -> String {
        format!("the pass `{}` ({})", self.pass.name, self.pass.origin)
    }

    /// Whether `path`, the names of nested ops from the outermost on, starts with the anchors.
    pub(crate) fn is_anchored_on(&self, path: &[Name]) -> bool {
        let fits = |(anchor, name): (&Option<Name>, &Name)| anchor.is_none_or(|it| it == *name);
        path.len() >= self.anchors.len() && self.anchors.iter().zip(path).all(fits)
    }
}

#[derive(Clone)]
pub(crate) struct OutsideStep {
    pub(crate) position: usize,
    pub(crate) name: String,
    pub(crate) argument: String,
    pub(crate) pass: Arc<dyn OutsidePass>,
}
