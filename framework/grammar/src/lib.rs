//! Reads dialect files, and turns them or any `.pest` grammar into Rust, from a build script.
//!
//! `build.rs` calls [`generate`], and `phiral_sdk::include_grammar!` includes the result. The
//! parser matches what pest matches and yields the same spans, over bytes that need not be UTF-8.
//! It has all of pest but its stack (`PUSH`, `POP`, `PEEK`, `DROP`).

mod byte_set;
mod dialect;
mod emit;
mod facts;
mod front_end;
mod lower;
mod matcher;
mod read;
#[cfg(feature = "reference")]
mod reference;
mod tables;

use std::path::{Path, PathBuf};
use std::{env, fs, process};

pub use dialect::{DialectFile, Entry, Mistake};
#[cfg(feature = "reference")]
pub use reference::Reference;

/// Generates the parser for the grammar at `path`, relative to the crate's root.
///
/// A mistake in the grammar fails the build with a message that shows its line.
pub fn generate(path: impl AsRef<Path>) {
    build(path.as_ref(), "pest", to_rust);
}

/// Compiles the dialect file at `path`, relative to the crate's root, for
/// `phiral_sdk::include_dialect!`. A mistake in it fails the build at its line.
pub fn compile_dialect(path: impl AsRef<Path>) {
    build(path.as_ref(), "dialect", |text, path| {
        let file = DialectFile::read_for(text, true).map_err(|mistakes| {
            mistakes.iter().map(|it| it.render(path, text)).collect::<Vec<_>>().join("\n")
        })?;
        Ok(dialect::rust::module(&file))
    });
}

/// Like [`generate`], for the syntax of a dialect inside `.mlir` files. The grammar may use the
/// rules that `phiral_sdk::syntax` lists, and skips blank space and comments as MLIR does.
pub fn generate_dialect(path: impl AsRef<Path>) {
    build(path.as_ref(), "pest", |text, path| to_rust(&with_shared_rules(text), path));
}

/// `grammar` followed by those shared rules that it does not define, so that its lines stay put.
fn with_shared_rules(grammar: &str) -> String {
    let defined = |line: &str| Some(line.split_once('=')?.0.trim().to_owned());
    let own: Vec<_> = grammar.lines().filter_map(defined).collect();
    let shared = include_str!("shared.pest").lines();
    let missing = shared.filter(|line| defined(line).is_some_and(|name| !own.contains(&name)));
    missing.fold(grammar.to_owned(), |all, line| all + "\n" + line)
}

/// From the text of a file and its path to Rust source, or to the mistakes in it.
type Translation = fn(&str, &str) -> Result<String, String>;

fn build(path: &Path, suffix: &str, translate: Translation) {
    println!("cargo::rerun-if-changed={}", path.display());
    if let Err(message) = write_rust(path, suffix, translate) {
        message.lines().for_each(|line| println!("cargo::error={line}"));
        process::exit(1);
    }
}

/// The parser's Rust source, or the mistakes in `grammar`. `path` is used in messages only.
#[doc(hidden)]
pub fn to_rust(grammar: &str, path: &str) -> Result<String, String> {
    let rules = read::rules(grammar, path)?;
    let program = lower::program(&rules);
    Ok(tables::module(&rules, &program.entries, &emit::functions(&program)))
}

fn write_rust(path: &Path, suffix: &str, translate: Translation) -> Result<(), String> {
    let shown = path.display().to_string();
    let grammar = fs::read_to_string(path).map_err(|error| format!("{shown}: {error}"))?;
    let source = translate(&grammar, &shown)?;
    let directory = env::var_os("OUT_DIR").ok_or("`generate` must run in a build script")?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let output = PathBuf::from(directory).join(format!("{stem}.{suffix}.rs"));
    fs::write(&output, source).map_err(|error| format!("{}: {error}", output.display()))
}
