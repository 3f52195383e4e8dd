//! [`Job`]: what a build does with a document.

use std::sync::Arc;

use phiral_sdk::{Ir, Op};

use crate::Pipeline;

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
    /// Measures each pass.
    pub time_passes: bool,
    /// Judges each change to a function.
    pub checker: Option<Arc<dyn PassChecker>>,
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
