//! Cuts a file into entities, by brackets and line starts alone.
//!
//! Symbols share one namespace, so only the outermost module is cut open. An entity may hold any
//! number of statements: where it is unclear whether one ends, there is no cut.

use phiral_sdk::Piece;
use phiral_sdk::grammar::Parser;

use crate::grammar::Rule;
use crate::spelling::is_word_byte;

/// How many statements of one line each share an entity.
const LONGEST_RUN: usize = 32;

/// The bits of a piece's kind.
pub(crate) mod kind {
    /// Aliases before the first op.
    pub(crate) const PROLOGUE: u32 = 1;
    /// Statements outside the outermost module.
    pub(crate) const OUTSIDE: u32 = 1 << 1;
    pub(crate) const BEGIN: u32 = 1 << 2;
    pub(crate) const INSIDE: u32 = 1 << 3;
    pub(crate) const END: u32 = 1 << 4;
    /// The module is written `module { }`.
    pub(crate) const CUSTOM: u32 = 1 << 5;
    /// The file ends here, with the module still open.
    pub(crate) const UNCLOSED: u32 = 1 << 6;
}

pub(crate) fn piece(rest: &[u8], previous: u32) -> Piece {
    let first = rest.get(skip_blank(rest, 0));
    let at_start = previous <= kind::PROLOGUE;
    let (length, mut kind) = if previous & (kind::BEGIN | kind::INSIDE) != 0 {
        let custom = previous & kind::CUSTOM;
        match first {
            Some(b'}') => (Scanner::new(rest, false).statement(0).0, kind::END | custom),
            _ => (run(rest, true), kind::INSIDE | custom),
        }
    } else if at_start && is_alias(rest, 0) {
        (run(rest, false), kind::PROLOGUE)
    } else if at_start && let Some(begin) = Parser::new().try_parse(Rule::module_begin, rest, 0) {
        let custom = begin.find(Rule::module_head).map_or(0, |_| kind::CUSTOM);
        (begin.end(), kind::BEGIN | custom)
    } else {
        (run(rest, false), kind::OUTSIDE)
    };
    if kind & (kind::BEGIN | kind::INSIDE) != 0 && length == rest.len() {
        kind |= kind::UNCLOSED;
    }
    Piece { length, kind, has_body: true }
}

/// The length of one long statement, or of a run of short ones.
fn run(text: &[u8], in_module: bool) -> usize {
    let scanner = Scanner::new(text, in_module);
    let (mut end, long) = scanner.statement(0);
    for _ in 1..if long { 1 } else { LONGEST_RUN } {
        let closes = text.get(skip_blank(text, end)).is_none_or(|&next| next == b'}');
        if closes || is_alias(text, 0) != is_alias(text, end) {
            break;
        }
        match scanner.statement(end) {
            (next, false) => end = next,
            (_, true) => break,
        }
    }
    end
}

fn is_alias(text: &[u8], at: usize) -> bool {
    matches!(text.get(skip_blank(text, at)), Some(b'#' | b'!'))
}

struct Scanner<'a> {
    text: &'a [u8],
    in_module: bool,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a [u8], in_module: bool) -> Self {
        Self { text, in_module }
    }

    /// Where the statement at `start` ends, and whether it takes several lines. One that defines
    /// or uses a value takes in all that follow it, since they may share that value.
    fn statement(&self, start: usize) -> (usize, bool) {
        let text = self.text;
        let (mut at, mut previous) = (skip_blank(text, start), b' ');
        let (mut angles, mut shares_values) = (0usize, false);
        let first = at;
        while let Some(&byte) = text.get(at) {
            let mut end = at + 1;
            match byte {
                b'"' => end = string_end(text, at),
                b'(' | b'[' | b'{' => {
                    let operands = previous == b'"' && byte == b'(';
                    shares_values |= operands && text.get(skip_blank(text, end)) == Some(&b'%');
                    end = group_end(text, end);
                }
                b'}' if self.in_module && at > first => break,
                b'<' => angles += 1,
                b'>' if previous != b'-' => angles = angles.saturating_sub(1),
                b'%' => shares_values = true,
                _ => {}
            }
            let goes_on = matches!((previous, byte), (_, b',' | b'=' | b':') | (b'-', b'>'));
            (at, previous) = (skip_blank(text, end), byte);
            if !(goes_on || shares_values || angles > 0)
                && text[end..at].contains(&b'\n')
                && starts_statement(text, at)
            {
                return (line_end(text, end), text[first..end].contains(&b'\n'));
            }
        }
        (at, text[first..at].trim_ascii_end().contains(&b'\n'))
    }
}

