//! What plugins tell the host while they run.

use std::collections::BTreeMap;
use std::fmt;

use phiral_sdk::{Span, Subject};

/// How much a message matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum Severity {
    /// No output is written.
    Error,
    /// The work goes on.
    Warning,
    /// A pass says what it did, or why it did not.
    Remark,
    /// More about the message before it.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
            Self::Note => "note",
        })
    }
}

/// A message about a place in one entity.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// Its place, from the start of the entity.
    pub span: Span,
    /// What to tell the user.
    pub message: String,
    /// Whether the cause is a fault of a plugin, and not of the text.
    pub blames_plugin: bool,
}

impl Finding {
    /// A message about the text.
    pub fn new(severity: Severity, span: Span, message: String) -> Self {
        Self { severity, span, message, blames_plugin: false }
    }

    /// An error whose message names the plugin that is at fault.
    pub fn blame(span: Span, message: String) -> Self {
        Self { severity: Severity::Error, span, message, blames_plugin: true }
    }

    /// Whether it stops the work.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A name in the source.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// What it names.
    pub subject: Subject,
    /// Its place, from the start of the entity.
    pub span: Span,
    /// Whether this is the definition.
    pub defines: bool,
}

/// Everything that hooks have reported through one context.
#[derive(Default, Debug)]
pub struct Report {
    /// Errors, warnings and remarks, in the order given.
    pub findings: Vec<Finding>,
    /// Statistics by name.
    pub counts: BTreeMap<String, u64>,
    /// What analyses have described.
    pub notes: Vec<(Subject, String)>,
    /// What the parser has recorded for editors.
    pub mentions: Vec<Mention>,
}
