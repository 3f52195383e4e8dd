//! The files that extend phiral with no native code, as flags or a `phiral.toml` name them.
//!
//! Invariant: nothing here loads a library or runs a command, so opening someone's repository in
//! an editor runs none of it.

mod manifest;

use std::path::{Path, PathBuf};

use phiral_engine::{Diagnostic, Registry};

/// The name of the file that describes a project.
pub const MANIFEST: &str = "phiral.toml";

/// The text that an editor holds for a file, in place of what is saved.
pub type Unsaved<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// What is loaded for some input.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Project {
    /// The `phiral.toml` that names them, if one does.
    pub manifest: Option<PathBuf>,
    /// The dialect files.
    pub dialects: Vec<PathBuf>,
    /// The rule files.
    pub rules: Vec<PathBuf>,
}

/// Why one file cannot be used.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Problem {
    /// The file.
    pub path: PathBuf,
    /// What it holds; empty if it cannot be read.
    pub text: String,
    /// What is wrong with it.
    pub diagnostics: Vec<Diagnostic>,
}

impl Problem {
    /// Each diagnostic, with its place and its line.
    pub fn render(&self) -> String {
        Diagnostic::render(&self.diagnostics, &self.path.to_string_lossy(), self.text.as_bytes())
    }
}

/// The text of the file at `path`.
pub fn read(path: &Path, unsaved: Unsaved<'_>) -> Result<String, Problem> {
    let saved = || {
        // A pipe or a device might never end.
        if !std::fs::metadata(path).map_err(|error| error.to_string())?.is_file() {
            return Err("it is not a regular file".to_owned());
        }
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let text = phiral_engine::decode(bytes).map_err(|error| error.to_string())?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    };
    unsaved(path).map_or_else(saved, Ok).map_err(|cause| Problem {
        path: path.to_owned(),
        text: String::new(),
        diagnostics: vec![Diagnostic::error(0..0, format!("cannot read this file: {cause}"))],
    })
}

impl Project {
    /// What the `phiral.toml` in the folder of `file`, or the nearest above it, names. Without one,
    /// nothing.
    pub fn around(file: &Path, unsaved: Unsaved<'_>) -> Result<Self, Problem> {
        let Some(path) = Self::manifest_of(file) else { return Ok(Self::default()) };
        let text = read(&path, unsaved)?;
        manifest::parse(&path, &text).map_err(|error| Problem {
            path,
            text,
            diagnostics: vec![error],
        })
    }

    /// The `phiral.toml` that `file` belongs to.
    pub fn manifest_of(file: &Path) -> Option<PathBuf> {
        let folder =
            file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = folder.canonicalize().ok()?;
        folder.ancestors().map(|folder| folder.join(MANIFEST)).find(|path| path.is_file())
    }

    /// All files whose change would change what is loaded.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.manifest.iter().chain(&self.dialects).chain(&self.rules)
    }

    /// Adds its files to `registry`, up to the first that has a problem.
    pub fn load(&self, registry: &mut Registry) -> Result<(), Problem> {
        self.each_file().try_for_each(|(path, sort)| load(registry, path, sort, &|_| None))
    }

    /// Adds all of its files that can be added, and says what is wrong with the others.
    pub fn load_all(&self, registry: &mut Registry, unsaved: Unsaved<'_>) -> Vec<Problem> {
        self.each_file()
            .filter_map(|(path, sort)| load(registry, path, sort, unsaved).err())
            .collect()
    }

    /// Adds the files of `other`.
    pub fn extend(&mut self, other: Self) {
        self.dialects.extend(other.dialects);
        self.rules.extend(other.rules);
    }

    /// Rules are written in dialects, so they come last.
    fn each_file(&self) -> impl Iterator<Item = (&PathBuf, Sort)> {
        let dialects = self.dialects.iter().map(|path| (path, Sort::Dialect));
        dialects.chain(self.rules.iter().map(|path| (path, Sort::Rules)))
    }
}

#[derive(Clone, Copy)]
enum Sort {
    Dialect,
    Rules,
}

/// Whether a file is named as a rule file is.
pub fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rules"))
}

/// A file that is named twice is loaded once.
fn load(
    registry: &mut Registry,
    path: &Path,
    sort: Sort,
    unsaved: Unsaved<'_>,
) -> Result<(), Problem> {
    let origin = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let origin = origin.to_string_lossy();
    if registry.list().iter().any(|listed| listed.origin == origin) {
        return Ok(());
    }
    let (text, name) =
        (read(path, unsaved)?, path.file_stem().unwrap_or_default().to_string_lossy());
    let loaded = match sort {
        Sort::Dialect => registry.load_dialect(&origin, &text),
        Sort::Rules => registry.load_rules(&name, &origin, &text),
    };
    loaded.map_err(|diagnostics| Problem { path: path.to_owned(), text, diagnostics })
}
