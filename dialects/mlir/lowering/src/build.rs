//! Shorthands for the ops that several lowerings build.

use phiral_mlir::arith::{CmpiOp, ConstantOp, IntPredicate, SelectOp};
use phiral_mlir::scf::{ForOp, YieldOp};
use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Block, InsertPoint, Ir, Op, OpSpec, Region, Rewriter, Type, Value};

/// The constant of type `ty` that has `element` everywhere.
pub(crate) fn filled(rw: &mut Rewriter<'_>, ty: Type, element: Attr) -> Value {
    let splat = ty.as_shaped().and_then(|_| Dense::new(ty, &[element]));
    ConstantOp::build(rw, splat.map_or(element, Attr::from)).result(rw)
}

pub(crate) fn integer(rw: &mut Rewriter<'_>, ty: Type, number: i64) -> Value {
    filled(rw, ty, Attr::integer(number, ty.element_or_self()))
}

pub(crate) fn index(rw: &mut Rewriter<'_>, number: i64) -> Value {
    integer(rw, Type::index(), number)
}

/// An op whose result has the type of its first operand.
pub(crate) fn compute(rw: &mut Rewriter<'_>, name: &str, operands: &[Value]) -> Value {
    let types = [rw.type_of(operands[0])];
    rw.create_value(OpSpec::new(name).operands(operands).results(&types))
}

pub(crate) fn compare(rw: &mut Rewriter<'_>, predicate: IntPredicate, a: Value, b: Value) -> Value {
    CmpiOp::build(rw, a, b, predicate).result(rw)
}

pub(crate) fn select(rw: &mut Rewriter<'_>, condition: Value, a: Value, b: Value) -> Value {
    SelectOp::build(rw, condition, a, b).result(rw)
}

pub(crate) fn block_with(ir: &mut Ir, region: Region, types: &[Type]) -> (Block, Vec<Value>) {
    let block = ir.append_block(region);
    (block, types.iter().map(|&ty| ir.add_argument(block, ty)).collect())
}

/// The ops of `block` but its terminator move to where `rw` builds, with `values` for its arguments.
/// Gives that terminator.
pub(crate) fn unwrap_block(rw: &mut Rewriter<'_>, block: Block, values: &[Value]) -> Option<Op> {
    for (argument, &value) in rw.arguments(block).to_vec().into_iter().zip(values) {
        rw.replace_uses(argument, value);
    }
    let (end, point) = (rw.last_op(block)?, rw.point());
    while let Some(op) = rw.first_op(block).filter(|&op| op != end) {
        rw.move_op(op, point);
    }
    Some(end)
}

/// A nest of `scf.for`, one for each lower bound, upper bound and step. `body` gets the counters and
/// the carried values, and gives the next. `rw` must build before an op.
pub(crate) fn loop_nest(
    rw: &mut Rewriter<'_>,
    bounds: &[[Value; 3]],
    inits: &[Value],
    body: impl FnOnce(&mut Rewriter<'_>, &[Value], &[Value]) -> Option<Vec<Value>>,
) -> Option<Vec<Value>> {
    let (outside, mut counters, mut carried) = (rw.point(), Vec::new(), inits.to_vec());
    let mut loops = Vec::new();
    for &[lower, upper, step] in bounds {
        let new = ForOp::build(rw, lower, upper, step, &carried);
        let (region, types) = (new.body(rw), rw.types_of(&[&[lower], &carried[..]].concat()));
        let (block, arguments) = block_with(rw, region, &types);
        counters.push(arguments[0]);
        carried = arguments[1..].to_vec();
        rw.move_to(InsertPoint::End(block));
        loops.push((new, block));
    }
    carried = body(rw, &counters, &carried)?;
    for (finished, block) in loops.into_iter().rev() {
        rw.move_to(InsertPoint::End(block));
        YieldOp::build(rw, &carried);
        carried = finished.outputs(rw).to_vec();
    }
    rw.move_to(outside);
    Some(carried)
}
