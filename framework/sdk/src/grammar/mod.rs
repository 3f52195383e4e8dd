//! Runs the parsers that `phiral-grammar` generates from `.pest` files.
//!
//! A crate's `build.rs` calls `phiral_grammar::generate("src/toy.pest")`, and
//! [`include_grammar!("toy")`](crate::include_grammar) defines the enum `Rule`. A [`Parser`]
//! matches one rule at an offset and returns a [`Node`], the root of what pest calls pairs.

mod explain;
mod node;
#[doc(hidden)]
pub mod runtime;

use std::fmt;

pub use node::{Children, Node};

use crate::{NESTING_LIMIT, Span};
use runtime::{FAIL, State, Tables};

/// Defines `Rule` from the grammar whose file has the given stem.
#[macro_export]
macro_rules! include_grammar {
    ($stem:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $stem, ".pest.rs"));
    };
}

/// The rules of a grammar. The generated enum `Rule` implements it.
pub trait Grammar: Copy + Eq + fmt::Debug + 'static {
    /// Every rule, in the order of the file, then `EOI`.
    const ALL: &'static [Self];

    #[doc(hidden)]
    fn tables() -> &'static Tables;

    #[doc(hidden)]
    fn index(self) -> usize;

    #[doc(hidden)]
    fn run(self, state: &mut State<Self>, text: &[u8], offset: usize) -> usize;

    /// The rule's name in the grammar.
    fn name(self) -> &'static str {
        Self::tables().rules[self.index()].name
    }
}

/// Why a text does not match a rule.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SyntaxError {
    /// The token at the farthest place that the parser reached.
    pub span: Span,
    /// For example: expected `,` or type, found `i32x`.
    pub message: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// Matches rules of one grammar. Keep it between calls, since it reuses its buffer.
#[derive(Debug)]
pub struct Parser<R> {
    state: State<R>,
}

impl<R: Grammar> Default for Parser<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Grammar> Parser<R> {
    /// A parser with an empty buffer.
    pub const fn new() -> Self {
        Self { state: State::new() }
    }

    /// Matches `rule` at `offset`. The match need not reach the end: see [`Node::end`].
    ///
    /// The node is `rule`'s own, even if the rule is silent. Spans count from the start of `text`.
    #[inline(always)]
    pub fn parse<'a>(
        &'a mut self,
        rule: R,
        text: &'a [u8],
        offset: usize,
    ) -> Result<Node<'a, R>, SyntaxError> {
        let matches = self.run(rule, text, offset);
        let root = matches.then(|| Node::first_of(text, &self.state.captures)).flatten();
        root.ok_or_else(|| self.explain(rule, text, offset))
    }

    #[cold]
    fn explain(&self, rule: R, text: &[u8], offset: usize) -> SyntaxError {
        let (at, message) = match self.state.too_deep {
            Some(at) => (at, format!("the nesting is deeper than the limit of {NESTING_LIMIT}")),
            None if !fits(text) => (0, "the text is longer than the limit of 4 GiB".to_owned()),
            None => return explain::failure(R::tables(), rule.index(), text, offset),
        };
        SyntaxError { span: (at..text.len().min(at + 1)).into(), message }
    }

    /// Like [`Parser::parse`], but spends no time on explaining a failure.
    #[inline(always)]
    pub fn try_parse<'a>(
        &'a mut self,
        rule: R,
        text: &'a [u8],
        offset: usize,
    ) -> Option<Node<'a, R>> {
        self.run(rule, text, offset).then(|| Node::first_of(text, &self.state.captures))?
    }

    #[inline(always)]
    fn run(&mut self, rule: R, text: &[u8], offset: usize) -> bool {
        self.state.reset();
        if !fits(text) || offset > text.len() {
            return false;
        }
        let silent = R::tables().rules[rule.index()].silent;
        let root = silent.then(|| self.state.open(rule, offset));
        let end = rule.run(&mut self.state, text, offset);
        if let Some(root) = root {
            self.state.close(root, end);
        }
        end != FAIL && self.state.too_deep.is_none()
    }
}

fn fits(text: &[u8]) -> bool {
    u32::try_from(text.len()).is_ok()
}
