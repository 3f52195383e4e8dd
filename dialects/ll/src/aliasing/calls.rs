//! What a call may do, by its attributes, and by its name if it is an intrinsic.

use phiral_sdk::memory::{Access, Behavior, ModRef};
use phiral_sdk::{Attr, Ir, Name, Op, Traits, name};

use crate::effects::is_pinned;
use crate::prelude::*;
use crate::reach::Reach;
use crate::{Attribute, AttributeSet};

pub(super) fn behavior(ir: &Ir, call: CallOp) -> Behavior {
    let op: Op = call.into();
    if ir.has(op, Traits::PURE) {
        return Behavior::default();
    }
    if let Some(known) = call.intrinsic_base(ir).and_then(|name| intrinsic(ir, call, name)) {
        return known;
    }
    let declared = call.callee_summary(ir).and_then(|it| it.field(&keys::FUNCTION_ATTRS));
    let (declared, own) = (AttributeSet::of(declared), call.function_attrs(ir));
    let mut reach = Reach::of(ir, declared).with_bundles(ir, call).within(Reach::of(ir, own));
    let mut behavior = Behavior::unknown();
    let (mut no_free, mut no_sync, mut is_unique) = (false, false, false);
    for attribute in declared.iter(ir).chain(own.iter(ir)) {
        let Attribute::Keyword(keyword, _) = attribute else { continue };
        match keyword.as_bytes() {
            b"nounwind" => behavior.may_unwind = false,
            b"willreturn" => behavior.may_stop = false,
            b"nofree" => no_free = true,
            b"nosync" => no_sync = true,
            b"nomerge" | b"strictfp" => is_unique = true,
            b"returns_twice" => behavior.anywhere = ModRef::BOTH,
            _ => {}
        }
    }
    if let Some(ConstantKind::InlineAsm(asm)) = ir.constant_of(call.callee(ir)).map(Constant::kind)
        && asm.side_effect
    {
        reach = Reach::default();
    }
    (behavior.shared, behavior.hidden) = (reach.other, reach.hidden);
    for (index, &argument) in call.arguments(ir).iter().enumerate() {
        if ir.type_of(argument).scalar().is_pointer() {
            let mod_ref = through_argument(ir, call, index, reach.arguments);
            let access = Access::through(op, index + 1, mod_ref);
            behavior.accesses.extend((mod_ref != ModRef::NONE).then_some(access));
        }
    }
    let writes = behavior.mod_ref().writes;
    behavior.may_free = writes && !(no_free && no_sync);
    behavior.is_repeatable = !writes
        && !is_unique
        && ir.opcode(op) == Some(Opcode::Call)
        && ir.attr(op, &keys::BUNDLES).is_none()
        && !is_pinned(ir, call);
    behavior
}

fn through_argument(ir: &Ir, call: CallOp, index: usize, allowed: ModRef) -> ModRef {
    let has = |keyword: Name| call.param_attr(ir, index, keyword).is_some();
    if has(name!("byval")) {
        ModRef::READ
    } else if has(name!("inalloca")) || has(name!("preallocated")) {
        ModRef::BOTH
    } else if allowed == ModRef::NONE || has(name!("readnone")) {
        ModRef::NONE
    } else {
        allowed & ModRef { reads: !has(name!("writeonly")), writes: !has(name!("readonly")) }
    }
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
