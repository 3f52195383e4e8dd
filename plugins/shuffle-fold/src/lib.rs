//! `shuffle-fold`: removes `shufflevector`s, or moves them to where fewer of them run.
//!
//! The patterns end because each one removes a shuffle or an operand, or makes a shuffle read a
//! value that is defined earlier in reverse postorder, or moves one to its users' block.

mod lanes;
mod local;
mod merges;

use phiral_ll::prelude::*;
use phiral_sdk::{HandleMap, Ir, Op, Pass, Patterns, Value};

phiral_sdk::register!(
    Pass::on_functions("shuffle-fold", "Folds vector shuffles, also through selects and phis", run)
        .for_dialect("ll")
);

fn run(ir: &mut Ir, function: Op) {
    let body = ir.body(function);
    let is_shuffle = |op: Op| ir.view::<ShuffleOp>(op).is_some();
    if !ir.blocks(body).flat_map(|block| ir.ops(block)).any(is_shuffle) {
        return;
    }
    let mut order = HandleMap::default();
    for (block, position) in ir.reverse_postorder(body).into_iter().zip(0..) {
        order.insert(block, position);
    }
    // A chain of shuffles collapses fastest from its start, and a chain of selects from its end.
    local_folds().apply(ir, function);
    local_folds()
        .with("pushed into a select", merges::push_into_select)
        .with("pushed into a phi", |rw, shuffle| merges::push_into_phi(rw, shuffle, &order))
        .with("sunk to its users", local::sink)
        .bottom_up()
        .apply(ir, function);
}

fn local_folds<'a>() -> Patterns<'a> {
    Patterns::new()
        .with("constant or identity", local::simplify)
        .with("unread operand dropped", local::drop_unread_operand)
        .with("shuffle of a shuffle", local::combine)
}

const MOST_USERS: usize = 8;

/// Whether all users of `value` pass `test`. Each of them may ask, so a crowd counts as failing.
fn has_few_users_all(ir: &Ir, value: Value, test: impl Fn(Op) -> bool) -> bool {
    let mut users = ir.users(value);
    let first_pass = users.by_ref().take(MOST_USERS).all(test);
    let is_crowded = first_pass && users.next().is_some();
    if is_crowded && let Some(op) = ir.defining_op(value) {
        let message =
            format_args!("no fold counts on this op going away: the limit is {MOST_USERS} users");
        ir.remark(op, message);
    }
    first_pass && !is_crowded
}
