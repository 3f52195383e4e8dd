//! The `phiral` executable: the commands, with this repository's dialects and passes bundled.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

phiral_sdk::register!(phiral_ll::DIALECT);

/// A pass registers itself, but only if something names its crate.
#[cfg(feature = "passes")]
mod passes {}

fn main() -> ExitCode {
    phiral_cli::main()
}
