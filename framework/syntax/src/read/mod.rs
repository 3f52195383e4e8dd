//! Builds the IR of one entity. A method that returns `None` has reported why.

mod affine;
mod aliases;
mod attributes;
mod custom;
mod dialect_terms;
mod elements;
mod framing;
mod generic;
mod known;
mod line;
mod locations;
mod names;
mod numbers;
mod ops;
mod resources;
mod templates;
mod types;

use std::fmt::Display;
use std::num::NonZeroU64;

use phiral_sdk::grammar::{Node, Parser};
use phiral_sdk::{Attr, Ir, NESTING_LIMIT, Name, Source, Span, name};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::declared::{DeclaredOps, USUAL_NAMES};
use crate::grammar::Rule;

/// A rough guess.
const BYTES_PER_LINE: usize = 80;

type Match<'a> = Node<'a, Rule>;

struct Reader<'a> {
    ir: &'a mut Ir,
    text: &'a [u8],
    outline: bool,
    allows_unregistered: bool,
    wants_mentions: bool,
    /// Of the module, if what is read here may serve other entities.
    stamp: Option<NonZeroU64>,
    /// Room for the next one.
    line: line::Line,
    names: names::Names<'a>,
    /// Idle parsers. A match stays borrowed while what is nested in it is read.
    parsers: Vec<Parser<Rule>>,
    /// By their text, the terms that may mean something else in another entity.
    known: FxHashMap<&'a [u8], Attr>,
    aliases: aliases::Aliases,
    lines: Option<locations::Lines>,
    /// What `distinct[n]` holds, by `n`.
    distinct: FxHashMap<i64, Attr>,
    declared: DeclaredOps,
    /// The prefix that the ops of the current region may leave out.
    default_dialect: Option<Name>,
    /// The full names of ops in custom syntax, by that prefix and their text.
    op_names: FxHashMap<(Option<Name>, &'a [u8]), Name>,
    region_depth: usize,
    term_depth: usize,
}

pub(crate) fn entity(ir: &mut Ir, source: Source<'_>) {
    // Tables that are made large enough at once need not grow step by step.
    let lines = if source.outline { 0 } else { (source.text.len() / BYTES_PER_LINE).min(1 << 12) };
    let places = locations::Lines::if_wanted(ir, source.text);
    let is_plain = !source.outline && !ir.wants_mentions() && places.is_none();
    let mut reader = Reader {
        text: source.text,
        outline: source.outline,
        allows_unregistered: ir.setting(name!("allow-unregistered-dialect")).is_some(),
        wants_mentions: ir.wants_mentions(),
        stamp: ir.module_stamp().filter(|_| is_plain),
        line: line::Line::default(),
        names: names::Names::with_capacity(lines),
        parsers: Vec::new(),
        known: FxHashMap::with_capacity_and_hasher(lines / 8, FxBuildHasher),
        aliases: aliases::Aliases::default(),
        lines: places,
        distinct: FxHashMap::default(),
        declared: DeclaredOps::default(),
        default_dialect: None,
        op_names: FxHashMap::with_capacity_and_hasher(USUAL_NAMES, FxBuildHasher),
        region_depth: 0,
        term_depth: 0,
        ir,
    };
    reader.entity(source.kind);
}

impl<'a> Reader<'a> {
    #[cold]
    fn fail<T>(&self, span: impl Into<Span>, message: impl Display) -> Option<T> {
        self.ir.error_at(self.aliases.outermost_use.unwrap_or(span.into()), message);
        None
    }

    fn too_deep<T>(&self, span: impl Into<Span>) -> Option<T> {
        self.fail(span, format_args!("the nesting is deeper than the limit of {NESTING_LIMIT}"))
    }

    fn text_at(&self, span: impl Into<Span>) -> &'a [u8] {
        let span = span.into();
        &self.text[span.start as usize..span.end as usize]
    }

    /// Matches `rule` at `at`, and hands the match to `build`.
    fn matching<T>(
        &mut self,
        rule: Rule,
        at: usize,
        build: impl FnOnce(&mut Self, Match<'_>) -> Option<T>,
    ) -> Option<T> {
        self.matching_in(rule, self.text, at, build)
    }

    /// Likewise, for a rule that must match all of `span`.
    fn matching_all<T>(
        &mut self,
        rule: Rule,
        span: Span,
        build: impl FnOnce(&mut Self, Match<'_>) -> Option<T>,
    ) -> Option<T> {
        let text = self.text.get(..span.end as usize).unwrap_or(self.text);
        self.matching_in(rule, text, span.start as usize, |reader, node| {
            if node.end() < text.len() {
                let rest = String::from_utf8_lossy(&text[node.end()..]);
                return reader.fail(node.end()..text.len(), format_args!("unexpected `{rest}`"));
            }
            build(reader, node)
        })
    }

    fn matching_in<T>(
        &mut self,
        rule: Rule,
        text: &[u8],
        at: usize,
        build: impl FnOnce(&mut Self, Match<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut parser = self.parsers.pop().unwrap_or_default();
        let built = match parser.parse(rule, text, at) {
            Ok(node) => build(self, node),
            Err(error) => {
                // What is missing at the end belongs after the last token, not lines below it.
                let end = text.trim_ascii_end().len();
                let is_past = error.span.start as usize > end;
                self.fail(if is_past { (end..end).into() } else { error.span }, error)
            }
        };
        self.parsers.push(parser);
        built
    }

    /// Fails unless `dialect` is loaded or the user allows any. Returns whether it is loaded.
    fn require_dialect(&self, dialect: &str, span: Span) -> Option<bool> {
        let loaded = self.ir.has_dialect(dialect);
        if loaded || self.allows_unregistered {
            return Some(loaded);
        }
        let name = String::from_utf8_lossy(self.text_at(span));
        let name = name.trim_matches('"');
        self.fail(
            span,
            format_args!(
                "`{name}` belongs to no loaded dialect; load one with `--load-dialect` or \
                 `--load-dialect-plugin`, or keep it as it is with `--allow-unregistered-dialect`"
            ),
        )
    }
}

/// The child that the grammar guarantees.
#[track_caller]
fn child(node: Match<'_>, index: usize) -> Match<'_> {
    node.children().nth(index).expect("the grammar gives this rule that child")
}
