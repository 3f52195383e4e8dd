//! Parser and verifier errors.

use lsp_types::DiagnosticSeverity;
use phiral_engine::{Diagnostic, Severity};
use phiral_project::Problem;
use serde_json::{Value, json};

use crate::editor::Editor;
use crate::file::View;
use crate::lines::Lines;

/// The parameters of `publishDiagnostics`.
pub(crate) fn of(editor: &Editor, view: &View<'_>) -> Value {
    let all = view.snapshot.diagnostics().into_iter().map(|found| convert(editor, view, found));
    json!({"uri": view.uri, "diagnostics": all.collect::<Vec<_>>(), "version": view.version})
}

/// Likewise, for a dialect file or a `phiral.toml`.
pub(crate) fn of_problem(uri: &str, problem: &Problem) -> Value {
    let lines = Lines::new(problem.text.as_bytes());
    let convert = |found: &Diagnostic| {
        let (range, severity) = (lines.range(&found.range), DiagnosticSeverity::ERROR);
        json!({"range": range, "severity": severity, "source": "phiral", "message": found.message})
    };
    json!({"uri": uri, "diagnostics": problem.diagnostics.iter().map(convert).collect::<Vec<_>>()})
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
