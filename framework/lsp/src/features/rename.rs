//! Renaming. The server knows no format's rules for names, so it tries the result before it
//! offers it: there must be no new error, and the new name must stand in the renamed places alone.

use std::ops::Range;

use lsp_types::{PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit};
use phiral_engine::{Diagnostic, Document, EntityView, Snapshot};
use phiral_sdk::Subject;
use serde_json::{Value, json};

use super::names::{Named, SIGILS};
use crate::file::View;
use crate::server::Shared;
use crate::transport::Refusal;

pub(crate) fn prepare(
    _: &Shared,
    view: &View<'_>,
    params: TextDocumentPositionParams,
) -> Result<Value, Refusal> {
    Ok(json!(Named::at(view.snapshot, view.offset(params.position)).map(|named| {
        let placeholder = bare(&view.text(&named.range)).to_owned();
        PrepareRenameResponse::RangeWithPlaceholder { range: view.range(&named.range), placeholder }
    })))
}

pub(crate) fn rename(
    shared: &Shared,
    view: &View<'_>,
    params: RenameParams,
) -> Result<Value, Refusal> {
    let snapshot = view.snapshot;
    let named = Named::at(snapshot, view.offset(params.text_document_position.position));
    let named = named.ok_or_else(|| Refusal::failed("there is no name here"))?;
    let new_name = bare(params.new_name.trim());
    for name in [bare(&view.text(&named.range)), new_name] {
        if let Some(offset) = unread_word(snapshot, &named, name) {
            let line = view.lines.position(offset).line + 1;
            let cause = format!("an error hides what `{name}` means on line {line}; mend it first");
            return Err(Refusal::failed(cause));
        }
    }

    let (mut renamed, mut copied) = (Vec::new(), 0);
    let (mut edits, mut new_places) = (Vec::new(), Vec::new());
    for old in places(snapshot, &named) {
        let spelling = respell(&view.text(&old), new_name);
        renamed.extend_from_slice(snapshot.text().get(copied..old.start).unwrap_or_default());
        new_places.push(renamed.len()..renamed.len() + spelling.len());
        renamed.extend_from_slice(spelling.as_bytes());
        copied = old.end;
        edits.push(TextEdit::new(view.range(&old), spelling));
    }
    renamed.extend_from_slice(&snapshot.text()[copied..]);

    let trial =
        Document::new(snapshot.registry(), snapshot.language(), renamed, &shared.settings.options)
            .map_err(Refusal::failed)?;
    let (before, after) = (errors(snapshot), errors(&trial));
    if let Some(new_error) =
        after.iter().find(|error| !before.contains(error)).filter(|_| after.len() > before.len())
    {
        return Err(Refusal::failed(format!("that name would break the file: {new_error}")));
    }
    let found = new_places.first().and_then(|place| Named::at(&trial, place.start));
    if found.map(|named| places(&trial, &named)) != Some(new_places) {
        return Err(Refusal::failed("that name is taken, or would not name the same thing"));
    }
    Ok(json!({"changes": {view.uri.clone(): edits}}))
}

fn places(snapshot: &Snapshot, named: &Named) -> Vec<Range<usize>> {
    let all = named.everywhere(snapshot).into_iter().map(|occurrence| occurrence.range);
    all.filter(|range| !range.is_empty()).collect()
}

/// Where `word` stands unexplained in a broken entity that can see `named`. A parser stops at a
/// syntax error, so that may be one more use.
fn unread_word(snapshot: &Snapshot, named: &Named, word: &str) -> Option<usize> {
    let (text, finder) = (snapshot.text(), memchr::memmem::Finder::new(word));
    let is_in_word = |at: Option<usize>| {
        let byte = at.and_then(|at| text.get(at));
        byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte))
    };
    let search = |entity: &EntityView<'_>| {
        let is_mentioned = |at: usize| {
            let past = entity.mentions.partition_point(|it| entity.range_of(it.span).start <= at);
            entity.mentions[..past].last().is_some_and(|it| at < entity.range_of(it.span).end)
        };
        let range = Some(entity.range.clone()).filter(|_| !entity.is_sound && !word.is_empty())?;
        let mut found = finder.find_iter(&text[range.clone()]).map(|at| range.start + at);
        found.find(|&at| {
            !is_in_word(at.checked_sub(1))
                && !is_in_word(Some(at + word.len()))
                && !is_mentioned(at)
        })
    };
    if let Subject::Symbol(_) = named.subject {
        let found = snapshot.inspect_entities(|text| finder.find(text).is_some(), search);
        return found.into_iter().flatten().next();
    }
    snapshot.inspect_entity(snapshot.entity_at(named.range.start)?, search)?
}

fn errors(snapshot: &Snapshot) -> Vec<String> {
    snapshot
        .diagnostics()
        .into_iter()
        .filter(Diagnostic::is_error)
        .map(|error| error.message)
        .collect()
}

/// A name without its sigil, its quotes or a label's colon.
fn bare(name: &str) -> &str {
    let name = name.strip_prefix(SIGILS).unwrap_or(name);
    let name = name.strip_suffix(':').unwrap_or(name);
    name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(name)
}

/// `name` dressed as `old` is, and in quotes if it needs them.
fn respell(old: &str, name: &str) -> String {
    let sigil = &old[..usize::from(old.starts_with(SIGILS))];
    let colon = if old.ends_with(':') { ":" } else { "" };
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._$-".contains(&byte))
        && (!name.starts_with(|c: char| c.is_ascii_digit())
            || name.bytes().all(|byte| byte.is_ascii_digit()));
    if is_word && !old.starts_with('"') {
        return format!("{sigil}{name}{colon}");
    }
    format!("{sigil}\"{}\"{colon}", name.replace('\\', "\\5C").replace('"', "\\22"))
}
