//! Keeps each symbol's slot true of the entities.
//!
//! Invariant: a slot holds the first definition in the text, or the last of a redefinable symbol,
//! whatever edits led there.

use std::sync::Arc;

use phiral_ir::{Finding, Severity};
use phiral_sdk::{Attr, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Setter;

use super::{Placed, Snapshot};
use crate::Diagnostic;
use crate::db::{Database, Db, Entity, Slot};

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
        for defined in gone.iter().flat_map(|placed| placed.symbols.iter()) {
            self.counts[index(defined.symbol)] -= 1;
            winners.insert(defined.symbol, None);
        }
        let mut new_slots = Vec::new();
        for placed in added {
            for defined in placed.symbols.iter() {
                let count = grown(&mut self.counts, index(defined.symbol));
                *count += 1;
                if *count > 1 {
                    self.repeated.insert(defined.symbol);
                } else if current.db.slot(defined.symbol).is_some() {
                    winners.insert(defined.symbol, Some((defined.summary, placed.entity)));
                } else {
                    let slot = Slot::new(&current.db, Some(defined.summary), Some(placed.entity));
                    new_slots.push((defined.symbol, slot));
                }
            }
        }
        add_slots(&mut current.db, new_slots);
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
        for placed in entities {
            for defined in
                placed.symbols.iter().filter(|defined| self.repeated.contains(&defined.symbol))
            {
                let winner = winners.entry(defined.symbol).or_default();
                if winner.is_none() || defined.is_redefinable {
                    *winner = Some((defined.summary, placed.entity));
                } else {
                    let message = format!("`{}` is defined twice", defined.symbol);
                    let finding =
                        Finding { severity: Severity::Error, span: defined.span, message };
                    errors.push(Diagnostic::new(&finding, &placed.range()));
                }
            }
        }
        self.repeated.retain(|&symbol| self.counts[index(symbol)] > 1);
        errors
    }
}

fn grown<T: Default + Clone>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize(index + index / 4 + 1, T::default());
    }
    &mut table[index]
}

fn add_slots(db: &mut Database, slots: Vec<(Symbol, Slot)>) {
    if !slots.is_empty() {
        let (controls, count) = (db.controls(), db.controls().new_symbols(db));
        controls.set_new_symbols(db).to(count + 1);
        let table = Arc::make_mut(&mut db.slots);
        slots.into_iter().for_each(|(symbol, slot)| *grown(table, index(symbol)) = Some(slot));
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
