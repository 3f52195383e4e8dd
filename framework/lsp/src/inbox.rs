//! Messages from the editor. One whose body cannot be read is refused, and the rest go on.

use std::io::{self, BufRead, ErrorKind, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::Value;

use crate::transport::{Client, Refusal};

/// The next message; none at the end of the input. After a broken header no later message can be
/// found, so that is an error.
pub(crate) fn receive(input: &mut dyn BufRead, client: &Client) -> io::Result<Option<Message>> {
    loop {
        let mut recorder = Recorder { input, bytes: Vec::new() };
        let error = match Message::read(&mut recorder) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
            Err(error) if !recorder.bytes.is_empty() => error,
            received => return received,
        };
        let body = without_lone_surrogates(&String::from_utf8_lossy(&recorder.bytes));
        let (id, code) = match serde_json::from_str::<Value>(&body) {
            Ok(json) => match serde_json::from_value(json.clone()) {
                Ok(message) => return Ok(Some(message)),
                Err(_) => (json["id"].clone(), ErrorCode::InvalidRequest),
            },
            Err(_) => (Value::Null, ErrorCode::ParseError),
        };
        client.refuse(id, Refusal(code, error.to_string()));
    }
}

/// Keeps a message's body, which is what [`Message::read`] takes through `read`.
struct Recorder<'a> {
    input: &'a mut dyn BufRead,
    bytes: Vec<u8>,
}

impl Read for Recorder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}

impl BufRead for Recorder<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.input.consume(length);
    }
}

/// An editor's text may hold half of a UTF-16 pair, which no Rust string can. The replacement
/// character is as wide, so positions stay true.
fn without_lone_surrogates(mut json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    while let Some(backslash) = json.find('\\') {
        let (plain, escape) = json.split_at(backslash);
        let (text, length) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (&escape[..12], 12),
            (Some(0xd800..0xe000), _) => ("\u{fffd}", 6),
            _ if escape.starts_with("\\\\") => ("\\\\", 2),
            _ => ("\\", 1),
        };
        mended.extend([plain, text]);
        json = &escape[length..];
    }
    mended + json
}

#[test]
fn only_half_a_pair_is_replaced() {
    let mended = without_lone_surrogates(r"\ude00 \ud83d\ud83d\ude00 \\ud83d \n\u00e9\");
    assert_eq!(mended, "\u{fffd} \u{fffd}\\ud83d\\ude00 \\\\ud83d \\n\\u00e9\\");
}
