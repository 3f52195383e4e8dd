//! phiral's language server, on the public API of `phiral-engine`.
//!
//! This crate is internal to phiral: `phiral lsp` is its interface.

mod features;
mod file;
mod lines;
mod server;
mod transport;

use std::io::{self, BufRead, Write};

use phiral_engine::{Options, Registry};

/// What the command line gives the server.
pub struct Settings {
    /// The plugins.
    pub registry: Registry,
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
    let client = transport::Client::new(output);
    let mut server = server::Server::new(settings, client.clone());
    while let Some(payload) = transport::read_payload(input)? {
        match serde_json::from_slice(&payload) {
            Ok(lsp_server::Message::Notification(notification))
                if notification.method == "exit" =>
            {
                break;
            }
            Ok(message) => server.handle(message),
            Err(error) => client.refuse_unreadable(&payload, &error),
        }
    }
    Ok(server.finish())
}
