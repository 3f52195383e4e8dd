//! Which definitions a module may do without, as their linkage and comdats say.

use phiral_sdk::interfaces::Linkage;
use phiral_sdk::{Attr, AttrKind, Field, Ir, NESTING_LIMIT, Op, Symbol};

use super::Ll;
use crate::{IrExt, Metadata, Opcode, keys, symbols};

/// With these, no other module can need this one's definition.
const DISCARDABLE: [&str; 5] =
    ["private", "internal", "linkonce", "linkonce_odr", "available_externally"];

/// These attachments are wrong without the global that their node names.
const BINDING_ATTACHMENTS: [&str; 2] = ["!associated", "!implicit.ref"];

impl Linkage for Ll {
    fn is_discardable(&self, ir: &Ir, op: Op) -> Option<bool> {
        let linkage = ir.attr(op, &keys::LINKAGE).and_then(Attr::as_str);
        Some(match ir.opcode(op)? {
            Opcode::Func if ir.attr(op, &keys::DECLARATION).is_some() => true,
            Opcode::Global if ir.attr(op, &keys::VALUE).is_none() => true,
            Opcode::Func | Opcode::Global | Opcode::Alias | Opcode::IFunc => {
                linkage.is_some_and(|linkage| DISCARDABLE.contains(&linkage))
            }
            Opcode::Comdat | Opcode::Type | Opcode::Attributes | Opcode::Metadata => true,
            _ => false,
        })
    }

    /// The linker keeps or drops a comdat whole. An alias is in that of its target.
    fn stays_with(&self, ir: &Ir, op: Op) -> Option<Symbol> {
        let (mut opcode, mut fields) = (ir.opcode(op), ir.attrs(op));
        for _ in 0..NESTING_LIMIT {
            if opcode != Some(Opcode::Alias) {
                break;
            }
            let target = ir.symbol(*globals_in(Field::find(fields, &keys::VALUE)?).first()?)?;
            (opcode, fields) = (symbols::opcode(target), target.fields());
        }
        Field::find(fields, &keys::COMDAT)?.as_symbol()
    }

    /// Metadata only describes a global, so debug information does not change what is kept.
    fn needs(&self, ir: &Ir, op: Op, mut named: Vec<Symbol>) -> Option<Vec<Symbol>> {
        if ir.opcode(op) == Some(Opcode::Metadata) {
            named.retain(|symbol| symbol.space() != symbols::global_space());
            return Some(named);
        }
        let is_binding = |pair: &&Attr| {
            let name = pair.items().first().and_then(|name| name.as_str());
            name.is_some_and(|name| BINDING_ATTACHMENTS.contains(&name))
        };
        for pair in ir.attr(op, &keys::ATTACHMENTS)?.items().iter().filter(is_binding) {
            let node = pair.items().last().and_then(|node| symbols::value(ir, node.as_symbol()?));
            named.extend(node.into_iter().flat_map(globals_in));
        }
        Some(named)
    }

    fn forget(&self, ir: &mut Ir, op: Op, erased: Vec<Symbol>) {
        if let Some(node) = ir.attr(op, &keys::VALUE) {
            ir.set_attr(op, &keys::VALUE, without(node, &erased.into_iter().collect()));
        }
    }
}

fn globals_in(term: Attr) -> Vec<Symbol> {
    let (mut pending, mut found) = (vec![term], Vec::new());
    while let Some(term) = pending.pop() {
        match term.kind() {
            AttrKind::Symbol(symbol) if symbol.space() == symbols::global_space() => {
                found.push(symbol)
            }
            _ => pending
                .extend(term.items().iter().chain(term.fields().iter().map(|it| &it.value)).rev()),
        }
    }
    found
}

/// `node` with `null` for each constant that names one of `erased`.
fn without(node: Attr, erased: &rustc_hash::FxHashSet<Symbol>) -> Attr {
    match Metadata::of(node) {
        Metadata::Constant(_) if globals_in(node).iter().any(|it| erased.contains(it)) => {
            Attr::unit()
        }
        Metadata::Tuple(items) => {
            Attr::list(&items.iter().map(|&item| without(item, erased)).collect::<Vec<_>>())
        }
        Metadata::Specialized(head, fields) => {
            let kept = |field: &Field| Field::new(field.name, without(field.value, erased));
            Attr::record(head, &fields.iter().map(kept).collect::<Vec<_>>())
        }
        _ => node,
    }
}
