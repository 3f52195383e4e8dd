//! Parser and verifier errors.

use lsp_types::{Diagnostic, DiagnosticSeverity, PublishDiagnosticsParams};
use phiral_engine::Severity;

use crate::file::View;

pub(crate) fn of(view: &View<'_>) -> PublishDiagnosticsParams {
    let diagnostics = view.snapshot.diagnostics().into_iter().map(|found| Diagnostic {
        range: view.range(&found.range),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            _ => DiagnosticSeverity::INFORMATION,
        }),
        source: Some("phiral".to_owned()),
        message: found.message,
        ..Diagnostic::default()
    });
    PublishDiagnosticsParams::new(view.uri.clone(), diagnostics.collect(), Some(view.version))
}
