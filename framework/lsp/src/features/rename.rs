//! Renaming. The server knows no format's rules for names, so it tries the result before it
//! offers it.

use std::collections::HashMap;

use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use phiral_engine::{Diagnostic, Document, Snapshot};

use super::names::{Named, SIGILS};
use crate::file::View;
use crate::server::Shared;
use crate::transport::Refusal;

pub(crate) fn prepare(
    _: &Shared,
    view: &View<'_>,
    params: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>, Refusal> {
    Ok(Named::at(view.snapshot, view.offset(params.position)).map(|named| {
        let placeholder = bare(&view.text(&named.range)).to_owned();
        PrepareRenameResponse::RangeWithPlaceholder { range: view.range(&named.range), placeholder }
    }))
}

pub(crate) fn rename(
    shared: &Shared,
    view: &View<'_>,
    params: RenameParams,
) -> Result<Option<WorkspaceEdit>, Refusal> {
    let snapshot = view.snapshot;
    let named = Named::at(snapshot, view.offset(params.text_document_position.position));
    let named = named.ok_or_else(|| Refusal::failed("there is no name here"))?;
    let (mut renamed, mut copied, mut edits) = (Vec::new(), 0, Vec::new());
    for occurrence in named.everywhere(snapshot).into_iter().filter(|it| !it.range.is_empty()) {
        let spelling = respell(&view.text(&occurrence.range), bare(params.new_name.trim()));
        renamed.extend_from_slice(
            snapshot.text().get(copied..occurrence.range.start).unwrap_or_default(),
        );
        renamed.extend_from_slice(spelling.as_bytes());
        copied = occurrence.range.end;
        edits.push(TextEdit::new(view.range(&occurrence.range), spelling));
    }
    renamed.extend_from_slice(&snapshot.text()[copied..]);

    let trial =
        Document::new(snapshot.registry(), snapshot.language(), renamed, &shared.settings.options);
    let (before, after) = (errors(snapshot), errors(&*trial.map_err(Refusal::failed)?));
    if let Some(new_error) =
        after.iter().find(|error| !before.contains(error)).filter(|_| after.len() > before.len())
    {
        return Err(Refusal::failed(format!("that name would break the file: {new_error}")));
    }
    Ok(Some(WorkspaceEdit::new(HashMap::from([(view.uri.clone(), edits)]))))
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
