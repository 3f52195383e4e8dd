//! `lcssa`: passes each value that leaves a loop through a phi in an exit block.

use phiral_ll_loops::LoopNest;
use phiral_sdk::{Ir, Op, Pass};

phiral_sdk::register!(
    Pass::on_functions("lcssa", "Passes each value that leaves a loop through a phi", run)
        .for_dialect("ll")
);

fn run(ir: &mut Ir, function: Op) {
    let body = ir.body(function);
    if phiral_ll_loops::may_have_loops(ir, body) {
        let added = phiral_ll_loops::close(ir, &LoopNest::new(ir, body));
        ir.count("phis added", added);
    }
}
