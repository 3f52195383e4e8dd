//! [`Job`]: what a build does with a document.

use std::sync::Arc;

use phiral_sdk::{Ir, Op};

use crate::pipeline::Pipeline;

/// The pipeline and the output of a build. The default verifies, and prints the input's syntax.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Job {
    /// The passes.
    pub pipeline: Pipeline,
    /// The format to print, if not the input's.
    pub emit: Option<String>,
    /// Prints nothing.
    pub disable_output: bool,
    /// Verifies after each pass, and not only after the last.
    pub verify_each: bool,
    /// Records the text of each function after each pass that changed it.
    pub print_changed: bool,
    /// Records the text of each function before these passes.
    pub print_before: Passes,
    /// Records the text of each function after these passes.
    pub print_after: Passes,
    /// If not empty, the only functions whose text is recorded, by their names without a sigil.
    pub printed_functions: Vec<String>,
    /// Numbers each run of a pass that is not required, and skips those after this many.
    pub bisect_limit: Option<usize>,
    /// Measures each pass.
    pub time_passes: bool,
    /// Judges each change to a function.
    pub checker: Option<Arc<dyn PassChecker>>,
}

impl Job {
    pub(crate) fn prints_function(&self, name: &str) -> bool {
        self.printed_functions.is_empty() || self.printed_functions.iter().any(|it| it == name)
    }
}

/// Some of a pipeline's passes.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Passes {
    /// None of them.
    #[default]
    None,
    /// Those with one of these names.
    Named(Vec<String>),
    /// All of them.
    All,
}

impl Passes {
    pub(crate) fn has(&self, is_called: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::None => false,
            Self::Named(names) => names.iter().any(|name| is_called(name)),
            Self::All => true,
        }
    }
}

/// Prints top-level ops of an [`Ir`] in the document's own format.
pub type Printer<'a> = &'a dyn Fn(&Ir, &[Op]) -> Vec<u8>;

/// Compares a function before and after a pass.
pub trait PassChecker: Send + Sync {
    /// Judges one change. `function` names the function in both, and both are verified. The answer
    /// is cached, so it must depend on nothing but what is asked of `before` and `after`.
    fn check(
        &self,
        pass: &str,
        before: &Ir,
        after: &Ir,
        function: Op,
        print: Printer<'_>,
    ) -> Verdict;
}

/// What a [`PassChecker`] found.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// It found no difference.
    Agrees,
    /// It proved that there is none.
    Proved,
    /// It could not tell, for this reason.
    NotJudged(String),
    /// The pass changed the meaning. The build fails.
    Differs {
        /// The input and both outcomes.
        message: String,
        /// A small module that shows it.
        reproducer: Vec<u8>,
    },
}
