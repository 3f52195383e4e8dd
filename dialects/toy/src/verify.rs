//! The rules that declarations cannot state.

use phiral_sdk::{Ir, Op, Type, Value};

use crate::{CallOp, ConstantOp, FuncOp, IfOp, sized};

fn expect(ir: &Ir, op: impl Into<Op>, what: &str, values: &[Value], wanted: &[Type]) {
    let show = |types: &[Type]| {
        types.iter().map(|&ty| ir.describe_type(ty)).collect::<Vec<_>>().join(", ")
    };
    let found = ir.types_of(values);
    if found != wanted {
        ir.error(op, format_args!("{what} must be ({}), not ({})", show(wanted), show(&found)));
    }
}

pub(crate) fn constant(ir: &Ir, op: ConstantOp) {
    let ty = ir.type_of(op.result(ir));
    let is_typed_alike = op.value(ir).as_typed().is_none_or(|(_, own)| own == ty);
    if !is_typed_alike
        || op.number(ir).is_none_or(|number| sized(number, ty).to_i64() != Some(number))
    {
        ir.error(op, format_args!("the value must be a signed `{}`", ir.describe_type(ty)));
    }
}

pub(crate) fn if_else(ir: &Ir, op: IfOp) {
    if ir.entry_block(op.otherwise(ir)).is_none() && !op.outputs(ir).is_empty() {
        ir.error(op, "a `toy.if` with results needs an `else`");
    }
}

pub(crate) fn func(ir: &Ir, op: FuncOp) {
    if op.signature(ir).is_some_and(|(_, results)| results.len() > 1) {
        ir.error(op, "a function has at most one result");
    }
}

pub(crate) fn call(ir: &Ir, op: CallOp) {
    let signature = || {
        let callee = ir.symbol(op.callee(ir).as_symbol()?)?;
        let ty = callee.field("function_type").filter(|_| callee.head() == Some(FuncOp::name()))?;
        ty.as_type()?.as_function()
    };
    let Some((inputs, results)) = signature() else {
        return ir.error(op, "the callee is not a `toy.func`");
    };
    expect(ir, op, "its arguments", op.arguments(ir), inputs);
    expect(ir, op, "its results", op.outputs(ir), results);
}
