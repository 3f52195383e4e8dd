//! A module pass.

use phiral_sdk::{Ir, Op, Pass, Symbol, register};

// ANCHOR: pass
/// Erases the function that `name=` gives. If something still uses it, the verifier says so.
fn run(ir: &mut Ir) {
    let unwanted = ir.option("name").map(Symbol::new);
    let is_unwanted = |&op: &Op| unwanted.is_some() && ir.symbol_of(op) == unwanted;
    let found = ir.ops(ir.top()).find(is_unwanted);
    if let Some(function) = found {
        ir.erase(function);
    }
}

register!(Pass::on_module("strip", "Erases one function", run).options(&["name"]));
// ANCHOR_END: pass
