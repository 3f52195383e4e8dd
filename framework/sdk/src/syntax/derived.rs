//! Reads and prints by the rule alone: each shared rule in it stands for the next part of its sort.

use super::writer::Token;
use super::{Reader, Sort, Writer};
use crate::declaration::parameters;
use crate::grammar::runtime::{Spacing, Step, Tables};
use crate::grammar::{Grammar, Node, Parser};
use crate::{Attr, AttrKind, Ir, NESTING_LIMIT, Op, SYM_NAME, Symbol, Value};

/// What a rule stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Operand,
    Type,
    Attribute,
    Text,
    Dictionary,
    Argument,
    Region,
    Successor,
    Keyword(&'static str),
    /// Whatever the rules in it stand for.
    Group,
}

pub(super) fn slot(tables: &Tables, index: usize) -> Slot {
    let rule = &tables.rules[index];
    match rule.name {
        "value" => Slot::Operand,
        "type" => Slot::Type,
        "attribute" | "typed_attribute" | "integer" | "string" | "symbol" => Slot::Attribute,
        "dictionary" => Slot::Dictionary,
        "argument" => Slot::Argument,
        "region" => Slot::Region,
        "successor" => Slot::Successor,
        _ if rule.spacing != Spacing::Token => Slot::Group,
        _ => tables.keyword(rule.body).map_or(Slot::Text, Slot::Keyword),
    }
}

impl Reader<'_> {
    /// Adds whatever `node` stands for, as the [module](super) describes.
    pub fn parts<R: Grammar>(&mut self, node: Node<'_, R>) -> Option<()> {
        let value = match slot(R::tables(), node.rule().index()) {
            Slot::Group => return node.children().try_for_each(|child| self.parts(child)),
            Slot::Keyword(_) => return Some(()),
            Slot::Operand => return self.operand(node),
            Slot::Dictionary => return self.dictionary(node),
            Slot::Argument => return self.argument(node).map(drop),
            Slot::Region => return self.region(node),
            Slot::Successor => return self.successor(node),
            Slot::Type if self.definition.sort == Sort::Op => {
                return self.parse_type(node).and_then(|ty| self.result(ty));
            }
            Slot::Type => self.parse_type(node)?.into(),
            Slot::Attribute => self.parse_attribute(node)?,
            Slot::Text => Attr::string(node.text()),
        };
        let declared = || self.definition.attributes();
        match declared().nth(self.attributes).or(declared().last().filter(|it| it.count.is_many()))
        {
            Some(part) => self.attribute(part.name, value),
            None => {
                let name = self.definition.name;
                self.error(
                    node,
                    format_args!("`{name}` declares no attribute that could hold this"),
                )
            }
        }
    }
}

/// How many parts of each sort are written.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
struct Progress {
    operands: usize,
    results: usize,
    attributes: usize,
    arguments: usize,
    regions: usize,
    filled_regions: usize,
    successors: usize,
    dictionary: bool,
}

struct Derivation<'w, 'a, R> {
    writer: &'w mut Writer<'a>,
    attributes: Vec<Attr>,
    done: Progress,
    depth: usize,
    parser: Parser<R>,
}

impl Writer<'_> {
    /// Writes all parts as `rule` lays them out. None if it has no place for one of them.
    pub fn parts<R: Grammar>(&mut self, rule: R) -> Option<()> {
        let (ir, op) = (self.ir, self.op.some());
        let attributes = match op {
            Some(op) => {
                let declared = self.definition.attributes();
                declared.map(|part| ir.attr(op, part.name)).collect::<Option<_>>()?
            }
            None => parameters(self.term).to_vec(),
        };
        let (done, parser) = (Progress::default(), Parser::<R>::new());
        let mut derivation = Derivation { writer: self, attributes, done, depth: 0, parser };
        derivation.rule(rule.index(), false)?;
        let done = derivation.done;
        let is_whole = |op| {
            (done.operands, done.results) == (ir.operands(op).len(), ir.results(op).len())
                && (done.successors, done.arguments) == (ir.block_refs(op).len(), 0)
                && ir.regions(op)[done.regions..].iter().all(|&r| ir.entry_block(r).is_none())
        };
        (done.attributes == derivation.attributes.len() && op.is_none_or(is_whole)).then_some(())
    }
}

fn take<T: Copy>(items: &[T], count: &mut usize) -> Option<T> {
    items.get(*count).copied().inspect(|_| *count += 1)
}

impl<R: Grammar> Derivation<'_, '_, R> {
    fn step(&mut self, index: u32, tight: bool) -> Option<()> {
        match R::tables().steps[index as usize] {
            Step::Literal(word) | Step::Insensitive(word) => _ = self.writer.word(word),
            Step::Rule(rule) => self.rule(rule as usize, tight)?,
            Step::Sequence(parts) => {
                for (position, &part) in parts.iter().enumerate() {
                    self.writer.tokens.extend((tight && position > 0).then_some(Token::Glue));
                    self.step(part, tight)?;
                }
            }
            Step::Choice(parts) => {
                let mut attempts = [true, false]
                    .into_iter()
                    .flat_map(|must_advance| parts.iter().map(move |&part| (part, must_advance)));
                attempts.find(|&(part, must_advance)| self.attempt(part, tight, must_advance))?;
            }
            Step::Optional(part) => _ = self.attempt(part, tight, true),
            Step::Repeat(part) => while self.attempt(part, tight, true) {},
            Step::Ahead(_) | Step::NotAhead(_) | Step::Start | Step::End => {}
            Step::Chars(_) | Step::Any => return None,
        }
        Some(())
    }

