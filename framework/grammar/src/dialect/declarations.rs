//! Parses a declaration. No name is resolved yet.

use std::ops::Range;

use phiral_schema::{Count, RegionShape, Sort};

use super::source::{DEEPEST, RawDeclaration, unescape};
use super::tokens::{Tokens, Word};
use super::{Outcome, refuse};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Op,
    Class,
    Type,
    Attribute,
    Enum,
    Constraint,
    Function,
    Syntax,
    Recipe,
}

impl Kind {
    pub(super) fn named(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "op" => Self::Op,
            "class" => Self::Class,
            "type" => Self::Type,
            "attribute" => Self::Attribute,
            "enum" | "flags" => Self::Enum,
            "constraint" => Self::Constraint,
            "function" => Self::Function,
            "syntax" => Self::Syntax,
            "recipe" => Self::Recipe,
            _ => return None,
        })
    }
}

pub(super) struct Declaration<'a> {
    pub(super) kind: Kind,
    pub(super) name: Word<'a>,
    pub(super) documentation: String,
    pub(super) rule: Option<&'a str>,
    pub(super) classes: Vec<Word<'a>>,
    pub(super) parts: Vec<PartDeclaration<'a>>,
    /// What `where` says.
    pub(super) variables: Vec<PartDeclaration<'a>>,
    pub(super) clauses: Vec<(Word<'a>, Vec<Word<'a>>)>,
    /// What follows the `:` of an enum or a constraint.
    pub(super) storage: Option<Word<'a>>,
    pub(super) is_flags: bool,
    pub(super) cases: Vec<(Word<'a>, Option<i64>)>,
    /// What a constraint stands for, unless that is Rust.
    pub(super) meaning: Option<Term<'a>>,
    /// The paths in `rust(..)`.
    pub(super) paths: Vec<Word<'a>>,
    /// The parts that a `syntax` answers for, if it lists them.
    pub(super) carried: Option<Vec<Word<'a>>>,
    /// What a recipe gives.
    pub(super) value: Option<Formula<'a>>,
}

/// `name`, or `name(operands) {property = number: type}: type`.
pub(super) struct Formula<'a> {
    pub(super) name: Word<'a>,
    pub(super) operands: Option<Vec<Self>>,
    pub(super) numbers: Vec<(Word<'a>, Word<'a>, Term<'a>)>,
    pub(super) ty: Option<Term<'a>>,
}

pub(super) struct PartDeclaration<'a> {
    pub(super) name: Word<'a>,
    pub(super) place: Place<'a>,
    pub(super) count: Count,
    pub(super) constraint: Option<Term<'a>>,
    pub(super) default: Option<Term<'a>>,
}

#[derive(Clone)]
pub(super) enum Place<'a> {
    Operand,
    Result,
    Property,
    Variable,
    /// With the name of its terminator.
    Region(RegionShape, Option<Word<'a>>),
    /// With the name of its operands.
    Successor(Option<Word<'a>>),
    /// Of the region before it.
    Argument,
    Yielded,
}

/// A constraint, or a default.
pub(super) struct Term<'a> {
    pub(super) range: Range<usize>,
    pub(super) text: &'a str,
    pub(super) form: TermForm<'a>,
}

pub(super) enum TermForm<'a> {
    /// With the sort that a sigil gives it, and what stands in `<..>`.
    Name(Option<Sort>, &'a str, Option<Vec<Term<'a>>>),
    Number(i64),
    Text(String),
    AnyOf(Vec<Term<'a>>),
    AllOf(Vec<Term<'a>>),
    /// An integer, and its bounds.
    Within(Box<Term<'a>>, [Option<Box<Term<'a>>>; 2]),
}

