//! `fold`: runs each op's folder until nothing changes, and erases what that leaves dead.

use phiral_sdk::{Ir, Op, Pass, Patterns};

phiral_sdk::register!(Pass::on_containers(
    "fold",
    "Folds constants and identities, in any dialect",
    run
));

fn run(ir: &mut Ir, function: Op) {
    Patterns::new().apply(ir, function);
}
