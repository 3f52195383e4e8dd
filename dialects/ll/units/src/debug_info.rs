//! Each unit is a compile unit of its own, which describes only what the unit holds.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::module::Module;
use crate::symbol::{Id, Kind};
use crate::tokens::clauses;

/// The nodes attached to the variables among `symbols`.
pub(crate) fn attached(module: &Module<'_>, symbols: impl Iterator<Item = Id>) -> FxHashSet<u32> {
    let variables = symbols.map(|id| &module.symbols[id]).filter(|it| it.kind == Kind::Variable);
    variables.flat_map(|it| module.nodes_in(it.header)).collect()
}

/// A node as a unit has it. The anchor alone gets the lists that belong to no symbol.
pub(crate) fn for_unit<'a>(
    module: &Module<'_>,
    node: &'a str,
    is_anchor: bool,
    has_variable: impl Fn(u32) -> bool,
) -> Cow<'a, str> {
    let Some((kind @ ("distinct !DICompileUnit" | "!DIFile"), fields)) =
        node.strip_suffix(')').and_then(|it| it.split_once('('))
    else {
        return node.into();
    };
    let fields = clauses(fields).filter_map(|field| match field.split_once(": ") {
        // The source's checksum changes with every edit.
        Some(("checksumkind" | "checksum", _)) => None,
        Some(("enums" | "retainedTypes" | "imports", _)) if !is_anchor => None,
        Some(("globals", list)) => {
            let all = module.nodes_in(list).flat_map(|it| module.nodes_in(module.metadata[&it]));
            let kept: Vec<_> =
                all.filter(|&it| has_variable(it)).map(|it| format!("!{it}")).collect();
            (!kept.is_empty()).then(|| format!("globals: !{{{}}}", kept.join(", ")))
        }
        _ => Some(field.to_owned()),
    });
    format!("{kind}({})", fields.collect::<Vec<_>>().join(", ")).into()
}
