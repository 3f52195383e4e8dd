//! clang and LLVM's tools, as a [`Toolchain`] for phiral's commands: `phiral cc`, `llvm(..)` in a
//! pipeline, and bitcode. Each is a program that is run; nothing of LLVM is linked.

mod compile;
mod driver;
mod incremental;
mod launcher;
mod process;
mod signals;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use phiral_toolchain::{Launch, Toolchain};

use crate::tools::Tools;

/// LLVM's programs: those in `folder` if there is one, else those that are found.
pub fn llvm(folder: Option<PathBuf>) -> Arc<dyn Toolchain> {
    Arc::new(Llvm(Tools::new(folder)))
}

struct Llvm(Tools);

impl Toolchain for Llvm {
    fn name(&self) -> &'static str {
        "llvm"
    }

    fn language(&self) -> &'static str {
        "ll"
    }

    fn optimize(&self, pipeline: &str, text: &[u8]) -> Result<Vec<u8>, String> {
        self.0.filter("opt", &["-S", &format!("-passes={pipeline}")], text).map(without_module_id)
    }

    fn binary_extension(&self) -> &'static str {
        "bc"
    }

    fn is_binary(&self, bytes: &[u8]) -> bool {
        matches!(bytes, [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..])
    }

    fn disassemble(&self, binary: &[u8]) -> Result<Vec<u8>, String> {
        self.0.filter("llvm-dis", &["-o", "-"], binary).map(without_module_id)
    }

    fn assemble(&self, text: &[u8]) -> Result<Vec<u8>, String> {
        self.0.filter("llvm-as", &["-o", "-"], text)
    }

    fn launch(&self, launch: &Launch<'_>) -> Result<ExitCode, String> {
        launcher::launch(launch, &self.0)
    }
}

/// Drops the comment that tells of the pipe which the module came through.
fn without_module_id(mut text: Vec<u8>) -> Vec<u8> {
    const COMMENT: &[u8] = b"; ModuleID = '<stdin>'\n";
    if text.starts_with(COMMENT) {
        text.drain(..COMMENT.len());
    }
    text
}
