//! An open file, and the version of it that one request works on.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use lsp_types::{Position, TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use phiral_engine::{Document, Snapshot};

use crate::Settings;
use crate::lines::Lines;

pub(crate) struct OpenFile {
    document: Document,
    lines: Arc<Lines>,
    uri: Uri,
    version: i32,
}

impl OpenFile {
    pub(crate) fn new(settings: &Settings, item: TextDocumentItem) -> Result<Self, String> {
        let (registry, text) = (&settings.registry, item.text.into_bytes());
        // A buffer that was never saved has no extension, but the editor may know its language.
        let by_editor =
            format!("file.{}", if item.language_id == "llvm" { "ll" } else { &item.language_id });
        let path = Path::new(item.uri.path().as_str());
        let path = if path.extension().is_some() { path } else { Path::new(&by_editor) };
        let language = registry.language_of(path, &text).ok_or("no file format is loaded")?;
        let lines = Arc::new(Lines::new(&text));
        let document = Document::new(registry, language, text, &settings.options)
            .map_err(|error| error.to_string())?;
        Ok(Self { document, lines, uri: item.uri, version: item.version })
    }

    pub(crate) fn change(
        &mut self,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) -> Result<(), String> {
        self.version = version;
        for TextDocumentContentChangeEvent { range, text, .. } in changes {
            let Some(range) = range else {
                let lines = Lines::new(text.as_bytes());
                self.document.set_text(text.into_bytes()).map_err(|error| error.to_string())?;
                self.lines = Arc::new(lines);
                continue;
            };
            let [start, end] =
                [range.start, range.end].map(|at| self.lines.offset(self.document.text(), at));
            let replaced = start.min(end)..start.max(end);
            self.document
                .edit(replaced.clone(), text.as_bytes())
                .map_err(|error| error.to_string())?;
            Arc::make_mut(&mut self.lines).edit(self.document.text(), &replaced, text.len());
        }
        Ok(())
    }

    /// Cancels the work on this file and waits for it, so that none of it speaks up later.
    pub(crate) fn close(mut self) {
        let _ = self.document.edit(0..0, b"");
    }

    /// Work for another thread. It yields none if an edit cancels it.
    pub(crate) fn task<R>(
        &self,
        work: impl FnOnce(&View<'_>) -> R + Send + 'static,
    ) -> impl FnOnce() -> Option<R> + Send + 'static {
        let (snapshot, lines) = (Snapshot::clone(&self.document), Arc::clone(&self.lines));
        let (uri, version) = (self.uri.clone(), self.version);
        move || {
            snapshot.unless_cancelled(move |snapshot| {
                work(&View { snapshot, lines: &lines, uri, version })
            })
        }
    }
}

pub(crate) struct View<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) lines: &'a Lines,
    pub(crate) uri: Uri,
    pub(crate) version: i32,
}

impl View<'_> {
    pub(crate) fn offset(&self, position: Position) -> usize {
        self.lines.offset(self.snapshot.text(), position)
    }

    pub(crate) fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        let [start, end] = [bytes.start, bytes.end]
            .map(|offset| self.lines.position(self.snapshot.text(), offset));
        lsp_types::Range::new(start, end)
    }

    pub(crate) fn text(&self, bytes: &Range<usize>) -> String {
        String::from_utf8_lossy(&self.snapshot.text()[bytes.clone()]).into_owned()
    }
}
