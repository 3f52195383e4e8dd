//! What the dialect registers with the host.

use phiral_sdk::{Dialect, Type};

use crate::{Constant, TypeExt, TypeKind, opcode};

/// The `ll` dialect, for an executable or a library to register.
pub const DIALECT: Dialect = Dialect::new("ll", "LLVM IR", opcode::DEFINITIONS)
    .phi("ll.phi")
    .hint_attributes(HINTS)
    .location_attributes(&["!dbg"])
    .verify(crate::verify::verify)
    .traits(crate::effects::traits)
    .fold(crate::fold::fold)
    .undefined(|ir, ty, _| Some(Constant::undef(ty).value(ir)))
    .drop_debug_use(crate::debug::drop_debug_use)
    .interfaces(crate::interfaces::ATTACHMENTS)
    .describe_type(describe_type);

/// The flags, and the attachments that only promise something or guide a heuristic.
#[rustfmt::skip]
const HINTS: &[&str] = &[
    "nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw",
    "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
    "!range", "!nonnull", "!noundef", "!align", "!dereferenceable", "!dereferenceable_or_null",
    "!nofpclass", "!fpmath", "!tbaa", "!tbaa.struct", "!alias.scope", "!noalias",
    "!noalias.addrspace", "!invariant.load", "!nontemporal", "!llvm.access.group",
    "!prof", "!unpredictable", "!callees", "!annotation", "!nosanitize", "!srcloc",
];

fn describe_type(ty: Type) -> Option<String> {
    (ty.kind() != TypeKind::Foreign).then(|| ty.display().to_string())
}
