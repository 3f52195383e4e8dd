//! How diagnostics look on a terminal.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::encoding::text_start;
use crate::{Diagnostic, Severity, Snapshot};

/// How much of a long line is shown on either side of the place.
const CONTEXT_BYTES: usize = 120;

impl Snapshot {
    /// [`Diagnostic::render`] on this text.
    pub fn render(&self, file: &str, diagnostics: &[Diagnostic]) -> String {
        Diagnostic::render(diagnostics, file, self.text())
    }
}

impl Diagnostic {
    /// Each diagnostic as `file:line:column: error: cause`, then the source line with a mark under
    /// the place, then its notes. Columns count bytes from 1, as LLVM's do. One that has a
    /// [`source_place`](Self::source_place) starts there.
    pub fn render(diagnostics: &[Self], file: &str, text: &[u8]) -> String {
        if diagnostics.is_empty() {
            return String::new();
        }
        let later_lines = memchr::memchr_iter(b'\n', text).map(|newline| newline + 1);
        let line_starts = [text_start(text)].into_iter().chain(later_lines).collect();
        let source = Source { file, text, line_starts };
        let mut out = String::new();
        for Self { severity, range, message, notes, source_place } in diagnostics {
            let (mut severity, mut message) = (*severity, &**message);
            if let Some(place) = source_place {
                let place = printable(place.as_bytes());
                let _ = writeln!(out, "{place}: {severity}: {}", printable_lines(message));
                (severity, message) = (Severity::Note, "here in the IR");
            }
            let plain = notes.iter().filter(|note| note.range.is_none());
            source.write(&mut out, severity, range, message, plain.map(|note| &*note.message));
            for note in notes {
                if let Some(range) = &note.range {
                    source.write(&mut out, Severity::Note, range, &note.message, [].into_iter());
                }
            }
        }
        out
    }
}

struct Source<'a> {
    file: &'a str,
    text: &'a [u8],
    line_starts: Vec<usize>,
}

impl Source<'_> {
    /// The first line is ours, in the form that scripts and editors read.
    fn write<'a>(
        &self,
        out: &mut String,
        severity: Severity,
        range: &Range<usize>,
        message: &str,
        notes: impl Iterator<Item = &'a str>,
    ) {
        let start = range.start.clamp(self.line_starts[0], self.text.len());
        let line = self.line_starts.partition_point(|&line_start| line_start <= start);
        let column = start - self.line_starts[line - 1];
        let (file, message) = (self.file, printable_lines(message));
        let _ = writeln!(out, "{file}:{line}:{}: {severity}: {message}", column + 1);

        let (shown, marked) = excerpt(&self.text[start - column..], column, range.len());
        let snippet = Snippet::source(&shown).line_start(line).fold(false);
        let group = Group::with_level(Level::ERROR)
            .element(snippet.annotation(AnnotationKind::Primary.span(marked)))
            .elements(notes.map(|note| Level::NOTE.message(printable_lines(note))));
        // The excerpt is cut already. A tab is drawn four columns wide.
        let renderer = Renderer::plain().term_width(10 * CONTEXT_BYTES);
        let _ = writeln!(out, "{}", renderer.render(&[group]));
    }
}

/// What to show of the line at the start of `text`, and where in that the `length` bytes from
/// `column` are. Only the surroundings are read, as one huge line may have many errors.
fn excerpt(text: &[u8], column: usize, length: usize) -> (String, Range<usize>) {
    let after = &text[column..text.len().min(column + CONTEXT_BYTES)];
    let line_end = memchr::memchr2(b'\n', b'\r', after);
    let after = &after[..line_end.unwrap_or(after.len())];
    let (marked, rest) = after.split_at(after[..length.min(after.len())].trim_ascii_end().len());

    let mut shown = String::from(if column > CONTEXT_BYTES { "..." } else { "" });
    shown += &printable(&text[column.saturating_sub(CONTEXT_BYTES)..column]);
    let start = shown.len();
    shown += &printable(marked);
    let end = shown.len();
    shown += &printable(rest);
    if line_end.is_none() && text.len() > column + CONTEXT_BYTES {
        shown += "...";
    }
    (shown, start..end)
}

fn printable_lines(message: &str) -> String {
    message.lines().map(|line| printable(line.as_bytes())).collect::<Vec<_>>().join("\n")
}

/// The user's text with nothing in it that a terminal would obey.
fn printable(bytes: &[u8]) -> String {
    let visible =
        |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    String::from_utf8_lossy(bytes).chars().map(visible).collect()
}
