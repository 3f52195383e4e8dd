//! An open file, and the version of it that one request works on.
//!
//! A URI is kept as the editor spelled it and never parsed, since editors differ in what they escape.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use lsp_types::{Position, TextDocumentContentChangeEvent};
use phiral_engine::{Document, Options, Snapshot};
use serde_json::{Value, json};

use crate::lines::Lines;
use crate::workspace::Loaded;

/// What all spellings of `uri` have in common.
pub(crate) fn unescaped(uri: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(uri).collect()
}

/// The path in `uri`. A file's has no query, and may hold a `?` or a `#` as it is.
pub(crate) fn path_of(uri: &str) -> String {
    let (scheme, rest) = uri.split_once(':').unwrap_or(("file", uri));
    let path = if scheme == "file" { rest } else { rest.split(['?', '#']).next().unwrap_or(rest) };
    String::from_utf8_lossy(&unescaped(path.strip_prefix("//").unwrap_or(path))).into_owned()
}

pub(crate) struct OpenFile {
    document: Document,
    lines: Arc<Lines>,
    uri: String,
    version: Value,
    language: String,
    /// What it has been read with.
    pub(crate) loaded: Arc<Loaded>,
}

impl OpenFile {
    pub(crate) fn new(
        options: &Options,
        loaded: Arc<Loaded>,
        uri: &str,
        item: &Value,
    ) -> Result<Self, String> {
        let text = item["text"].as_str().ok_or("it has no text")?.as_bytes().to_vec();
        let (registry, language_id) = (&loaded.registry, item["languageId"].as_str().unwrap_or(""));
        // A buffer that was never saved has no extension, but the editor may know its language.
        let by_editor = format!("file.{}", if language_id == "llvm" { "ll" } else { language_id });
        let path = path_of(uri);
        let path = Path::new(&path);
        let path = if path.extension().is_some() { path } else { Path::new(&by_editor) };
        let language = registry.language_of(path, &text).ok_or("no file format is loaded")?;
        let lines = Arc::new(Lines::new(&text));
        let document =
            Document::new(registry, language, text, options).map_err(|error| error.to_string())?;
        let (uri, version, language) =
            (uri.to_owned(), item["version"].clone(), language.to_owned());
        Ok(Self { document, lines, uri, version, language, loaded })
    }

    pub(crate) fn uri(&self) -> &str {
        &self.uri
    }

    pub(crate) fn size(&self) -> usize {
        self.document.text().len()
    }

    /// What [`new`](Self::new) would make the same file of.
    pub(crate) fn as_item(&self) -> Value {
        let text = String::from_utf8_lossy(self.document.text());
        json!({"uri": self.uri, "version": self.version, "languageId": self.language, "text": text})
    }

    /// Reads the same text with other dialects.
    pub(crate) fn reload(&mut self, options: &Options, loaded: Arc<Loaded>) -> Result<(), String> {
        let text = self.document.text().to_vec();
        let document = Document::new(&loaded.registry, &self.language, text, options);
        let mut old = std::mem::replace(&mut self.document, document.map_err(|it| it.to_string())?);
        self.loaded = loaded;
        // As in `close`.
        let _ = old.edit(0..0, b"");
        Ok(())
    }

    pub(crate) fn change(
        &mut self,
        version: Value,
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
            let (replaced, text) =
                in_whole_characters(self.document.text(), start.min(end)..start.max(end), &text);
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
        let (uri, version) = (self.uri.clone(), self.version.clone());
        let (language, loaded) = (self.language.clone(), Arc::clone(&self.loaded));
        move || {
            snapshot.unless_cancelled(move |snapshot| {
                work(&View { snapshot, lines: &lines, uri, version, language, loaded: &loaded })
            })
        }
    }
}

/// An edit may part the two UTF-16 units of a character. The half that stays becomes the
/// replacement character.
fn in_whole_characters(text: &[u8], range: Range<usize>, new: &str) -> (Range<usize>, String) {
    let is_boundary = |&at: &usize| text.get(at).is_none_or(|byte| !(0x80..0xc0).contains(byte));
    let start = (0..=range.start).rfind(is_boundary).unwrap_or(0);
    let end = (range.end..=text.len()).find(is_boundary).unwrap_or(text.len());
    let half = |is_parted: bool| if is_parted { "\u{fffd}" } else { "" };
    (start..end, [half(start < range.start), new, half(end > range.end)].concat())
}

pub(crate) struct View<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) lines: &'a Lines,
    pub(crate) uri: String,
    pub(crate) version: Value,
    pub(crate) language: String,
    pub(crate) loaded: &'a Loaded,
}

impl View<'_> {
    pub(crate) fn offset(&self, position: Position) -> usize {
        self.lines.offset(self.snapshot.text(), position)
    }

    pub(crate) fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        self.lines.range(bytes)
    }

    pub(crate) fn location(&self, bytes: &Range<usize>) -> Value {
        json!({"uri": self.uri, "range": self.range(bytes)})
    }

    pub(crate) fn text(&self, bytes: &Range<usize>) -> String {
        String::from_utf8_lossy(&self.snapshot.text()[bytes.clone()]).into_owned()
    }
}
