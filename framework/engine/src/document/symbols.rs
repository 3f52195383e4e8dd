//! Keeps each symbol's slot true of the entities.
//!
//! Invariant: a slot holds the first definition in the text, or the last of a redefinable symbol,
//! whatever edits led there.

use std::sync::Arc;

use phiral_sdk::{Attr, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Setter;

use super::{Placed, Snapshot};
use crate::Diagnostic;
use crate::db::{Database, Db, Entity};
use crate::diagnostic::absolute;

type Winner = Option<(Attr, Entity)>;

/// How many definitions each symbol has.
#[derive(Default)]
pub(super) struct Census {
    /// By the handle of a symbol.
    counts: Vec<u32>,
    repeated: FxHashSet<Symbol>,
}

fn index(symbol: Symbol) -> usize {
    symbol.as_attr().raw() as usize
}

impl Census {
    /// `current` already holds the entities `added`, and no longer those that are `gone`.
    pub(super) fn update(&mut self, current: &mut Snapshot, gone: &[Placed], added: &[Placed]) {
        let mut winners: FxHashMap<Symbol, Winner> = FxHashMap::default();
        let symbols = added.iter().flat_map(|placed| placed.symbols.iter());
        make_room(
            &mut self.counts,
            symbols.map(|defined| index(defined.symbol)).max().unwrap_or(0),
        );
        for defined in gone.iter().flat_map(|placed| placed.symbols.iter()) {
            self.counts[index(defined.symbol)] -= 1;
            winners.insert(defined.symbol, None);
        }
        for placed in added {
            for defined in placed.symbols.iter() {
                let count = &mut self.counts[index(defined.symbol)];
                *count += 1;
                if *count > 1 {
                    self.repeated.insert(defined.symbol);
                } else if defined.new_slot.is_none() {
                    winners.insert(defined.symbol, Some((defined.summary, placed.entity)));
                }
            }
        }
        add_slots(&mut current.db, added);
        current.redefinitions = Arc::new(self.settle_repeats(&current.entities, &mut winners));
        for (symbol, winner) in winners {
            set_slot(&mut current.db, symbol, winner);
        }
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
        winners.extend(self.repeated.iter().map(|&symbol| (symbol, None)));
        let mut places = FxHashMap::default();
        for placed in entities {
            for defined in
                placed.symbols.iter().filter(|defined| self.repeated.contains(&defined.symbol))
            {
                let winner = winners.entry(defined.symbol).or_default();
                let place = absolute(defined.span, &placed.range());
                let first = places.entry(defined.symbol).or_insert_with(|| place.clone());
                if winner.is_none() || defined.is_redefinable {
                    *winner = Some((defined.summary, placed.entity));
                } else {
                    let message = format!("`{}` is defined twice", defined.symbol);
                    let error = Diagnostic::error(place, message);
                    errors.push(error.with_note(Some(first.clone()), "first defined here"));
                }
            }
        }
        self.repeated.retain(|&symbol| self.counts[index(symbol)] > 1);
        errors
    }
}

fn make_room<T: Default + Clone>(table: &mut Vec<T>, index: usize) {
    table.resize(table.len().max(index + 1), T::default());
}

fn add_slots(db: &mut Database, added: &[Placed]) {
    let definitions = added.iter().flat_map(|placed| placed.symbols.iter());
    let slots = definitions.filter_map(|defined| Some((index(defined.symbol), defined.new_slot?)));
    if let Some(highest) = slots.clone().map(|(index, _)| index).max() {
        let (controls, count) = (db.controls(), db.controls().new_symbols(db));
        controls.set_new_symbols(db).to(count + 1);
        let table = Arc::make_mut(&mut db.slots);
        make_room(table, highest);
        slots.for_each(|(index, slot)| table[index] = Some(slot));
    }
}

fn set_slot(db: &mut Database, symbol: Symbol, winner: Winner) {
    let (Some(slot), (summary, owner)) = (db.slot(symbol), winner.unzip()) else { return };
    if slot.summary(db) != summary {
        slot.set_summary(db).to(summary);
    }
    if slot.owner(db) != owner {
        slot.set_owner(db).to(owner);
    }
}
