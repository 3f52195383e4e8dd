//! Erasing ops, and their attributes.

use phiral_sdk::interfaces::Call;
use phiral_sdk::{AttrKind, Field, Ir, Op, SYM_NAME, Traits};

use crate::stand_in::bypass;
use crate::{Choice, all_ops, is_definition};

pub(crate) fn erase(ir: &mut Ir, choice: &Choice) {
    let steers =
        |op: Op| ir.has(op, Traits::TERMINATOR) || !ir.block_refs(op).is_empty() && !ir.is_phi(op);
    let parts = all_ops(ir).filter(|&op| !is_definition(ir, op) && !steers(op));
    // Readers go first, so that most results need no stand-in.
    for op in choice.among(ir, parts).into_iter().rev() {
        if !ir.is_erased(op) && bypass(ir, op) {
            ir.erase(op);
        }
    }
}

pub(crate) fn remove_attributes(ir: &mut Ir, choice: &Choice) {
    // A dictionary of properties, or a list that lays out operands, may follow rules that only a
    // target's own tools know.
    let may_go = |&(op, field): &(Op, Field)| match field.value.kind() {
        AttrKind::Dict(_) => false,
        AttrKind::List(_) => is_definition(ir, op) || ir.op_interface::<dyn Call>(op).is_some(),
        _ => field.name != SYM_NAME.get(),
    };
    let of = |op: Op| ir.attrs(op).iter().map(move |&field| (op, field));
    let parts = all_ops(ir).flat_map(of).filter(may_go).map(|(op, field)| (op, field.name));
    for (op, name) in choice.among(ir, parts) {
        ir.remove_attr(op, name);
    }
}
