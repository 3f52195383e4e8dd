//! Makes a function of each rule for each atomicity in which it is used, so that the parser
//! keeps no mode at run time. Small rules that capture nothing are inlined.

use std::collections::HashMap;

use pest_meta::ast::RuleType;

use crate::byte_set::ByteSet;
use crate::matcher::Matcher;
use crate::read::{self, Expr, Rule};

const LARGEST_INLINED: usize = 8;

pub(crate) struct Program {
    pub(crate) functions: Vec<Function>,
    /// The function that matches each rule from the outside.
    pub(crate) entries: Vec<usize>,
}

pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) body: Matcher,
    finished: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Atomicity {
    NonAtomic,
    Compound,
    Atomic,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Mode {
    atomicity: Atomicity,
    looking_ahead: bool,
}

struct Lowering<'a> {
    rules: &'a [Rule],
    functions: Vec<Function>,
    /// By rule, the mode of its body, and whether it is captured.
    instances: HashMap<(usize, Mode, bool), usize>,
    /// By whether it looks ahead.
    skips: HashMap<bool, usize>,
}

pub(crate) fn program(rules: &[Rule]) -> Program {
    let mut lowering =
        Lowering { rules, functions: Vec::new(), instances: HashMap::new(), skips: HashMap::new() };
    let outside = Mode { atomicity: Atomicity::NonAtomic, looking_ahead: false };
    let entries = (0..rules.len()).map(|rule| lowering.instance(rule, outside)).collect();
    Program { functions: lowering.functions, entries }
}

impl Lowering<'_> {
    fn declare(&mut self, name: &str) -> usize {
        let index = self.functions.len();
        let name = format!("{name}_{index}");
        let body = Matcher::NOTHING;
        self.functions.push(Function { name, body, finished: false });
        index
    }

    fn define(&mut self, function: usize, body: Matcher) {
        self.functions[function].body = body;
        self.functions[function].finished = true;
    }

    /// A function that is still being lowered leads to its caller, so calling it closes a cycle.
    fn call_of(&self, index: usize) -> Matcher {
        if self.functions[index].finished { Matcher::Call(index) } else { Matcher::Descend(index) }
    }

    fn instance(&mut self, index: usize, outer: Mode) -> usize {
        let rule = &self.rules[index];
        let visible = outer.atomicity != Atomicity::Atomic;
        let (atomicity, visible) = match rule.kind {
            RuleType::CompoundAtomic => (Atomicity::Compound, true),
            RuleType::Silent if rule.is_trivia() => (Atomicity::Atomic, false),
            RuleType::NonAtomic if rule.is_trivia() => (Atomicity::Atomic, true),
            RuleType::Normal if rule.is_trivia() => (Atomicity::Atomic, visible),
            RuleType::Atomic => (Atomicity::Atomic, visible),
            RuleType::NonAtomic => (Atomicity::NonAtomic, true),
            RuleType::Normal => (outer.atomicity, visible),
            RuleType::Silent => (outer.atomicity, false),
        };
        let mode = Mode { atomicity, ..outer };
        let captured = visible && !outer.looking_ahead;
        if let Some(&function) = self.instances.get(&(index, mode, captured)) {
            return function;
        }
        let function = self.declare(&rule.name);
        self.instances.insert((index, mode, captured), function);
        let mut body = self.lower(&rule.body, mode);
        if captured {
            body = Matcher::Capture(rule.name.clone(), Box::new(body));
        }
        self.define(function, body);
        function
    }

    fn call(&mut self, rule: usize, mode: Mode) -> Matcher {
        let index = self.instance(rule, mode);
        let function = &self.functions[index];
        let inlined = function.finished
            && function.body.blanks().is_none()
            && !matches!(function.body, Matcher::Capture(..))
            && function.body.size() <= LARGEST_INLINED;
        if inlined { function.body.clone() } else { self.call_of(index) }
    }

    /// What stands between the parts of a sequence.
    fn gap(&mut self, mode: Mode) -> Matcher {
        if mode.atomicity != Atomicity::NonAtomic {
            return Matcher::NOTHING;
        }
        if let Some(&function) = self.skips.get(&mode.looking_ahead) {
            return self.call_of(function);
        }
        let trivia = read::trivia(self.rules);
        if trivia.is_empty() {
            return Matcher::NOTHING;
        }
        let function = self.declare("skip");
        self.skips.insert(mode.looking_ahead, function);
        let any = Matcher::choice(trivia.into_iter().map(|rule| self.call(rule, mode)));
        self.define(function, Matcher::Repeat(Box::new(any)));
        Matcher::Call(function)
    }

    fn lower(&mut self, expr: &Expr, mode: Mode) -> Matcher {
        let ahead = Mode { looking_ahead: true, ..mode };
        match expr {
            Expr::Literal(word) => Matcher::literal(word),
            Expr::Insensitive(word) => Matcher::Insensitive(word.as_bytes().to_vec()),
            Expr::Chars(ranges) => Matcher::chars(ranges),
            Expr::Any => Matcher::Class(ByteSet::ALL),
            Expr::Start => Matcher::Start,
            Expr::End => Matcher::End,
            Expr::Rule(rule) => self.call(*rule, mode),
            Expr::Sequence(parts) => {
                let gap = self.gap(mode);
                let spaced = parts.iter().flat_map(|part| [gap.clone(), self.lower(part, mode)]);
                Matcher::sequence(spaced.skip(1))
            }
            Expr::Choice(parts) => Matcher::choice(parts.iter().map(|part| self.lower(part, mode))),
            Expr::Optional(part) => Matcher::Optional(Box::new(self.lower(part, mode))),
            Expr::Repeat(part) => match (Box::new(self.lower(part, mode)), self.gap(mode)) {
                (item, gap) if gap == Matcher::NOTHING => Matcher::Repeat(item),
                (item, gap) => Matcher::Separated(item, Box::new(gap)),
            },
            Expr::Ahead(part) => Matcher::Ahead(Box::new(self.lower(part, ahead))),
            Expr::NotAhead(part) => Matcher::NotAhead(Box::new(self.lower(part, ahead))),
        }
    }
}
