//! One small pass for each of the larger edits.

use phiral_ll::prelude::*;
use phiral_ll::{add_constructor, clone_function, wrap_in_if};
use phiral_ll_loops::{LoopNest, clone_loop, simplify};
use phiral_sdk::control_flow::split_edge;
use phiral_sdk::{Ir, Op, Pass, Symbol, register};

// ANCHOR: if
/// Makes a division by zero give zero.
fn guard_divisions(ir: &mut Ir, function: Op) {
    for op in ir.walk(function) {
        if ir.opcode(op) == Some(Opcode::UDiv) && !ir.type_of(ir.result(op)).is_vector() {
            let (divisor, ty) = (ir.operand(op, 1), ir.type_of(ir.result(op)));
            let zero = ir.zero(ty);
            let is_safe = ir.before(op).icmp(IntPredicate::Ne, divisor, zero);
            wrap_in_if(ir, op, is_safe, Some(zero));
        }
    }
}
// ANCHOR_END: if

// ANCHOR: edges
/// Prints which way each branch goes.
fn trace_branches(ir: &mut Ir, function: Op) {
    let puts = types::function(types::i32(), &[types::ptr()], false);
    for (edge, position) in split_forks(ir, function) {
        let mut rw = ir.before_terminator(edge);
        let text = rw.c_string(format!("took edge {position}"));
        rw.call_function("puts", puts, &[text]);
    }
}

/// Gives each edge of each fork a block of its own, in any dialect.
fn split_forks(ir: &mut Ir, function: Op) -> Vec<(phiral_sdk::Block, usize)> {
    let mut edges = Vec::new();
    for op in ir.walk(function) {
        let count = if ir.is_phi(op) { 0 } else { ir.block_refs(op).len() };
        for position in (0..count).filter(|_| count > 1) {
            edges.extend(split_edge(ir, op, position).map(|edge| (edge, position)));
        }
    }
    edges
}
// ANCHOR_END: edges

// ANCHOR: loop
/// Gives the first loop a second version, which the global `fast` selects.
fn version_loop(ir: &mut Ir, function: Op) -> Option<()> {
    simplify(ir, ir.body(function));
    let nest = LoopNest::new(ir, ir.body(function));
    let first = nest.loops().iter().next()?;
    let mut rw = ir.before_terminator(nest.preheader(first)?);
    let flag = rw.external_global("fast", types::i1());
    let is_fast = rw.load(types::i1(), flag, 1);
    clone_loop(ir, &nest, first, is_fast).map(drop)
}
// ANCHOR_END: loop

// ANCHOR: module
/// Also runs the function that `name=` gives before `main`.
fn run_early(ir: &mut Ir) -> Option<()> {
    let name = Symbol::new(ir.option("name")?);
    let function = ir.ops(ir.top()).find(|&op| ir.symbol_of(op) == Some(name))?;
    let early = ir.fresh_symbol(Symbol::new("early"));
    clone_function(ir, ir.view(function)?, early)?;
    add_constructor(ir, early, 101);
    Some(())
}
// ANCHOR_END: module

/// Inlines only the first call, however large its callee.
fn inline_first(ir: &mut Ir, function: Op) {
    let first = ir.walk(function).into_iter().find(|&op| ir.view::<CallOp>(op).is_some());
    first.and_then(|call| phiral_sdk::inline_call(ir, call));
}

register!(Pass::on_functions("inline-first", "Inlines one call", inline_first));
register!(Pass::on_functions("guard-divisions", "Makes udiv by 0 give 0", guard_divisions));
register!(Pass::on_functions("trace-branches", "Prints each edge taken", trace_branches));
register!(Pass::on_functions("split-forks", "Splits edges", |ir, it| _ = split_forks(ir, it)));
register!(Pass::on_functions("version-loop", "Clones a loop", |ir, it| _ = version_loop(ir, it)));
register!(
    Pass::on_module("run-early", "Adds a constructor", |ir| _ = run_early(ir)).options(&["name"])
);
