//! Messages about places in the text.

use std::ops::Range;

use phiral_ir::{Finding, Severity};
use phiral_sdk::Span;

/// An error, warning or remark.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Its place, in bytes from the start of the text.
    pub range: Range<usize>,
    /// The cause.
    pub message: String,
    /// More about it.
    pub notes: Vec<Note>,
    /// Its place in the program that the text was compiled from, as `file:line:column`.
    pub source_place: Option<String>,
}

/// More about a [`Diagnostic`], such as "first defined here".
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Note {
    /// The related place, if there is one.
    pub range: Option<Range<usize>>,
    /// What to tell the user.
    pub message: String,
}

impl Diagnostic {
    /// `finding`, about the text in `within`.
    pub(crate) fn new(finding: &Finding, within: &Range<usize>) -> Self {
        let range = absolute(finding.span, within);
        let notes = finding.notes.iter().map(|(span, message)| Note {
            range: span.map(|span| absolute(span, within)),
            message: message.clone(),
        });
        let (severity, message) = (finding.severity, finding.message.clone());
        let source_place = finding.source_place.clone();
        Self { severity, range, message, notes: notes.collect(), source_place }
    }

    /// An error of a tool's own.
    pub fn error(range: Range<usize>, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self { severity, range, message, notes: Vec::new(), source_place: None }
    }

    /// This with one more note, which is about `range` if there is one.
    #[must_use]
    pub fn with_note(mut self, range: Option<Range<usize>>, message: impl Into<String>) -> Self {
        self.notes.push(Note { range, message: message.into() });
        self
    }

    /// This, for a text that has `distance` more bytes at its start.
    #[must_use]
    pub fn moved_by(mut self, distance: usize) -> Self {
        let related = self.notes.iter_mut().filter_map(|note| note.range.as_mut());
        for range in related.chain([&mut self.range]) {
            *range = range.start + distance..range.end + distance;
        }
        self
    }

    /// Whether it stops a build.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Where a span of the text in `within` is. A plugin's span is not trusted to stay inside.
pub(crate) fn absolute(span: Span, within: &Range<usize>) -> Range<usize> {
    let offset = |relative: u32| (within.start + relative as usize).min(within.end);
    offset(span.start)..offset(span.end.max(span.start))
}

/// Into the order of the text, without repeats.
pub(crate) fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
    diagnostics.dedup();
}
