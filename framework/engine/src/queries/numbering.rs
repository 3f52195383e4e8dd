//! The final names of fresh symbols, given in the order of their definitions in the module.

use phiral_ir::{Body, Services};
use phiral_sdk::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::{all_items, declared};
use super::lookup::Lookup;
use crate::db::Db;
use crate::fresh::variant;
use crate::version::{Item, Plan, Unit, Version};

fn final_names(db: &dyn Db, version: Version) -> &FxHashMap<Symbol, Symbol> {
    final_names_query(db, version.plan, version.stages)
}

#[salsa::tracked(returns(ref))]
fn final_names_query(db: &dyn Db, plan: Plan, stages: usize) -> FxHashMap<Symbol, Symbol> {
    let version = Version { plan, stages };
    let (fresh, lookup, base) = (&db.constants().fresh, Lookup::new(db, version), version.base(db));
    let mut keys = if base.stages == 0 { Vec::new() } else { db.module(base).fresh.clone() };
    for item in all_items(db, version).iter() {
        if let &Item::Ops { unit: Unit::Declared { stages, place }, .. } = item
            && stages == version.stages
        {
            let symbols = declared(db, version)[&place].iter().copied().map(Symbol::of_summary);
            keys.extend(symbols.flatten().map(|symbol| place.key(symbol)));
        }
    }
    let mut taken: FxHashSet<Symbol> = keys.iter().map(|key| key.leaf()).collect();
    let (mut names, mut next_numbers) = (FxHashMap::default(), FxHashMap::default());
    for key in keys {
        let Some(like) = fresh.request(key.leaf()).map(|request| request.like) else { continue };
        let is_free = |name: Symbol| {
            let key = key.table().map_or(name, |table| name.inside(table));
            !taken.contains(&name) && lookup.symbol(key).is_none()
        };
        let first_number = || match like.number() {
            Some(_) => db.controls().highest_numbers(db).get(&like.space()).map_or(0, |it| it + 1),
            None => 0,
        };
        let family = if like.number().is_some() { variant(like, 0) } else { like };
        let next: &mut u32 = next_numbers.entry(family).or_insert_with(first_number);
        let candidate = |number: u32| if number == 0 { family } else { variant(like, number) };
        while !is_free(candidate(*next)) {
            *next += 1;
        }
        taken.insert(candidate(*next));
        names.insert(key.leaf(), candidate(*next));
    }
    names
}

/// The fresh symbols that `unit` defines or names.
#[salsa::tracked(returns(ref))]
pub(crate) fn fresh_symbols_in(db: &dyn Db, version: Version, unit: Unit) -> Vec<Symbol> {
    if db.ahead(version, unit).is_some() {
        return Vec::new();
    }
    let body = db.body(version, unit);
    db.constants().fresh.among(&body, &body.ops_in(Body::TOP).collect::<Vec<_>>())
}

/// Each of those with its final name.
#[salsa::tracked(returns(ref))]
pub(super) fn renaming(db: &dyn Db, version: Version, unit: Unit) -> Vec<(Symbol, Symbol)> {
    let named = |&symbol: &Symbol| Some((symbol, *final_names(db, version).get(&symbol)?));
    fresh_symbols_in(db, version, unit).iter().filter_map(named).collect()
}
