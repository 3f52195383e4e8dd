//! The traits that depend on the instance: which ops may be erased, merged or run early.

use phiral_sdk::memory::ModRef;
use phiral_sdk::{Attr, Ir, Name, Op, OpView, Traits, Value, name};

use crate::prelude::*;
use crate::promises::{Keywords, Promises};
use crate::reach::Reach;
use crate::{AttributeSet, FloatPredicate, Metadata, intrinsics, is_token_like};

/// How many uses of a stack slot are read to learn that lifetime markers are its only users.
const MOST_MARKERS: usize = 64;

pub(crate) fn traits(ir: &Ir, op: Op) -> Traits {
    let when = |holds: bool, traits: Traits| if holds { traits } else { Traits::NONE };
    let predicate = || ir.attr(op, &keys::PREDICATE);
    match ir.opcode(op) {
        Some(Opcode::Load) => when(is_removable_load(ir, op), Traits::REMOVABLE),
        Some(Opcode::Call) => CallOp::of(ir, op).map_or(Traits::NONE, |call| {
            call_traits(ir, call) | when(call.wraps_local(ir), Traits::OWN_DOMINANCE)
        }),
        Some(Opcode::ICmp) => {
            let predicate = predicate().and_then(IntPredicate::from_attr);
            when(predicate.is_some_and(IntPredicate::is_equality), Traits::COMMUTATIVE)
        }
        Some(Opcode::FCmp) => {
            let predicate = predicate().and_then(FloatPredicate::from_attr);
            when(predicate.is_some_and(|p| p == p.swapped()), Traits::COMMUTATIVE)
        }
        Some(Opcode::Func) => {
            when(has_function_attr(ir, op, name!("optnone")), Traits::NO_OPTIMIZE)
        }
        Some(opcode) if opcode.is_division() => {
            when(cannot_trap(ir, op, opcode) == Some(true), Traits::SPECULATABLE)
        }
        _ => Traits::NONE,
    }
}

fn has_function_attr(ir: &Ir, op: Op, keyword: Name) -> bool {
    AttributeSet::of(ir.attr(op, &keys::FUNCTION_ATTRS)).has(ir, keyword)
}

fn cannot_trap(ir: &Ir, division: Op, opcode: Opcode) -> Option<bool> {
    let divisor = ir.constant_of(*ir.operands(division).get(1)?)?;
    let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
    let is_safe = |lane: &Constant| match lane.kind() {
        ConstantKind::Int(value) => value != 0 && !(is_signed && value == -1),
        kind => matches!(kind, ConstantKind::BigInt(_)),
    };
    Some(match divisor.uniform() {
        Some(lane) => is_safe(&lane),
        None => divisor.lanes()?.iter().all(is_safe),
    })
}

fn is_removable_load(ir: &Ir, load: Op) -> bool {
    let reads_constant = || {
        let global = ir.as_constant(*ir.operands(load).first()?)?.as_symbol()?;
        ir.symbol(global)?.field(&keys::CONSTANT)
    };
    let is_ordered = |ordering: Attr| ordering != name!("unordered").as_attr();
    ir.attr(load, &keys::VOLATILE).is_none()
        && (!ir.attr(load, &keys::ORDERING).is_some_and(is_ordered) || reads_constant().is_some())
}

fn call_traits(ir: &Ir, call: CallOp) -> Traits {
    let Some(&callee) = ir.operands(call.op()).first() else { return Traits::NONE };
    if let Some(ConstantKind::InlineAsm(asm)) = ir.constant_of(callee).map(Constant::kind)
        && asm.side_effect
    {
        return Traits::NONE;
    }
    let has_bundles = ir.attr(call.op(), &keys::BUNDLES).is_some();
    let known = call.callee_symbol(ir).and_then(intrinsics::find).filter(|_| !has_bundles);
    let mut promises = Promises::default();
    if let Some((_, family)) = known {
        promises.keywords.set(Keywords::SPECULATABLE, family.traits.contains(Traits::SPECULATABLE));
        if family.traits.contains(Traits::REMOVABLE) {
            let is_pure = family.traits.contains(Traits::PURE);
            promises.reach = Reach::all(if is_pure { ModRef::NONE } else { ModRef::READ });
            promises.keywords |= Keywords::NO_UNWIND | Keywords::WILL_RETURN;
        }
        promises.add(ir, call.function_attrs(ir));
    } else {
        promises = Promises::of_call(ir, call);
    }

    let touches = promises.reach.anywhere();
    if touches.writes || !promises.has(Keywords::NO_UNWIND | Keywords::WILL_RETURN) {
        let is_idle = promises.allocates || !has_bundles && does_nothing(ir, call, promises);
        return if is_idle { Traits::REMOVABLE } else { Traits::NONE };
    }
    let is_unique = promises.keywords.intersects(Keywords::UNIQUE | Keywords::RETURNS_TWICE);
    if touches.reads || is_unique || has_bundles || is_pinned(ir, call) {
        return Traits::REMOVABLE;
    }
    // An attribute such as `noundef` makes poison undefined behaviour, so the call must stay put.
    let promise_keys = [&keys::PARAM_ATTRS, &keys::RESULT_ATTRS].map(|key| key.get());
    let is_bare = promise_keys.iter().all(|&key| ir.attr(call.op(), key).is_none());
    if promises.has(Keywords::SPECULATABLE) && is_bare {
        Traits::SPECULATABLE
    } else {
        Traits::PURE
    }
}

