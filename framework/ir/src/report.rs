//! What plugins tell the host while they run.

use std::fmt;

use phiral_sdk::{Name, Span, Subject};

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
    /// More about it, each perhaps with a related place in the same entity.
    pub notes: Vec<(Option<Span>, String)>,
    /// Its place in the program that the IR was made from, as `file:line:column`.
    pub source_place: Option<String>,
    /// Whether the cause is a fault of a plugin, and not of the text.
    pub blames_plugin: bool,
}

impl Finding {
    /// A message about the text.
    pub fn new(severity: Severity, span: Span, message: String) -> Self {
        Self {
            severity,
            span,
            message,
            notes: Vec::new(),
            source_place: None,
            blames_plugin: false,
        }
    }

    /// An error whose message names the plugin that is at fault.
    pub fn blame(span: Span, message: String) -> Self {
        Self { blames_plugin: true, ..Self::new(Severity::Error, span, message) }
    }

    /// This with one more note, which is about `span` if there is one.
    #[must_use]
    pub fn with_note(mut self, span: Option<Span>, message: impl Into<String>) -> Self {
        self.notes.push((span, message.into()));
        self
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
    /// Statistics, each with its name.
    pub counts: Vec<(Name, u64)>,
    /// What analyses have described.
    pub notes: Vec<(Subject, String)>,
    /// What the parser has recorded for editors.
    pub mentions: Vec<Mention>,
}

impl Report {
    /// Sets the [`source_place`](Finding::source_place) of the last finding.
    pub(crate) fn place_in_source(&mut self, place: String) {
        if let Some(finding) = self.findings.last_mut() {
            finding.source_place = Some(place);
        }
    }

    /// Adds a note to the last finding. With none before it, the note stands alone.
    pub fn attach_note(&mut self, span: Option<Span>, message: String) {
        match self.findings.last_mut() {
            Some(finding) => finding.notes.push((span, message)),
            None => {
                self.findings.push(Finding::new(Severity::Note, span.unwrap_or_default(), message));
            }
        }
    }
}
