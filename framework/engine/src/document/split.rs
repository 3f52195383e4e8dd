//! Splitting the text into entities, again only around an edit.

use std::ops::Range;
use std::sync::Arc;

use phiral_sdk::Piece;
use rustc_hash::FxHashMap;
use salsa::Setter;

use super::{Document, Placed};
use crate::db::{Db, Entity, EntitySource};
use crate::encoding::text_start;
use crate::queries::read::outline;

/// A format may look to the end of the next entity, and an edit at its start touches that end.
const ENTITIES_OF_LOOKAHEAD: usize = 2;

/// The lengths of the longest common prefix and, after it, the longest common suffix.
pub(super) fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const STRIDE: usize = 1024;
    let same = |(left, right): &(&[u8], &[u8])| left == right;
    let mut prefix =
        old.chunks_exact(STRIDE).zip(new.chunks_exact(STRIDE)).take_while(same).count() * STRIDE;
    prefix +=
        old[prefix..].iter().zip(&new[prefix..]).take_while(|(left, right)| left == right).count();
    let (old, new) = (&old[prefix..], &new[prefix..]);
    let mut suffix =
        old.rchunks_exact(STRIDE).zip(new.rchunks_exact(STRIDE)).take_while(same).count() * STRIDE;
    let (old, new) = (old.iter().rev().skip(suffix), new.iter().rev().skip(suffix));
    suffix += old.zip(new).take_while(|(left, right)| left == right).count();
    (prefix, suffix)
}

impl Document {
    /// Mends the entities after the bytes `replaced` of the old text became `inserted` new ones.
    pub(super) fn split_again(&mut self, replaced: Range<usize>, inserted: usize) {
        let (stale, pieces) = self.measure(&replaced, inserted);
        let is_first_text = self.current.entities.is_empty();
        let entities = Arc::make_mut(&mut self.current.entities);
        for later in &mut entities[stale.end..] {
            later.start = later.start - replaced.len() + inserted;
        }
        let old = entities[stale.clone()].to_vec();
        let (kept, gone) = self.match_texts(old, &pieces);

        // A changed entity takes the place of one that is gone, so that salsa can compare its
        // results with the old ones: usually it is the same function.
        let mut successors = gone.iter().map(|placed| placed.entity);
        let mut fresh = Vec::new();
        let mut placed = Vec::with_capacity(pieces.len());
        for (&(start, piece), kept) in pieces.iter().zip(kept) {
            placed.push(kept.map(|kept| Placed { start, ..kept }).unwrap_or_else(|| {
                let entity = self.set_entity(successors.next(), start, piece, is_first_text);
                fresh.push((placed.len(), entity));
                let Piece { length, kind, has_body } = piece;
                Placed { entity, start, length, kind, has_body, symbols: Arc::default() }
            }));
        }
        for entity in successors {
            entity.set_source(&mut self.current.db).to(EntitySource::default());
            self.spare_entities.push(entity);
        }

        let outlines = self.workers.map(&self.db, &fresh, |db, &(_, entity)| outline(db, entity));
        fresh
            .iter()
            .zip(outlines)
            .for_each(|(&(index, _), symbols)| placed[index].symbols = symbols);
        let added: Vec<Placed> = fresh.iter().map(|&(index, _)| placed[index].clone()).collect();
        Arc::make_mut(&mut self.current.entities).splice(stale, placed);
        self.symbols.update(&mut self.current, &gone, &added);
    }

    /// The entities that the edit makes stale, and the pieces that replace them, with their starts.
    fn measure(
        &self,
        replaced: &Range<usize>,
        inserted: usize,
    ) -> (Range<usize>, Vec<(usize, Piece)>) {
        let (text, entities) = (self.text(), self.entities.as_slice());
        let kind_before =
            |index: usize| index.checked_sub(1).map_or(0, |before| entities[before].kind);
        let touched = entities.partition_point(|placed| placed.range().end <= replaced.start);
        let first = touched.saturating_sub(ENTITIES_OF_LOOKAHEAD);
        let mut position = if first == 0 { text_start(text) } else { entities[first].start };
        let (mut kind, mut pieces) = (kind_before(first), Vec::new());
        while position < text.len() {
            if let Some(past_edit) = position.checked_sub(replaced.start + inserted)
                && let Ok(next) = entities
                    .binary_search_by_key(&(replaced.end + past_edit), |placed| placed.start)
                && kind_before(next) == kind
            {
                return (first..next, pieces);
            }
            let piece = self.db.constants().format.split(&text[position..], kind);
            pieces.push((position, piece));
            (position, kind) = (position + piece.length, piece.kind);
        }
        (first..entities.len(), pieces)
    }

    /// For each piece an old entity with the same text, and the old entities that are left over.
    fn match_texts(
        &self,
        old: Vec<Placed>,
        pieces: &[(usize, Piece)],
    ) -> (Vec<Option<Placed>>, Vec<Placed>) {
        let mut by_text: FxHashMap<(&[u8], u32, bool), Vec<usize>> = FxHashMap::default();
        for (index, placed) in old.iter().enumerate().rev() {
            let text = placed.entity.source(&self.db).text();
            by_text.entry((text, placed.kind, placed.has_body)).or_default().push(index);
        }
        let mut old: Vec<Option<Placed>> = old.into_iter().map(Some).collect();
        let same_text = |&(start, piece): &(usize, Piece)| {
            let key = (&self.text()[start..][..piece.length], piece.kind, piece.has_body);
            old[by_text.get_mut(&key)?.pop()?].take()
        };
        (pieces.iter().map(same_text).collect(), old.into_iter().flatten().collect())
    }

    /// The first text is shared. Later entities copy theirs, or each would pin a whole version.
    fn set_entity(
        &mut self,
        successor: Option<Entity>,
        start: usize,
        piece: Piece,
        is_first_text: bool,
    ) -> Entity {
        let Piece { length, kind, has_body } = piece;
        let (buffer, range) = match is_first_text {
            true => (Arc::clone(&self.current.text), start..start + length),
            false => (Arc::new(self.text()[start..][..length].to_vec()), 0..length),
        };
        let source = EntitySource { buffer, range, kind, has_body };
        let Some(entity) = successor.or_else(|| self.spare_entities.pop()) else {
            return Entity::new(&self.current.db, source);
        };
        entity.set_source(&mut self.current.db).to(source);
        entity
    }
}
