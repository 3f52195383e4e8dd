//! Finds the rules of a dialect file through pest's own front end, and the declarations in its
//! doc comments.

use std::collections::HashMap;
use std::ops::Range;

use pest::error::InputLocation;
use pest::iterators::Pair;
use pest_meta::parser::{self, Rule as Meta};

use super::declarations::Kind;
use super::tokens::Word;
use super::{Outcome, refuse};
use crate::front_end;

/// How deep brackets, and rules or constraints that use others, may nest.
pub(super) const DEEPEST: usize = 64;

pub(super) struct Source<'a> {
    pub(super) dialect: &'a str,
    pub(super) header: Range<usize>,
    pub(super) summary: String,
    pub(super) declarations: Vec<RawDeclaration<'a>>,
    pub(super) rules: HashMap<&'a str, Rule<'a>>,
}

pub(super) struct RawDeclaration<'a> {
    pub(super) lines: Vec<Range<usize>>,
    pub(super) documentation: String,
    pub(super) rule: Option<&'a str>,
}

pub(super) struct Rule<'a> {
    pub(super) name: Word<'a>,
    /// Whether nothing is printed between its tokens.
    pub(super) is_tight: bool,
    pub(super) body: Expression<'a>,
}

pub(super) struct Expression<'a> {
    pub(super) range: Range<usize>,
    pub(super) form: Form<'a>,
}

