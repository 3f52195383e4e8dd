//! `loop-simplify`: gives each loop a preheader, one latch, and exit blocks of its own.

use phiral_sdk::{Ir, Op, Pass};

phiral_sdk::register!(
    Pass::on_functions(
        "loop-simplify",
        "Gives each loop a preheader, one latch and exits of its own",
        run
    )
    .for_dialect("ll")
);

fn run(ir: &mut Ir, function: Op) {
    let body = ir.body(function);
    if phiral_ll_loops::may_have_loops(ir, body) {
        let added = phiral_ll_loops::simplify(ir, body);
        ir.count("blocks added", added);
    }
}
