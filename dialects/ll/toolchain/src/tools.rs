//! Finding LLVM's programs, and running them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::process;

/// The release whose IR phiral prints.
const VERSION: u32 = 22;

pub(crate) struct Tools {
    /// The folder that the user named. Then no other is tried.
    named: Option<PathBuf>,
    compiler_folder: OnceLock<PathBuf>,
}

impl Tools {
    pub(crate) fn new(named: Option<PathBuf>) -> Self {
        Self { named, compiler_folder: OnceLock::new() }
    }

    /// From now on, prefers the tools that came with `compiler`, which read what it writes.
    pub(crate) fn prefer_beside(&self, compiler: &Path) {
        self.compiler_folder.get_or_init(|| compiler.with_file_name(""));
    }

    pub(crate) fn find(&self, tool: &str) -> Result<PathBuf, String> {
        let names = [format!("{tool}-{VERSION}"), tool.to_owned()];
        let inside = |folder: &PathBuf| {
            names.iter().find_map(|name| which::which(Path::new(".").join(folder).join(name)).ok())
        };
        if let Some(folder) = &self.named {
            return inside(folder).ok_or_else(|| {
                format!("`{}`, which --llvm-tools names, has no `{tool}`", folder.display())
            });
        }
        let on_path = || names.iter().find_map(|name| which::which(name).ok());
        self.compiler_folder.get().and_then(inside).or_else(on_path).ok_or_else(|| {
            let package = if tool == "ld.lld" { "lld" } else { "llvm" };
            format!(
                "cannot find LLVM's `{tool}`: install the package `{package}-{VERSION}` or \
                 `{package}`, or name the tool's folder with --llvm-tools"
            )
        })
    }

    /// What `tool` prints when it is given `input`. Its warnings go to the user.
    pub(crate) fn filter(
        &self,
        tool: &str,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Vec<u8>, String> {
        process::filter(Command::new(self.find(tool)?).args(arguments), input)
    }
}