impl<'a> Declaration<'a> {
    pub(super) fn parse(source: &'a str, raw: &RawDeclaration<'a>) -> Outcome<Self> {
        let tokens = &mut Tokens::new(source, &raw.lines);
        let keyword = tokens.next().text;
        let mut declared = Self {
            kind: Kind::named(keyword).expect("that is how the line was found"),
            name: tokens.name()?,
            documentation: raw.documentation.trim().to_owned(),
            rule: raw.rule,
            classes: Vec::new(),
            parts: Vec::new(),
            variables: Vec::new(),
            clauses: Vec::new(),
            storage: None,
            is_flags: keyword == "flags",
            cases: Vec::new(),
            meaning: None,
            paths: Vec::new(),
            carried: None,
            value: None,
        };
        if declared.name.text.contains("::") {
            return refuse(&declared.name.range, "a name cannot hold `::`");
        }
        match declared.kind {
            Kind::Op | Kind::Class => declared.op(tokens)?,
            Kind::Type | Kind::Attribute => {
                declared.parts_in(tokens, ["(", ")"], &Place::Property)?;
                declared.variables(tokens)?;
            }
            Kind::Recipe => {
                declared.op(tokens)?;
                tokens.expect("=>")?;
                declared.value = Some(formula(tokens, 0)?);
                return declared.ended(tokens);
            }
            Kind::Enum => declared.cases(tokens)?,
            Kind::Constraint | Kind::Function | Kind::Syntax => return declared.alias(tokens),
        }
        while !tokens.is_at("") {
            if !tokens.eat(";") && !tokens.eat(",") {
                declared.clause(tokens)?;
            }
        }
        Ok(declared)
    }

    /// An enum is an attribute too. Recipes may share a name.
    pub(super) fn is_first(&self, earlier: &[Self]) -> Outcome<()> {
        let space = |it: &Self| if it.kind == Kind::Enum { Kind::Attribute } else { it.kind };
        let is_alike = |it: &Self| space(it) == space(self) && it.name.text == self.name.text;
        match self.kind != Kind::Recipe && earlier.iter().any(is_alike) {
            true => refuse(&self.name.range, format!("`{}` is declared twice", self.name.text)),
            false => Ok(()),
        }
    }

    /// How many parameters and results a recipe has.
    pub(super) fn recipe_counts(&self) -> (usize, usize) {
        let count =
            |is: fn(&Place<'_>) -> bool| self.parts.iter().filter(|it| is(&it.place)).count();
        (count(|it| matches!(it, Place::Operand)), count(|it| matches!(it, Place::Result)))
    }

    fn op(&mut self, tokens: &mut Tokens<'a>) -> Outcome<()> {
        while tokens.eat(if self.classes.is_empty() { ":" } else { "," }) {
            self.classes.push(tokens.name()?);
        }
        self.parts_in(tokens, ["(", ")"], &Place::Operand)?;
        self.parts_in(tokens, ["{", "}"], &Place::Property)?;
        if tokens.eat("->") && !self.parts_in(tokens, ["(", ")"], &Place::Result)? {
            return tokens.expected("`(`");
        }
        self.variables(tokens)
    }

    /// Says whether the brackets are there.
    fn parts_in(
        &mut self,
        tokens: &mut Tokens<'a>,
        [open, close]: [&str; 2],
        place: &Place<'a>,
    ) -> Outcome<bool> {
        let is_there = tokens.eat(open);
        if is_there {
            self.parts.extend(tokens.list(close, |tokens| part(tokens, place.clone()))?);
        }
        Ok(is_there)
    }

    fn variables(&mut self, tokens: &mut Tokens<'a>) -> Outcome<()> {
        let mut more = tokens.eat("where");
        while more {
            self.variables.push(part(tokens, Place::Variable)?);
            more = tokens.peek(2).text == ":" && tokens.eat(",");
        }
        Ok(())
    }

    fn cases(&mut self, tokens: &mut Tokens<'a>) -> Outcome<()> {
        self.storage = tokens.eat(":").then(|| tokens.name()).transpose()?;
        tokens.expect("=")?;
        while self.cases.is_empty() || tokens.eat(",") {
            let name = tokens.name()?;
            let number = tokens
                .eat("=")
                .then(|| tokens.number().map_or_else(|| tokens.expected("a number"), Ok));
            self.cases.push((name, number.transpose()?));
        }
        Ok(())
    }

    fn alias(mut self, tokens: &mut Tokens<'a>) -> Outcome<Self> {
        if self.kind == Kind::Syntax && tokens.eat("(") {
            self.carried = Some(tokens.list(")", Tokens::name)?);
        } else if self.kind == Kind::Constraint && tokens.eat(":") {
            self.storage = Some(tokens.peek(0).clone());
            tokens.expect("attribute")?;
        }
        tokens.expect("=")?;
        if self.kind == Kind::Constraint && !tokens.is_at("rust") {
            self.meaning = Some(term(tokens, 0)?);
        } else {
            tokens.expect("rust")?;
            for before in if self.kind == Kind::Syntax { &["(", ","][..] } else { &["("] } {
                tokens.expect(before)?;
                self.paths.push(tokens.name()?);
            }
            tokens.expect(")")?;
        }
        self.ended(tokens)
    }

    fn ended(self, tokens: &Tokens<'a>) -> Outcome<Self> {
        if tokens.is_at("") { Ok(self) } else { tokens.expected("the end of the declaration") }
    }

    fn clause(&mut self, tokens: &mut Tokens<'a>) -> Outcome<()> {
        if !tokens.is_at_name() {
            return tokens.expected("a clause, such as `pure`");
        }
        let keyword = tokens.next();
        if keyword.text == "region" {
            return self.region(tokens);
        } else if keyword.text == "successor" {
            let (name, count) = (tokens.name()?, count(tokens));
            let operands = tokens.eat("(").then(|| tokens.name()).transpose()?;
            operands.iter().try_for_each(|_| tokens.expect(")"))?;
            self.parts.push(PartDeclaration::plain(name, Place::Successor(operands), count));
            return Ok(());
        }
        let argument = |tokens: &mut Tokens<'a>| match tokens.peek(0).text.starts_with('"') {
            true => Ok(tokens.next()),
            false => tokens.name(),
        };
        let arguments = tokens.eat("(").then(|| tokens.list(")", argument)).transpose()?;
        self.clauses.push((keyword, arguments.unwrap_or_default()));
        Ok(())
    }

