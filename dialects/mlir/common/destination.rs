//! Ops that write to a destination, which is a memref that they update or a tensor that they copy.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Effect, EffectKind};
use phiral_sdk::{Attr, Ir, Value};

/// The result types of an op with these destinations, given as one type or as a list.
pub(crate) fn tensors(arguments: &[Attr]) -> Option<Attr> {
    let first = arguments.first()?;
    let all = if first.as_type().is_some() { std::slice::from_ref(first) } else { first.items() };
    let is_tensor = |it: &Attr| it.as_type().and_then(BuiltinType::as_tensor).is_some();
    Some(Attr::list(&all.iter().copied().filter(is_tensor).collect::<Vec<_>>()))
}

/// An effect of this kind on each memref among `values`.
pub(crate) fn on_memrefs(ir: &Ir, kind: EffectKind, values: &[Value]) -> Vec<Effect> {
    let memrefs = values.iter().filter(|&&value| ir.type_of(value).as_memref().is_some());
    memrefs.map(|&value| Effect { kind, on: Some(value) }).collect()
}
