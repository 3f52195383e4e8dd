//! `dce`: erases every op and block argument that no effect depends on, in any dialect.
//!
//! All is presumed dead until something live reads it, so dead cycles go too. Control flow stays
//! as it is: no block and no edge is removed.

mod liveness;

use phiral_sdk::{Block, HandleSet, Ir, Op, Pass};

use liveness::{Liveness, forwarded_operands};

phiral_sdk::register!(Pass::on_functions("dce", "Erases code that no effect depends on", run));

fn run(ir: &mut Ir, function: Op) {
    let liveness = Liveness::of(ir, function);
    let dead: Vec<Op> = liveness.dead_ops().collect();
    // Users go first, so a debug op can be re-expressed through each link of a dead chain.
    for &op in dead.iter().rev() {
        ir.erase(op);
    }
    ir.count("ops erased", dead.len());
    remove_dead_arguments(ir, &liveness);
}

fn remove_dead_arguments(ir: &mut Ir, liveness: &Liveness) {
    let has_dead = |&block: &Block| ir.arguments(block).iter().any(|&v| liveness.is_dead(v));
    let blocks: Vec<Block> = liveness.merge_blocks().filter(has_dead).collect();
    let mut trimmed = HandleSet::default();
    for &block in &blocks {
        for branch in ir.block_uses(block).map(|site| site.op).collect::<Vec<_>>() {
            if trimmed.insert(branch) {
                drop_dead_operands(ir, branch, liveness);
            }
        }
    }
    for block in blocks {
        for index in (0..ir.arguments(block).len()).rev() {
            if liveness.is_dead(ir.arguments(block)[index]) {
                ir.remove_argument(block, index);
                ir.count("block arguments removed", 1);
            }
        }
    }
}

fn drop_dead_operands(ir: &mut Ir, branch: Op, liveness: &Liveness) {
    let kept: Vec<_> = forwarded_operands(ir, branch)
        .filter(|&(_, argument)| !argument.is_some_and(|argument| liveness.is_dead(argument)))
        .map(|(operand, _)| operand)
        .collect();
    ir.set_operands(branch, &kept);
}
