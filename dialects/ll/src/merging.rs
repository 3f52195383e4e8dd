//! Which values a `phi` or a `select` may stand for.
//!
//! Some operands must name their definition, since a later stage of LLVM reads it. The verifier
//! holds input to these rules, and a pass asks before it merges values.

use phiral_sdk::interfaces::PhiRules;
use phiral_sdk::{Ir, OpView, Type, Use, Value, name};

use crate::prelude::*;
use crate::{AttributeSet, intrinsics};

/// Whether `ty` is `token`, or a target's type that is bound by the same rules: a DirectX handle.
#[inline]
pub fn is_token_like(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Token => true,
        TypeKind::Target { name, .. } => {
            name.as_bytes().starts_with(b"dx.") && name != name!("dx.Padding")
        }
        _ => false,
    }
}

/// Whether `value` is an `alloca` or a parameter that is marked `swifterror`. It stands for a
/// register, so it may only be loaded, stored to, and passed as `swifterror`.
pub(crate) fn is_swift_error(ir: &Ir, value: Value) -> bool {
    if let Some(op) = ir.defining_op(value) {
        return ir.attr(op, &keys::SWIFTERROR).is_some();
    }
    let is_marked = || {
        let entry = ir.defining_block(value)?;
        let sets = ir.attr(ir.owner(ir.region_of(entry)?)?, &keys::PARAM_ATTRS)?;
        let index = ir.arguments(entry).iter().position(|&param| param == value)?;
        Some(AttributeSet::of_param(Some(sets), index).has(ir, &keys::SWIFTERROR))
    };
    ir.type_of(value).is_pointer() && is_marked() == Some(true)
}

/// Whether the operand at `site` may be a `phi` or a `select` in place of the value that it is.
///
/// It may not if it is token-like or `swifterror`, an `immarg`, a value passed as `metadata`, the
/// slot of a lifetime marker or the like, the result of a `musttail` call, or an operand that has
/// to be constant, such as a `switch`'s case.
pub fn can_read_phi(ir: &Ir, site: Use) -> bool {
    let index = site.index as usize;
    let value = ir.operand(site.op, index);
    if is_token_like(ir.type_of(value)) || is_swift_error(ir, value) || is_tail_result(ir, value) {
        return false;
    }
    match ir.opcode(site.op) {
        Some(Opcode::Switch) => index == 0,
        Some(Opcode::ShuffleVector) => index != 2,
        Some(Opcode::LandingPad) => false,
        Some(Opcode::GetElementPtr) => !picks_field(ir, site),
        _ => CallOp::of(ir, site.op).is_none_or(|call| call_can_read_phi(ir, call, index)),
    }
}

/// Whether every reader of `value` [may read a phi](can_read_phi) of it instead. Of a constant,
/// which is shared, this asks the type alone.
pub fn can_pass_through_phi(ir: &Ir, value: Value) -> bool {
    let has_strict_readers = matches!(ir.opcode_of(value), Some(Opcode::Alloca | Opcode::CallBr));
    !is_token_like(ir.type_of(value))
        && ir.type_of(value) != types::metadata()
        && !is_swift_error(ir, value)
        && !is_tail_result(ir, value)
        && (!has_strict_readers || ir.uses(value).all(|site| can_read_phi(ir, site)))
}

/// Tells generic passes the same.
pub(crate) struct Merging;

impl PhiRules for Merging {
    fn is_unmergeable(&self, ir: &Ir, value: Value) -> bool {
        !can_pass_through_phi(ir, value)
    }
}

fn is_tail_result(ir: &Ir, value: Value) -> bool {
    let cast = ir.defining_op(value).filter(|&op| ir.opcode(op) == Some(Opcode::BitCast));
    let source = cast.map_or(value, |cast| ir.operand(cast, 0));
    ir.producer::<CallOp>(source).is_some_and(|call| call.must_return_at_once(ir))
}

fn picks_field(ir: &Ir, site: Use) -> bool {
    let indexed = || {
        let gep = GepOp::of(ir, site.op)?;
        let before = gep.indices(ir).get(1..(site.index as usize).checked_sub(1)?)?;
        before.iter().try_fold(gep.element_type(ir), |ty, &index| match ty.kind() {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(element),
            _ => ty.member(ir, ir.uint_of(index)?),
        })
    };
    indexed().is_some_and(|ty| matches!(ty.resolved(ir), TypeKind::Struct { .. }))
}

fn call_can_read_phi(ir: &Ir, call: CallOp, operand: usize) -> bool {
    let constant = ir.constant_of(ir.operand(call.op(), operand));
    let is_asm = matches!(
        ir.constant_of(call.callee(ir)).map(Constant::kind),
        Some(ConstantKind::InlineAsm(_))
    );
    let Some(index) = operand.checked_sub(1) else {
        return !is_asm && call.intrinsic(ir).is_none();
    };
    // A constraint such as `i`, or a bundle such as `kcfi`, may ask for a constant.
    if is_asm || index >= call.arguments(ir).len() {
        return constant.is_none();
    }
    let signature = call.signature(ir);
    match call.intrinsic_base(ir) {
        None => true,
        Some(_) if signature.params.get(index) == Some(types::metadata()) => false,
        Some(
            "lifetime.start"
            | "lifetime.end"
            | "gcroot"
            | "localescape"
            | "stackprotector"
            | "threadlocal.address"
            | "callbr.landingpad",
        ) => false,
        Some(_) if constant.is_none() => true,
        Some(name) if name.starts_with("coro.") || name.starts_with("instrprof.") => false,
        Some(_) => {
            let literals = call
                .callee_symbol(ir)
                .and_then(intrinsics::find)
                .and_then(|(_, family)| family.literal_params(signature).ok());
            // A target's intrinsic has its `immarg`s whether or not it is declared with them.
            index < signature.params.len()
                && literals.is_some_and(|bits| bits.checked_shr(index as u32).unwrap_or(0) & 1 == 0)
        }
    }
}
