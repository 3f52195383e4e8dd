//! The other compiler's programs that the executable has handed to the commands, if any.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use phiral_engine::{OutsidePass, Registry};
use phiral_toolchain::Toolchain;

use crate::failure::{Failure, Outcome};
use crate::output;

/// Makes a toolchain, given the folder of its tools if the user has named one.
pub type MakeToolchain = fn(Option<PathBuf>) -> Arc<dyn Toolchain>;

static TOOLCHAIN: OnceLock<Arc<dyn Toolchain>> = OnceLock::new();

pub(crate) fn install(toolchain: Arc<dyn Toolchain>) {
    TOOLCHAIN.get_or_init(|| toolchain);
}

pub(crate) fn installed() -> Option<&'static Arc<dyn Toolchain>> {
    TOOLCHAIN.get()
}

/// Lets pipelines hold the toolchain's own passes.
pub(crate) fn offer_passes(registry: &mut Registry) {
    if let Some(toolchain) = installed() {
        registry.add_outside_pass(toolchain.name(), Arc::new(Optimizer(Arc::clone(toolchain))));
    }
}

struct Optimizer(Arc<dyn Toolchain>);

impl OutsidePass for Optimizer {
    fn language(&self) -> &str {
        self.0.language()
    }

    fn run(&self, pipeline: &str, text: &[u8]) -> Result<Vec<u8>, String> {
        self.0.optimize(pipeline, text)
    }
}

/// Turns the toolchain's binary form into text, and leaves all else as it is.
pub(crate) fn disassemble(bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    match installed().filter(|it| it.is_binary(&bytes)) {
        Some(toolchain) => toolchain.disassemble(&bytes),
        None => Ok(bytes),
    }
}

/// Writes a module, in the binary form if the file's name asks for it.
pub(crate) fn write_module(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome<()> {
    let extension = path.and_then(Path::extension).unwrap_or_default();
    let Some(toolchain) = installed().filter(|it| extension == it.binary_extension()) else {
        return output::write(path, write);
    };
    let mut text = Vec::new();
    write(&mut text).map_err(|error| Failure::Error(error.to_string()))?;
    let binary = toolchain.assemble(&text).map_err(|cause| {
        let (extension, language) = (extension.display(), toolchain.language());
        Failure::Error(format!("a `.{extension}` file is the binary form of `{language}`: {cause}"))
    })?;
    output::write(path, |out| out.write_all(&binary))
}