    fn region(&mut self, tokens: &mut Tokens<'a>) -> Outcome<()> {
        let (name, count, position) = (tokens.name()?, count(tokens), self.parts.len());
        let mut shape = RegionShape { is_filled: true, ..RegionShape::ANY };
        shape.lists_arguments = self.parts_in(tokens, ["(", ")"], &Place::Argument)?;
        let keyword = ["single", "ends", "implicit", "exits"].into_iter().find(|it| tokens.eat(it));
        shape.is_single = !matches!(keyword, None | Some("exits"));
        shape.is_implicit = keyword == Some("implicit");
        let terminator = keyword.filter(|&it| it != "single").map(|_| tokens.name()).transpose()?;
        shape.lists_yielded = terminator.is_some() && tokens.eat("(");
        if shape.lists_yielded {
            self.parts.extend(tokens.list(")", |tokens| {
                let name = Word { text: "", range: tokens.peek(0).range.clone() };
                typed(tokens, name, Place::Yielded)
            })?);
        }
        let region = PartDeclaration::plain(name, Place::Region(shape, terminator), count);
        self.parts.insert(position, region);
        Ok(())
    }
}

impl<'a> PartDeclaration<'a> {
    fn plain(name: Word<'a>, place: Place<'a>, count: Count) -> Self {
        Self { name, place, count, constraint: None, default: None }
    }
}

fn count(tokens: &mut Tokens<'_>) -> Count {
    let all = [("?", Count::Optional), ("*", Count::Any), ("+", Count::AtLeastOne)];
    all.into_iter().find(|(sign, _)| tokens.eat(sign)).map_or(Count::One, |(_, count)| count)
}

fn part<'a>(tokens: &mut Tokens<'a>, place: Place<'a>) -> Outcome<PartDeclaration<'a>> {
    let name = tokens.name()?;
    tokens.expect(":")?;
    let mut part = typed(tokens, name, place)?;
    part.default = tokens.eat("=").then(|| atom(tokens, 0)).transpose()?;
    Ok(part)
}

fn typed<'a>(
    tokens: &mut Tokens<'a>,
    name: Word<'a>,
    place: Place<'a>,
) -> Outcome<PartDeclaration<'a>> {
    let is_list = tokens.eat("..");
    let constraint = Some(term(tokens, 0)?);
    let count = if is_list { Count::List } else { count(tokens) };
    Ok(PartDeclaration { name, place, count, constraint, default: None })
}

