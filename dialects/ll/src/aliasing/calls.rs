//! What a call may do, by its attributes, and by its name if it is an intrinsic.

use phiral_sdk::memory::{Access, Behavior, ModRef};
use phiral_sdk::{Attr, Ir, Op, Traits, name};

use crate::effects::is_pinned;
use crate::prelude::*;
use crate::promises::{Keywords, Promises};
use crate::reach::Reach;
use crate::{Attribute, AttributeSet};

pub(super) fn behavior(ir: &Ir, call: CallOp) -> Behavior {
    let op: Op = call.into();
    let base = call.intrinsic_base(ir);
    if let Some(known) = base.and_then(|name| intrinsic(ir, call, name)) {
        return known;
    }
    let (callee, promises) = (call.callee_summary(ir), Promises::of_call(ir, call));
    let mut reach = promises.reach;
    if (base.is_some() || reach.anywhere() == ModRef::NONE) && ir.has(op, Traits::PURE) {
        return Behavior::default();
    }
    let mut behavior = Behavior {
        may_unwind: !promises.has(Keywords::NO_UNWIND),
        may_stop: !promises.has(Keywords::WILL_RETURN),
        anywhere: if promises.has(Keywords::RETURNS_TWICE) { ModRef::BOTH } else { ModRef::NONE },
        ..Behavior::unknown()
    };
    if let Some(ConstantKind::InlineAsm(asm)) = ir.constant_of(call.callee(ir)).map(Constant::kind)
        && asm.side_effect
    {
        reach = Reach::default();
    }
    (behavior.shared, behavior.hidden) = (reach.other, reach.hidden);
    for (index, &argument) in call.arguments(ir).iter().enumerate() {
        if ir.type_of(argument).scalar().is_pointer() {
            let declared =
                AttributeSet::of_param(callee.and_then(|it| it.field(&keys::PARAM_ATTRS)), index);
            let mod_ref =
                through_argument([call.param_attrs(ir, index), declared], reach.arguments);
            let access = Access::through(op, index + 1, mod_ref);
            behavior.accesses.extend((mod_ref != ModRef::NONE).then_some(access));
        }
    }
    let writes = behavior.mod_ref().writes;
    behavior.may_free = writes && !promises.has(Keywords::NO_FREE | Keywords::NO_SYNC);
    behavior.is_repeatable = !writes
        && !promises.has(Keywords::UNIQUE)
        && ir.opcode(op) == Some(Opcode::Call)
        && ir.attr(op, &keys::BUNDLES).is_none()
        && !is_pinned(ir, call);
    behavior
}

/// The sum of the behavior of `call`, if that needs no look at its arguments.
pub(super) fn touches(ir: &Ir, call: CallOp) -> Option<ModRef> {
    match call.intrinsic_base(ir) {
        Some("lifetime.start" | "lifetime.end") => Some(ModRef::WRITE),
        Some(_) => None,
        None => {
            let reach = Promises::of_call(ir, call).reach;
            Some(reach.other | reach.hidden).filter(|&beyond| beyond == ModRef::BOTH)
        }
    }
}

/// `sets` are the attributes of the argument and of the parameter.
fn through_argument(sets: [AttributeSet; 2], mut allowed: ModRef) -> ModRef {
    let mut is_owned = false;
    // The verifier lets no parameter name a group.
    for attribute in sets.into_iter().flat_map(AttributeSet::items) {
        let Attribute::Keyword(keyword, _) = attribute else { continue };
        match keyword.as_bytes() {
            b"byval" => return ModRef::READ,
            b"inalloca" | b"preallocated" => is_owned = true,
            b"readnone" => allowed = ModRef::NONE,
            b"readonly" => allowed.writes = false,
            b"writeonly" => allowed.reads = false,
            _ => {}
        }
    }
    if is_owned { ModRef::BOTH } else { allowed }
}

/// Many intrinsics claim to write memory only so that they stay where they are.
fn intrinsic(ir: &Ir, call: CallOp, name: &str) -> Option<Behavior> {
    let (op, arguments) = (Op::from(call), call.arguments(ir));
    let mut behavior = Behavior::default();
    let whole = |index: usize, mod_ref| Access::through(op, index + 1, mod_ref);
    match name {
        "assume" | "sideeffect" | "donothing" | "pseudoprobe" => {}
        "experimental.noalias.scope.decl" => behavior.declares_scopes = true,
        "experimental.guard" => {
            let (shared, hidden) = (ModRef::READ, ModRef::READ);
            behavior =
                Behavior { shared, hidden, may_free: false, is_guard: true, ..Behavior::unknown() };
        }
        "lifetime.start" | "lifetime.end" => {
            behavior.accesses.push(whole(arguments.len().checked_sub(1)?, ModRef::WRITE));
        }
        "invariant.start" if arguments.len() == 2 => behavior.accesses.push(whole(1, ModRef::READ)),
        _ if is_block_operation(name) => {
            let &[_, _, length, .., last] = arguments else { return None };
            // It may be asked for no bytes, and then its pointers need not point anywhere.
            let size = ir.uint_of(length).filter(|&size| size > 0);
            behavior.accesses.push(Access { size, ..whole(0, ModRef::WRITE) });
            if !name.starts_with("memset") {
                behavior.accesses.push(Access { size, ..whole(1, ModRef::READ) });
            }
            if !name.ends_with("atomic") && ir.int_of(last) != Some(0) {
                behavior.accesses.iter_mut().for_each(|access| access.mod_ref = ModRef::BOTH);
                (behavior.hidden, behavior.may_stop) = (ModRef::BOTH, true);
            }
        }
        // These end or move stack slots that they are not given.
        _ if name == "stackrestore" || name.starts_with("coro.") => {
            behavior = Behavior { anywhere: ModRef::BOTH, ..Behavior::unknown() };
        }
        _ => return None,
    }
    Some(behavior)
}

fn is_block_operation(name: &str) -> bool {
    let (base, variant) = name.split_once('.').unwrap_or((name, ""));
    matches!(base, "memcpy" | "memmove" | "memset")
        && matches!(variant, "" | "inline" | "element.unordered.atomic")
}

/// Whether the callee may keep, or return, a way to reach what operand `index` points to.
pub(super) fn may_capture(ir: &Ir, call: CallOp, index: usize) -> bool {
    let Some(index) = index.checked_sub(1).filter(|&it| it < call.arguments(ir).len()) else {
        return true;
    };
    let is_harmless = |name: &str| is_block_operation(name) || name.starts_with("lifetime.");
    let leaks = |part: &Attr| {
        let component = part.items().last().unwrap_or(part).as_bytes();
        !matches!(component, Some(b"none" | b"address" | b"address_is_null"))
    };
    let get = |keyword| call.param_attr(ir, index, keyword);
    !call.intrinsic_base(ir).is_some_and(is_harmless)
        && get(name!("captures")).is_none_or(|parts| parts.iter().any(leaks))
        && get(name!("nocapture")).or_else(|| get(name!("byval"))).is_none()
        && (call.result(ir).is_some()
            || ir.opcode(call) != Some(Opcode::Call)
            || behavior(ir, call).mod_ref().writes)
}
