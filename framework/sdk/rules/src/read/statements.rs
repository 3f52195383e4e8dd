//! Sorts the lines of a rule file by their first words.

use std::ops::Range;

use super::{Piece, Read, is_in_name};

pub(super) struct File<'t> {
    /// Its keyword and its dialect.
    pub(super) header: Option<(Piece<'t>, Piece<'t>)>,
    pub(super) statements: Vec<Statement<'t>>,
}

pub(super) enum Statement<'t> {
    /// All after `type`.
    Type(Piece<'t>),
    Rule(RuleLines<'t>),
}

impl Statement<'_> {
    pub(super) fn range(&self) -> Range<usize> {
        match self {
            Self::Type(line) => line.range(),
            Self::Rule(rule) => rule.name.start..rule.end,
        }
    }
}

pub(super) struct RuleLines<'t> {
    pub(super) name: Piece<'t>,
    pub(super) is_elementwise: bool,
    /// All after `where`.
    pub(super) ranges: Option<Piece<'t>>,
    pub(super) before: Vec<Piece<'t>>,
    pub(super) guards: Vec<Piece<'t>>,
    pub(super) after: Option<Vec<Piece<'t>>>,
    end: usize,
}

/// The lines that say something, without their comments.
fn lines(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut start = 0;
    let line = move |text: &'_ str| {
        let mut is_quoted = false;
        let starts_comment = |&(at, letter): &(usize, char)| {
            is_quoted ^= letter == '"';
            !is_quoted && (letter == ';' || text[at..].starts_with("//"))
        };
        let length = text.char_indices().find(starts_comment).map_or(text.len(), |(at, _)| at);
        start += text.len();
        (start - text.len(), length)
    };
    let pieces = text.split_inclusive(['\n', '\r']).map(line);
    pieces
        .map(|(start, length)| Piece { text: &text[start..][..length], start }.trim())
        .filter(|it| !it.text.is_empty())
}

pub(super) fn split(text: &str) -> Read<File<'_>> {
    let (mut file, mut is_elementwise) = (File { header: None, statements: Vec::new() }, false);
    for line in lines(text) {
        // A format may take one for a blank, and a word with it is no longer a keyword here.
        let (_, odd) = line.take(|it| !it.is_control() || it.is_whitespace());
        if let Some(letter) = odd.text.chars().next() {
            let message = format!("unexpected control character U+{:04X}", u32::from(letter));
            return odd.split_at(letter.len_utf8()).0.fail(message);
        }
        let (word, rest) = line.word();
        let is_first = file.statements.is_empty();
        match (word.text, file.statements.last_mut()) {
            ("dialect" | "canonicalize" | "lower", _) if is_first && file.header.is_none() => {
                file.header = Some((word, rest));
            }
            ("elementwise", _) if is_first && rest.text.is_empty() => is_elementwise = true,
            ("type", _) => file.statements.push(Statement::Type(rest)),
            ("rule", _) => {
                file.statements.push(Statement::Rule(heading(word, rest, is_elementwise)?))
            }
            (_, Some(Statement::Rule(rule))) => {
                rule.end = line.range().end;
                match (word.text, &mut rule.after) {
                    ("if", None) => rule.guards.push(rest),
                    ("to", None) => {
                        rule.after =
                            Some(Vec::from_iter(Some(rest).filter(|it| !it.text.is_empty())))
                    }
                    ("if" | "to", Some(_)) => {
                        return word
                            .fail(format!("`{}` must come before the rule's `to`", word.text));
                    }
                    (_, Some(after)) => after.push(line),
                    (_, None) if rule.guards.is_empty() => rule.before.push(line),
                    (_, None) => return word.fail("expected `if` or `to`"),
                }
            }
            _ => return word.fail("expected `rule NAME`"),
        }
    }
    Ok(file)
}

fn heading<'t>(keyword: Piece<'t>, rest: Piece<'t>, is_elementwise: bool) -> Read<RuleLines<'t>> {
    let (name, tail) = rest.take(|it| is_in_name(it) || it == '-');
    if name.text.is_empty() {
        return keyword.fail("a rule needs a name, of letters, digits, `_` and `-`");
    }
    let ranges = match tail.word() {
        (word, _) if word.text.is_empty() => None,
        (word, ranges) if word.text == "where" => Some(ranges),
        (word, _) => return word.fail("expected `where`, or the end of the line"),
    };
    let (before, guards, after) = Default::default();
    Ok(RuleLines { name, is_elementwise, ranges, before, guards, after, end: rest.range().end })
}