/// Whether a call that touches no memory still depends on more than its operands.
pub(crate) fn is_pinned(ir: &Ir, call: CallOp) -> bool {
    let copies_memory = |index| call.param_attr(ir, index, name!("byval")).is_some();
    // A coroutine may resume on another thread, and such a call may tell the thread.
    let is_coroutine = |function| has_function_attr(ir, function, name!("presplitcoroutine"));
    let mut arguments = call.arguments(ir).iter().enumerate();
    call.result(ir).is_some_and(|result| is_token_like(ir.type_of(result)))
        || call.is_convergent(ir)
        || call.must_return_at_once(ir)
        || arguments.any(|(index, &value)| ir.type_of(value).is_pointer() && copies_memory(index))
        || ir.parent_op(call.op()).is_some_and(is_coroutine)
}

/// Whether a call that has effects in general has none that matter here.
fn does_nothing(ir: &Ir, call: CallOp, promises: Promises) -> bool {
    let arguments = call.arguments(ir);
    match (call.intrinsic_base(ir), arguments) {
        (Some("assume"), &[condition]) => ir.int_of(condition) == Some(-1),
        (Some("lifetime.start" | "lifetime.end"), &[.., slot]) => is_only_marked(ir, slot),
        (Some(name), &[.., exceptions]) if name.starts_with("experimental.constrained.") => {
            matches!(
                ir.constant_of(exceptions).map(Constant::kind),
                Some(ConstantKind::Metadata(Metadata::String(
                    b"fpexcept.ignore" | b"fpexcept.maytrap"
                )))
            )
        }
        (None, &[argument])
            if promises.has(Keywords::BUILTIN) || !promises.has(Keywords::NO_BUILTIN) =>
        {
            is_idle_library_call(ir, call, argument)
        }
        _ => false,
    }
}

fn is_only_marked(ir: &Ir, slot: Value) -> bool {
    let is_marker = |user: Op| {
        let name = CallOp::of(ir, user).and_then(|call| call.intrinsic_base(ir));
        matches!(name, Some("lifetime.start" | "lifetime.end"))
    };
    if let Some(constant) = ir.constant_of(slot) {
        return constant.is_undef_or_poison();
    }
    let mut users = ir.users(slot);
    ir.opcode_of(slot) == Some(Opcode::Alloca)
        && users.by_ref().take(MOST_MARKERS).all(is_marker)
        && users.next().is_none()
}

/// Whether it is C++'s `new`, which may be elided, or frees the null pointer.
fn is_idle_library_call(ir: &Ir, call: CallOp, argument: Value) -> bool {
    let is_idle = match call.callee_symbol(ir).map(|symbol| symbol.text()) {
        Some(b"_Znwm" | b"_Znam" | b"_Znwj" | b"_Znaj") => {
            call.result(ir).is_some_and(|result| ir.type_of(result).is_pointer())
        }
        Some(b"_ZdlPv" | b"_ZdaPv") => ir.constant_of(argument).is_some_and(Constant::is_zero),
        _ => false,
    };
    let is_freestanding = |function| {
        let attributes = AttributeSet::of(ir.attr(function, &keys::FUNCTION_ATTRS));
        attributes.string(ir, name!("no-builtins")).is_some()
    };
    is_idle
        && call.callee_summary(ir).is_some_and(|callee| callee.field(&keys::DECLARATION).is_some())
        && !ir.parent_op(call.op()).is_some_and(is_freestanding)
}
