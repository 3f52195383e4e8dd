//! A second version of a loop.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, Ir, Loop, Mapping, Op, RegionCopy, Value};
use rustc_hash::FxHashSet;

use crate::{LoopNest, close};

/// Copies a loop, and has its preheader enter the copy if `condition` is true. A poison condition
/// is undefined behaviour, as in any branch. `nest` no longer holds afterwards.
///
/// It declines if the loop has no preheader, or an op that must not be duplicated.
pub fn clone_loop(ir: &mut Ir, nest: &LoopNest, of: Loop, condition: Value) -> Option<Mapping> {
    let (preheader, loops) = (nest.preheader(of)?, nest.loops());
    let (header, mut blocks) = (loops.header(of), loops.blocks(of).to_vec());
    if !blocks.iter().all(|&block| ir.ops(block).all(|op| can_duplicate(ir, op, block))) {
        return None;
    }
    close(ir, nest);
    blocks.sort_by_cached_key(|&block| nest.dominators().position(block));
    let mut mapping = Mapping::default();
    RegionCopy::of_blocks(ir, &blocks).paste(ir, nest.region(), Some(header), &mut mapping);

    for phi in ir.phis(header).collect::<Vec<_>>() {
        let initial = ir.incoming_from(phi, preheader)?;
        ir.add_incoming(*mapping.ops.get(phi)?, initial, preheader);
    }
    let mut seen = FxHashSet::default();
    for &(_, exit) in nest.exit_edges(of).iter().filter(|edge| seen.insert(edge.1)) {
        for phi in ir.phis(exit).collect::<Vec<_>>() {
            for (value, from) in ir.incomings(phi).collect::<Vec<_>>() {
                if let Some(&from) = mapping.blocks.get(from) {
                    ir.add_incoming(phi, *mapping.values.get(value).unwrap_or(&value), from);
                }
            }
        }
    }
    let jump = ir.last_op(preheader)?;
    ir.before(jump).cond_br(condition, *mapping.blocks.get(header)?, header);
    ir.erase(jump);
    Some(mapping)
}

fn can_duplicate(ir: &Ir, op: Op, block: Block) -> bool {
    let is_pinned =
        |call: CallOp| call.is_convergent(ir) || call.has_function_attr(ir, "noduplicate");
    !matches!(ir.opcode(op), Some(Opcode::IndirectBr | Opcode::CallBr))
        && !ir.view(op).is_some_and(is_pinned)
        && ir.results(op).iter().all(|&result| ir.can_merge(result, block))
}
