//! Definitions, references and highlights.

use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, DocumentHighlightParams, GotoDefinitionParams,
    ReferenceParams,
};
use serde_json::{Value, json};

use super::declarations;
use super::names::{Named, Occurrence};
use crate::file::View;
use crate::server::Shared;
use crate::transport::Refusal;

pub(crate) fn definition(
    _: &Shared,
    view: &View<'_>,
    params: GotoDefinitionParams,
) -> Result<Value, Refusal> {
    let offset = view.offset(params.text_document_position_params.position);
    let named = Named::at(view.snapshot, offset);
    let found = named.and_then(|named| named.definition(view.snapshot));
    Ok(json!(
        found.map(|range| view.location(&range)).or_else(|| declarations::place(view, offset))
    ))
}

pub(crate) fn references(
    _: &Shared,
    view: &View<'_>,
    params: ReferenceParams,
) -> Result<Value, Refusal> {
    let named = Named::at(view.snapshot, view.offset(params.text_document_position.position));
    Ok(named.map_or(Value::Null, |named| {
        let wanted = named
            .everywhere(view.snapshot)
            .into_iter()
            .filter(|it| params.context.include_declaration || !it.defines);
        wanted.map(|it| view.location(&it.range)).collect()
    }))
}

/// Editors ask at every move of the cursor, so this looks no further than the entity.
pub(crate) fn highlights(
    _: &Shared,
    view: &View<'_>,
    params: DocumentHighlightParams,
) -> Result<Value, Refusal> {
    let offset = view.offset(params.text_document_position_params.position);
    let highlight = |it: &Occurrence| {
        let kind =
            if it.defines { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ };
        json!(DocumentHighlight { range: view.range(&it.range), kind: Some(kind) })
    };
    let named = Named::at(view.snapshot, offset);
    Ok(named.map_or(Value::Null, |named| named.nearby.iter().map(highlight).collect()))
}
