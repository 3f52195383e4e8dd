//! The slow path: interprets the grammar to find how far a match gets and what it wants there.
//!
//! It runs only on text that the generated parser refused within its depth limit, which therefore
//! bounds the recursion here too.

use super::SyntaxError;
use super::runtime::{self, FAIL, Spacing, Step, Tables};

/// A rule that wants more things than this at its start is named in their place.
const MOST_PER_RULE: usize = 3;
const MOST_LISTED: usize = 6;
const LONGEST_QUOTE: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Literal(&'static str),
    Rule(&'static str),
}

#[derive(Clone, Copy)]
struct Mode {
    skips: bool,
    records: bool,
}

struct Explainer<'a> {
    tables: &'static Tables,
    text: &'a [u8],
    farthest: usize,
    wanted: Vec<Wanted>,
}

pub(super) fn failure(
    tables: &'static Tables,
    rule: usize,
    text: &[u8],
    offset: usize,
) -> SyntaxError {
    let offset = offset.min(text.len());
    let mut explainer = Explainer { tables, text, farthest: offset, wanted: Vec::new() };
    explainer.rule(rule as u32, offset, Mode { skips: true, records: true });
    let at = explainer.farthest;
    let token = token_at(text, at);
    let message = format!("expected {}, found {}", list(&explainer.wanted), quote(token));
    SyntaxError { span: (at..at + token.len()).into(), message }
}

impl Explainer<'_> {
    fn want(&mut self, at: usize, wanted: Wanted) {
        if at > self.farthest {
            self.farthest = at;
            self.wanted.clear();
        }
        if at == self.farthest {
            self.wanted.push(wanted);
        }
    }

    fn rule(&mut self, index: u32, at: usize, outer: Mode) -> Option<usize> {
        let rule = &self.tables.rules[index as usize];
        // A rule whose name starts with `_` is never spoken of, nor is anything inside it.
        let outer = Mode { records: outer.records && !rule.name.starts_with('_'), ..outer };
        let inner = match rule.spacing {
            Spacing::Inherited => outer,
            Spacing::Token => Mode { skips: false, records: false },
            Spacing::Tight => Mode { skips: false, ..outer },
            Spacing::Loose => Mode { skips: true, ..outer },
        };
        let before = if self.farthest == at { self.wanted.len() } else { 0 };
        let end = self.step(rule.body, at, inner);
        if outer.records && self.farthest <= at {
            let added = if self.farthest == at { self.wanted.len() - before } else { 0 };
            if added > MOST_PER_RULE {
                self.wanted.truncate(before);
                self.want(at, Wanted::Rule(rule.name));
            } else if added == 0 && end.is_none() {
                let keyword = self.tables.keyword(rule.body);
                self.want(at, keyword.map_or(Wanted::Rule(rule.name), Wanted::Literal));
            }
        }
        end
    }

    fn skip(&mut self, mut at: usize, mode: Mode) -> usize {
        let quiet = Mode { skips: false, records: false };
        while mode.skips
            && let Some(end) = self.tables.trivia.iter().find_map(|&r| self.rule(r, at, quiet))
        {
            at = end;
        }
        at
    }

    fn step(&mut self, index: u32, at: usize, mode: Mode) -> Option<usize> {
        match self.tables.steps[index as usize] {
            Step::Rule(rule) => self.rule(rule, at, mode),
            Step::Sequence(parts) => {
                let mut end = self.step(parts[0], at, mode)?;
                for &part in &parts[1..] {
                    end = self.skip(end, mode);
                    end = self.step(part, end, mode)?;
                }
                Some(end)
            }
            Step::Choice(parts) => parts.iter().find_map(|&part| self.step(part, at, mode)),
            Step::Optional(part) => self.step(part, at, mode).or(Some(at)),
            Step::Repeat(part) => {
                let (mut end, mut next) = (at, at);
                while let Some(reached) = self.step(part, next, mode) {
                    end = reached;
                    next = self.skip(end, mode);
                }
                Some(end)
            }
            Step::Ahead(part) => self.step(part, at, mode).map(|_| at),
            Step::NotAhead(part) => {
                self.step(part, at, Mode { records: false, ..mode }).is_none().then_some(at)
            }
            terminal => self.terminal(terminal, at, mode),
        }
    }

    fn terminal(&mut self, step: Step, at: usize, mode: Mode) -> Option<usize> {
        let text = self.text;
        let end = match step {
            Step::Literal(word) => text[at..].starts_with(word.as_bytes()).then(|| at + word.len()),
            Step::Insensitive(word) => {
                runtime::insensitive(text, at, word.as_bytes()).then(|| at + word.len())
            }
            Step::Chars(ranges) => Some(runtime::char_in(text, at, ranges)).filter(|&e| e != FAIL),
            Step::Any => (at < text.len()).then(|| runtime::next_char(text, at)),
            Step::Start => (at == 0).then_some(at),
            _ => (at == text.len()).then_some(at),
        };
        if let (None, true, Step::Literal(word) | Step::Insensitive(word)) =
            (end, mode.records, step)
        {
            self.want(at, Wanted::Literal(word));
        }
        end
    }
}

impl Tables {
    /// The one word that a step matches, apart from looking ahead.
    pub(crate) fn keyword(&self, index: u32) -> Option<&'static str> {
        let step = |index: &u32| self.steps[*index as usize];
        match step(&index) {
            Step::Literal(word) | Step::Insensitive(word) => Some(word),
            Step::Sequence(parts) => {
                let mut consuming = parts.iter().filter(|part| !self.only_looks(**part));
                let only = consuming.next().filter(|_| consuming.next().is_none())?;
                self.keyword(*only)
            }
            _ => None,
        }
    }

    fn only_looks(&self, index: u32) -> bool {
        match self.steps[index as usize] {
            Step::Ahead(_) | Step::NotAhead(_) => true,
            Step::Rule(rule) => self.only_looks(self.rules[rule as usize].body),
            _ => false,
        }
    }
}

fn list(wanted: &[Wanted]) -> String {
    let mut words: Vec<String> = Vec::new();
    for item in wanted {
        let word = match *item {
            Wanted::Literal(word) => quote(word.as_bytes()),
            Wanted::Rule("EOI") => "the end of the text".to_owned(),
            Wanted::Rule(name) => name.trim_matches('_').replace('_', " "),
        };
        if !words.contains(&word) {
            words.push(word);
        }
    }
    // What must come is tried after all that may come, so the last ones say the most.
    words.drain(..words.len().saturating_sub(MOST_LISTED));
    let last = words.pop().unwrap_or_else(|| "something else".to_owned());
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}

/// The word at `at` with its sigil, or else one character.
fn token_at(text: &[u8], at: usize) -> &[u8] {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    let Some(first) = text.get(at) else { return &[] };
    let mut end = runtime::next_char(text, at);
    if text[at..].starts_with(b"->") {
        end += 1;
    } else if in_word(first) || b"%@!#^-\"".contains(first) {
        end += text[end..].iter().take(LONGEST_QUOTE).take_while(|byte| in_word(byte)).count();
    }
    &text[at..end]
}

fn quote(token: &[u8]) -> String {
    match (token, str::from_utf8(token)) {
        ([], _) => "the end of the text".to_owned(),
        ([b'\n' | b'\r', ..], _) => "the end of the line".to_owned(),
        ([b' ' | b'\t'], _) => "a space".to_owned(),
        ([first, ..], Ok(word)) if !first.is_ascii_control() => format!("`{word}`"),
        ([first, ..], _) => format!("the byte 0x{first:02X}"),
    }
}
