//! Files of one long line, and asking the language server about a file.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::each;

/// N globals, with names that are not ASCII.
pub(crate) fn long_line(n: usize) -> String {
    each(n, |i| format!("@\"é{i}\" = global i32 {i} "))
}

/// N functions.
pub(crate) fn long_mlir_line(n: usize) -> String {
    each(n, |i| format!("func.func @\"é{i}\"() {{ return }} "))
}

/// N functions that each have an error.
pub(crate) fn long_wrong_line(n: usize) -> String {
    each(n, |i| format!("define i32 @\"é{i}\"() {{ ret i32 %missing }} "))
}

/// Opens the file, waits for its diagnostics, asks `method` about the start of its fifth line, and
/// has the server exit.
pub(crate) fn ask(mut command: Command, method: &str, path: &Path) -> io::Result<Child> {
    let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().expect("it is piped");
    let mut output = BufReader::new(server.stdout.as_mut().expect("it is piped"));
    let mut send = |id: Option<u32>, method: &str, params: Value| {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        id.into_iter().for_each(|id| message["id"] = json!(id));
        let body = message.to_string();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len())
    };
    let (uri, text) = (format!("file://{}", path.display()), std::fs::read_to_string(path)?);
    send(Some(1), "initialize", json!({"capabilities": {}}))?;
    send(None, "initialized", json!({}))?;
    let item = json!({"uri": uri, "languageId": "", "version": 0, "text": text});
    send(None, "textDocument/didOpen", json!({"textDocument": item}))?;
    while receive(&mut output)?["method"] != "textDocument/publishDiagnostics" {}
    let params = json!({"textDocument": {"uri": uri}, "position": {"line": 4, "character": 3}});
    send(Some(2), &format!("textDocument/{method}"), params)?;
    while receive(&mut output)?["id"] != 2 {}
    send(Some(3), "shutdown", Value::Null)?;
    send(None, "exit", Value::Null)?;
    Ok(server)
}

fn receive(output: &mut impl BufRead) -> io::Result<Value> {
    let mut header = String::new();
    while output.read_line(&mut header)? > "\r\n".len() {}
    let length = header.trim_start_matches("Content-Length:").trim().parse();
    let message: Value = serde_json::from_reader(output.take(length.map_err(io::Error::other)?))?;
    match message.get("error") {
        Some(error) => Err(io::Error::other(error.to_string())),
        None => Ok(message),
    }
}
