//! The dialect files, rule files and `phiral.toml`s behind the open documents, and what is loaded from them.
//!
//! A file that the editor has open counts as it is there, saved or not. While one has a mistake,
//! documents keep the last version of it that loaded.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use lsp_types::TextDocumentContentChangeEvent;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use phiral_engine::Registry;
use phiral_project::{MANIFEST, Problem, Project, is_rule_file};

use crate::Settings;
use crate::lines::Lines;
use crate::proofs::Proofs;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The plugins of one project.
pub(crate) struct Loaded {
    pub(crate) registry: Registry,
    /// The URI and the text of each dialect file and rule file in it.
    pub(crate) sources: HashMap<PathBuf, (String, String)>,
    /// What it was made from.
    stamps: Vec<(PathBuf, Stamp)>,
    problems: Vec<Problem>,
}

#[derive(PartialEq, Eq)]
enum Stamp {
    /// The count of edits to any open file when this one last changed.
    Open(u64),
    Saved(Option<(SystemTime, u64)>),
}

struct OpenText {
    uri: String,
    edit: u64,
    /// With the mistakes that it has by itself.
    checked: Problem,
    /// Of a rule file: what it was last read with, and what came of that.
    proofs: Option<(Arc<Loaded>, Proofs)>,
}

#[derive(Default)]
pub(crate) struct Workspace {
    open: HashMap<PathBuf, OpenText>,
    edits: u64,
    /// By the path of the manifest.
    projects: HashMap<Option<PathBuf>, Arc<Loaded>>,
    /// What the editor has been told, and under which URI.
    reported: BTreeMap<PathBuf, (String, Problem)>,
}

fn identity(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().to_owned())
}

impl Workspace {
    /// Whether a file is of a sort that describes a project, and holds no IR.
    pub(crate) fn holds(path: &str) -> bool {
        path.ends_with(".pest")
            || is_rule_file(Path::new(path))
            || Path::new(path).ends_with(MANIFEST)
    }

    pub(crate) fn is_open(&self, path: &str) -> bool {
        Self::holds(path) && self.open.contains_key(&identity(path))
    }

    pub(crate) fn open(&mut self, path: &str, uri: &str, text: &str) {
        // Any other `.pest` file is a plain grammar.
        let is_dialect = path.ends_with(".pest")
            && text.lines().take(20).any(|line| line.contains("//! dialect"));
        let diagnostics = if is_dialect { Registry::check_dialect(text) } else { Vec::new() };
        let checked = Problem { path: identity(path), text: text.to_owned(), diagnostics };
        self.edits += 1;
        self.open.insert(
            identity(path),
            OpenText { uri: uri.to_owned(), edit: self.edits, checked, proofs: None },
        );
    }

    pub(crate) fn change(&mut self, path: &str, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(OpenText { uri, checked, .. }) = self.open.remove(&identity(path)) else { return };
        let mut text = checked.text.into_bytes();
        for change in changes {
            let lines = Lines::new(&text);
            let ends = change.range.map(|it| [it.start, it.end].map(|at| lines.offset(&text, at)));
            let [start, end] = ends.unwrap_or([0, text.len()]);
            text.splice(start.min(end)..start.max(end), change.text.bytes());
            text = String::from_utf8_lossy(&text).into_owned().into_bytes();
        }
        self.open(path, &uri, &String::from_utf8_lossy(&text));
    }

    pub(crate) fn close(&mut self, path: &str) {
        self.open.remove(&identity(path));
    }

