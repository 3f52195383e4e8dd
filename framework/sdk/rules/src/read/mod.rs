//! From the text of a rule file to its rules.
//!
//! A rule's ops are read by their own format, with a *probe* in the place of each variable: a value,
//! a type or a number that occurs nowhere else. What comes back is searched for the probes.

mod expressions;
mod ops;
mod probes;
mod statements;

use std::ops::Range;

use phiral_views::{Ir, Name};
use rustc_hash::FxHashSet;

use crate::language::Language;
use crate::rule::{Rule, TypeRule};
use crate::tree::Tree;
use crate::{Mistake, Purpose, RuleSet};
use probes::Reader;
use statements::{File, Statement};

type Read<T> = Result<T, Mistake>;

/// A stretch of the file.
#[derive(Clone, Copy)]
struct Piece<'t> {
    text: &'t str,
    start: usize,
}

impl<'t> Piece<'t> {
    fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn fail<T>(self, message: impl Into<String>) -> Read<T> {
        Err(Mistake { range: self.range(), message: message.into() })
    }

    fn split_at(self, offset: usize) -> (Self, Self) {
        let (head, tail) = self.text.split_at(offset);
        (Self { text: head, ..self }, Self { text: tail, start: self.start + offset })
    }

    fn trim(self) -> Self {
        let (_, rest) = self.split_at(self.text.len() - self.text.trim_start().len());
        Self { text: rest.text.trim_end(), ..rest }
    }

    /// Its longest start whose characters pass `test`, and the rest.
    fn take(self, test: impl Fn(char) -> bool) -> (Self, Self) {
        self.split_at(self.text.find(|it| !test(it)).unwrap_or(self.text.len()))
    }

    /// Its first word, and the rest.
    fn word(self) -> (Self, Self) {
        let (word, rest) = self.trim().take(|it| !it.is_whitespace());
        (word, rest.trim())
    }

    /// What stands before the first `mark`, and what after it.
    fn around(self, mark: &str) -> Option<(Self, Self)> {
        let (head, tail) = self.split_at(self.text.find(mark)?);
        Some((head.trim(), tail.split_at(mark.len()).1.trim()))
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(crate) fn file(ir: &Ir, text: &str) -> Result<RuleSet, Vec<Mistake>> {
    let File { header, statements } = statements::split(text).map_err(|mistake| vec![mistake])?;
    let (purpose, language) = read_header(ir, header).map_err(|mistake| vec![mistake])?;
    let (mut rules, mut type_rules, mut mistakes) =
        (Vec::<Rule>::new(), Vec::<TypeRule>::new(), Vec::new());
    let mut names = FxHashSet::default();
    for statement in &statements {
        let reader = Reader::new(
            ir,
            &language,
            &text[statement.range()],
            matches!(purpose, Purpose::Lower(_)),
        );
        let outcome = match statement {
            Statement::Type(line) => reader.type_rule(*line).map(|rule| type_rules.push(rule)),
            Statement::Rule(rule) if !names.insert(rule.name.text) => {
                rule.name.fail("another rule has this name")
            }
            Statement::Rule(rule) => reader.rule(rule).map(|rule| rules.push(rule)),
        };
        mistakes.extend(outcome.err());
    }
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    Ok(RuleSet { purpose, language, tree: Tree::of(&rules), rules, type_rules })
}

fn read_header(ir: &Ir, header: Option<(Piece<'_>, Piece<'_>)>) -> Read<(Purpose, Language)> {
    let dialect = header.map(|(_, name)| Name::new(name.text));
    let purpose = match header.zip(dialect) {
        Some(((_, name), dialect)) if !ir.has_dialect(dialect) => {
            return name.fail(format!("no dialect called `{dialect}` is loaded"));
        }
        Some(((keyword, _), dialect)) if keyword.text == "canonicalize" => {
            Purpose::Canonicalize(dialect)
        }
        Some(((keyword, _), dialect)) if keyword.text == "lower" => Purpose::Lower(dialect),
        _ => Purpose::Pass,
    };
    let lacking =
        Mistake { range: 0..0, message: "no format is loaded that could read its ops".to_owned() };
    Ok((purpose, Language::of(ir, dialect).ok_or(lacking)?))
}
