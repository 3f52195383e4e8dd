//! Lists of values: their types, and replacing them.

use phiral_sdk::{Block, Ir, Op, Type, Value};

/// `(i32, f32)`, for a message.
pub(crate) fn describe_types(ir: &Ir, types: &[Type]) -> String {
    let each: Vec<&str> = types.iter().map(|&ty| ir.describe_type(ty)).collect();
    format!("({})", each.join(", "))
}

/// Replaces each result of `op`, and erases it.
pub(crate) fn replace_results(ir: &mut Ir, op: impl Into<Op>, values: Vec<Value>) {
    let op = op.into();
    for (result, value) in ir.results(op).to_vec().into_iter().zip(values) {
        ir.replace_uses(result, value);
    }
    ir.erase(op);
}

/// The ops of `block`, and all inside them.
pub(crate) fn ops_within(ir: &Ir, block: Block) -> Vec<Op> {
    ir.ops(block).flat_map(|op| [op].into_iter().chain(ir.walk(op))).collect()
}

/// Makes the ops within `block` take the `i1` called `condition` to be `truth`, if any uses it.
/// The constant goes just before `before`.
pub(crate) fn assume_within(
    ir: &mut Ir,
    block: Block,
    condition: Value,
    truth: bool,
    before: Op,
) -> Option<()> {
    if ir.uses(condition).nth(1).is_none() || ir.constant_value(condition).is_some() {
        return None;
    }
    let mut users = ops_within(ir, block);
    users.retain(|&op| op != before && ir.operands(op).contains(&condition));
    users.first()?;
    let known = super::bool_constant(ir, before, truth)?;
    for user in users {
        let decided = |&value: &Value| if value == condition { known } else { value };
        let operands: Vec<Value> = ir.operands(user).iter().map(decided).collect();
        ir.set_operands(user, &operands);
    }
    Some(())
}
