//! [`Placed`]: an entity, where it now stands.

use std::ops::Range;
use std::sync::Arc;

use phiral_ir::Finding;
use phiral_sdk::{Name, Part, Span, Symbol};
use salsa::Setter;

use crate::database::Database;
use crate::diagnostic::{Diagnostic, absolute};
use crate::entity::{Entity, EntitySource, Place};
use crate::queries::source::{Defined, Outline};

#[derive(Clone)]
pub(crate) struct Placed {
    pub(crate) entity: Entity,
    pub(crate) start: usize,
    pub(crate) length: usize,
    pub(super) kind: u32,
    pub(crate) has_body: bool,
    pub(crate) part: Part,
    /// Where the container ends that this begins.
    pub(crate) end: Option<Range<usize>>,
    pub(crate) place: Place,
    pub(super) is_root: bool,
    /// None until its text has been looked at.
    pub(super) outline: Option<Arc<Outline>>,
    /// Whether the slots know of its symbols.
    pub(super) is_counted: bool,
}

impl Placed {
    /// `entity` at `start`, with nothing known of it yet.
    pub(super) fn new(db: &Database, entity: Entity, start: usize) -> Self {
        let &EntitySource { length, kind, has_body, part, .. } = entity.source(db);
        let (place, (end, is_root, outline, is_counted)) = (entity.place(db), Default::default());
        Self {
            entity,
            start,
            length,
            kind,
            has_body,
            part,
            end,
            place,
            is_root,
            outline,
            is_counted,
        }
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.start + self.length
    }

    /// From its start to the end of all that is in it.
    pub(crate) fn extent(&self) -> Range<usize> {
        self.start..self.end.as_ref().map_or(self.start + self.length, |end| end.end)
    }

    /// Its symbols, each after its name from the root. The root has none.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = (Symbol, &Defined)> + Clone {
        let outline = self.outline.iter().filter(|_| !self.is_root);
        outline.flat_map(|it| &it.symbols).map(|defined| (self.place.key(defined.symbol), defined))
    }

    /// `span` from the start of this entity in the file, where a container's contents come between
    /// its beginning and its end.
    fn spread(&self, span: Span) -> Span {
        let gap = self.end.as_ref().map_or(0, |end| end.start - self.range().end) as u32;
        let moved = |at: u32, is_past: bool| if is_past { at.saturating_add(gap) } else { at };
        let length = self.length as u32;
        Span {
            start: moved(span.start, span.start >= length),
            end: moved(span.end, span.end > length),
        }
    }

    /// Where a span of this entity is in the text.
    pub(crate) fn range_of(&self, span: Span) -> Range<usize> {
        absolute(self.spread(span), &self.extent())
    }

    pub(crate) fn diagnose(&self, finding: &Finding) -> Diagnostic {
        let mut finding = Finding { span: self.spread(finding.span), ..finding.clone() };
        finding.notes.iter_mut().for_each(|(span, _)| *span = span.map(|it| self.spread(it)));
        Diagnostic::new(&finding, &self.extent())
    }
}

/// Tells each entity the file, line and column at which it starts.
pub(super) fn record_starts(
    db: &mut Database,
    text: &[u8],
    entities: &[Placed],
    (file, mut line): (&str, usize),
) {
    let mut line_start = 0;
    for placed in entities {
        let start = Some(Name::new(format!("{file}:{line}:{}", placed.start - line_start + 1)));
        if placed.entity.start(db) != start {
            placed.entity.set_start(db).to(start);
        }
        for newline in placed.range().filter(|&at| text[at] == b'\n') {
            (line, line_start) = (line + 1, newline + 1);
        }
    }
}
