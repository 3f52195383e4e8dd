//! Erasing what a module defines. One that something else still names stays.

use phiral_sdk::{HandleSet, Ir, Op, Symbol, Traits};
use rustc_hash::FxHashMap;

use crate::{Choice, is_definition};

pub(crate) fn erase_functions(ir: &mut Ir, choice: &Choice) {
    erase(ir, choice, true);
}

pub(crate) fn erase_others(ir: &mut Ir, choice: &Choice) {
    erase(ir, choice, false);
}

/// Everything in the file and in its symbol tables, framing too.
fn definitions(ir: &Ir) -> Vec<Op> {
    let (mut all, mut next): (Vec<Op>, _) = (ir.ops(ir.top()).collect(), 0);
    while let Some(&op) = all.get(next) {
        if ir.has(op, Traits::SYMBOL_TABLE) {
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            all.extend(blocks.flat_map(|block| ir.ops(block)));
        }
        next += 1;
    }
    all
}

fn erase(ir: &mut Ir, choice: &Choice, functions: bool) {
    let all = definitions(ir);
    let has_body = |op: Op| ir.regions(op).iter().any(|&region| ir.entry_block(region).is_some());
    let is_part = |&op: &Op| is_definition(ir, op) && has_body(op) == functions;
    let chosen = choice.among(ir, all.iter().copied().filter(is_part));

    let mut is_doomed = HandleSet::default();
    let mut by_name: FxHashMap<Symbol, Vec<Op>> = FxHashMap::default();
    for &op in &chosen {
        is_doomed.insert(op);
        ir.symbol_of(op).into_iter().for_each(|name| by_name.entry(name).or_default().push(op));
    }
    // Names of all tables count alike, which at worst keeps too much until a finer choice.
    let mut kept: Vec<Op> = all.into_iter().filter(|&op| !is_doomed.contains(op)).collect();
    while let Some(op) = kept.pop().filter(|_| !by_name.is_empty()) {
        if ir.has(op, Traits::SYMBOL_TABLE) {
            continue;
        }
        for name in ir.symbols_used_by(op).into_iter().flat_map(Symbol::path) {
            for needed in by_name.remove(&name).unwrap_or_default() {
                is_doomed.remove(needed);
                kept.push(needed);
            }
        }
    }
    for op in chosen.into_iter().rev().filter(|&op| is_doomed.contains(op)) {
        ir.erase(op);
    }
}