fn formula<'a>(tokens: &mut Tokens<'a>, depth: usize) -> Outcome<Formula<'a>> {
    let name = tokens.name()?;
    if depth > DEEPEST {
        return refuse(&name.range, format!("the nesting is deeper than the limit of {DEEPEST}"));
    } else if !tokens.eat("(") {
        return Ok(Formula { name, operands: None, numbers: Vec::new(), ty: None });
    }
    let operands = Some(tokens.list(")", |tokens| formula(tokens, depth + 1))?);
    let number = |tokens: &mut Tokens<'a>| {
        let (name, (), digits) = (tokens.name()?, tokens.expect("=")?, tokens.next());
        tokens.expect(":")?;
        Ok((name, digits, atom(tokens, depth)?))
    };
    let numbers = tokens.eat("{").then(|| tokens.list("}", number)).transpose()?;
    let ty = tokens.eat(":").then(|| atom(tokens, depth)).transpose()?;
    Ok(Formula { name, operands, numbers: numbers.unwrap_or_default(), ty })
}

fn finished<'a>(tokens: &Tokens<'a>, start: usize, form: TermForm<'a>) -> Term<'a> {
    let range = tokens.since(start);
    Term { text: &tokens.source[range.clone()], range, form }
}

fn joined<'a>(
    tokens: &mut Tokens<'a>,
    sign: &str,
    form: fn(Vec<Term<'a>>) -> TermForm<'a>,
    mut item: impl FnMut(&mut Tokens<'a>) -> Outcome<Term<'a>>,
) -> Outcome<Term<'a>> {
    let (start, mut all) = (tokens.peek(0).range.start, vec![item(tokens)?]);
    while tokens.eat(sign) {
        all.push(item(tokens)?);
    }
    Ok(if all.len() == 1 { all.remove(0) } else { finished(tokens, start, form(all)) })
}

fn term<'a>(tokens: &mut Tokens<'a>, depth: usize) -> Outcome<Term<'a>> {
    let all_of =
        |tokens: &mut Tokens<'a>| joined(tokens, "&", TermForm::AllOf, |it| within(it, depth));
    joined(tokens, "|", TermForm::AnyOf, all_of)
}

fn within<'a>(tokens: &mut Tokens<'a>, depth: usize) -> Outcome<Term<'a>> {
    let integer = atom(tokens, depth)?;
    if !tokens.eat("in") {
        return Ok(integer);
    }
    let low = (!tokens.is_at("..=")).then(|| atom(tokens, depth)).transpose()?;
    let high = match tokens.eat("..") {
        true => None,
        false => Some(tokens.expect("..=").and_then(|()| atom(tokens, depth))?),
    };
    let start = integer.range.start;
    Ok(finished(
        tokens,
        start,
        TermForm::Within(integer.into(), [low, high].map(|it| it.map(Box::new))),
    ))
}

fn atom<'a>(tokens: &mut Tokens<'a>, depth: usize) -> Outcome<Term<'a>> {
    let first = tokens.peek(0).clone();
    let form = if depth > DEEPEST {
        return refuse(&first.range, format!("the nesting is deeper than the limit of {DEEPEST}"));
    } else if tokens.eat("(") {
        let inner = term(tokens, depth + 1)?;
        return tokens.expect(")").map(|()| inner);
    } else if let Some(number) = tokens.number() {
        TermForm::Number(number)
    } else if first.text.len() > 1 && first.text.starts_with('"') {
        TermForm::Text(unescape(&tokens.next())?)
    } else {
        let sort = [Sort::Type, Sort::Attribute].into_iter().find(|sort| tokens.eat(sort.sigil()));
        if !tokens.is_at_name() {
            return tokens.expected("a constraint, such as `i32` or `any`");
        }
        let name = tokens.next().text;
        let arguments = tokens.eat("<").then(|| tokens.list(">", |tokens| term(tokens, depth + 1)));
        TermForm::Name(sort, name, arguments.transpose()?)
    };
    Ok(finished(tokens, first.range.start, form))
}
