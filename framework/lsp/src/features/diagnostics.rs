//! Parser and verifier errors.

use lsp_types::DiagnosticSeverity;
use phiral_engine::{Diagnostic, Severity};
use serde_json::{Value, json};

use crate::editor::Editor;
use crate::file::View;

/// The parameters of `publishDiagnostics`.
pub(crate) fn of(editor: &Editor, view: &View<'_>) -> Value {
    let all = view.snapshot.diagnostics().into_iter().map(|found| convert(editor, view, found));
    json!({"uri": view.uri, "diagnostics": all.collect::<Vec<_>>(), "version": view.version})
}

fn convert(editor: &Editor, view: &View<'_>, found: Diagnostic) -> Value {
    let (mut message, mut related) = (found.message, Vec::new());
    for note in found.notes {
        match note.range {
            Some(range) if editor.shows_related_places => {
                related.push(json!({"location": view.location(&range), "message": note.message}));
            }
            Some(range) => {
                let line = view.range(&range).start.line + 1;
                message += &format!("\nline {line}: {}", note.message);
            }
            None => message += &format!("\nnote: {}", note.message),
        }
    }
    let severity = match found.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        _ => DiagnosticSeverity::INFORMATION,
    };
    let range = view.range(&found.range);
    let mut diagnostic =
        json!({"range": range, "severity": severity, "source": "phiral", "message": message});
    if !related.is_empty() {
        diagnostic["relatedInformation"] = json!(related);
    }
    diagnostic
}