fn starts_statement(text: &[u8], at: usize) -> bool {
    let word_end =
        |from: usize| from + text[from..].iter().take_while(|&&b| is_word_byte(b)).count();
    let follows = |end: usize, byte: u8| text.get(skip_blank(text, end)) == Some(&byte);
    match text.get(at) {
        Some(b'"') => follows(string_end(text, at), b'('),
        Some(b'#' | b'!') => follows(word_end(at + 1), b'='),
        Some(first) if first.is_ascii_alphabetic() => {
            let word = &text[at..word_end(at)];
            word == b"module" || word.contains(&b'.')
        }
        _ => false,
    }
}

fn line_end(text: &[u8], at: usize) -> usize {
    text[at..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |length| at + length + 1)
}

fn skip_blank(text: &[u8], mut at: usize) -> usize {
    loop {
        match text[at..] {
            [b' ' | b'\n' | b'\t' | b'\r', ..] => at += 1,
            [b'/', b'/', ..] => at = line_end(text, at),
            [0xef, 0xbb, 0xbf, ..] => at += 3,
            _ => return at,
        }
    }
}

fn string_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at += 1;
        match text.get(at) {
            Some(b'"') => return at + 1,
            Some(b'\\') => at += 1,
            Some(b'\n') | None => return at.min(text.len()),
            Some(_) => {}
        }
    }
}

/// The offset past the bracket that closes the one just before `at`.
pub(crate) fn group_end(text: &[u8], mut at: usize) -> usize {
    static MATTERS: [bool; 256] = {
        let (mut table, mut bytes) = ([false; 256], b"()[]{}\"/".as_slice());
        while let [byte, rest @ ..] = bytes {
            table[*byte as usize] = true;
            bytes = rest;
        }
        table
    };
    let mut depth = 1usize;
    while let Some(skipped) = text[at..].iter().position(|&byte| MATTERS[usize::from(byte)]) {
        at += skipped + 1;
        match text[at - 1] {
            b'"' => at = string_end(text, at - 1),
            b'/' if text.get(at) == Some(&b'/') => at = line_end(text, at),
            b'/' => {}
            b'(' | b'[' | b'{' => depth += 1,
            _ if depth == 1 => return at,
            _ => depth -= 1,
        }
    }
    text.len()
}

/// How much `text` looks like MLIR, from its first statement.
pub(crate) fn likelihood(text: &[u8]) -> u32 {
    let at = skip_blank(text, 0);
    let mut parser = Parser::new();
    let first = parser.try_parse(Rule::file_statement, text, at).and_then(|root| root.first());
    match first.map(|statement| (statement.rule(), statement.find(Rule::custom_name))) {
        // `module asm` and `%T = type` start LLVM IR.
        Some((Rule::operation, Some(name))) => match name.text() {
            b"module" if !text[skip_blank(text, name.end())..].starts_with(b"asm") => 95,
            word if word.contains(&b'.') => 80,
            _ => 0,
        },
        Some((Rule::operation | Rule::alias | Rule::resources, _)) => 95,
        _ if text[..at].trim_ascii_start().starts_with(b"//") => 90,
        _ => 0,
    }
}
