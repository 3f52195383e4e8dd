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
use crate::entity::{Entity, Slot, Summary};
use crate::workers::Workers;

type Winner = Option<(Summary, Entity)>;

/// How many definitions each symbol has.
#[derive(Default)]
pub(super) struct DefinitionCounts {
    /// By the handle of a symbol's name from the root.
    counts: Vec<u32>,
    repeated: FxHashSet<Symbol>,
}

fn index(symbol: Symbol) -> usize {
    symbol.as_attr().raw() as usize
}

impl DefinitionCounts {
    /// `entities` already has those that are `added`, and no longer those that are `gone`. Returns
    /// an error for each definition too many in the whole file.
    pub(super) fn update(
        &mut self,
        (db, workers): (&mut Database, &Workers),
        entities: &[Placed],
        gone: &[Placed],
        added: &[Placed],
    ) -> Vec<Diagnostic> {
        let mut winners: FxHashMap<Symbol, Winner> = FxHashMap::default();
        for (key, _) in gone.iter().flat_map(Placed::symbols) {
            self.counts[index(key)] -= 1;
            winners.insert(key, None);
        }
        // Slots are made on every thread, since a file may have very many.
        let new_slots = workers.map(db, added, |db, placed| {
            let lacking = placed.symbols().filter(|&(key, _)| db.slot(key).is_none());
            let new = |summary| Slot::new(db, Some(summary), Some(placed.entity));
            lacking.map(|(key, defined)| (index(key), new(defined.summary))).collect::<Vec<_>>()
        });
        for placed in added {
            for (key, defined) in placed.symbols() {
                let count = grown_to(&mut self.counts, index(key));
                *count += 1;
                if *count > 1 {
                    self.repeated.insert(key);
                } else if db.slot(key).is_some() {
                    winners.insert(key, Some((defined.summary, placed.entity)));
                }
            }
        }
        add_slots(db, &new_slots);
        let errors = self.settle_repeats(entities, &mut winners);
        winners.into_iter().for_each(|(key, winner)| set_slot(db, key, winner));
        let has_numbers = |it: &Placed| it.outline.iter().any(|it| !it.highest_numbers.is_empty());
        if gone.iter().chain(added).any(has_numbers) {
            set_highest_numbers(db, entities);
        }
        errors
    }

    /// Finds the definition that counts of each symbol that has, or just had, several.
    fn settle_repeats(
        &mut self,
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
        self.repeated.retain(|&key| self.counts[index(key)] > 1);
        errors
    }
}

fn grown_to<T: Default + Clone>(table: &mut Vec<T>, index: usize) -> &mut T {
    if table.len() <= index {
        table.resize(index + 1, T::default());
    }
    &mut table[index]
}

fn add_slots(db: &mut Database, slots: &[Vec<(usize, Slot)>]) {
    if slots.iter().any(|slots| !slots.is_empty()) {
        let (controls, count) = (db.controls(), db.controls().new_symbols(db));
        controls.set_new_symbols(db).to(count + 1);
        let table = Arc::make_mut(&mut db.slots);
        slots.iter().flatten().for_each(|&(index, slot)| *grown_to(table, index) = Some(slot));
    }
}

fn set_slot(db: &mut Database, key: Symbol, winner: Winner) {
    let (Some(slot), (summary, owner)) = (db.slot(key), winner.unzip()) else { return };
    if slot.summary(db) != summary {
        slot.set_summary(db).to(summary);
    }
    if slot.owner(db) != owner {
        slot.set_owner(db).to(owner);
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
