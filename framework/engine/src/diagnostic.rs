//! Messages about places in the text, and how they look on a terminal.

use std::fmt::Write;
use std::ops::Range;

use phiral_ir::{Finding, Severity};
use phiral_sdk::Span;

use crate::Snapshot;
use crate::document::text_start;

/// How much of a long line is shown on either side of the place.
const CONTEXT_BYTES: usize = 120;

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
}

impl Diagnostic {
    /// `finding`, about the text in `within`.
    pub(crate) fn new(finding: &Finding, within: &Range<usize>) -> Self {
        let range = absolute(finding.span, within);
        Self { severity: finding.severity, range, message: finding.message.clone() }
    }

    /// An error of a tool's own.
    pub fn error(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, range, message: message.into() }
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

impl Snapshot {
    /// [`Diagnostic::render`] on this text.
    pub fn render(&self, file: &str, diagnostics: &[Diagnostic]) -> String {
        Diagnostic::render(diagnostics, file, self.text())
    }
}

impl Diagnostic {
    /// Each diagnostic as `file:line:column: error: cause`, then the source line and a mark under
    /// the place. Columns count bytes from 1, as LLVM's do.
    pub fn render(diagnostics: &[Self], file: &str, text: &[u8]) -> String {
        let top = (text_start(text), 1, text_start(text));
        let (mut counted, mut line, mut line_start) = top;
        let mut out = String::new();
        for Diagnostic { severity, range, message } in diagnostics {
            let start = range.start.clamp(top.0, text.len());
            if start < counted {
                (counted, line, line_start) = top;
            }
            for newline in memchr::memchr_iter(b'\n', &text[counted..start]) {
                (line, line_start) = (line + 1, counted + newline + 1);
            }
            counted = start;
            let message = message
                .lines()
                .map(|line| printable(line.as_bytes()))
                .collect::<Vec<_>>()
                .join("\n");
            let _ =
                writeln!(out, "{file}:{line}:{}: {severity}: {message}", start - line_start + 1);
            out += &excerpt(&text[line_start..], start - line_start, range.len());
        }
        out
    }
}

/// The line at the start of `text`, and a second line that marks `length` bytes from `column`.
fn excerpt(text: &[u8], column: usize, length: usize) -> String {
    let after = &text[column..text.len().min(column + CONTEXT_BYTES)];
    let line_end = memchr::memchr2(b'\n', b'\r', after);
    let after = &after[..line_end.unwrap_or(after.len())];
    let cut_before = if column > CONTEXT_BYTES { "..." } else { "" };
    let cut_after =
        if line_end.is_none() && text.len() > column + CONTEXT_BYTES { "..." } else { "" };
    let before =
        cut_before.to_owned() + &printable(&text[column.saturating_sub(CONTEXT_BYTES)..column]);
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let marked = printable(&after[..length.min(after.len())]).trim_end().chars().count();
    format!(
        "{before}{}{cut_after}\n{indent}^{}\n",
        printable(after),
        "~".repeat(marked.saturating_sub(1))
    )
}

/// The user's text with nothing in it that a terminal would obey.
fn printable(bytes: &[u8]) -> String {
    let visible =
        |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    String::from_utf8_lossy(bytes).chars().map(visible).collect()
}
