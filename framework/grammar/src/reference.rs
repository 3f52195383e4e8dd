//! Holds a generated parser equal to pest's own interpreter.

use fastrand::Rng;
use phiral_sdk::grammar::{Grammar, Parser};

use crate::read::{self, Expr, Rule};

/// Past this depth, a random text takes no optional part.
const RICHEST_DEPTH: usize = 14;
/// Past this depth, or this many bytes, a random text is cut short.
const GREATEST_DEPTH: usize = 40;
const LONGEST_TEXT: usize = 400;

/// A grammar as pest runs it, for tests. Its checks panic on a difference.
pub struct Reference {
    vm: pest_vm::Vm,
    rules: Vec<Rule>,
}

impl Reference {
    /// Reads the text of a `.pest` file.
    pub fn new(grammar: &str) -> Self {
        let rules = read::rules(grammar, "grammar").unwrap_or_else(|message| panic!("{message}"));
        let optimized = pest_meta::unwrap_or_report(pest_meta::parse_and_optimize(grammar)).1;
        Self { vm: pest_vm::Vm::new(optimized), rules }
    }

    /// Checks that both parsers refuse `text`, or give the same spans. Returns whether it matched.
    pub fn check<R: Grammar>(&self, rule: R, text: &str) -> bool {
        let expected = self.vm.parse(rule.name(), text).ok().map(|pairs| {
            let spans = pairs.flatten().map(|pair| (pair.as_rule(), pair.as_span()));
            spans.map(|(name, span)| (name, span.start()..span.end())).collect::<Vec<_>>()
        });
        let silent = R::tables().rules[rule.index()].silent;
        let mut parser = Parser::new();
        let found = parser.parse(rule, text.as_bytes(), 0).ok().map(|root| {
            let nodes = root.descendants().skip(silent.into());
            nodes.map(|node| (node.rule().name(), node.range())).collect::<Vec<_>>()
        });
        assert_eq!(found, expected, "the parser (left) and pest differ on {rule:?} for {text:?}");
        found.is_some()
    }

    /// Checks each rule on `count` random texts derived from it, of which half are then damaged.
    pub fn check_random<R: Grammar>(&self, seed: u64, count: usize) {
        let mut random = Rng::with_seed(seed);
        let mut matched = 0;
        for &rule in R::ALL {
            for _ in 0..count {
                let mut text = Vec::new();
                self.derive(&Expr::Rule(rule.index()), true, 0, &mut random, &mut text);
                if random.bool() {
                    damage(&mut text, &mut random);
                }
                matched += usize::from(self.check(rule, &text.into_iter().collect::<String>()));
            }
        }
        assert!(matched * 10 >= count * R::ALL.len(), "only {matched} random texts matched");
    }

    fn derive(
        &self,
        expr: &Expr,
        spaced: bool,
        depth: usize,
        random: &mut Rng,
        out: &mut Vec<char>,
    ) {
        use pest_meta::ast::RuleType::{Atomic, CompoundAtomic, NonAtomic};
        if depth > GREATEST_DEPTH || out.len() > LONGEST_TEXT {
            return;
        }
        let most = |most: usize| if depth < RICHEST_DEPTH { most } else { 0 };
        let parts: Vec<&Expr> = match expr {
            Expr::Literal(word) => return out.extend(word.chars()),
            Expr::Insensitive(word) => return out.extend(word.to_ascii_uppercase().chars()),
            Expr::Chars(ranges) => {
                return out
                    .extend(random.choice(ranges).map(|&(low, high)| random.char(low..=high)));
            }
            Expr::Any => return out.push(any_char(random)),
            Expr::Start | Expr::End | Expr::Ahead(_) | Expr::NotAhead(_) => return,
            Expr::Rule(index) => {
                let rule = &self.rules[*index];
                let tight = rule.is_trivia() || matches!(rule.kind, Atomic | CompoundAtomic);
                let spaced = !tight && (spaced || rule.kind == NonAtomic);
                return self.derive(&rule.body, spaced, depth + 1, random, out);
            }
            Expr::Sequence(parts) => parts.iter().collect(),
            Expr::Choice(parts) => random.choice(parts).into_iter().collect(),
            Expr::Optional(part) => vec![part; random.usize(..=most(1))],
            Expr::Repeat(part) => vec![part; random.usize(..=most(3))],
        };
        for (index, part) in parts.into_iter().enumerate() {
            if spaced && index > 0 && random.u8(..4) > 0 {
                let trivia = read::trivia(&self.rules);
                let chosen = if random.u8(..16) > 0 { trivia.first() } else { trivia.last() };
                chosen.inspect(|&&rule| self.derive(&Expr::Rule(rule), false, 0, random, out));
            }
            self.derive(part, spaced, depth + 1, random, out);
        }
    }
}

fn any_char(random: &mut Rng) -> char {
    match random.u8(..8) {
        0 => ['é', '€', '🦀', '\n', '\0'][random.usize(..5)],
        _ => random.char(' '..='~'),
    }
}

fn damage(text: &mut Vec<char>, random: &mut Rng) {
    let at = random.usize(..=text.len());
    match random.u8(..4) {
        0 => text.truncate(at),
        1 if at < text.len() => drop(text.remove(at)),
        2 => text.extend_from_within(at..),
        _ => text.insert(at, any_char(random)),
    }
}
