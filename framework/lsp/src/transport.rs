//! Messages to the editor.

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use lsp_server::{ErrorCode, RequestId};
use lsp_types::MessageType;
use lsp_types::notification::{Notification, ShowMessage};
use serde_json::{Value, json};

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

    /// `lsp_server::Message` will not do: the answer to an unreadable message has a null id.
    pub(crate) fn send(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let body = message.to_string();
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // An editor that stops listening also closes our input, which ends the server.
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let _ = output.write_all(framed.as_bytes()).and_then(|()| output.flush());
    }

    pub(crate) fn notify<N: Notification>(&self, params: Value) {
        self.send(json!({"method": N::METHOD, "params": params}));
    }

    pub(crate) fn show(&self, typ: MessageType, message: String) {
        self.notify::<ShowMessage>(json!({"type": typ, "message": message}));
    }

    pub(crate) fn answer(&self, id: &RequestId, answer: Result<Value, Refusal>) {
        match answer {
            Ok(result) => self.send(json!({"id": id, "result": result})),
            Err(refusal) => self.refuse(json!(id), refusal),
        }
    }

    pub(crate) fn refuse(&self, id: Value, Refusal(code, message): Refusal) {
        self.send(json!({"id": id, "error": {"code": code as i32, "message": message}}));
    }
}
