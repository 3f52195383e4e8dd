//! What phiral's commands ask of another compiler's programs.
//!
//! The commands know no dialect. An executable hands them a [`Toolchain`], and with it they read and
//! write a binary form, run foreign passes inside a pipeline, and launch a compiler.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;

/// The programs around one language of IR. An error is a sentence for the user.
pub trait Toolchain: Send + Sync {
    /// The name that holds its passes in a pipeline, as in `llvm(..)`.
    fn name(&self) -> &'static str;

    /// The format of the text that it takes and gives.
    fn language(&self) -> &'static str;

    /// Runs its own passes on a module.
    fn optimize(&self, pipeline: &str, text: &[u8]) -> Result<Vec<u8>, String>;

    /// The extension of files in its binary form.
    fn binary_extension(&self) -> &'static str;

    /// Whether `bytes` start as its binary form does.
    fn is_binary(&self, bytes: &[u8]) -> bool;

    /// From the binary form to text.
    fn disassemble(&self, binary: &[u8]) -> Result<Vec<u8>, String>;

    /// From text to the binary form.
    fn assemble(&self, text: &[u8]) -> Result<Vec<u8>, String>;

    /// Does what the compiler's command line says, and gives the compiler's status. It may also end
    /// the process as the compiler would have.
    fn launch(&self, launch: &Launch<'_>) -> Result<ExitCode, String>;
}

/// From the name of a source and its IR to the IR after the passes. None means that they failed,
/// and have said why.
pub type Passes<'a> = &'a dyn Fn(&str, Vec<u8>) -> Option<Vec<u8>>;

/// One run of `phiral cc`.
pub struct Launch<'a> {
    /// The compiler.
    pub compiler: &'a OsString,
    /// Its arguments.
    pub arguments: &'a [OsString],
    /// None for an empty pipeline.
    pub passes: Option<Passes<'a>>,
    /// Whether the passes stand in for the compiler's optimiser.
    pub replaces_optimizer: bool,
    /// How to compile only what changed, if that is wanted.
    pub incremental: Option<Incremental>,
    /// Whether to say why something was not done.
    pub remarks: bool,
    /// Whether to show counts.
    pub stats: bool,
}

/// The settings of `phiral cc --incremental`.
#[derive(Clone, Copy)]
pub struct Incremental {
    /// The most units of one file. Without it, the file's size decides.
    pub units: Option<NonZeroUsize>,
    /// The most units to compile at once. Without it, the jobserver or the machine decides.
    pub jobs: Option<NonZeroUsize>,
    /// The most bytes that the cache may hold.
    pub cache_size: u64,
}
