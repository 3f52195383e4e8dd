//! Erasing ops and debug information, and making constant operands plain.

use phiral_sdk::{Ir, Op, Role, Traits, name};

use crate::stand_in::bypass;
use crate::{Choice, all_ops, is_definition, rules};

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

/// Definition by definition, since a location needs the description of its function.
pub(crate) fn drop_debug_info(ir: &mut Ir, choice: &Choice) {
    let is_part = |&op: &Op| {
        !ir.has(op, Traits::SYMBOL_TABLE)
            && ir.symbol_of(op).is_some_and(|it| it.space() == name!("@"))
    };
    for definition in choice.among(ir, all_ops(ir).filter(is_part)) {
        rules(ir, definition).drop_debug_info(ir, definition);
        for op in ir.walk(definition) {
            if ir.is_debug(op) {
                ir.erase(op);
                continue;
            }
            for field in ir.attrs(op).to_vec() {
                if ir.attr_role(op, field.name) == Role::Location {
                    ir.remove_attr(op, field.name);
                }
            }
        }
    }
}

pub(crate) fn simplify_constants(ir: &mut Ir, choice: &Choice) {
    let mut parts = Vec::new();
    for op in all_ops(ir) {
        for (index, &operand) in ir.operands(op).iter().enumerate() {
            let Some(old) = ir.as_constant(operand) else { continue };
            let plain = rules(ir, op).plain_constant(ir, op, index).filter(|&plain| plain != old);
            parts.extend(plain.map(|plain| (op, index, ir.type_of(operand), plain)));
        }
    }
    for (op, index, ty, plain) in choice.among(ir, parts) {
        let value = ir.constant(ty, plain);
        ir.set_operand(op, index, value);
    }
}
