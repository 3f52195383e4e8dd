//! Copies the statements of an unedited function from its source, where that saves printing them.
//!
//! Invariant: this never shows. A statement is copied only if an earlier one of its
//! [form](crate::form) was printed and came out as its own source, and if no local gets a new name.

use std::ops::Range;

use phiral_sdk::{Block, Op, Span};

use super::Printer;
use crate::form::{ByForm, Form};

/// By form, how far the printer indents it; none if it spells it otherwise than the source does.
pub(super) type Indents = ByForm<Option<u8>>;

/// The line of `source` that holds `span`, if that has nothing else but `indent` spaces.
#[inline(always)]
fn line_of(source: &[u8], span: Span, indent: u8) -> Option<Range<usize>> {
    let line = (span.start as usize).checked_sub(indent.into())?..span.end as usize + 1;
    let text = source.get(line.clone())?;
    matches!(
        (indent, text),
        (2, [b' ', b' ', .., b'\n']) | (4, [b' ', b' ', b' ', b' ', .., b'\n'])
    )
    .then_some(line)
}

impl Printer<'_> {
    /// Prints the ops of `block`, which was read from `source`, by `print` where it must.
    #[inline(always)]
    pub(super) fn copy_ops(
        &mut self,
        indents: &mut Indents,
        source: &[u8],
        block: Block,
        mut print: impl FnMut(&mut Self, Op),
    ) {
        let (ir, mut lines) = (self.ir, 0..0);
        for op in ir.ops(block) {
            let form = ir.form(op);
            let known = form.and_then(|form| indents.get(form).copied());
            let line = known.flatten().and_then(|indent| line_of(source, ir.span(op), indent));
            if let Some(line) = line.as_ref().filter(|line| line.start == lines.end) {
                lines.end = line.end;
                continue;
            }
            let is_copied = line.is_some();
            self.out
                .extend_from_slice(&source[std::mem::replace(&mut lines, line.unwrap_or(0..0))]);
            match form.filter(|_| known.is_none()) {
                Some(form) => self.compare_with_source(indents, source, op, form),
                None if !is_copied => print(self, op),
                None => {}
            }
        }
        self.out.extend_from_slice(&source[lines]);
    }

    #[inline(never)]
    fn compare_with_source(&mut self, indents: &mut Indents, source: &[u8], op: Op, form: Form) {
        let (start, span) = (self.out.len(), self.ir.span(op));
        self.statement(op);
        let (line, written) =
            (&self.out[start..], source.get(span.start as usize..span.end as usize));
        let is_same = !self.is_odd && line.trim_ascii_start().strip_suffix(b"\n") == written;
        indents.insert(form, is_same.then(|| (line.len() - line.trim_ascii_start().len()) as u8));
        self.report_oddity(op);
    }
}
