//! `mem2reg`: turns stack slots that are only loaded and stored into SSA values.
//!
//! Slots are promoted one at a time, each at the cost of its own accesses and merge points. A slot
//! whose address was kept in a promoted one gets another chance in the next round.

mod any_dialect;
mod arguments;
mod debug;
mod flow;
mod promote;
mod simplify;
mod slot;

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Pass};

use promote::Promoter;
use slot::Slot;

phiral_sdk::register!(Pass::on_functions("mem2reg", "Turns stack slots into SSA values", run));

fn run(ir: &mut Ir, function: Op) {
    match ir.op_name(function).dialect() {
        "ll" => promote_allocas(ir, function),
        _ => any_dialect::run(ir, function),
    }
}

/// LLVM IR has rules of its own, for debug records, lifetime markers and `undef`.
fn promote_allocas(ir: &mut Ir, function: Op) {
    let body = ir.body(function);
    let Some(entry) = ir.entry_block(body) else { return };
    let mut candidates: Vec<AllocaOp> = ir.ops(entry).filter_map(|op| ir.view(op)).collect();
    let (mut promoter, mut slot) = (Promoter::new(body, entry), Slot::default());
    let (mut promoted, mut phis_added) = (0, 0);
    while !candidates.is_empty() {
        for alloca in candidates {
            if slot.survey(ir, alloca) {
                promoter.promote(ir, alloca, &slot);
                promoted += 1;
            }
        }
        let round = promoter.finish_round(ir);
        phis_added += round.phis.len() - simplify::simplify_phis(ir, body, &round.phis);
        flow::fill_dead_edges(ir, &round.dead_edges);
        candidates = round.uncovered;
    }
    ir.count("slots promoted", promoted);
    ir.count("phis added", phis_added);
}
