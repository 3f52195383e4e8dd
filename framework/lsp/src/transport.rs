//! Messages to and from the editor. One that cannot be read is skipped, and the rest go on.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use lsp_server::{ErrorCode, RequestId};
use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::{MessageType, ShowMessageParams};
use serde_json::{Value, json};

/// The next message's bytes; none at the end of the input.
pub(crate) fn read_payload(input: &mut dyn BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut line, mut length) = (Vec::new(), None);
    loop {
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        // After a message without a length, its body runs into the next header.
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut payload = Vec::new();
            return input.take(length).read_to_end(&mut payload).map(|_| Some(payload));
        }
    }
}

/// Why a request has no answer.
pub(crate) struct Refusal(pub(crate) ErrorCode, pub(crate) String);

impl Refusal {
    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self(ErrorCode::RequestFailed, cause.to_string())
    }

    pub(crate) fn invalid(cause: impl ToString) -> Self {
        Self(ErrorCode::InvalidParams, cause.to_string())
    }
}

#[derive(Clone)]
pub(crate) struct Client(Arc<Mutex<Box<dyn Write + Send>>>);

impl Client {
    pub(crate) fn new(output: Box<dyn Write + Send>) -> Self {
        Self(Arc::new(Mutex::new(output)))
    }

    pub(crate) fn send(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let body = message.to_string();
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // An editor that stops listening also closes our input, which ends the server.
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let _ = output.write_all(framed.as_bytes()).and_then(|()| output.flush());
    }

    pub(crate) fn notify<N: Notification>(&self, params: N::Params) {
        self.send(json!({"method": N::METHOD, "params": params}));
    }

    pub(crate) fn show(&self, typ: MessageType, message: String) {
        self.notify::<ShowMessage>(ShowMessageParams { typ, message });
    }

    pub(crate) fn answer(&self, id: &RequestId, answer: Result<Value, Refusal>) {
        self.send(match answer {
            Ok(result) => json!({"id": id, "result": result}),
            Err(Refusal(code, message)) => {
                json!({"id": id, "error": {"code": code as i32, "message": message}})
            }
        });
    }

    pub(crate) fn refuse_unreadable(&self, payload: &[u8], error: &serde_json::Error) {
        let json = serde_json::from_slice::<Value>(payload);
        let code = if json.is_ok() { ErrorCode::InvalidRequest } else { ErrorCode::ParseError };
        let id = json.ok().and_then(|json| json.get("id").cloned());
        self.send(json!({"id": id, "error": {"code": code as i32, "message": error.to_string()}}));
    }
}
