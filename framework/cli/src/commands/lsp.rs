//! `phiral lsp`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use phiral_engine::Registry;
use phiral_lsp::Settings;

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Reading;

#[derive(Args)]
pub(crate) struct Lsp {
    /// The pipeline that the editor offers to show a function after
    #[arg(short, long, value_name = "PIPELINE", default_value = "mem2reg,cse,dce")]
    passes: String,

    /// Accepted for editors that always give it
    #[arg(long, hide = true)]
    stdio: bool,

    #[command(flatten)]
    reading: Reading,
}

impl Lsp {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let failure =
            |error: io::Error| Failure::Error(format!("cannot talk to the editor: {error}"));
        let to_editor = claim_stdout().map_err(failure)?;
        // An editor shows little of a server that ends, so it goes on without a broken plugin.
        let mut registry = Registry::bundled()?;
        let complaints = plugins
            .libraries()
            .filter_map(|path| Some(registry.load(path).err()?.to_string()))
            .collect();
        let settings = Settings {
            registry,
            files: plugins.files(),
            options: self.reading.options(),
            passes: self.passes.clone(),
            complaints,
        };
        let was_shut_down =
            phiral_lsp::serve(settings, &mut io::stdin().lock(), to_editor).map_err(failure)?;
        Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Standard output for the protocol alone. What a plugin prints goes to standard error.
fn claim_stdout() -> io::Result<Box<dyn Write + Send>> {
    #[cfg(unix)]
    {
        let protocol = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(Box::new(std::fs::File::from(protocol)))
    }
    #[cfg(not(unix))]
    Ok(Box::new(io::stdout()))
}
