//! Which values may be the inputs of a map.
//!
//! A *symbol* is fixed throughout the function: it is defined at the function's top level, or
//! computed from symbols without effects. A *dimension* may also follow the counters of affine loops.

use std::collections::HashSet;

use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::{Ir, Op, Origin, Region, Traits, Value};

use super::*;
use crate::common::slice::Slice;
use crate::common::{Checked, constant_index, ensure, shaped, size_operand};
use crate::memref;

/// How many values one question may visit, so that a long chain of ops is not quadratic.
const MOST_VISITED: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Dimension,
    Symbol,
}

/// Whether the top level of `region` defines symbols. An op of an unknown dialect may be a function.
fn is_scope(ir: &Ir, region: Region) -> bool {
    ir.owner(region).is_none_or(|owner| {
        ir.declared_traits(owner).intersects(Traits::FUNCTION | Traits::ISOLATED)
            || !ir.has_dialect(ir.op_name(owner).dialect())
    })
}

fn region_around(ir: &Ir, op: Op) -> Option<Region> {
    ir.region_of(ir.block_of(op)?)
}

/// Whether `op` stands where every index is a symbol.
pub(super) fn is_at_top_level(ir: &Ir, op: Op) -> bool {
    region_around(ir, op).is_none_or(|region| is_scope(ir, region))
}

/// Whether `value` is defined at the top level of the scope around `user`, or outside it.
fn is_fixed(ir: &Ir, value: Value, user: Op) -> bool {
    let Some(home) = ir.defining_block(value).and_then(|block| ir.region_of(block)) else {
        return true;
    };
    let around =
        std::iter::successors(region_around(ir, user), |&it| region_around(ir, ir.owner(it)?));
    is_scope(ir, home) || around.take_while(|&region| region != home).any(|it| is_scope(ir, it))
}

pub(super) fn is_counter(ir: &Ir, value: Value) -> bool {
    let Origin::Argument(block) = ir.origin(value) else { return false };
    let owner = ir.region_of(block).and_then(|region| ir.owner(region));
    owner.is_some_and(|owner| {
        ir.view::<ParallelOp>(owner).is_some()
            || ir.view::<ForOp>(owner).is_some() && ir.arguments(block)[0] == value
    })
}

/// Whether `value` may have `role` in a map of `user`. None if that takes too long to find out,
/// or depends on an op whose dialect is not loaded.
pub(super) fn may_be(ir: &Ir, user: Op, value: Value, role: Role) -> Option<bool> {
    let (mut next, mut pending, mut seen) = (Some((value, role)), Vec::new(), HashSet::new());
    while let Some((value, role)) = next {
        let is_plain =
            role == Role::Dimension && is_counter(ir, value) || is_fixed(ir, value, user);
        if !ir.type_of(value).is_index() {
            return Some(false);
        } else if !is_plain && seen.insert((value, role)) {
            let producer = ir.defining_op(value);
            producer.is_none_or(|op| ir.has_dialect(ir.op_name(op).dialect())).then_some(())?;
            let Some(sources) = producer.and_then(|op| sources(ir, user, op, role)) else {
                return Some(false);
            };
            (seen.len() < MOST_VISITED).then_some(())?;
            pending.extend(sources);
        }
        next = pending.pop();
    }
    Some(true)
}

/// What must hold for a result of `op` to have `role`. None if it cannot.
fn sources(ir: &Ir, user: Op, op: Op, role: Role) -> Option<Vec<(Value, Role)>> {
    let all = |role: Role| ir.operands(op).iter().map(|&value| (value, role)).collect();
    match ir.op_name(op).as_str() {
        "affine.apply" | "affine.linearize_index" | "affine.delinearize_index" => Some(all(role)),
        "memref.dim" | "tensor.dim" if is_fixed(ir, ir.operand(op, 0), user) => Some(Vec::new()),
        "memref.dim" => {
            let dimension = constant_index(ir, ir.operand(op, 1))?.try_into().ok()?;
            let size = size_of_view(ir, ir.operand(op, 0), dimension)?;
            Some(size.map(|size| (size, Role::Symbol)).into_iter().collect())
        }
        _ => ir.has(op, Traits::SPECULATABLE).then(|| all(Role::Symbol)),
    }
}

/// For a new memref or view, the operand that gives one size, unless that is static.
fn size_of_view(ir: &Ir, buffer: Value, dimension: usize) -> Option<Option<Value>> {
    let cast = |&it: &Value| Some(ir.producer::<memref::CastOp>(it)?.source(ir));
    let buffer = std::iter::successors(Some(buffer), cast).take(MOST_VISITED).last()?;
    let ty = shaped(ir, buffer);
    Some(if let Some(allocation) = ir.producer::<memref::AllocOp>(buffer) {
        size_operand(ty, allocation.sizes(ir), dimension)
    } else if let Some(view) = ir.producer::<memref::ViewOp>(buffer) {
        size_operand(ty, view.sizes(ir), dimension)
    } else {
        Slice::of(ir, ir.producer::<memref::SubviewOp>(buffer)?).size_operand(ty, dimension)
    })
}

/// The rule for the inputs of a map, of which the first `dimensions` are its dimensions.
pub(super) fn check_inputs(ir: &Ir, op: Op, inputs: &[Value], dimensions: usize) -> Checked {
    for (position, &input) in inputs.iter().enumerate() {
        let (role, rule) = match position < dimensions {
            true => (
                Role::Dimension,
                "a symbol, a counter of an affine loop, or an affine function of those",
            ),
            false => (Role::Symbol, "a symbol: fixed throughout the function"),
        };
        ensure!(
            may_be(ir, op, input, role) != Some(false),
            "input {position} of the map must be {rule}"
        );
    }
    Ok(())
}
