//! `mve-gather-scatter`: turns `llvm.masked.gather` and `llvm.masked.scatter` into MVE's intrinsics.
//!
//! First, arithmetic on a loop's offsets moves into a counter of their own (`push_out`). Then each
//! access takes the best form that fits (`form`), and becomes that form's intrinsic (`emit`).
//! Blocks and edges never change.

mod access;
mod address;
mod counter;
mod emit;
mod form;
mod incrementing;
mod lanes;
mod leftovers;
mod push_out;
mod recurrence;
mod target;

use phiral_sdk::{Ir, Op, Pass};

use access::Access;
use incrementing::Incrementing;
use leftovers::Leftovers;

phiral_sdk::register!(
    Pass::on_functions(
        "mve-gather-scatter",
        "Lowers masked gathers and scatters to Arm MVE's intrinsics",
        run,
    )
    .for_dialect("ll")
);

fn run(ir: &mut Ir, function: Op) {
    if !target::has_mve(ir, function) {
        return;
    }
    let body = ir.body(function);
    let blocks = ir.reverse_postorder(body);
    let ops: Vec<Op> = blocks.iter().flat_map(|&block| ir.ops(block)).collect();
    let calls: Vec<Op> = ops.iter().copied().filter(|&op| Access::of(ir, op).is_some()).collect();
    if calls.is_empty() {
        return;
    }
    let (dominators, loops) = (ir.dominators(body), ir.loops(body));
    let mut leftovers = Leftovers::default();
    push_out::run(ir, &loops, &ops, &calls, &mut leftovers);
    leftovers.sweep(ir, &loops);

    let mut incrementing = Incrementing::new(ir, &dominators, &loops, &calls);
    for &call in &calls {
        // Read it only now: lowering an earlier gather may have replaced one of its operands.
        let Some(access) = Access::of(ir, call) else { continue };
        match form::choose(ir, &access, &mut incrementing, &mut leftovers) {
            Ok(form) => {
                ir.count(form.statistic(), 1);
                emit::replace(ir, &access, form, &mut leftovers);
            }
            Err(reason) => {
                ir.count("accesses left generic", 1);
                ir.remark(call, format_args!("this access stays generic: {reason}"));
            }
        }
    }
    leftovers.sweep(ir, &loops);
}
