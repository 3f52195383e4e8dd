//! phiral's language server, on the public API of `phiral-engine`.
//!
//! This crate is internal to phiral: `phiral lsp` is its interface.

mod editor;
mod features;
mod file;
mod inbox;
mod lines;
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

use crate::server::Server;
use crate::transport::{Client, Refusal};

/// How often the saved files of a project are looked at. Not every editor reports their changes.
const POLL: Duration = Duration::from_millis(400);

/// What the command line gives the server.
pub struct Settings {
    /// The plugins.
    pub registry: Registry,
    /// The dialect files that flags name.
    pub files: Project,
    /// How documents are read.
    pub options: Options,
    /// The pipeline that a code action offers.
    pub passes: String,
    /// Errors to show the user once the editor listens.
    pub complaints: Vec<String>,
}

/// Serves until the editor says `exit` or closes `input`. Returns whether it said `shutdown` first.
pub fn serve(
    settings: Settings,
    input: &mut dyn BufRead,
    output: Box<dyn Write + Send>,
) -> io::Result<bool> {
    let client = Client::new(output);
    let mut next = || -> io::Result<Option<Message>> {
        let is_exit = |it: &Message| matches!(it, Message::Notification(it) if it.method == "exit");
        Ok(inbox::receive(input, &client)?.filter(|message| !is_exit(message)))
    };
    let initialize = loop {
        match next()? {
            None => return Ok(false),
            Some(Message::Request(request)) if request.method == "initialize" => break request,
            Some(Message::Request(early)) => {
                let cause = "`initialize` must come first".to_owned();
                client.answer(&early.id, Err(Refusal(ErrorCode::ServerNotInitialized, cause)));
            }
            Some(_) => {}
        }
    };
    let server = Mutex::new(Server::new(settings, client.clone(), &initialize));
    let lock = || server.lock().unwrap_or_else(PoisonError::into_inner);
    let (is_serving, has_ended) = channel::<()>();
    std::thread::scope(|scope| -> io::Result<()> {
        let _is_serving = is_serving;
        std::thread::Builder::new().spawn_scoped(scope, move || {
            while has_ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                lock().follow_saved_files();
            }
        })?;
        while let Some(message) = next()? {
            lock().handle(message);
        }
        Ok(())
    })?;
    Ok(server.into_inner().unwrap_or_else(PoisonError::into_inner).finish())
}
