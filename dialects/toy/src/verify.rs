//! The rules that declarations cannot state.

use phiral_sdk::{Ir, Op, OpView, Region, Type, Value};

use crate::{CallOp, ConstantOp, ForOp, FuncOp, IfOp, ReturnOp, YieldOp, wrapped};

fn types(ir: &Ir, values: &[Value]) -> Vec<Type> {
    values.iter().map(|&value| ir.type_of(value)).collect()
}

fn expect(ir: &Ir, op: impl Into<Op>, what: &str, values: &[Value], wanted: &[Type]) {
    let show = |types: &[Type]| {
        types.iter().map(|&ty| ir.describe_type(ty)).collect::<Vec<_>>().join(", ")
    };
    let found = types(ir, values);
    if found != wanted {
        ir.error(op, format_args!("{what} must be ({}), not ({})", show(wanted), show(&found)));
    }
}

/// A region is one block that takes `taken`, and ends in an `End` with operands of `given`.
fn region<End: OpView>(ir: &Ir, op: Op, region: Region, taken: &[Type], given: &[Type]) {
    let block = ir.entry_block(region).filter(|&entry| ir.next_block(entry).is_none());
    let Some((block, end)) = block.and_then(|b| Some((b, ir.view::<End>(ir.last_op(b)?)?))) else {
        let (name, end) = (ir.op_name(op), End::names()[0]);
        return ir
            .error(op, format_args!("a region of `{name}` is one block that ends in `{end}`"));
    };
    expect(ir, op, "the arguments of its region", ir.arguments(block), taken);
    expect(ir, end, "its operands", ir.operands(end.op()), given);
}

pub(crate) fn constant(ir: &Ir, op: ConstantOp) {
    let ty = ir.type_of(op.result(ir));
    if op.value(ir).as_int().is_none_or(|number| wrapped(number, ty) != number) {
        ir.error(op, format_args!("the value must be a signed `{}`", ir.describe_type(ty)));
    }
}

pub(crate) fn if_else(ir: &Ir, op: IfOp) {
    let outputs = types(ir, op.outputs(ir));
    region::<YieldOp>(ir, op.op(), op.then(ir), &[], &outputs);
    if ir.entry_block(op.otherwise(ir)).is_some() {
        region::<YieldOp>(ir, op.op(), op.otherwise(ir), &[], &outputs);
    } else if !outputs.is_empty() {
        ir.error(op, "a `toy.if` with results needs an `else`");
    }
}

// ANCHOR: for
pub(crate) fn for_loop(ir: &Ir, op: ForOp) {
    let carried = types(ir, op.initial(ir));
    let taken = [&[ir.type_of(op.lower(ir))], &carried[..]].concat();
    expect(ir, op, "its results", op.outputs(ir), &carried);
    region::<YieldOp>(ir, op.op(), op.body(ir), &taken, &carried);
}
// ANCHOR_END: for

pub(crate) fn func(ir: &Ir, op: FuncOp) {
    match op.signature(ir) {
        Some((inputs, results @ ([] | [_]))) if op.sym_name(ir).as_bytes().is_some() => {
            region::<ReturnOp>(ir, op.op(), op.body(ir), inputs, results);
        }
        _ => ir.error(op, "a function needs a name, and a function type with at most one result"),
    }
}

// ANCHOR: call
pub(crate) fn call(ir: &Ir, op: CallOp) {
    let signature = || {
        let callee = ir.symbol(op.callee(ir).as_symbol()?)?;
        let ty = callee.field("function_type").filter(|_| callee.head() == Some(FuncOp::name()))?;
        ir.resolve_aliases(ty)?.as_type()?.as_function()
    };
    let Some((inputs, results)) = signature() else {
        return ir.error(op, "the callee is not a `toy.func` of this file's outermost module");
    };
    expect(ir, op, "its arguments", op.arguments(ir), inputs);
    expect(ir, op, "its results", op.outputs(ir), results);
}
// ANCHOR_END: call