    /// The URI and the text of each file that the editor has open.
    pub(crate) fn open_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.open.values().map(|open| (open.uri.as_str(), open.checked.text.as_str()))
    }

    fn unsaved(&self, path: &Path) -> Option<String> {
        Some(self.open.get(&identity(path))?.checked.text.clone())
    }

    fn uri_of(&self, path: &Path) -> String {
        let encoded =
            || format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED));
        self.open.get(path).map_or_else(encoded, |open| open.uri.clone())
    }

    fn stamp(&self, path: &Path) -> (PathBuf, Stamp) {
        let saved = || path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
        let open = self.open.get(&identity(path)).map(|open| Stamp::Open(open.edit));
        (path.to_owned(), open.unwrap_or_else(|| Stamp::Saved(saved())))
    }

    /// What the document at `path` is read with: `base`, the files that `flags` names, and those of
    /// its project. It is the same `Arc` as before unless one of them has changed.
    pub(crate) fn loaded_for(
        &mut self,
        path: &str,
        base: &Registry,
        flags: &Project,
    ) -> Arc<Loaded> {
        let manifest =
            Some(Path::new(path)).filter(|it| it.is_absolute()).and_then(Project::manifest_of);
        let previous = self.projects.get(&manifest);
        let is_current = |it: &&Arc<Loaded>| it.stamps.iter().all(|old| *old == self.stamp(&old.0));
        if let Some(current) = previous.filter(is_current) {
            return Arc::clone(current);
        }
        let loaded =
            Arc::new(self.load(manifest.as_deref(), base, flags, previous.map(|it| &**it)));
        self.projects.insert(manifest, Arc::clone(&loaded));
        loaded
    }

    fn load(
        &self,
        manifest: Option<&Path>,
        base: &Registry,
        flags: &Project,
        previous: Option<&Loaded>,
    ) -> Loaded {
        let unsaved = |path: &Path| self.unsaved(path);
        let mut stamps = Vec::from_iter(manifest.map(|path| self.stamp(path)));
        let (mut project, mut problems) = (flags.clone(), Vec::new());
        match manifest.map(|path| Project::around(path, &unsaved)) {
            Some(Ok(own)) => project.extend(own),
            Some(Err(problem)) => {
                problems.push(problem);
                let earlier = previous.iter().flat_map(|it| it.sources.keys().cloned());
                let (rules, dialects) = earlier.partition(|path| is_rule_file(path));
                project.extend(Project { manifest: None, dialects, rules });
            }
            None => {}
        }
        // Stamps come before reading, so that no change between the two is missed.
        stamps.extend(project.files().map(|path| self.stamp(path)));
        let read =
            |path: &PathBuf| Some((identity(path), phiral_project::read(path, &unsaved).ok()?));
        let mut texts: HashMap<_, _> =
            project.dialects.iter().chain(&project.rules).filter_map(read).collect();
        let mut registry = base.clone();
        let failed = project.load_all(&mut registry, &|path| texts.get(&identity(path)).cloned());
        for path in failed.iter().map(|problem| identity(&problem.path)) {
            match previous.and_then(|it| it.sources.get(&path)) {
                Some((_, last_good)) => texts.insert(path, last_good.clone()),
                None => texts.remove(&path),
            };
        }
        if !failed.is_empty() {
            project.load_all(&mut registry, &|path| texts.get(&identity(path)).cloned());
        }
        problems.extend(failed);
        let sources =
            texts.into_iter().map(|(path, text)| (path.clone(), (self.uri_of(&path), text)));
        Loaded { registry, sources: sources.collect(), stamps, problems }
    }

    /// Has each open rule file proved again if it or its dialects have changed, and takes in what
    /// has been found.
    pub(crate) fn follow_proofs(&mut self, settings: &Settings) {
        for path in Vec::from_iter(self.open.keys().filter(|it| is_rule_file(it)).cloned()) {
            let loaded =
                self.loaded_for(&path.to_string_lossy(), &settings.registry, &settings.files);
            let Some(OpenText { checked, proofs, .. }) = self.open.get_mut(&path) else { continue };
            proofs.take_if(|(known, _)| !Arc::ptr_eq(known, &loaded));
            let (_, proofs) = proofs.get_or_insert_with(|| {
                let started =
                    Proofs::start(&checked.text, &loaded.registry, settings.prover.as_ref());
                (loaded, started)
            });
            checked.diagnostics = proofs.diagnostics();
        }
    }

    /// The URI and the mistakes of each file for which those have changed since the last call.
    pub(crate) fn take_reports(&mut self) -> Vec<(String, Problem)> {
        self.projects.retain(|_, loaded| Arc::strong_count(loaded) > 1);
        let open = self.open.values().map(|open| &open.checked);
        let in_use = self.projects.values().flat_map(|loaded| &loaded.problems);
        let current: BTreeMap<_, _> = open
            .chain(in_use)
            .filter(|problem| !problem.diagnostics.is_empty())
            .map(|it| (identity(&it.path), (self.uri_of(&identity(&it.path)), it.clone())))
            .collect();
        let before = std::mem::replace(&mut self.reported, current);
        let gone = before.iter().filter(|(path, _)| !self.reported.contains_key(*path));
        let gone = gone
            .map(|(_, (uri, it))| (uri.clone(), Problem { diagnostics: Vec::new(), ..it.clone() }));
        let new = self.reported.iter().filter(|&(path, report)| before.get(path) != Some(report));
        gone.chain(new.map(|(_, report)| report.clone())).collect()
    }
}
