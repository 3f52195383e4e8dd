//! From a file's name to a document.

use std::path::{Path, PathBuf};

use clap::Args;
use phiral_engine::{Diagnostic, Document, Options, Registry};
use phiral_project::Project;

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::text_file::{as_text, read_file, read_stream};

/// The file that a command reads.
#[derive(Args, Clone)]
pub(crate) struct Input {
    /// The file to read, or `-` for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub(crate) path: PathBuf,

    /// The file's language: ll, mir or mlir [default: by its extension, else by its content]
    #[arg(short = 'x', value_name = "LANGUAGE", help_heading = "Input")]
    language: Option<String>,

    /// Give each op of a `.mlir` file that has no `loc(..)` its place in the file
    #[arg(long, help_heading = "Input")]
    mlir_print_debuginfo: bool,

    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// How any text is read.
#[derive(Args, Clone)]
pub(crate) struct Reading {
    /// Keep unknown ops, types and attributes as they are
    #[arg(long, help_heading = "Input")]
    allow_unregistered_dialect: bool,

    /// The target triple [default: the file's]
    #[arg(long, value_name = "TRIPLE", help_heading = "Input")]
    mtriple: Option<String>,

    /// The target CPU [default: each function's]
    #[arg(long, value_name = "CPU", help_heading = "Input")]
    mcpu: Option<String>,

    /// Target features to add or remove, such as `+avx2,-sse4a`
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true, help_heading = "Input")]
    mattr: Vec<String>,

    /// How many threads to use; the output never depends on it [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", help_heading = "Input")]
    jobs: Option<usize>,
}

impl Reading {
    pub(crate) fn options(&self) -> Options {
        let settings = [
            (
                "allow-unregistered-dialect",
                self.allow_unregistered_dialect.then(|| "true".to_owned()),
            ),
            ("mtriple", self.mtriple.clone()),
            ("mcpu", self.mcpu.clone()),
            ("mattr", (!self.mattr.is_empty()).then(|| self.mattr.join(","))),
        ];
        let mut options = Options::default();
        options.threads = self.jobs.unwrap_or(0);
        options.settings = settings
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)))
            .collect();
        options
    }
}

impl Input {
    pub(crate) fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// What messages call the file.
    pub(crate) fn name(&self) -> String {
        if self.is_stdin() { "<stdin>".to_owned() } else { self.path.display().to_string() }
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = self.reading.options();
        options.source = Some((self.name(), 1));
        let locations = ("mlir-print-debuginfo".to_owned(), "true".to_owned());
        options.settings.extend(self.mlir_print_debuginfo.then_some(locations));
        options
    }

    pub(crate) fn read(&self) -> Outcome<Vec<u8>> {
        Ok(self.read_after(|| Ok(()))?.1)
    }

    /// What `prepare` gives, and the text. Other threads may already read while it runs.
    pub(crate) fn read_after<T>(
        &self,
        prepare: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<(T, Vec<u8>)> {
        let (prepared, bytes) = match self.is_stdin() {
            true => (prepare()?, read_stream(std::io::stdin().lock())),
            false => read_file(&self.path, self.reading.jobs.unwrap_or(0), prepare)?,
        };
        let bytes = bytes
            .map_err(|error| Failure::Error(format!("cannot read `{}`: {error}", self.name())))?;
        let text = as_text(bytes).map_err(|cause| {
            Failure::Diagnostics(format!("{}:1:1: error: {cause}\n", self.name()))
        })?;
        Ok((prepared, text))
    }

    /// A document that may be asked many things.
    pub(crate) fn open(&self, registry: &Registry) -> Outcome<Document> {
        self.document(registry, self.read()?, &self.options())
    }

    pub(crate) fn document(
        &self,
        registry: &Registry,
        text: Vec<u8>,
        options: &Options,
    ) -> Outcome<Document> {
        let language = self.language(registry, &text)?;
        Ok(Document::new(registry, language, text, options)?)
    }

    /// What the flags load, and what its project does.
    pub(crate) fn registry(&self, plugins: &Plugins) -> Outcome<Registry> {
        plugins.registry_with(self.project()?)
    }

    /// What the nearest `phiral.toml` names. Standard input counts as in the current folder.
    pub(crate) fn project(&self) -> Outcome<Project> {
        Ok(Project::around(&self.path, &|_| None)?)
    }

    pub(crate) fn language<'a>(&'a self, registry: &'a Registry, text: &[u8]) -> Outcome<&'a str> {
        match &self.language {
            Some(language) => registry
                .check_language(language)
                .map(|()| language.as_str())
                .map_err(Failure::usage),
            None => registry
                .language_of(&self.path, text)
                .ok_or_else(|| Failure::usage("no file format is loaded")),
        }
    }

    pub(crate) fn failure(&self, document: &Document, diagnostics: &[Diagnostic]) -> Failure {
        Failure::Diagnostics(document.render(&self.name(), diagnostics))
    }
}