    fn attempt(&mut self, step: u32, tight: bool, must_advance: bool) -> bool {
        let (before, length) = (self.done, self.writer.tokens.len());
        let fits = self.step(step, tight).is_some();
        // An empty region is no reason to write the words that introduce it.
        let advanced = Progress { regions: before.regions, ..self.done } != before;
        let kept = fits && (advanced || !must_advance);
        if !kept {
            self.done = before;
            self.writer.tokens.truncate(length);
        }
        kept
    }

    fn rule(&mut self, index: usize, tight: bool) -> Option<()> {
        let (ir, op) = (self.writer.ir, self.writer.op.some());
        let token = match slot(R::tables(), index) {
            Slot::Group => return self.group(index, tight),
            Slot::Keyword(word) => Token::Word(word),
            Slot::Operand => Token::Value(take(ir.operands(op?), &mut self.done.operands)?),
            Slot::Successor => Token::Block(take(ir.block_refs(op?), &mut self.done.successors)?),
            Slot::Type if op.is_some() => {
                Token::Term(ir.type_of(take(ir.results(op?), &mut self.done.results)?).into())
            }
            Slot::Type | Slot::Attribute => Token::Term(self.attribute(R::ALL[index].name())?),
            Slot::Text => {
                let text = take(&self.attributes, &mut self.done.attributes)?.as_str()?;
                let matched = self.parser.try_parse(R::ALL[index], text.as_bytes(), 0)?;
                (matched.end() == text.len()).then_some(Token::Word(text))?
            }
            Slot::Dictionary => {
                let undeclared = self.writer.undeclared().filter(|_| !self.done.dictionary);
                self.done.dictionary |= undeclared.is_some();
                Token::Dictionary(undeclared.unwrap_or_else(|| Attr::dict(&[])))
            }
            Slot::Argument => {
                Token::Argument(take(arguments(ir, op?, self.done), &mut self.done.arguments)?)
            }
            Slot::Region => {
                let all = arguments(ir, op?, self.done).len();
                [0, all].contains(&std::mem::take(&mut self.done.arguments)).then_some(())?;
                let region = take(ir.regions(op?), &mut self.done.regions)?;
                self.done.filled_regions += usize::from(ir.entry_block(region).is_some());
                Token::Region(region)
            }
        };
        self.writer.tokens.push(token);
        Some(())
    }

    fn group(&mut self, index: usize, tight: bool) -> Option<()> {
        let rule = &R::tables().rules[index];
        let tight = rule.spacing == Spacing::Tight || tight && rule.spacing != Spacing::Loose;
        // A rule can recur without taking a part, as in `"(" ~ itself ~ ")"`.
        self.depth += 1;
        let written = (self.depth < NESTING_LIMIT / 16).then(|| self.step(rule.body, tight));
        self.depth -= 1;
        written?
    }

    /// The next attribute, if the shared rule of this name would read it back.
    fn attribute(&mut self, rule: &str) -> Option<Attr> {
        let part = self.writer.definition.attributes().nth(self.done.attributes);
        let value = take(&self.attributes, &mut self.done.attributes)?;
        let defines =
            self.writer.op.some().and(part).is_some_and(|p| SYM_NAME.get() == p.name.into());
        match (rule, value.kind()) {
            ("symbol", AttrKind::String(name)) if defines => Some(Symbol::new(name).into()),
            ("symbol", AttrKind::Symbol(symbol)) if symbol == Symbol::new(symbol.text()) => {
                Some(value)
            }
            ("type", AttrKind::Type(_))
            | ("integer", AttrKind::Int(_) | AttrKind::BigInt(_))
            | ("string", AttrKind::String(_))
            | ("typed_attribute", _) => Some(value),
            ("attribute", _) => value.as_typed().is_none().then_some(value),
            _ => None,
        }
    }
}

/// The arguments of the next region.
fn arguments(ir: &Ir, op: Op, done: Progress) -> &[Value] {
    let entry = ir.regions(op).get(done.regions).and_then(|&region| ir.entry_block(region));
    entry.map_or(&[], |entry| ir.arguments(entry))
}

/// The body of a rule on one line, for a reference page.
pub fn show_rule<R: Grammar>(rule: R) -> String {
    show_step(R::tables(), R::tables().rules[rule.index()].body, false)
}

pub(super) fn show_step(tables: &Tables, index: u32, nested: bool) -> String {
    let join = |parts: &[u32], between| {
        let shown = parts.iter().map(|&part| show_step(tables, part, true));
        let all = shown.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between);
        if nested { format!("({all})") } else { all }
    };
    match tables.steps[index as usize] {
        Step::Literal(word) | Step::Insensitive(word) => format!("{word:?}"),
        Step::Rule(rule) => tables.rules[rule as usize].name.to_owned(),
        Step::Sequence(parts) => join(parts, " "),
        Step::Choice(parts) => join(parts, " | "),
        Step::Optional(part) => show_step(tables, part, true) + "?",
        Step::Repeat(part) => show_step(tables, part, true) + "*",
        Step::Chars(_) | Step::Any => "character".to_owned(),
        Step::Ahead(_) | Step::NotAhead(_) | Step::Start | Step::End => String::new(),
    }
}
