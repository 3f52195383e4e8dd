//! The tokens of one declaration, which may take several lines.

use std::ops::Range;

use super::{Outcome, refuse};

#[derive(Clone)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) range: Range<usize>,
}

pub(super) struct Tokens<'a> {
    pub(super) source: &'a str,
    /// The last is empty, and stands for the end.
    all: Vec<Word<'a>>,
    position: usize,
}

/// The length of the token that `rest` starts with. A name may hold `.` and `::`.
fn length(rest: &str) -> usize {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let word = |from: usize| rest[from..].find(|c| !is_word(c)).map_or(rest.len(), |at| from + at);
    if let Some(sign) = ["..=", "..", "->", "=>"].iter().find(|sign| rest.starts_with(**sign)) {
        sign.len()
    } else if let Some(quoted) = rest.strip_prefix('"') {
        quoted.find('"').map_or(1, |at| at + 2)
    } else if rest.starts_with(is_word) || rest.starts_with('-') {
        let mut end = word(1);
        while let Some(joint) = [".", "::"].iter().find(|joint| {
            rest[end..].strip_prefix(**joint).is_some_and(|next| next.starts_with(is_word))
        }) {
            end = word(end + joint.len());
        }
        // The exponent of `1.5e-3`.
        let is_number = rest.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        if is_number && rest[..end].ends_with('e') && rest[end..].starts_with('-') {
            end = word(end + 1);
        }
        end
    } else {
        rest.chars().next().map_or(0, char::len_utf8)
    }
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a str, lines: &[Range<usize>]) -> Self {
        let mut all = Vec::new();
        for line in lines {
            let mut rest = source[line.clone()].trim_start();
            while !rest.is_empty() {
                let (start, length) = (line.end - rest.len(), length(rest));
                all.push(Word { text: &rest[..length], range: start..start + length });
                rest = rest[length..].trim_start();
            }
        }
        let end = lines.last().map_or(0, |line| line.end);
        all.push(Word { text: "", range: end..end });
        Self { source, all, position: 0 }
    }

    /// The token that is `ahead` places after the next.
    pub(super) fn peek(&self, ahead: usize) -> &Word<'a> {
        &self.all[(self.position + ahead).min(self.all.len() - 1)]
    }

    pub(super) fn is_at(&self, token: &str) -> bool {
        self.peek(0).text == token
    }

    pub(super) fn next(&mut self) -> Word<'a> {
        let word = self.peek(0).clone();
        self.position += 1;
        word
    }

    /// From `start` to the end of the last token.
    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.all[self.position.clamp(1, self.all.len()) - 1].range.end
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_there = self.is_at(token);
        self.position += usize::from(is_there);
        is_there
    }

    pub(super) fn expected<T>(&self, what: &str) -> Outcome<T> {
        let next = self.peek(0);
        match next.text {
            "" => refuse(&next.range, format!("expected {what}, found the end of the declaration")),
            found => refuse(&next.range, format!("expected {what}, found `{found}`")),
        }
    }

    pub(super) fn expect(&mut self, token: &str) -> Outcome<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub(super) fn is_at_name(&self) -> bool {
        self.peek(0).text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub(super) fn name(&mut self) -> Outcome<Word<'a>> {
        if self.is_at_name() { Ok(self.next()) } else { self.expected("a name") }
    }

    /// Takes an integer, if one comes next.
    pub(super) fn number(&mut self) -> Option<i64> {
        let text = self.peek(0).text;
        let number = match text.strip_prefix("0x") {
            Some(digits) => i64::from_str_radix(digits, 16),
            None => text.parse(),
        };
        number.ok().inspect(|_| self.position += 1)
    }

    /// Items with commas between them, and then `close`.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.is_at(close) {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
        Ok(items)
    }
}