pub(super) enum Form<'a> {
    Literal(String),
    Name(&'a str),
    Tagged(Word<'a>, Box<Expression<'a>>),
    Sequence(Vec<Expression<'a>>),
    Choice(Vec<Expression<'a>>),
    Optional(Box<Expression<'a>>),
    /// Whether it must match at least once.
    Repeat(Box<Expression<'a>>, bool),
    Ahead(bool, Box<Expression<'a>>),
}

fn range_of(pair: &Pair<'_, Meta>) -> Range<usize> {
    let start = pair.as_span().start();
    start..start + pair.as_str().trim_end().len()
}

fn word<'a>(pair: &Pair<'a, Meta>) -> Word<'a> {
    Word { text: pair.as_str(), range: range_of(pair) }
}

impl<'a> Source<'a> {
    pub(super) fn read(text: &'a str) -> Outcome<Self> {
        let pairs = front_end::parse(text).or_else(|error| {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            refuse(&(at..at), error.renamed_rules(parser::rename_meta_rule).variant.message())
        })?;
        let (mut header, mut declarations, mut rules) = (Vec::new(), Vec::new(), HashMap::new());
        let (mut order, mut previous_end) = (Vec::new(), 0);
        // Whether a declaration is open, and whether a line that names a sort would start one.
        let (mut is_open, mut may_start) = (false, true);
        for pair in pairs {
            let gap =
                text[previous_end.min(pair.as_span().start())..pair.as_span().start()].split('\n');
            if gap.skip(1).collect::<Vec<_>>().iter().rev().skip(1).any(|it| it.trim().is_empty()) {
                (is_open, may_start) = (false, true);
            }
            previous_end = range_of(&pair).end;
            let (kind, mut inner) = (pair.as_rule(), pair.into_inner());
            let Some(first) = inner.next() else { continue };
            if kind == Meta::grammar_doc {
                header.push(word(&first));
            } else if first.as_rule() == Meta::line_doc {
                let Some(line) = first.into_inner().next() else { continue };
                let (line, range) = (line.as_str().trim_end(), range_of(&line));
                let starts = may_start && line.split(' ').next().and_then(Kind::named).is_some();
                if starts {
                    let (lines, documentation) = (vec![range], String::new());
                    declarations.push(RawDeclaration { lines, documentation, rule: None });
                    is_open = true;
                } else if let Some(last) = declarations.last_mut().filter(|_| is_open) {
                    if last.documentation.is_empty() && line.starts_with([' ', '\t']) {
                        last.lines.push(range);
                    } else {
                        last.documentation += &format!("{line}\n");
                        may_start = line.is_empty() || line.ends_with('.');
                    }
                } else {
                    may_start = line.is_empty() || line.ends_with('.');
                }
            } else {
                let (name, mut modifier, mut body) = (word(&first), None, None);
                for part in inner {
                    match part.as_rule() {
                        Meta::expression => body = Some(expression(part, 0)?),
                        Meta::atomic_modifier => return refuse(&range_of(&part), NO_CHARACTERS),
                        rule @ (Meta::silent_modifier | Meta::compound_atomic_modifier) => {
                            modifier = Some(rule);
                        }
                        _ => {}
                    }
                }
                if is_open && modifier != Some(Meta::silent_modifier) {
                    declarations.last_mut().into_iter().for_each(|it| it.rule = Some(name.text));
                }
                (is_open, may_start) = (false, true);
                let Some(body) = body else { continue };
                let is_tight = modifier == Some(Meta::compound_atomic_modifier);
                order.push(name.text);
                if rules.insert(name.text, Rule { name: name.clone(), is_tight, body }).is_some() {
                    return refuse(
                        &name.range,
                        format!("the rule `{}` is defined twice", name.text),
                    );
                }
            }
        }
        let dialect =
            header.first().and_then(|line| line.text.strip_prefix("dialect ")).map(str::trim);
        let is_name = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let Some(dialect) = dialect.filter(is_name) else {
            let message =
                "a dialect file starts with `//! dialect NAME`, of letters, digits and `_`";
            return refuse(&header.first().map_or(0..0, |line| line.range.clone()), message);
        };
        let summary =
            header[1..].iter().map(|line| line.text.trim()).skip_while(|it| it.is_empty());
        let summary = summary.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let summary = summary.trim_end_matches('.').to_owned();
        let source =
            Self { dialect, header: header[0].range.clone(), summary, declarations, rules };
        source.check_helpers(&order).map(|()| source)
    }

    /// Refuses a rule that uses itself, even if no op uses it. The rule of a declaration may share
    /// its name with a part, so that is left to the op.
    fn check_helpers(&self, order: &[&'a str]) -> Outcome<()> {
        let mut done: HashMap<&str, bool> =
            self.declarations.iter().filter_map(|it| Some((it.rule?, true))).collect();
        let words = |name: &str| {
            let mut found = Vec::new();
            self.rules[name].body.names(&mut found);
            found
        };
        for &root in order {
            if done.contains_key(root) {
                continue;
            }
            done.insert(root, false);
            let mut path = vec![(root, words(root))];
            while let Some((name, left)) = path.last_mut() {
                match left.pop().map(|used| (done.get(used.text).copied(), used)) {
                    None => {
                        done.insert(name, true);
                        path.pop();
                    }
                    Some((Some(false), used)) => return uses_itself(&used),
                    Some((None, used)) if self.rules.contains_key(used.text) => {
                        done.insert(used.text, false);
                        path.push((used.text, words(used.text)));
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }
}

pub(super) fn uses_itself<T>(used: &Word<'_>) -> Outcome<T> {
    let name = used.text;
    refuse(
        &used.range,
        format!("the rule `{name}` uses itself, so it may never end; repeat with `*`"),
    )
}

const NO_CHARACTERS: &str = "a dialect file matches whole tokens: use `keyword`, `string`, \
                             `integer` or an enum, or a `syntax` in Rust";

impl<'a> Expression<'a> {
    /// The names in it that may stand for rules.
    fn names(&self, found: &mut Vec<Word<'a>>) {
        match &self.form {
            Form::Name(text) => found.push(Word { text, range: self.range.clone() }),
            Form::Sequence(all) | Form::Choice(all) => all.iter().for_each(|one| one.names(found)),
            Form::Optional(inner) | Form::Repeat(inner, _) | Form::Ahead(_, inner) => {
                inner.names(found);
            }
            Form::Literal(_) | Form::Tagged(..) => {}
        }
    }
}

fn joined<'a>(
    mut all: Vec<Expression<'a>>,
    form: fn(Vec<Expression<'a>>) -> Form<'a>,
) -> Expression<'a> {
    let range = all[0].range.start..all[all.len() - 1].range.end;
    if all.len() == 1 { all.remove(0) } else { Expression { range, form: form(all) } }
}

fn expression(pair: Pair<'_, Meta>, depth: usize) -> Outcome<Expression<'_>> {
    let mut alternatives = vec![Vec::new()];
    for part in pair.into_inner() {
        match part.as_rule() {
            Meta::choice_operator => alternatives.push(Vec::new()),
            Meta::term => {
                alternatives.last_mut().expect("it starts with one").push(term(part, depth)?)
            }
            _ => {}
        }
    }
    let sequences = alternatives.into_iter().filter(|terms| !terms.is_empty());
    Ok(joined(sequences.map(|terms| joined(terms, Form::Sequence)).collect(), Form::Choice))
}

/// A tag applies to what it stands before, inside any `?` or `*`.
fn term(pair: Pair<'_, Meta>, depth: usize) -> Outcome<Expression<'_>> {
    let (whole, depth) =
        (range_of(&pair), depth + pair.clone().into_inner().count().saturating_sub(2));
    if depth > DEEPEST {
        return refuse(&whole, format!("the nesting is deeper than the limit of {DEEPEST}"));
    }
    let (mut tag, mut aheads, mut built) = (None, Vec::new(), None::<Expression<'_>>);
    for part in pair.into_inner() {
        let range = range_of(&part);
        let node = match (part.as_rule(), built.take()) {
            (Meta::tag_id, _) => {
                tag = Some(Word { text: &part.as_str()[1..], range });
                continue;
            }
            (rule @ (Meta::positive_predicate_operator | Meta::negative_predicate_operator), _) => {
                aheads.push(rule == Meta::positive_predicate_operator);
                continue;
            }
            (Meta::assignment_operator | Meta::opening_paren | Meta::closing_paren, so_far) => {
                built = so_far;
                continue;
            }
            (Meta::identifier, _) => Expression { range, form: Form::Name(part.as_str()) },
            (Meta::string, _) => Expression { form: Form::Literal(unescape(&word(&part))?), range },
            (Meta::expression, _) => expression(part, depth)?,
            (Meta::optional_operator, Some(inner)) => {
                Expression { range: whole.start..range.end, form: Form::Optional(inner.into()) }
            }
            (rule @ (Meta::repeat_operator | Meta::repeat_once_operator), Some(inner)) => {
                let form = Form::Repeat(inner.into(), rule == Meta::repeat_once_operator);
                Expression { range: whole.start..range.end, form }
            }
            (_, Some(_)) => return refuse(&range, "a dialect file repeats only with `*` and `+`"),
            (_, None) => return refuse(&range, NO_CHARACTERS),
        };
        built = Some(match tag.take() {
            Some(tag) => Expression {
                range: whole.start..node.range.end,
                form: Form::Tagged(tag, node.into()),
            },
            None => node,
        });
    }
    let mut built = built.expect("a term has a node");
    for &wanted in aheads.iter().rev() {
        built = Expression { range: whole.clone(), form: Form::Ahead(wanted, built.into()) };
    }
    Ok(built)
}

pub(super) fn unescape(quoted: &Word<'_>) -> Outcome<String> {
    let (mut text, mut rest) = (String::new(), quoted.text[1..quoted.text.len() - 1].chars());
    while let Some(next) = rest.next() {
        text.push(match (next == '\\').then(|| rest.next()) {
            None => next,
            Some(Some('n')) => '\n',
            Some(Some(plain @ ('"' | '\\' | '\''))) => plain,
            Some(_) => return refuse(&quoted.range, r#"the escapes here are `\n`, `\"` and `\\`"#),
        });
    }
    Ok(text)
}
