//! Puts spaces between tokens as MLIR's declarative formats do, and hands all to the host.

use std::io::Write;

use smallvec::SmallVec;

use super::Token;
use crate::abi::Slice;
use crate::syntax::WriteRequest;

/// What the last token was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    /// An opening bracket, or space that the rule has chosen.
    Tight,
    Punctuation,
    Word,
}

/// Gathers text, so that the host is called once for a run of it.
#[derive(Default)]
struct Text(SmallVec<[u8; 64]>);

impl Write for Text {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Text {
    fn send(&mut self, ask: &dyn Fn(WriteRequest<'_>)) {
        if !self.0.is_empty() {
            ask(WriteRequest::Text(Slice::new(&self.0)));
            self.0.clear();
        }
    }
}

pub(super) fn send(tokens: &[Token], follows_a_word: bool, ask: &dyn Fn(WriteRequest<'_>)) {
    let (mut text, mut after) =
        (Text::default(), if follows_a_word { After::Word } else { After::Tight });
    for token in tokens {
        let is_spaced = match (token, after) {
            (Token::Space(_) | Token::Attached(_), _) | (_, After::Tight) => false,
            (Token::Literal(">" | ")" | "}" | "]" | ","), _) => false,
            (Token::Literal("<" | "(" | "{" | "["), after) => after == After::Punctuation,
            _ => true,
        };
        if is_spaced {
            text.0.push(b' ');
        }
        after = After::Word;
        match token {
            Token::Literal(word) => {
                text.0.extend_from_slice(word.as_bytes());
                if matches!(*word, "<" | "(" | "{" | "[") {
                    after = After::Tight;
                } else if !word.starts_with(|first: char| first.is_alphabetic() || first == '_') {
                    after = After::Punctuation;
                }
            }
            Token::Text(word) => text.0.extend_from_slice(word.as_bytes()),
            Token::Number(number) => _ = write!(text, "{number}"),
            Token::Space(space) => {
                for &byte in space.as_bytes() {
                    if byte == b'\n' {
                        text.send(ask);
                        ask(WriteRequest::NewLine);
                    } else {
                        text.0.push(byte);
                    }
                }
                after = After::Tight;
            }
            Token::Host(request) | Token::Attached(request) => {
                text.send(ask);
                ask(*request);
            }
        }
    }
    text.send(ask);
}
