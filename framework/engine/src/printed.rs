//! [`Printed`]: one unit's text in the output.

use phiral_ir::{Finding, Output};
use phiral_sdk::Name;

#[derive(Default)]
pub(crate) struct Printed {
    /// For a container, as it is with nothing in it.
    pub(crate) text: Output,
    /// For a container, what stands before its contents and after them.
    pub(crate) frame: [Output; 2],
    /// The names of the first and the last op, which decide what goes around the text.
    pub(crate) ends: Option<(Name, Name)>,
    pub(crate) findings: Vec<Finding>,
}
