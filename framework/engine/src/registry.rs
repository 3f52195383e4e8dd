//! [`Registry`]: the plugins that an engine works with.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phiral_grammar::DialectFile;
use phiral_ir::{Catalog, FormatEntry};
use phiral_sdk::{Dialect, Name, Traits};

use crate::{Diagnostic, Error, OutsidePass, library};

/// The dialects, file formats, passes and analyses that are bundled or loaded.
#[derive(Clone)]
pub struct Registry {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) outside_passes: BTreeMap<String, Arc<dyn OutsidePass>>,
    pub(crate) libraries: Vec<PathBuf>,
    /// The names of the dialects that the libraries have brought.
    compiled_dialects: Vec<String>,
    places: HashMap<String, (String, Range<usize>)>,
}

/// What a plugin offers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum PluginKind {
    /// A file format.
    Format,
    /// A family of ops.
    Dialect,
    /// A transform.
    Pass,
    /// A cached analysis.
    Analysis,
}

/// One thing in a [`Registry`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing<'a> {
    /// What it is.
    pub kind: PluginKind,
    /// Its name.
    pub name: &'a str,
    /// What it does.
    pub summary: &'a str,
    /// The library that it came from, or "bundled".
    pub origin: &'a str,
    /// The keys of a pass's options.
    pub options: &'a [String],
}

fn read_dialect(text: &str) -> Result<DialectFile, Vec<Diagnostic>> {
    DialectFile::read(text).map_err(|mistakes| {
        Vec::from_iter(mistakes.into_iter().map(|it| Diagnostic::error(it.range, it.message)))
    })
}

impl Registry {
    /// The mistakes in the text of a dialect file.
    pub fn check_dialect(text: &str) -> Vec<Diagnostic> {
        read_dialect(text).err().unwrap_or_default()
    }

    /// The name, the traits and the summary of each op that `dialect` declares.
    pub fn ops(&self, dialect: &str) -> impl Iterator<Item = (Name, Traits, &str)> {
        let ops = self.catalog.dialect(dialect.as_bytes()).into_iter().flat_map(|it| it.ops);
        ops.map(|op| (op.name, op.traits, op.summary.as_str()))
    }

    /// Everything that crates of this executable have passed to [`phiral_sdk::register!`].
    pub fn bundled() -> Result<Self, Error> {
        let mut catalog = Catalog::default();
        catalog.add_bundled().map_err(Error)?;
        let (outside_passes, libraries, compiled_dialects, places) = Default::default();
        Ok(Self { catalog: catalog.into(), outside_passes, libraries, compiled_dialects, places })
    }

    /// Adds all that a plugin library offers, or on an error nothing. The library runs with this
    /// process's rights, and stays loaded for good. Naming one library twice loads it once.
    pub fn load(&mut self, path: &Path) -> Result<(), Error> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if !self.libraries.contains(&identity) {
            library::load(Arc::make_mut(&mut self.catalog), path).map_err(|cause| {
                Error(format!("cannot load the plugin `{}`: {cause}", path.display()))
            })?;
            self.libraries.push(identity);
            let origin = path.display().to_string();
            let brought = self.catalog.dialects().iter().filter(|it| it.origin == origin);
            self.compiled_dialects.extend(brought.map(|it| it.name.clone()));
        }
        Ok(())
    }

    /// Lets `name(ANY TEXT)` in a pipeline hand the module's text to `pass`.
    pub fn add_outside_pass(&mut self, name: &str, pass: Arc<dyn OutsidePass>) {
        self.outside_passes.insert(name.to_owned(), pass);
    }

    /// Adds the dialect of a dialect file, or on an error nothing. It runs no native code.
    /// `origin` is what listings call the file, and the diagnostics are about `text`.
    ///
    /// If a loaded library has that dialect, it is the compiled form of the file, and stays.
    pub fn load_dialect(&mut self, origin: &str, text: &str) -> Result<(), Vec<Diagnostic>> {
        let file = read_dialect(text)?;
        let definitions: Vec<_> = file.entries.iter().map(|entry| entry.definition).collect();
        if !self.compiled_dialects.iter().any(|name| *name == file.name) {
            let dialect = Dialect::loaded(file.name, file.summary, &definitions);
            let added = Arc::make_mut(&mut self.catalog).add_loaded(dialect, origin);
            added.map_err(|cause| vec![Diagnostic::error(file.range, cause)])?;
        }
        let places = file.entries.into_iter().map(|entry| {
            (format!("{}{}", entry.definition.sort.sigil(), entry.definition.name), entry.range)
        });
        self.places.extend(places.map(|(name, range)| (name, (origin.to_owned(), range))));
        Ok(())
    }

    /// The dialect file that declares `name`, such as `fx.add` or `!fx.q`, and the place in it.
    pub fn declaration(&self, name: &str) -> Option<(&str, Range<usize>)> {
        self.places.get(name).map(|(origin, range)| (origin.as_str(), range.clone()))
    }

    /// All of it, by kind and then by name.
    pub fn list(&self) -> Vec<Listing<'_>> {
        let listing =
            |kind, name, summary, origin| Listing { kind, name, summary, origin, options: &[] };
        let catalog = &self.catalog;
        let formats = catalog
            .formats
            .values()
            .map(|it| listing(PluginKind::Format, &it.name, "", &it.origin));
        let dialects = catalog
            .dialects()
            .iter()
            .map(|it| listing(PluginKind::Dialect, &it.name, &it.summary, &it.origin));
        let passes = catalog.passes.values().map(|it| Listing {
            options: &it.options,
            ..listing(PluginKind::Pass, &it.name, &it.summary, &it.origin)
        });
        let analyses = catalog
            .analyses
            .iter()
            .map(|(name, it)| listing(PluginKind::Analysis, name, &it.summary, &it.origin));
        formats.chain(dialects).chain(passes).chain(analyses).collect()
    }

    /// The reference page of `dialect`, in Markdown; none if it is not loaded.
    pub fn reference(&self, dialect: &str) -> Option<String> {
        Some(self.catalog.dialect(dialect.as_bytes())?.reference())
    }

    /// What the op called `name` does, if a dialect declares it.
    pub fn op_summary(&self, name: Name) -> Option<&str> {
        Some(&self.catalog.op(name)?.summary)
    }

    /// The format of a file: the one that its extension names, else the one that its text is most
    /// like. None only if no format is loaded.
    pub fn language_of(&self, path: &Path, text: &[u8]) -> Option<&str> {
        let formats = &self.catalog.formats;
        let extension =
            path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let text = &text[crate::encoding::text_start(text)..];
        // On a tie the first name wins.
        let languages = formats.values().filter(|it| it.family == it.name);
        let likeliest = || languages.rev().max_by_key(|it| it.detect(text));
        extension
            .and_then(|extension| formats.get(&extension))
            .or_else(likeliest)
            .map(|it| it.name.as_str())
    }

    /// An error that lists the formats, unless `language` is one of them.
    pub fn check_language(&self, language: &str) -> Result<(), Error> {
        self.format(language).map(drop)
    }

    pub(crate) fn format(&self, name: &str) -> Result<&FormatEntry, Error> {
        self.catalog.formats.get(name).ok_or_else(|| {
            let known: Vec<&str> = self.catalog.formats.keys().map(String::as_str).collect();
            Error(format!("there is no language `{name}`; the languages are {}", known.join(", ")))
        })
    }
}
