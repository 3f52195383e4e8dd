//! What the editor has said that it can do, in `initialize`.

use serde_json::Value;

pub(crate) struct Editor {
    pub(crate) reads_markdown: bool,
    pub(crate) shows_related_places: bool,
    pub(crate) nests_symbols: bool,
    pub(crate) prepares_renames: bool,
    pub(crate) opens_files: bool,
    pub(crate) most_folds: usize,
}

impl Editor {
    pub(crate) fn new(capabilities: &Value) -> Self {
        let document = &capabilities["textDocument"];
        // The list is in the order of preference.
        let mut formats = document["hover"]["contentFormat"].as_array().into_iter().flatten();
        let format = formats.find(|&it| it == "markdown" || it == "plaintext");
        let most_folds = document["foldingRange"]["rangeLimit"].as_u64();
        Self {
            reads_markdown: format.is_some_and(|format| format == "markdown"),
            // The field is harmless to an editor that has not heard of it.
            shows_related_places: document["publishDiagnostics"]["relatedInformation"] != false,
            nests_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            prepares_renames: document["rename"]["prepareSupport"] == true,
            opens_files: capabilities["window"]["showDocument"]["support"] == true,
            most_folds: most_folds.map_or(usize::MAX, |limit| limit as usize),
        }
    }
}
