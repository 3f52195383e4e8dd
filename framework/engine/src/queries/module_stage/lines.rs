//! The line and the column of each span of a joined module, for a pass that asks.

use phiral_sdk::{Name, Span};
use rustc_hash::FxHashMap;

use super::join::Stretch;
use crate::db::Db;
use crate::entity::Entity;
use crate::version::Item;

/// For each stretch and each later line of it: its offset, its line, and its column.
pub(super) struct Lines(Vec<(u32, u32, u32)>);

/// Each later line of `text`, by its offset.
fn line_starts(text: &[u8]) -> impl Iterator<Item = u32> {
    memchr::memchr_iter(b'\n', text).map(|newline| newline as u32 + 1)
}

impl Lines {
    pub(super) fn of(db: &dyn Db, first_line: u32, stretches: &[Stretch]) -> Self {
        let (mut starts, mut at) = (FxHashMap::<Entity, (u32, u32)>::default(), (first_line, 1));
        for item in db.controls().items(db).iter() {
            let (Item::Ops { unit, .. } | Item::Begin { unit, .. } | Item::End { unit, .. }) = item;
            let Some(entity) = unit.entity() else { continue };
            let source = entity.source(db);
            let (beginning, end) = source.text().split_at(source.length);
            let text = if let Item::End { .. } = item { end } else { beginning };
            starts.entry(entity).or_insert(at);
            let moved = |(line, _), start| (line + 1, text.len() as u32 - start + 1);
            at = line_starts(text).fold((at.0, at.1 + text.len() as u32), moved);
        }
        let mut lines = Vec::new();
        for &Stretch { start, entity, .. } in stretches {
            let (line, column) = entity.and_then(|it| starts.get(&it).copied()).unwrap_or((0, 0));
            lines.push((start, line, column));
            let later = entity.into_iter().flat_map(|it| line_starts(it.source(db).text()));
            lines.extend(later.zip(line + 1..).map(|(offset, line)| (start + offset, line, 1)));
        }
        Self(lines)
    }

    pub(super) fn position(&self, file: Name, span: Span) -> Option<(Name, u32, u32)> {
        let (start, line, column) =
            self.0[self.0.partition_point(|it| it.0 <= span.start).checked_sub(1)?];
        (line > 0).then(|| (file, line, column + span.start - start))
    }
}
