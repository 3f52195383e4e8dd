//! What the dialect registers with the host.

use phiral_sdk::{Dialect, Ir, Type, Use};

use crate::{Constant, IrExt, TypeExt, TypeKind, opcode, types};

/// The `ll` dialect, for an executable or a library to register.
pub const DIALECT: Dialect = Dialect::new("ll", "LLVM IR", opcode::DEFINITIONS)
    .phi("ll.phi")
    .hint_attributes(HINTS)
    .location_attributes(&["!dbg"])
    .verify(crate::verify::verify)
    .traits(crate::effects::traits)
    .fold(crate::fold::fold)
    .undefined(|ir, ty, _| Some(Constant::undef(ty).value(ir)))
    .drop_debug_use(drop_debug_use)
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

/// The record stays, so that the debugger stops showing the variable's earlier value.
fn drop_debug_use(ir: &mut Ir, site: Use) {
    if !ir.opcode(site.op).is_some_and(crate::Opcode::is_debug_record) {
        return ir.erase(site.op);
    }
    let ty = ir.type_of(ir.operand(site.op, site.index as usize));
    let poison = ir.poison(if ty == types::token() { types::i1() } else { ty });
    ir.set_use(site, poison);
}

fn describe_type(ty: Type) -> Option<String> {
    (ty.kind() != TypeKind::Foreign).then(|| ty.display().to_string())
}
