//! `phiral new`.

mod source;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use crate::failure::{Failure, Outcome};
use crate::output::say;
use source::{Source, toml_string};

#[derive(Args)]
pub(crate) struct New {
    /// What the plugin offers
    kind: Kind,

    /// The name of the pass or dialect, and of its crate and folder or its files. For a dialect
    /// file that exists, its path, NAME.pest: the crate is then written around it
    name: String,

    /// phiral's source: a checkout, a folder of its unpacked crates, or a git URL [default: where this executable was built from]
    #[arg(long, value_name = "PATH_OR_URL")]
    sdk: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// A transform of LLVM IR
    Pass,
    /// A family of ops and types, with a syntax of their own in .mlir files
    Dialect,
    /// Rewrites of LLVM IR that need no compiler, and an example: NAME.rules and NAME.ll
    Rules,
}

/// The files of a template folder, as (path in the new crate, text).
macro_rules! template {
    ($folder:literal: $($path:literal $(from $source:literal)?),*) => {
        &[$(($path, template!(@text $folder, $($source,)? $path))),*]
    };
    (@text $folder:literal, $source:literal $(, $unused:literal)?) => {
        include_str!(concat!("../../../templates/", $folder, "/", $source))
    };
}

type Template = &'static [(&'static str, &'static str)];

const COMMON: Template = template!("common": "tests/cases.rs", ".gitignore" from "gitignore");
const PASS: Template = template!("pass":
    "Cargo.toml" from "manifest.toml", "README.md", "src/lib.rs", "tests/cases/first.ll", "tests/cases/first.out");
const RULES: Template = template!("rules": "mine.rules", "mine.ll");
const DIALECT: Template = template!("dialect":
    "Cargo.toml" from "manifest.toml", "README.md", "build.rs", "src/lib.rs", "demo.pest", "example.mlir",
    "tests/cases/first.mlir", "tests/cases/first.out");
/// With [`DIALECT`]'s manifest and build script, what makes a crate of a dialect file's folder.
const AROUND_FILE: Template = template!("crate": "src/lib.rs");

/// Names that Rust or cargo keep for themselves, and that a plugin might well be given.
const RESERVED: [&str; 18] = [
    "test",
    "std",
    "core",
    "alloc",
    "build",
    "deps",
    "examples",
    "incremental",
    "loop",
    "type",
    "mod",
    "self",
    "crate",
    "match",
    "move",
    "async",
    "const",
    "fn",
];

