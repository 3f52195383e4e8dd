//! Writes what surrounds the functions: the enum of rules, and the grammar as data, which the sdk
//! interprets to explain a failure.

use std::collections::HashMap;

use pest_meta::ast::RuleType;

use crate::read::{self, Expr, Rule};

/// The whole generated file.
pub(crate) fn module(rules: &[Rule], entries: &[usize], functions: &str) -> String {
    let each = |show: &dyn Fn(&Rule) -> String| rules.iter().map(show).collect::<String>();
    let variants = each(&|rule| format!("r#{},\n", rule.name));
    let all = each(&|rule| format!("Rule::r#{}, ", rule.name));
    let entries: String = entries.iter().map(|function| format!("f{function}, ")).collect();
    let mut steps = Steps::default();
    let infos: String = rules.iter().map(|rule| steps.rule(rule)).collect();
    let (count, steps, trivia) = (rules.len(), steps.code, read::trivia(rules));
    format!(
        "/// The rules of the grammar.
#[allow(non_camel_case_types, missing_docs, unreachable_pub, dead_code, clippy::all)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rule {{\n{variants}}}

#[allow(warnings, unused, non_snake_case, clippy::all, clippy::pedantic)]
mod generated_parser {{
use super::Rule;
use ::phiral_sdk::grammar::{{Grammar, runtime::*}};

impl Grammar for Rule {{
const ALL: &'static [Self] = &[{all}];
#[inline] fn tables() -> &'static Tables {{ &TABLES }}
#[inline] fn index(self) -> usize {{ self as usize }}
#[inline] fn run(self, s: &mut State<Self>, t: &[u8], p: usize) -> usize {{
ENTRIES[self as usize](s, t, p) }}
}}

impl ::std::fmt::Debug for Rule {{
fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {{
f.write_str(Grammar::name(*self)) }}
}}

static ENTRIES: [RuleFn<Rule>; {count}] = [{entries}];
static TABLES: Tables = Tables {{ rules: &[\n{infos}], steps: &[\n{steps}], trivia: &{trivia:?} }};

{functions}}}
"
    )
}

#[derive(Default)]
struct Steps {
    indices: HashMap<String, usize>,
    code: String,
}

impl Steps {
    fn rule(&mut self, rule: &Rule) -> String {
        let spacing = match rule.kind {
            _ if rule.is_trivia() => "Token",
            RuleType::Atomic => "Token",
            RuleType::CompoundAtomic => "Tight",
            RuleType::NonAtomic => "Loose",
            RuleType::Normal | RuleType::Silent => "Inherited",
        };
        let (name, silent, body) =
            (&rule.name, rule.kind == RuleType::Silent, self.add(&rule.body));
        format!(
            "RuleInfo {{ name: {name:?}, silent: {silent}, spacing: Spacing::{spacing}, \
             body: {body} }},\n"
        )
    }

    fn add_all(&mut self, parts: &[Expr]) -> Vec<usize> {
        parts.iter().map(|part| self.add(part)).collect()
    }

    fn add(&mut self, expr: &Expr) -> usize {
        let step = match expr {
            Expr::Literal(word) => format!("Literal({word:?})"),
            Expr::Insensitive(word) => format!("Insensitive({word:?})"),
            Expr::Chars(ranges) => format!("Chars(&{ranges:?})"),
            Expr::Any => "Any".to_owned(),
            Expr::Start => "Start".to_owned(),
            Expr::End => "End".to_owned(),
            Expr::Rule(rule) => format!("Rule({rule})"),
            Expr::Sequence(parts) => format!("Sequence(&{:?})", self.add_all(parts)),
            Expr::Choice(parts) => format!("Choice(&{:?})", self.add_all(parts)),
            Expr::Optional(part) => format!("Optional({})", self.add(part)),
            Expr::Repeat(part) => format!("Repeat({})", self.add(part)),
            Expr::Ahead(part) => format!("Ahead({})", self.add(part)),
            Expr::NotAhead(part) => format!("NotAhead({})", self.add(part)),
        };
        let next = self.indices.len();
        *self.indices.entry(step).or_insert_with_key(|step| {
            self.code += &format!("Step::{step},\n");
            next
        })
    }
}
