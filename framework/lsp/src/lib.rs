//! phiral's language server, on the public API of `phiral-engine`.
//!
//! This crate is internal to phiral: `phiral lsp` is its interface.

mod editor;
mod features;
mod file;
mod inbox;
mod lines;
mod proofs;
mod server;
mod transport;
mod workspace;

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message};
use phiral_engine::{Options, Registry};
use phiral_project::Project;
use phiral_prover::Prover;

use crate::server::Server;
use crate::transport::{Client, Refusal};

/// How often the saved files of a project are looked at. Not every editor reports their changes.
const POLL: Duration = Duration::from_millis(400);

/// What the command line gives the server.
pub struct Settings {
    /// The plugins.
    pub registry: Registry,
    /// The dialect files and rule files that flags name.
    pub files: Project,
    /// What proves the rules of a rule file, if there is a solver.
    pub prover: Option<Prover>,
    /// How documents are read.
    pub options: Options,
    /// The pipeline that a code action offers.
    pub passes: String,
    /// Errors to show the user once the editor listens.
    pub complaints: Vec<String>,
    /// Whether serving may end in [`Ending::Outgrown`].
    pub can_restart: bool,
}

/// Why the server has stopped.
pub enum Ending {
    /// The editor said `exit` or closed the input, after `shutdown` or without it.
    Exit {
        /// Whether it said `shutdown` first.
        was_shut_down: bool,
    },
    /// The process holds much that only its end would free. A new one goes on where this stopped,
    /// if its input starts with these bytes.
    Outgrown(Vec<u8>),
}

/// Serves until the editor is done, or the process should start afresh.
pub fn serve(
    settings: Settings,
    input: &mut dyn BufRead,
    output: Box<dyn Write + Send>,
) -> io::Result<Ending> {
    let client = Client::new(output);
    let mut next = || -> io::Result<Option<Message>> {
        let is_exit = |it: &Message| matches!(it, Message::Notification(it) if it.method == "exit");
        Ok(inbox::receive(input, &client)?.filter(|message| !is_exit(message)))
    };
    let server = loop {
        match next()? {
            None => return Ok(Ending::Exit { was_shut_down: false }),
            Some(Message::Request(request)) if request.method == "initialize" => {
                break Server::initialize(settings, client.clone(), &request);
            }
            Some(Message::Notification(state)) if state.method == server::RESUME => {
                break Server::resume(settings, client.clone(), &state.params);
            }
            Some(Message::Request(early)) => {
                let cause = "`initialize` must come first".to_owned();
                client.answer(&early.id, Err(Refusal(ErrorCode::ServerNotInitialized, cause)));
            }
            Some(_) => {}
        }
    };
    let server = Mutex::new(server);
    let lock = || server.lock().unwrap_or_else(PoisonError::into_inner);
    let (is_serving, has_ended) = channel::<()>();
    let is_outgrown = std::thread::scope(|scope| -> io::Result<bool> {
        let _is_serving = is_serving;
        std::thread::Builder::new().spawn_scoped(scope, move || {
            while has_ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                lock().follow_saved_files();
            }
        })?;
        while let Some(message) = next()? {
            let mut server = lock();
            server.handle(message);
            if server.is_outgrown() {
                return Ok(true);
            }
        }
        Ok(false)
    })?;
    let server = server.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(match is_outgrown {
        true => Ending::Outgrown(server.hand_over()?),
        false => Ending::Exit { was_shut_down: server.finish() },
    })
}
