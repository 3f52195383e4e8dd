//! Completion of the names that start as the one being typed does.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionTextEdit,
    TextEdit,
};
use phiral_engine::{EntityView, Mention};
use phiral_sdk::{Subject, Symbol};
use serde_json::{Value, json};

use super::declarations::{self, Candidate};
use super::names::SIGILS;
use crate::file::View;
use crate::server::Shared;
use crate::transport::Refusal;

/// The editor asks again as the name grows.
const MOST_ITEMS: usize = 500;

pub(crate) fn complete(
    _: &Shared,
    view: &View<'_>,
    params: CompletionParams,
) -> Result<Value, Refusal> {
    let (snapshot, cursor) = (view.snapshot, view.offset(params.text_document_position.position));
    let (text, before) = (snapshot.text(), &snapshot.text()[..cursor]);
    let word = before.iter().rev().take_while(|&&byte| is_in_word(byte)).count();
    let sigil = cursor.checked_sub(word + 1).filter(|&at| SIGILS.contains(&char::from(text[at])));
    let start = sigil.unwrap_or(cursor - word);
    let declared =
        if view.language == "mlir" { declarations::offered(view, start) } else { Vec::new() };
    if sigil.is_none() && declared.is_empty() {
        return Ok(Value::Null);
    }
    let typed = view.text(&(start..cursor));
    let locals = sigil
        .and_then(|_| snapshot.entity_at(start))
        .and_then(|at| snapshot.inspect_entity(at, |entity| locals(entity, text, start)));
    let in_space = snapshot
        .symbols()
        .filter(|it| sigil.is_some() && it.symbol.space().as_bytes() == &text[start..=start]);
    let table = snapshot.table_at(start);
    let globals = in_space.filter_map(|it| {
        let kind =
            if it.has_body { CompletionItemKind::FUNCTION } else { CompletionItemKind::CONSTANT };
        Some((as_named_in(table, it.symbol)?.to_string(), kind, it.op.to_string()))
    });
    let range = view.range(&(start..cursor));
    let matching = locals
        .into_iter()
        .flatten()
        .chain(globals)
        .chain(declared)
        .filter(|(name, ..)| name.starts_with(&typed));
    let items: Vec<_> = matching
        .take(MOST_ITEMS)
        .map(|(label, kind, detail)| CompletionItem {
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, label.clone()))),
            label,
            kind: Some(kind),
            detail: Some(detail),
            ..CompletionItem::default()
        })
        .collect();
    Ok(json!(CompletionList { is_incomplete: items.len() == MOST_ITEMS, items }))
}

/// How the symbol with this name from the root is written in `table`, if it can be named there.
fn as_named_in(table: Option<Symbol>, symbol: Symbol) -> Option<Symbol> {
    let mut outer = table.into_iter().flat_map(Symbol::path);
    let mut names = symbol.path();
    if symbol.space().as_bytes() != b"@" {
        return Some(symbol.leaf());
    }
    outer.all(|name| names.next() == Some(name)).then_some(())?;
    let is_spelled = |name: &Symbol| name.space().as_bytes() == b"@";
    let names: Option<Vec<Symbol>> = names.map(|name| Some(name).filter(is_spelled)).collect();
    names?.into_iter().reduce(|table, name| name.inside(table))
}

/// The entity's values and blocks, spelled as their uses are, or would be.
fn locals(entity: &EntityView<'_>, text: &[u8], being_typed: usize) -> Vec<Candidate> {
    let candidate = |mention: &Mention| {
        let range = entity.range_of(mention.span);
        let written = String::from_utf8_lossy(&text[range.clone()]);
        let (kind, detail, label) = match mention.subject {
            Subject::Value(value) => (
                CompletionItemKind::VARIABLE,
                entity.ir.describe_type(entity.ir.type_of(value)),
                entity.ir.label(value),
            ),
            Subject::Block(block) => {
                (CompletionItemKind::REFERENCE, "block", entity.ir.block_label(block))
            }
            _ => return None,
        };
        let name = match written.trim_end_matches(':') {
            name if name.starts_with(SIGILS) => name.to_owned(),
            name if name.starts_with('"') => format!("%{name}"),
            _ => format!("%{label}"),
        };
        (range.start != being_typed).then(|| (name, kind, detail.to_owned()))
    };
    // The parser stops at the name being typed, so the names below it are found by their sigil.
    let below =
        text.get(being_typed..entity.range.end).filter(|_| !entity.is_sound).unwrap_or_default();
    let below = below.split(|&byte| byte == b'%').skip(2).filter_map(|rest| {
        let word = &rest[..rest.iter().take_while(|&&byte| is_in_word(byte)).count()];
        let name = format!("%{}", String::from_utf8_lossy(word));
        (!word.is_empty() && text[being_typed] == b'%')
            .then(|| (name, CompletionItemKind::VARIABLE, String::new()))
    });
    let mut seen = std::collections::HashSet::new();
    let all = entity.mentions.iter().filter(|it| it.defines).filter_map(candidate).chain(below);
    all.filter(|(name, ..)| !name.ends_with("<unnamed>") && seen.insert(name.clone())).collect()
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._-".contains(&byte)
}
