//! A pass that reads the call graph.

use phiral_sdk::{CallGraph, Ir, Op, Pass, register};

// ANCHOR: pass
/// Warns of each function that may come to call itself.
fn run(ir: &mut Ir) {
    let graph = CallGraph::new(ir);
    for group in graph.bottom_up() {
        let names_itself = |&function: &Op| graph.callees(function).any(|it| it == function);
        if group.len() > 1 || group.iter().any(names_itself) {
            let message = format!("this is recursive, in a group of {}", group.len());
            group.into_iter().for_each(|function| ir.warning(function, &message));
        }
    }
}

register!(Pass::on_symbols("find-recursion", "Warns of recursive functions", run));
// ANCHOR_END: pass
