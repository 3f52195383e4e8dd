//! Which calls may be inlined, and what their callees' instructions cost.

use phiral_sdk::interfaces::InlinePolicy;
use phiral_sdk::{Attr, Ir, Name, Op, OpView, Value, name};

use super::attributes;
use crate::prelude::*;
use crate::{AttributeSet, DataLayout, symbols};

/// What a call costs besides its arguments.
const CALL_COST: u32 = 5;

pub(super) fn of(ir: &Ir, call: CallOp) -> Option<InlinePolicy> {
    let callee = call.callee_summary(ir).filter(|it| it.field(&keys::DECLARATION).is_none())?;
    let caller = ir.view::<FuncOp>(ir.parent_op(call.op())?)?;
    let callee_has = |key: Name| AttributeSet::of(callee.field(&keys::FUNCTION_ATTRS)).has(ir, key);
    let site_has = |key: Name| call.function_attrs(ir).has(ir, key);
    let caller_has = |key: Name| caller.function_attrs(ir).has(ir, key);
    let is_possible = callee.field(&keys::CC) == ir.attr(call.op(), &keys::CC)
        && !symbols::is_interposable(ir, callee)
        && attributes::have_one_runtime(ir, caller.op(), callee)
        && ![name!("naked"), name!("presplitcoroutine"), name!("returns_twice")]
            .into_iter()
            .any(callee_has)
        && (caller_has(name!("strictfp")) || !callee_has(name!("strictfp")))
        && call.bundles(ir).all(|(tag, _)| matches!(tag.as_bytes(), b"funclet" | b"deopt"))
        && (0..call.arguments(ir).len()).all(|index| can_pass(ir, call, index));
    if !is_possible || site_has(name!("noinline")) {
        return None;
    }
    if site_has(name!("alwaysinline")) || callee_has(name!("alwaysinline")) {
        return Some(InlinePolicy::Always);
    }
    if callee_has(name!("noinline")) || !attributes::are_compatible(ir, caller, callee) {
        return None;
    }
    let is_cold = site_has(name!("cold")) || callee_has(name!("cold"));
    Some(if is_cold || caller_has(name!("minsize")) || caller_has(name!("optsize")) {
        InlinePolicy::IfTiny
    } else if callee_has(name!("inlinehint")) {
        InlinePolicy::Hinted
    } else {
        InlinePolicy::IfSmall
    })
}

fn can_pass(ir: &Ir, call: CallOp, index: usize) -> bool {
    let ty = ir.type_of(call.arguments(ir)[index]);
    let can_copy = |params: &[Attr]| {
        let layout = DataLayout::of(ir);
        ty.address_space() == Some(layout.alloca_space())
            && params.first().and_then(|it| layout.size(ir, it.as_type()?)).is_some()
    };
    let has = |key: Name| call.param_attr(ir, index, key).is_some();
    !ty.is_pointer()
        || call.param_attr(ir, index, name!("byval")).is_none_or(can_copy)
            && !has(name!("preallocated"))
}

/// Whether `op`, of the callee, means the same in the function of `site`.
pub(super) fn can_move(ir: &Ir, op: Op, site: CallOp) -> bool {
    let caller = ir.parent_op(site.op()).and_then(|it| ir.view::<FuncOp>(it));
    let caller_has = |key: Name| caller.is_some_and(|it| it.function_attrs(ir).has(ir, key));
    let is_float = |&value: &Value| ir.type_of(value).scalar().is_float();
    // A function that minds the floating-point environment needs other instructions for that.
    let touches_floats = || ir.operands(op).iter().chain(ir.results(op)).any(is_float);
    let breaks_strictness = || {
        caller_has(name!("strictfp"))
            && !site.callee_summary(ir).is_some_and(|it| {
                AttributeSet::of(it.field(&keys::FUNCTION_ATTRS)).has(ir, name!("strictfp"))
            })
    };
    let Some(call) = ir.view::<CallOp>(op) else {
        return ir.opcode(op) != Some(Opcode::IndirectBr)
            && !(touches_floats() && breaks_strictness());
    };
    // These speak of the frame or the entry of their own function.
    let needs_own_function = matches!(
        call.intrinsic_base(ir),
        Some("va_start" | "localescape" | "icall.branch.funnel" | "experimental.deoptimize")
            | Some("experimental.convergence.entry" | "stackprotector" | "sponentry")
            | Some("addressofreturnaddress" | "swift.async.context.addr" | "localaddress")
    );
    let is_musttail =
        |call: CallOp| ir.attr(call.op(), &keys::TAIL) == Some(name!("musttail").into());
    let passes_vectors =
        || ir.operands(op).iter().chain(ir.results(op)).any(|&it| !is_scalar(ir, it));
    let changes_convention = || {
        let same_target = caller
            .zip(site.callee_summary(ir))
            .is_some_and(|(a, b)| attributes::have_one_target(ir, a, b));
        call.intrinsic(ir).is_none() && !same_target
    };
    let must_stay = needs_own_function
        || ir.attr(op, &keys::FORWARDS_VARARGS).is_some()
        || is_musttail(call) && is_musttail(site)
        || call.has_function_attr(ir, name!("noduplicate"))
        || call.has_function_attr(ir, name!("returns_twice"))
        || touches_floats() && breaks_strictness()
        || passes_vectors() && changes_convention();
    !must_stay
}

fn is_scalar(ir: &Ir, value: Value) -> bool {
    let ty = ir.type_of(value);
    ty.is_int() || ty.is_float() || ty.is_pointer()
}

pub(super) fn cost(ir: &Ir, op: Op) -> u32 {
    let operands = ir.operands(op);
    let is_constant = |&value: &Value| ir.as_constant(value).is_some();
    // A slot of the callee is likely to end up in a register.
    let is_slot = |&address: &Value| {
        let base = ir.producer::<GepOp>(address).map_or(address, |gep| ir.operand(gep.op(), 0));
        ir.opcode_of(base) == Some(Opcode::Alloca)
    };
    match ir.opcode(op) {
        Some(Opcode::Alloca | Opcode::BitCast | Opcode::Trunc | Opcode::Freeze) => 0,
        Some(Opcode::PtrToInt | Opcode::IntToPtr | Opcode::ExtractValue) => 0,
        Some(Opcode::GetElementPtr) if operands[1..].iter().all(is_constant) => 0,
        Some(Opcode::Load | Opcode::Store) if operands.last().is_some_and(is_slot) => 0,
        Some(Opcode::Switch) => operands.len() as u32,
        _ => ir.view::<CallOp>(op).map_or(1, |call| match call.intrinsic_base(ir) {
            Some("lifetime.start" | "lifetime.end" | "assume" | "expect") => 0,
            Some("experimental.noalias.scope.decl" | "donothing") => 0,
            Some(name) if !name.starts_with("mem") => 1,
            _ => CALL_COST + call.arguments(ir).len() as u32,
        }),
    }
}
