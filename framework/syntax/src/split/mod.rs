//! Cuts a file into entities, by brackets and line starts alone.
//!
//! Modules are cut open at any depth. An entity may hold any number of statements: where it is
//! unclear whether one ends, there is no cut.

mod statements;

use phiral_sdk::grammar::Parser;
use phiral_sdk::{NESTING_LIMIT, Part, Piece};

pub(crate) use statements::{group_end, skip_blank, statement};

use crate::grammar::Rule;

/// How many small statements share an entity.
const LONGEST_RUN: usize = 32;

/// What a piece is, and how many modules are around it.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub(crate) part: Part,
    pub(crate) depth: usize,
}

impl Kind {
    const PARTS: [Part; 4] = [Part::WHOLE, Part::BEGIN, Part::END, Part::WHOLE];

    pub(crate) fn from_raw(raw: u32) -> Self {
        Self { part: Self::PARTS[raw as usize % 4], depth: raw as usize / 4 }
    }

    fn raw(self) -> u32 {
        (self.depth * 4 + Self::PARTS.iter().take_while(|&&part| part != self.part).count()) as u32
    }
}

pub(crate) fn piece(rest: &[u8], previous: u32) -> Piece {
    let previous = Kind::from_raw(previous);
    let depth = previous.depth + usize::from(previous.part == Part::BEGIN);
    let (length, part, depth) = match rest.get(skip_blank(rest, 0)) {
        Some(b'}') if depth > 0 => (module_end(rest), Part::END, depth - 1),
        _ => match module_begin(rest, 0).filter(|_| depth < NESTING_LIMIT) {
            Some(end) => (end, Part::BEGIN, depth),
            None => (run(rest, depth > 0), Part::WHOLE, depth),
        },
    };
    Piece { length, kind: Kind { part, depth }.raw(), has_body: true }
}

/// Where the contents start, if a module that has some begins at `at`.
pub(crate) fn module_begin(text: &[u8], at: usize) -> Option<usize> {
    let word = &text[skip_blank(text, at)..];
    let starts = [&b"module"[..], b"builtin.module", b"\"builtin.module\""];
    starts.iter().find(|start| word.starts_with(start))?;
    Some(Parser::new().try_parse(Rule::module_begin, text, at)?.end())
}

fn module_end(text: &[u8]) -> usize {
    let matched = Parser::new().try_parse(Rule::module_end, text, 0).map(|end| end.end());
    matched.unwrap_or_else(|| statement(text, 0, true).end)
}

/// The length of one statement with a region or of several lines, or of a run of small ones.
fn run(text: &[u8], in_module: bool) -> usize {
    let first = statement(text, 0, in_module);
    let mut end = first.end;
    for _ in 1..if first.is_small { LONGEST_RUN } else { 1 } {
        let closes = text.get(skip_blank(text, end)).is_none_or(|&next| next == b'}');
        if closes
            || is_framing(text, 0) != is_framing(text, end)
            || module_begin(text, end).is_some()
        {
            break;
        }
        match statement(text, end, in_module) {
            next if next.is_small => end = next.end,
            _ => break,
        }
    }
    end
}

fn is_framing(text: &[u8], at: usize) -> bool {
    matches!(text.get(skip_blank(text, at)), Some(b'#' | b'!' | b'{'))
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
