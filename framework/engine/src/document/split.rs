//! Splitting the text into entities, again only around an edit.

use std::ops::Range;
use std::sync::Arc;

use phiral_sdk::{Part, Piece};
use rustc_hash::FxHashMap;
use salsa::Setter;

use super::placed::Placed;
use crate::database::Database;
use crate::db::Db;
use crate::encoding::text_start;
use crate::entity::{Entity, EntitySource, Place};
use crate::queries::source::outline;
use crate::workers::Workers;

/// How much of a first text a thread outlines at a time.
const BATCH_BYTES: usize = 48 << 10;
/// An outline skips the bodies, so other text takes so many times as long.
const WEIGHT_WITHOUT_BODY: usize = 8;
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

pub(super) struct Splitter<'a> {
    pub(super) db: &'a mut Database,
    /// The new text.
    pub(super) text: &'a Arc<Vec<u8>>,
    pub(super) entities: &'a mut Vec<Placed>,
    /// Inputs cannot be freed, so those of entities that are gone are used again.
    pub(super) spare: &'a mut Vec<Entity>,
}

impl Splitter<'_> {
    /// Mends the entities after the bytes `replaced` of the old text became `inserted` new ones,
    /// and returns those that are gone.
    pub(super) fn split_again(&mut self, replaced: Range<usize>, inserted: usize) -> Vec<Placed> {
        let (stale, pieces) = self.measure(&replaced, inserted);
        for later in &mut self.entities[stale.end..] {
            later.start = later.start - replaced.len() + inserted;
        }
        let (kept, gone) = self.match_texts(self.entities[stale.clone()].to_vec(), &pieces);

        // A changed entity takes the place of one that is gone, so that salsa can compare its
        // results with the old ones: usually it is the same function.
        let mut successors = gone.iter().map(|placed| placed.entity);
        let mut placed = Vec::with_capacity(pieces.len());
        for (&(start, piece), kept) in pieces.iter().zip(kept) {
            placed.push(match kept {
                Some(kept) => Placed { start, ..kept },
                None => self.place(successors.next(), start, piece),
            });
        }
        for entity in successors {
            entity.set_source(self.db).to(EntitySource::default());
            self.spare.push(entity);
        }
        self.entities.splice(stale, placed);
        gone
    }

    /// The entities that the edit makes stale, and the pieces that replace them, with their starts.
    fn measure(
        &self,
        replaced: &Range<usize>,
        inserted: usize,
    ) -> (Range<usize>, Vec<(usize, Piece)>) {
        let (text, entities) = (self.text.as_slice(), self.entities.as_slice());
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
            let text = &placed.entity.source(self.db).text()[..placed.length];
            by_text.entry((text, placed.kind, placed.has_body)).or_default().push(index);
        }
        let mut old: Vec<Option<Placed>> = old.into_iter().map(Some).collect();
        let same_text = |&(start, piece): &(usize, Piece)| {
            let key = (&self.text[start..][..piece.length], piece.kind, piece.has_body);
            old[by_text.get_mut(&key)?.pop()?].take()
        };
        (pieces.iter().map(same_text).collect(), old.into_iter().flatten().collect())
    }

    /// It copies its text, or each entity would pin a whole version.
    fn place(&mut self, successor: Option<Entity>, start: usize, piece: Piece) -> Placed {
        let buffer = Arc::new(self.text[start..][..piece.length].to_vec());
        let source = source_of(self.db, buffer, 0, piece);
        let entity = match successor.or_else(|| self.spare.pop()) {
            Some(entity) => {
                entity.set_source(self.db).to(source);
                entity
            }
            None => Entity::new(self.db, source, Place::default()),
        };
        Placed::new(self.db, entity, start)
    }
}

fn source_of(db: &Database, buffer: Arc<Vec<u8>>, start: usize, piece: Piece) -> EntitySource {
    let (Piece { length, kind, has_body }, format) = (piece, &db.constants().format);
    EntitySource {
        buffer,
        range: start..start + length,
        length,
        kind,
        has_body,
        part: format.part(kind),
    }
}

/// The entities of a document's first text, which they share. Splitting is serial, so meanwhile
/// the other threads outline those that need no more than their own text, if `may_outline`.
pub(super) fn first_entities(
    (db, workers): (&Database, &Workers),
    text: &Arc<Vec<u8>>,
    may_outline: bool,
) -> Vec<Placed> {
    let split = |db: &Database, hand_over: &mut dyn FnMut(Vec<Placed>)| {
        let (mut start, mut kind, mut batch) = (text_start(text), 0, Vec::<Placed>::new());
        let mut weight = 0;
        while start < text.len() {
            let piece = db.constants().format.split(&text[start..], kind);
            let source = source_of(db, Arc::clone(text), start, piece);
            batch.push(Placed::new(db, Entity::new(db, source, Place::default()), start));
            (start, kind) = (start + piece.length, piece.kind);
            weight += piece.length * if piece.has_body { 1 } else { WEIGHT_WITHOUT_BODY };
            if weight >= BATCH_BYTES || start == text.len() {
                weight = 0;
                hand_over(std::mem::take(&mut batch));
            }
        }
    };
    let outlined = |db: &Database, mut batch: Vec<Placed>| {
        for placed in batch.iter_mut().filter(|placed| may_outline && placed.part == Part::WHOLE) {
            placed.outline = Some(Arc::new(outline(db, placed.entity)));
        }
        batch
    };
    workers.map_as_produced(db, split, outlined).into_iter().flatten().collect()
}
