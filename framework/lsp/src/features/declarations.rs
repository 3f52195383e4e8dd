//! What dialects declare, in a `.mlir` file: names to complete, and the way to a declaration.
//!
//! The line that is being typed does not parse, so this goes by the text.

use std::path::Path;

use lsp_types::CompletionItemKind as Kind;
use phiral_engine::{PluginKind, Registry};
use phiral_sdk::syntax::Declarations;
use phiral_sdk::{Ir, Methods, Name, Traits};
use serde_json::{Value, json};

use crate::file::View;
use crate::lines::Lines;

/// A name with its sigil, what it is, and a word about it.
pub(super) type Candidate = (String, Kind, String);

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._$".contains(byte)
}

fn dialects(registry: &Registry) -> impl Iterator<Item = &str> {
    registry.list().into_iter().filter(|it| it.kind == PluginKind::Dialect).map(|it| it.name)
}

fn table<'a>(ir: &Ir, subject: impl Into<Name>) -> Option<&'a Methods<dyn Declarations>> {
    ir.interface(subject)
}

/// Where the name of the op on this line starts: past any results, and a quote.
fn name_start(line: &[u8]) -> usize {
    let has_results = line.trim_ascii_start().starts_with(b"%");
    let equals = line.iter().position(|&byte| byte == b'=').map_or(line.len(), |at| at + 1);
    let rest = line[if has_results { equals } else { 0 }..].trim_ascii_start();
    line.len() - rest.strip_prefix(b"\"").unwrap_or(rest).len()
}

fn op_on(line: &[u8]) -> &[u8] {
    let rest = &line[name_start(line)..];
    &rest[..rest.iter().take_while(|byte| is_in_name(byte)).count()]
}

fn full_name(written: &[u8], default: Option<Name>) -> Name {
    match default.filter(|_| !written.contains(&b'.')) {
        Some(dialect) => Name::new([dialect.as_bytes(), b".", written].concat()),
        None => Name::new(written),
    }
}

/// The default dialect at the end of `before`, by the lines that open and close regions.
fn default_dialect(ir: &Ir, before: &[u8]) -> Option<Name> {
    let (mut open, mut closed) = (Vec::new(), None);
    for line in before.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        if line.starts_with(b"}") {
            closed = open.pop().flatten();
        }
        if line.ends_with(b"{") {
            let op = full_name(op_on(line), open.last().copied().flatten());
            let own = || table(ir, op)?.default_dialect(ir, op);
            open.push(if line.starts_with(b"}") { closed } else { own() });
        }
    }
    open.pop().flatten()
}

/// Calls `look` with the start of the line up to `offset`, and the default dialect there.
fn at_line<R: Send>(
    view: &View<'_>,
    offset: usize,
    look: impl FnOnce(&Ir, &[u8], Option<Name>) -> R + Send,
) -> Option<R> {
    let (snapshot, text) = (view.snapshot, view.snapshot.text());
    let start = text[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let position =
        snapshot.entity_at(offset).or_else(|| snapshot.entity_at(offset.checked_sub(1)?))?;
    snapshot.inspect_entity(position, |entity| {
        let default = default_dialect(entity.ir, &text[entity.range.start.min(start)..start]);
        look(entity.ir, &text[start..offset], default)
    })
}

/// What may stand at `start`: an op, a type or attribute, a property's name, or an enum's case.
pub(super) fn offered(view: &View<'_>, start: usize) -> Vec<Candidate> {
    let (registry, text) = (view.snapshot.registry(), view.snapshot.text());
    let offer = |ir: &Ir, line: &[u8], default: Option<Name>| -> Vec<Candidate> {
        if let Some(b'!' | b'#') = text.get(start) {
            let terms =
                dialects(registry).filter_map(|it| table(ir, it)).flat_map(|it| it.terms(ir));
            return terms.map(|name| (name.to_string(), Kind::STRUCT, String::new())).collect();
        } else if name_start(line) == line.len() {
            return ops(registry, default.filter(|_| !line.ends_with(b"\"")));
        }
        let op = full_name(op_on(line), default);
        let Some(declared) = table(ir, op) else { return Vec::new() };
        let is_in_dictionary = line.iter().rfind(|byte| b"{}".contains(byte)) == Some(&b'{');
        if is_in_dictionary && matches!(line.trim_ascii_end().last(), Some(b'{' | b',')) {
            let property =
                |(name, _): (Name, _)| (name.to_string(), Kind::PROPERTY, op.to_string());
            return declared.properties(ir, op).into_iter().map(property).collect();
        }
        let case =
            |(part, case): (Name, Name)| (case.to_string(), Kind::ENUM_MEMBER, part.to_string());
        declared.cases(ir, op).into_iter().map(case).collect()
    };
    at_line(view, start, offer).unwrap_or_default()
}

fn ops(registry: &Registry, default: Option<Name>) -> Vec<Candidate> {
    let mut found = Vec::new();
    for dialect in dialects(registry) {
        for (name, traits, summary) in registry.ops(dialect) {
            let is_default = default.is_some_and(|it| it.as_str() == dialect);
            let short = name.as_str().get(dialect.len() + 1..).filter(|_| is_default);
            let names = short
                .into_iter()
                .chain([name.as_str()])
                .filter(|_| !traits.contains(Traits::FRAMING));
            let about = summary.lines().next().unwrap_or_default();
            found.extend(names.map(|name| (name.to_owned(), Kind::OPERATOR, about.to_owned())));
        }
    }
    found
}

/// Where a dialect file declares the op, type or attribute whose name is at `offset`.
pub(super) fn place(view: &View<'_>, offset: usize) -> Option<Value> {
    let text = view.snapshot.text();
    let start = offset - text[..offset].iter().rev().take_while(|byte| is_in_name(byte)).count();
    let end = offset + text[offset..].iter().take_while(|byte| is_in_name(byte)).count();
    let name = match text[..start].last() {
        Some(b'!' | b'#') => Name::new(&text[start - 1..end]),
        _ => at_line(view, start, |_, line, default| {
            full_name(&text[start..end], default.filter(|_| name_start(line) == line.len()))
        })?,
    };
    let (path, range) = view.loaded.registry.declaration(name.as_str())?;
    let (uri, source) = view.loaded.sources.get(Path::new(path))?;
    Some(json!({"uri": uri, "range": Lines::new(source.as_bytes()).range(&range)}))
}
