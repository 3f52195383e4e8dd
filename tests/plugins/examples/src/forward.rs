//! Replaces a load by the value that was last stored there.

// ANCHOR: pass
use phiral_ll::prelude::*;
use phiral_sdk::memory::{Alias, AliasAnalysis, LastWrite, MemorySsa, Rounds};
use phiral_sdk::{Ir, Op, Pass, register};

fn run(ir: &mut Ir, function: Op) {
    let alias = AliasAnalysis::new(function);
    let memory = MemorySsa::new(ir, function, &alias);
    for op in ir.walk(function) {
        if let Some(store) = source_of(ir, op, &alias, &memory) {
            ir.remark(op, format_args!("this reads what `{}` wrote", ir.show(store)));
            let value = store.value(ir);
            ir.replace(op, value);
        }
    }
}

fn source_of(ir: &Ir, op: Op, alias: &AliasAnalysis, memory: &MemorySsa<'_>) -> Option<StoreOp> {
    let load = ir.view::<LoadOp>(op).filter(|load| load.is_simple(ir))?;
    let LastWrite::At(write) = memory.last_write(ir, op)? else { return None };
    let store = ir.view::<StoreOp>(write).filter(|store| store.is_simple(ir))?;
    let (read, written) = (alias.locations(ir, op), alias.locations(ir, write));
    let is_there = match alias.alias(ir, read.first()?, written.first()?, Rounds::Same) {
        Alias::Must => true,
        // Wrong on purpose, for the tutorial to find.
        Alias::May => ir.option("hasty").is_some(),
        Alias::No => false,
    };
    (is_there && ir.type_of(store.value(ir)) == load.result_type(ir)).then_some(store)
}

register!(Pass::on_functions("forward", "Forwards stores", run).options(&["hasty"]));
// ANCHOR_END: pass
