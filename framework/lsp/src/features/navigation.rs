//! Definitions, references and highlights.

use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, DocumentHighlightParams, GotoDefinitionParams,
    GotoDefinitionResponse, Location, ReferenceParams,
};

use super::names::Named;
use crate::file::View;
use crate::server::Shared;
use crate::transport::Refusal;

pub(crate) fn definition(
    _: &Shared,
    view: &View<'_>,
    params: GotoDefinitionParams,
) -> Result<Option<GotoDefinitionResponse>, Refusal> {
    let named =
        Named::at(view.snapshot, view.offset(params.text_document_position_params.position));
    let found = named.and_then(|named| named.definition(view.snapshot));
    Ok(found.map(|range| Location::new(view.uri.clone(), view.range(&range)).into()))
}

pub(crate) fn references(
    _: &Shared,
    view: &View<'_>,
    params: ReferenceParams,
) -> Result<Option<Vec<Location>>, Refusal> {
    Ok(Named::at(view.snapshot, view.offset(params.text_document_position.position)).map(|named| {
        let wanted = named
            .everywhere(view.snapshot)
            .into_iter()
            .filter(|it| params.context.include_declaration || !it.defines);
        wanted.map(|it| Location::new(view.uri.clone(), view.range(&it.range))).collect()
    }))
}

/// Editors ask at every move of the cursor, so this looks no further than the entity.
pub(crate) fn highlights(
    _: &Shared,
    view: &View<'_>,
    params: DocumentHighlightParams,
) -> Result<Option<Vec<DocumentHighlight>>, Refusal> {
    Ok(Named::at(view.snapshot, view.offset(params.text_document_position_params.position)).map(
        |named| {
            let kind = |defines: bool| {
                if defines { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ }
            };
            named
                .nearby
                .iter()
                .map(|it| DocumentHighlight {
                    range: view.range(&it.range),
                    kind: Some(kind(it.defines)),
                })
                .collect()
        },
    ))
}
