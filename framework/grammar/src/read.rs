//! Reads a grammar through pest's own front end, and resolves its names and built-in rules.

use std::collections::HashMap;

use pest::error::{Error, ErrorVariant};
use pest_meta::ast::RuleType;
use pest_meta::optimizer::{OptimizedExpr, OptimizedRule};
use pest_meta::parser::{self, Rule as Meta};

use crate::front_end;

pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) kind: RuleType,
    pub(crate) body: Expr,
}

impl Rule {
    /// Whether pest skips it between the parts of a sequence.
    pub(crate) fn is_trivia(&self) -> bool {
        TRIVIA.contains(&self.name.as_str())
    }
}

pub(crate) enum Expr {
    Literal(String),
    Insensitive(String),
    /// One character of these sorted, inclusive ranges.
    Chars(Vec<(char, char)>),
    Any,
    Start,
    End,
    Rule(usize),
    Sequence(Vec<Expr>),
    Choice(Vec<Expr>),
    Optional(Box<Expr>),
    Repeat(Box<Expr>),
    Ahead(Box<Expr>),
    NotAhead(Box<Expr>),
}

const TRIVIA: [&str; 2] = ["WHITESPACE", "COMMENT"];

/// The rules that are skipped, in the order in which they are tried.
pub(crate) fn trivia(rules: &[Rule]) -> Vec<usize> {
    TRIVIA.iter().filter_map(|name| rules.iter().position(|rule| rule.name == *name)).collect()
}

/// The rules of the file, then `EOI`.
pub(crate) fn rules(grammar: &str, path: &str) -> Result<Vec<Rule>, String> {
    let optimized = optimized(grammar.trim_start_matches('\u{feff}')).map_err(|errors| {
        let show = |error: Error<Meta>| {
            error.renamed_rules(parser::rename_meta_rule).with_path(path).to_string()
        };
        errors.into_iter().map(show).collect::<Vec<_>>().join("\n")
    })?;
    let names = optimized.iter().map(|rule| rule.name.as_str()).chain(["EOI"]);
    let indices: HashMap<&str, usize> = names.zip(0..).collect();
    let resolve = |rule: &OptimizedRule| Rule {
        name: rule.name.clone(),
        kind: rule.ty,
        body: convert(&rule.expr, &indices),
    };
    let end = Rule { name: "EOI".to_owned(), kind: RuleType::Normal, body: Expr::End };
    Ok(optimized.iter().map(resolve).chain([end]).collect())
}

fn optimized(grammar: &str) -> Result<Vec<OptimizedRule>, Vec<Error<Meta>>> {
    let pairs = front_end::parse(grammar).map_err(|error| vec![error])?;
    for pair in pairs.flatten() {
        let message = match (pair.as_rule(), pair.as_str()) {
            (Meta::_push | Meta::_push_literal | Meta::peek_slice, _)
            | (Meta::identifier, "PEEK" | "PEEK_ALL" | "POP" | "POP_ALL" | "DROP") => {
                "phiral's parsers do not have pest's stack"
            }
            (Meta::identifier, "self" | "Self" | "super" | "crate" | "_") => {
                "Rust does not allow this name for a rule"
            }
            _ => continue,
        };
        let variant = ErrorVariant::CustomError { message: message.to_owned() };
        return Err(vec![Error::new_from_span(variant, pair.as_span())]);
    }
    Ok(pest_meta::parse_and_optimize(grammar)?.1)
}

fn convert(expr: &OptimizedExpr, rules: &HashMap<&str, usize>) -> Expr {
    let boxed = |inner| Box::new(convert(inner, rules));
    match expr {
        OptimizedExpr::Str(word) => Expr::Literal(word.clone()),
        OptimizedExpr::Insens(word) => Expr::Insensitive(word.clone()),
        OptimizedExpr::Range(low, high) => Expr::Chars(low.chars().zip(high.chars()).collect()),
        OptimizedExpr::Ident(name) => {
            rules.get(name.as_str()).map_or_else(|| built_in(name), |&index| Expr::Rule(index))
        }
        OptimizedExpr::PosPred(inner) => Expr::Ahead(boxed(inner)),
        OptimizedExpr::NegPred(inner) => Expr::NotAhead(boxed(inner)),
        OptimizedExpr::Opt(inner) => Expr::Optional(boxed(inner)),
        OptimizedExpr::Rep(inner) => Expr::Repeat(boxed(inner)),
        OptimizedExpr::Seq(first, rest) => {
            let mut parts = vec![convert(first, rules)];
            match convert(rest, rules) {
                Expr::Sequence(rest) => parts.extend(rest),
                last => parts.push(last),
            }
            Expr::Sequence(parts)
        }
        OptimizedExpr::Choice(first, rest) => {
            let mut parts = vec![convert(first, rules)];
            match convert(rest, rules) {
                Expr::Choice(rest) => parts.extend(rest),
                last => parts.push(last),
            }
            Expr::Choice(parts)
        }
        OptimizedExpr::Skip(stops) => {
            let stop = Expr::Choice(stops.iter().cloned().map(Expr::Literal).collect());
            Expr::Repeat(Box::new(Expr::Sequence(vec![Expr::NotAhead(Box::new(stop)), Expr::Any])))
        }
        OptimizedExpr::RestoreOnErr(inner) => convert(inner, rules),
        other => unreachable!("`{other}` needs the stack, which was refused"),
    }
}

fn built_in(name: &str) -> Expr {
    let ranges: &[(char, char)] = match name {
        "ANY" => return Expr::Any,
        "SOI" => return Expr::Start,
        "NEWLINE" => {
            return Expr::Choice(["\n", "\r\n", "\r"].map(|end| Expr::Literal(end.into())).into());
        }
        "ASCII_DIGIT" => &[('0', '9')],
        "ASCII_NONZERO_DIGIT" => &[('1', '9')],
        "ASCII_BIN_DIGIT" => &[('0', '1')],
        "ASCII_OCT_DIGIT" => &[('0', '7')],
        "ASCII_HEX_DIGIT" => &[('0', '9'), ('A', 'F'), ('a', 'f')],
        "ASCII_ALPHA_LOWER" => &[('a', 'z')],
        "ASCII_ALPHA_UPPER" => &[('A', 'Z')],
        "ASCII_ALPHA" => &[('A', 'Z'), ('a', 'z')],
        "ASCII_ALPHANUMERIC" => &[('0', '9'), ('A', 'Z'), ('a', 'z')],
        "ASCII" => &[('\0', '\x7f')],
        property => return Expr::Chars(unicode_ranges(property)),
    };
    Expr::Chars(ranges.to_vec())
}

fn unicode_ranges(property: &str) -> Vec<(char, char)> {
    let holds = pest::unicode::by_name(property).expect("pest has checked every name");
    let mut ranges: Vec<(char, char)> = Vec::new();
    for found in ('\0'..=char::MAX).filter(|&c| holds(c)) {
        match ranges.last_mut() {
            Some(last) if last.1 as u32 + 1 == found as u32 => last.1 = found,
            _ => ranges.push((found, found)),
        }
    }
    ranges
}
