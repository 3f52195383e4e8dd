//! Takes a read out of a natural loop if only its last result is wanted, or none.
//!
//! ```text
//! loop { call @f; %v = load %p }; use %v   =>   loop { call @f }; %v = load %p; use %v
//! ```

use std::iter::successors;

use phiral_sdk::memory::{AliasAnalysis, Location, Memory, Rounds};
use phiral_sdk::{Block, InsertPoint, Ir, Loop, Loops, Op, Region, Traits, Use};

use crate::mobility::{Mobility, mobility};

/// How many ops a read is moved past.
const MOST_OPS: usize = 64;

/// Returns how many reads left a loop.
pub(crate) fn sink(ir: &mut Ir, region: Region, alias: &AliasAnalysis) -> usize {
    let (loops, mut sunk) = (ir.loops(region), 0);
    for of in loops.iter() {
        let ops: Vec<Op> = loops.own_blocks(of).iter().flat_map(|&block| ir.ops(block)).collect();
        for op in ops.into_iter().rev() {
            let is_read = !ir.is_erased(op)
                && !ir.declared_traits(op).contains(Traits::PURE)
                && mobility(ir, op, alias) == Some(Mobility::Read);
            if is_read && ir.is_dead(op) {
                ir.erase_if_dead(op);
                sunk += 1;
            } else if is_read && move_to_exit(ir, &loops, of, op, alias).is_some() {
                sunk += 1;
            }
        }
    }
    sunk
}

/// The exit must follow the read's own block alone, and come before every use.
fn move_to_exit(
    ir: &mut Ir,
    loops: &Loops,
    of: Loop,
    read: Op,
    alias: &AliasAnalysis,
) -> Option<()> {
    let (block, &[result]) = (ir.block_of(read)?, ir.results(read)) else { return None };
    let is_own_exit = |&to: &Block| !loops.contains(of, to) && ir.predecessors(to).nth(1).is_none();
    let exit = ir.successors(block).iter().take(2).copied().find(is_own_exit)?;
    let tree = ir.dominators(ir.region_of(block)?);
    let is_closing = |op: Op| ir.is_phi(op) && ir.block_of(op) == Some(exit);
    let is_after = |site: Use| {
        is_closing(site.op) || ir.use_block(site).is_some_and(|it| tree.dominates(exit, it))
    };
    let before = ir.op_interface::<dyn Memory>(read)?.first_free_op(ir, exit)?;
    let is_first = ir.previous_op(before).is_none_or(|previous| ir.is_phi(previous));
    let mut passed = successors(ir.next_op(read), |&op| ir.next_op(op));
    let is_harmless =
        |op| !alias.touches(ir, op).writes || !alias.may_clobber(ir, op, read, Rounds::Same);
    // A release lets another thread change or free what was read before it.
    let publishes = |op| {
        let behavior = alias.behavior(ir, op);
        let is_private = |it: &Location| alias.is_private(ir, it, op);
        behavior.may_free
            && (alias.behavior(ir, read).shared.reads
                || !alias.locations(ir, read).iter().all(is_private))
    };
    let can_move = is_first
        && ir.uses(result).filter(|site| !ir.is_debug(site.op)).all(is_after)
        && passed.by_ref().take(MOST_OPS).all(|op| is_harmless(op) && !publishes(op));
    if !can_move {
        return None;
    } else if passed.next().is_some() {
        ir.remark(read, format_args!("this read is not sunk: the limit is {MOST_OPS} ops to pass"));
        return None;
    }
    // A debug op inside the loop keeps the original, and so loses its value when that is erased.
    let sites: Vec<Use> = ir.uses(result).filter(|&site| is_after(site)).collect();
    let (closing, others): (Vec<Use>, Vec<Use>) =
        sites.into_iter().partition(|it| is_closing(it.op));
    let copy = ir.clone_op(read, InsertPoint::Before(before));
    let value = ir.result(copy);
    ir.name_after(value, result, ".last");
    others.into_iter().for_each(|site| ir.set_use(site, value));
    closing.into_iter().for_each(|site| ir.replace(site.op, value));
    ir.erase(read);
    Some(())
}
