//! Keeps kill flags true: a register that is read in a new place may outlive its marked last read.

use phiral_mir::{Flags, Instruction, clear_kills};
use phiral_sdk::{DominatorTree, HandleSet, Ir, Op, Use, Value};

pub(crate) fn repair(ir: &mut Ir, dominators: &DominatorTree, new_readers: &[Op]) {
    let (mut seen, mut stale) = (HandleSet::default(), Vec::new());
    for &value in new_readers.iter().flat_map(|&reader| ir.operands(reader)) {
        if seen.insert(value) && has_stale_kill(ir, dominators, value) {
            stale.push(value);
        }
    }
    stale.into_iter().for_each(|value| clear_kills(ir, value));
}

/// A kill is surely true if every other read comes before it on all paths.
fn has_stale_kill(ir: &Ir, dominators: &DominatorTree, value: Value) -> bool {
    let kills = |&op: &Op| {
        let mut reads = ir.view::<Instruction>(op).into_iter().flat_map(|at| at.registers(ir));
        !ir.is_phi(op)
            && reads.any(|read| read.value() == Some(value) && read.flags.contains(Flags::KILLED))
    };
    let comes_before =
        |site: Use, killer: Op| match (ir.is_phi(site.op), ir.use_block(site), ir.block_of(killer))
        {
            (true, Some(from), Some(block)) => from != block && dominators.dominates(from, block),
            _ => {
                site.op == killer
                    || ir.is_debug(site.op)
                    || dominators.op_dominates(ir, site.op, killer)
            }
        };
    ir.users(value)
        .filter(kills)
        .any(|killer| !ir.uses(value).all(|site| comes_before(site, killer)))
}