impl New {
    pub(crate) fn run(&self) -> Outcome {
        let path = Path::new(&self.name);
        if self.kind == Kind::Dialect && path.extension() == Some("pest".as_ref()) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            return Self { kind: self.kind, name, sdk: self.sdk.clone() }.write_around(path);
        }
        self.check_name()?;
        if self.kind == Kind::Rules {
            return self.write_rules();
        }
        let (folder, source) = (Path::new(&self.name), Source::find(self.sdk.as_deref())?);
        if folder.symlink_metadata().is_ok() {
            return Err(Failure::Error(format!("`{}` exists already", self.name)));
        }
        self.write(folder, &source)
            .map_err(|error| Failure::Error(format!("cannot write `{}`: {error}", self.name)))?;
        let next = match self.kind {
            Kind::Dialect => format!("phiral opt --load-dialect={}.pest example.mlir", self.name),
            _ => "cargo test".to_owned(),
        };
        say(format!("created {0}; next: cd {0} && {next}\n", self.name));
        Ok(ExitCode::SUCCESS)
    }

    fn write_rules(&self) -> Outcome {
        let name = &self.name;
        let files = RULES
            .iter()
            .map(|(path, text)| (path.replace("mine", name), text.replace("mine", name)));
        create_all(Path::new(""), files.collect())?;
        say(format!(
            "created {name}.rules and {name}.ll; next: phiral opt --load-rules={name}.rules -passes={name} {name}.ll\n"
        ));
        Ok(ExitCode::SUCCESS)
    }

    fn write_around(&self, file: &Path) -> Outcome {
        self.check_name()?;
        if !file.is_file() {
            return Err(Failure::Error(format!("there is no dialect file `{}`", file.display())));
        }
        let (folder, source) = (file.parent().unwrap_or(file), Source::find(self.sdk.as_deref())?);
        let building = DIALECT.iter().filter(|(path, _)| ["Cargo.toml", "build.rs"].contains(path));
        let failure = |error| Failure::Error(format!("cannot write the crate: {error}"));
        let mut files = self.filled(building.chain(AROUND_FILE), &source).map_err(failure)?;
        files.retain(|(path, _)| path != ".gitignore" || !folder.join(path).exists());
        create_all(folder, files)?;
        fs::create_dir_all(folder.join("tests/cases")).map_err(failure)?;
        say(format!("created a crate around {}; next: cargo build\n", file.display()));
        Ok(ExitCode::SUCCESS)
    }

    fn check_name(&self) -> Outcome<()> {
        let (name, may_have_dashes) = (self.name.as_str(), self.kind != Kind::Dialect);
        let is_allowed = |c: char| {
            c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '-' && may_have_dashes
        };
        if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(is_allowed) {
            let joiners = if may_have_dashes { "`-` and `_`" } else { "and `_`" };
            return Err(Failure::Usage(format!(
                "`{name}` will not do: start with a letter, and use a-z, digits, {joiners}"
            )));
        }
        let registry = phiral_engine::Registry::bundled()?;
        if RESERVED.contains(&name)
            || name == "verify"
            || registry.list().iter().any(|taken| taken.name == name)
        {
            return Err(Failure::Usage(format!(
                "the name `{name}` is taken, by phiral or by Rust"
            )));
        }
        Ok(())
    }

    /// The crate appears whole or not at all.
    fn write(&self, folder: &Path, source: &Source) -> io::Result<()> {
        let draft = tempfile::Builder::new().prefix(".phiral-").tempdir_in(".")?;
        let root = draft.path().join("crate");
        let files = if self.kind == Kind::Pass { PASS } else { DIALECT };
        for (path, text) in self.filled(files.iter(), source)? {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&root))?;
            fs::write(path, text)?;
        }
        fs::rename(root, folder)
    }

    /// The paths and texts of `files` and of those that every crate has, with this crate's name.
    fn filled(
        &self,
        files: impl Iterator<Item = &'static (&'static str, &'static str)>,
        source: &Source,
    ) -> io::Result<Vec<(String, String)>> {
        let old_name = if self.kind == Kind::Pass { "mul-to-shl" } else { "demo" };
        let library = |name: &str| format!("lib{}", name.replace('-', "_"));
        let fill = |text: &str| {
            let parts: Vec<_> =
                text.split(&library(old_name)).map(|it| it.replace(old_name, &self.name)).collect();
            source.linked(parts.join(&library(&self.name)))
        };
        let files = COMMON.iter().chain(files).map(|&(path, text)| (fill(path), fill(text)));
        let executable = toml_string(&std::env::current_exe()?.to_string_lossy());
        let config = format!(
            "# The executable that the tests run, unless the environment names another.\n[env]\nPHIRAL = {executable}\n"
        );
        Ok(files.chain([(".cargo/config.toml".to_owned(), config)]).collect())
    }
}

/// Writes `files` in `folder`, unless one of them exists.
fn create_all(folder: &Path, files: Vec<(String, String)>) -> Outcome<()> {
    let files = Vec::from_iter(files.into_iter().map(|(path, text)| (folder.join(path), text)));
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Failure::Error(format!("`{}` exists already", path.display())));
    }
    for (path, text) in files {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::File::create_new(&path)?.write_all(text.as_bytes()))
            .map_err(|error| {
                Failure::Error(format!("cannot write `{}`: {error}", path.display()))
            })?;
    }
    Ok(())
}
