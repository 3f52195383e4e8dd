//! `phiral lsp`.

use std::io::{self, BufReader, Cursor, Read, Write};
use std::process::ExitCode;

use clap::Args;
use phiral_engine::Registry;
use phiral_lsp::{Ending, Settings};

use crate::arguments::Plugins;
use crate::commands::prove::Solving;
use crate::failure::{Failure, Outcome};
use crate::input::Reading;
use crate::output::say;
use crate::restart::{inherited_state, restart_with};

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

    #[command(flatten)]
    solving: Solving,
}

impl Lsp {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let failure =
            |error: io::Error| Failure::Error(format!("cannot talk to the editor: {error}"));
        let pipes = Pipes::claim().map_err(failure)?;
        let (mut unread, mut can_restart) = (inherited_state(), cfg!(unix));
        loop {
            let (from_editor, to_editor) = pipes.open().map_err(failure)?;
            let mut input = BufReader::new(Cursor::new(unread).chain(from_editor));
            let settings = self.settings(plugins, can_restart)?;
            let state = match phiral_lsp::serve(settings, &mut input, to_editor).map_err(failure)? {
                Ending::Exit { was_shut_down: true } => return Ok(ExitCode::SUCCESS),
                Ending::Exit { .. } => return Ok(ExitCode::FAILURE),
                Ending::Outgrown(state) => state,
            };
            let inherited = input.get_ref().get_ref().0;
            let rest = &inherited.get_ref()[inherited.position() as usize..];
            unread = [&state, input.buffer(), rest].concat();
            let error = pipes.lend(|| restart_with(&unread)).map_err(failure)?;
            say(format!("warning: cannot start afresh to free memory: {error}\n"));
            can_restart = false;
        }
    }

    fn settings(&self, plugins: &Plugins, can_restart: bool) -> Outcome<Settings> {
        // An editor shows little of a server that ends, so it goes on without a broken plugin.
        let mut registry = Registry::bundled()?;
        let complaints = plugins
            .libraries()
            .filter_map(|path| Some(registry.load(path).err()?.to_string()))
            .collect();
        Ok(Settings {
            registry,
            files: plugins.files(),
            prover: self.solving.if_any()?,
            options: self.reading.options(),
            passes: self.passes.clone(),
            complaints,
            can_restart,
        })
    }
}

/// Standard input without a buffer, so that nothing is read that a new process could not be given,
/// and standard output for the protocol alone. What a plugin prints goes to standard error.
struct Pipes {
    #[cfg(unix)]
    protocol: std::os::fd::OwnedFd,
}

type Ends = (Box<dyn Read>, Box<dyn Write + Send>);

#[cfg(unix)]
impl Pipes {
    fn claim() -> io::Result<Self> {
        let protocol = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(Self { protocol })
    }

    fn open(&self) -> io::Result<Ends> {
        let input = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
        let [input, output] = [input, self.protocol.try_clone()?].map(std::fs::File::from);
        Ok((Box::new(input), Box::new(output)))
    }

    /// Runs `work` with standard output as it was at the start.
    fn lend<R>(&self, work: impl FnOnce() -> R) -> io::Result<R> {
        rustix::stdio::dup2_stdout(&self.protocol)?;
        let result = work();
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(result)
    }
}

#[cfg(not(unix))]
impl Pipes {
    fn claim() -> io::Result<Self> {
        Ok(Self {})
    }

    fn open(&self) -> io::Result<Ends> {
        Ok((Box::new(io::stdin()), Box::new(io::stdout())))
    }

    fn lend<R>(&self, work: impl FnOnce() -> R) -> io::Result<R> {
        Ok(work())
    }
}
