//! Removing attributes or their items, and putting simpler ones in their place.

use std::collections::BTreeSet;

use phiral_sdk::builtin::{BuiltinAttr, Dense};
use phiral_sdk::interfaces::{Call, Shrink};
use phiral_sdk::{Attr, AttrKind, Field, Ir, Name, Op, SYM_NAME};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Choice, all_ops, is_definition, rules};

fn all_fields(ir: &Ir) -> impl Iterator<Item = (Op, Field)> {
    all_ops(ir).flat_map(|op| ir.attrs(op).iter().map(move |&field| (op, field)))
}

/// On other ops, a list may lay out the operands by rules that only a target's own tools know.
fn has_loose_lists(ir: &Ir, op: Op) -> bool {
    is_definition(ir, op) || ir.op_interface::<dyn Call>(op).is_some()
}

pub(crate) fn remove(ir: &mut Ir, choice: &Choice) {
    let may_go = |&(op, field): &(Op, Field)| match field.value.kind() {
        AttrKind::Dict(_) => false,
        AttrKind::List(_) => has_loose_lists(ir, op),
        _ => field.name != SYM_NAME.get(),
    };
    let mut parts: Vec<(Op, Field)> = all_fields(ir).filter(may_go).collect();
    // Those of one name are mostly all needed, or all not.
    parts.sort_by_key(|(_, field)| field.name.as_bytes());
    for (op, field) in choice.among(ir, parts) {
        ir.remove_attr(op, field.name);
    }
}

pub(crate) fn simplify(ir: &mut Ir, choice: &Choice) {
    let mut parts = Vec::new();
    for op in all_ops(ir) {
        let builtin = ir
            .attrs(op)
            .iter()
            .filter_map(|it| Some(vec![Field::new(it.name, plain(ir, op, it.value)?)]));
        let is_new =
            |fields: &Vec<Field>| fields.iter().any(|it| ir.attr(op, it.name) != Some(it.value));
        let forms = rules(ir, op).simpler_attributes(ir, op).into_iter().chain(builtin);
        parts.extend(forms.filter(is_new).map(|fields| (op, fields)));
    }
    for (op, fields) in choice.among(ir, parts) {
        fields.into_iter().for_each(|field| ir.set_attr(op, field.name, field.value));
    }
}

/// A `dense` attribute has its first element everywhere, and any other builtin constant is zero.
fn plain(ir: &Ir, op: Op, value: Attr) -> Option<Attr> {
    match value.as_dense() {
        Some(dense) => Dense::new(dense.ty().into(), &[dense.get(0)?]).map(Attr::from),
        None if matches!(*ir.results(op), [it] if ir.constant_value(it) == Some(value)) => {
            Attr::zero(value.value_type()?)
        }
        None => None,
    }
}

/// The attributes whose lists and records may lose items.
fn loose_fields(ir: &Ir) -> impl Iterator<Item = (Op, Field)> {
    all_fields(ir)
        .filter(|&(op, _)| has_loose_lists(ir, op) && ir.op_interface::<dyn Shrink>(op).is_some())
}

/// Removes the symbols that stand in lists, or in the fields of one name, from the whole module.
/// That parts a web of metadata in a few tries.
pub(crate) fn cut_references(ir: &mut Ir, choice: &Choice) {
    let (fields, mut names): (Vec<_>, _) = (loose_fields(ir).collect(), BTreeSet::new());
    for (_, field) in &fields {
        retain(field.value, &mut |name, item| {
            names.extend(item.as_symbol().map(|_| name.map(Name::as_bytes)));
            true
        });
    }
    let chosen = choice.among(ir, names);
    let mut keeps = |name: Option<Name>, item: Attr| {
        item.as_symbol().is_none() || chosen.binary_search(&name.map(Name::as_bytes)).is_err()
    };
    for (op, field) in fields {
        ir.set_attr(op, field.name, retain(field.value, &mut keeps));
    }
}

pub(crate) fn remove_items(ir: &mut Ir, choice: &Choice) {
    let mut parts = Vec::new();
    for (op, field) in loose_fields(ir) {
        let first = parts.len();
        retain(field.value, &mut |name, _| {
            parts.push((name.map(Name::as_bytes), op, field, parts.len() - first));
            true
        });
    }
    parts.sort_by_key(|&(name, ..)| name);
    let mut doomed: FxHashMap<(Op, Field), FxHashSet<usize>> = FxHashMap::default();
    for (_, op, field, position) in choice.among(ir, parts) {
        doomed.entry((op, field)).or_default().insert(position);
    }
    for ((op, field), doomed) in doomed {
        let mut positions = 0..;
        let mut keeps = |_, _| positions.next().is_some_and(|it| !doomed.contains(&it));
        ir.set_attr(op, field.name, retain(field.value, &mut keeps));
    }
}

/// `term` with the fields and innermost items for which `keeps` holds, asked in order and told the
/// name of a field. It recurses as deep as terms nest, which has a limit.
fn retain(term: Attr, keeps: &mut impl FnMut(Option<Name>, Attr) -> bool) -> Attr {
    match term.kind() {
        AttrKind::List(items) => {
            let item = |&item: &Attr| match item.kind() {
                AttrKind::List(_) => Some(retain(item, keeps)),
                _ => keeps(None, item).then_some(item),
            };
            Attr::list(&items.iter().filter_map(item).collect::<Vec<_>>())
        }
        AttrKind::Record(head, fields) => {
            let kept = fields.iter().copied().filter(|it| keeps(Some(it.name), it.value));
            Attr::record(head, &kept.collect::<Vec<_>>())
        }
        _ => term,
    }
}
