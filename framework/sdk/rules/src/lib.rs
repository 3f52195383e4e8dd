//! Rewrite rules in a dialect's own syntax. The book's "Rule files" has the notation.
//!
//! A dialect or a pass keeps its file in a `static` [`Rules`]. A command loads one as a [`RuleSet`].

mod building;
#[doc(hidden)]
pub mod claims;
mod expression;
mod language;
mod lowering;
mod matching;
mod read;
mod rule;
mod tree;

use std::ops::Range;
use std::sync::OnceLock;

use phiral_rewrite::Patterns;
use phiral_views::interfaces::CanonicalizeByRules;
use phiral_views::{Ir, Name, Op, Value};

use language::Language;
use matching::Match;
use rule::{Rule, TypeRule};
use tree::Tree;

/// What is wrong with a rule file.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// Its place, in bytes.
    pub range: Range<usize>,
    /// The cause.
    pub message: String,
}

/// What a file's rules are for, besides being a pass.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Purpose {
    /// Nothing else.
    Pass,
    /// `canonicalize` applies them to the ops of this dialect.
    Canonicalize(Name),
    /// They are this dialect's lowering.
    Lower(Name),
}

/// The rules of one file, matched together.
pub struct RuleSet {
    purpose: Purpose,
    language: Language,
    rules: Vec<Rule>,
    type_rules: Vec<TypeRule>,
    tree: Tree,
}

impl RuleSet {
    /// Reads a file. `ir` is only asked for its dialects.
    pub fn read(ir: &Ir, text: &str) -> Result<Self, Vec<Mistake>> {
        read::file(ir, text)
    }

    /// What its header says.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The name of each rule, and where that stands in the file.
    pub fn names(&self) -> impl Iterator<Item = (&'static str, Range<usize>)> {
        self.rules.iter().map(|rule| (rule.name.as_str(), rule.place.clone()))
    }

    /// The first rule that applies to `op` and `is_wanted`.
    fn find(&self, ir: &Ir, op: Op, is_wanted: fn(&Rule) -> bool) -> Option<Match<'_>> {
        let candidates = self.tree.candidates(ir, &self.language, op);
        candidates.into_iter().find_map(|(index, swaps)| {
            let rule = Some(&self.rules[index as usize]).filter(|rule| is_wanted(rule))?;
            Match::of(ir, &self.language, rule, swaps, op)
        })
    }

    /// What the only result of `op` equals, by the rules that build no op but a constant.
    pub fn fold(&self, ir: &mut Ir, op: Op) -> Option<Value> {
        let found = self.find(ir, op, |rule| rule.after.is_empty() && rule.results.len() == 1)?;
        found.build(ir, op)?.pop()
    }

    /// Replaces `op` by the first rule that applies, and gives that rule's name.
    pub fn rewrite(&self, ir: &mut Ir, op: Op) -> Option<Name> {
        let found = self.find(ir, op, |_| true)?;
        let name = found.rule.name;
        found.replace(ir, op).map(|()| name)
    }

    /// Rewrites all inside `root` until no rule applies, as [`Patterns::apply`] does.
    pub fn apply(&self, ir: &mut Ir, root: Op) -> bool {
        Patterns::new().with_rules(|ir, op| self.rewrite(ir, op)).apply(ir, root)
    }
}

impl CanonicalizeByRules for RuleSet {
    fn apply_rules(&self, ir: &mut Ir, op: Op) -> Option<Name> {
        self.rewrite(ir, op)
    }
}

/// A rule file inside a plugin, which is read when it is first used.
///
/// `static RULES: Rules = Rules::new(include_str!("fx.rules"));`
pub struct Rules {
    text: &'static str,
    read: OnceLock<RuleSet>,
}

impl Rules {
    /// The rules of `text`.
    pub const fn new(text: &'static str) -> Self {
        Self { text, read: OnceLock::new() }
    }

    /// Them, ready to use. Panics at a mistake, which `phiral prove` would have shown.
    pub fn get(&self, ir: &Ir) -> &RuleSet {
        self.read.get_or_init(|| {
            RuleSet::read(ir, self.text).unwrap_or_else(|mistakes| {
                let Mistake { range, message } = &mistakes[0];
                let line = self.text[..range.start].matches('\n').count() + 1;
                panic!("line {line} of its rule file is wrong: {message}")
            })
        })
    }
}
