//! Folding one op: by its dialect's folder, or else by evaluating it on constants.

use phiral_views::interfaces::Constants;
use phiral_views::{Ir, Op, Value};

/// Replaces the used results of `op` that fold, and erases it if that leaves it dead. Returns
/// whether any did.
pub fn fold_op(ir: &mut Ir, op: Op) -> bool {
    let has_folded = match *ir.results(op) {
        ref results if !results.iter().any(|&result| ir.is_used(result)) => false,
        [result] => fold_to_value(ir, op, result) || evaluate(ir, op),
        _ => evaluate(ir, op),
    };
    if has_folded {
        ir.erase_if_dead(op);
    }
    has_folded
}

fn fold_to_value(ir: &mut Ir, op: Op, result: Value) -> bool {
    let folded = ir.fold(op).filter(|&value| value != result);
    folded.map(|value| ir.replace_uses(result, value)).is_some()
}

fn evaluate(ir: &mut Ir, op: Op) -> bool {
    // An op without operands would only be replaced by its like.
    if ir.operands(op).is_empty() || ir.is_phi(op) {
        return false;
    }
    let Some(dialect) = ir.op_interface::<dyn Constants>(op) else { return false };
    let constants = dialect.evaluate(ir, op, ir.constant_operands(op));
    let mut has_folded = false;
    for (index, constant) in constants.into_iter().enumerate() {
        if let Some(constant) = constant
            && let Some(&result) = ir.results(op).get(index).filter(|&&it| ir.is_used(it))
            && let ty = ir.type_of(result)
            && let Some(value) = dialect.materialize(ir, op, ty, constant)
        {
            ir.replace_uses(result, value);
            has_folded = true;
        }
    }
    has_folded
}
