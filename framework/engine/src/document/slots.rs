//! Keeps each symbol's slot true of the entities.
//!
//! Invariant: a slot holds the first definition in the text, or the last of a redefinable symbol,
//! whatever edits led there.

use std::sync::Arc;

use phiral_sdk::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Setter;

use super::placed::Placed;
use crate::database::Database;
use crate::db::Db;
use crate::diagnostic::Diagnostic;
use crate::entity::{Entity, Slot, Stamp, Summary};
use crate::workers::Workers;

type Winner = Option<(Summary, Entity)>;

/// The symbols that have several definitions.
#[derive(Default)]
pub(super) struct Repeats {
    repeated: FxHashSet<Symbol>,
}

impl Repeats {
    /// `entities` already has those that are `added`, and no longer those that are `gone`. Returns
    /// an error for each definition too many in the whole file.
    pub(super) fn update(
        &mut self,
        (db, workers): (&mut Database, &Workers),
        entities: &[Placed],
        gone: &[Placed],
        added: &[Placed],
    ) -> Vec<Diagnostic> {
        let mut stamps = new_stamps(db, workers, added).into_iter().flatten();
        let (slots, mut winners) = (Arc::make_mut(&mut db.slots), FxHashMap::default());
        for (key, _) in gone.iter().flat_map(Placed::symbols) {
            slots.get_mut(key).expect("a symbol keeps its slot").count -= 1;
            winners.insert(key, None);
        }
        let mut has_new = false;
        slots.reserve(added.iter().flat_map(Placed::symbols).map(|(key, _)| key));
        for placed in added {
            for (key, defined) in placed.symbols() {
                let winner = Some((defined.summary, placed.entity));
                let Some(slot) = slots.get_mut(key) else {
                    slots.add(key, Slot { winner, count: 1, stamp: stamps.next() });
                    has_new = true;
                    continue;
                };
                slot.count += 1;
                if slot.count > 1 {
                    self.repeated.insert(key);
                } else {
                    winners.insert(key, winner);
                }
            }
        }
        let errors = self.settle_repeats(entities, &mut winners);
        self.repeated.retain(|&key| slots.get(key).is_some_and(|slot| slot.count > 1));
        if has_new || !db.constants().keeps_ir {
            db.controls().set_symbols(db).to(crate::stamp::fresh());
        }
        winners.into_iter().for_each(|(key, winner)| set_slot(db, key, winner));
        let has_numbers = |it: &Placed| it.outline.iter().any(|it| !it.highest_numbers.is_empty());
        if gone.iter().chain(added).any(has_numbers) {
            set_highest_numbers(db, entities);
        }
        errors
    }

    /// Finds the definition that counts of each symbol that has, or just had, several.
    fn settle_repeats(
        &self,
        entities: &[Placed],
        winners: &mut FxHashMap<Symbol, Winner>,
    ) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        if self.repeated.is_empty() {
            return errors;
        }
        winners.extend(self.repeated.iter().map(|&key| (key, None)));
        let mut places = FxHashMap::default();
        for placed in entities {
            for (key, defined) in placed.symbols().filter(|(key, _)| self.repeated.contains(key)) {
                let (winner, place) =
                    (winners.entry(key).or_default(), placed.range_of(defined.span));
                let first = places.entry(key).or_insert_with(|| place.clone());
                if winner.is_none() || defined.is_redefinable {
                    *winner = Some((defined.summary, placed.entity));
                } else {
                    let error =
                        Diagnostic::error(place, format!("`{}` is defined twice", defined.symbol));
                    errors.push(error.with_note(Some(first.clone()), "first defined here"));
                }
            }
        }

        errors
    }
}

/// Enough for the symbols that have no slot yet. All threads make them, since a file may have very many.
fn new_stamps(db: &Database, workers: &Workers, added: &[Placed]) -> Vec<Vec<Stamp>> {
    let stamps = |db: &Database, placed: &Placed| {
        let lacking = placed.symbols().filter(|&(key, _)| db.slots.get(key).is_none());
        lacking.map(|_| Stamp::new(db, (), ())).collect()
    };
    if db.constants().keeps_ir { workers.map(db, added, stamps) } else { Vec::new() }
}

fn set_slot(db: &mut Database, key: Symbol, winner: Winner) {
    let Some(slot) = Arc::make_mut(&mut db.slots).get_mut(key) else { return };
    let (was, is) = (std::mem::replace(&mut slot.winner, winner).unzip(), winner.unzip());
    let Some(stamp) = slot.stamp else { return };
    if was.0 != is.0 {
        stamp.set_summary(db).to(());
    }
    if was.1 != is.1 {
        stamp.set_owner(db).to(());
    }
}

fn set_highest_numbers(db: &mut Database, entities: &[Placed]) {
    let mut highest = FxHashMap::default();
    for &(space, number) in
        entities.iter().flat_map(|it| &it.outline).flat_map(|it| &it.highest_numbers)
    {
        highest.entry(space).and_modify(|most| *most = number.max(*most)).or_insert(number);
    }
    let controls = db.controls();
    if *controls.highest_numbers(db) != highest {
        controls.set_highest_numbers(db).to(highest);
    }
}
