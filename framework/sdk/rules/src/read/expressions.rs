//! Reads guards and computed constants, and checks the sort of each part.

use phiral_views::Name;

use super::{Piece, Read, is_in_name};
use crate::expression::{Expression, Sort, signature};

/// From the loosest to the tightest. Within one, a longer operator comes before its own start.
const LEVELS: [&[&str]; 9] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const LONGEST: usize = 400;

/// The variables that an expression may name.
pub(super) struct Names<'a> {
    pub(super) types: Vec<Name>,
    pub(super) numbers: &'a [Name],
    pub(super) values: &'a [Name],
}

struct Parser<'a, 't> {
    names: &'a Names<'a>,
    rest: Piece<'t>,
}

type Sorted = (Expression, Sort);

fn noun(sort: Sort) -> &'static str {
    match sort {
        Sort::Number => "a number",
        Sort::Truth => "a condition",
        Sort::Type => "a type variable",
        Sort::Value => "a value",
    }
}

pub(super) fn read(names: &Names<'_>, text: Piece<'_>, wanted: Sort) -> Read<Expression> {
    // That bounds its depth too.
    if text.text.len() > LONGEST {
        return text.fail(format!("an expression is longer than the limit of {LONGEST} bytes"));
    }
    let mut parser = Parser { names, rest: text.trim() };
    let (expression, sort) = parser.binary(0)?;
    match parser.rest.text {
        "" if sort == wanted => Ok(expression),
        "" => text.fail(format!("expected {}, but this is {}", noun(wanted), noun(sort))),
        _ => parser.rest.fail("expected an operator"),
    }
}

fn apply(place: Piece<'_>, name: &str, arguments: &[Sorted]) -> Read<Sorted> {
    let Some((wanted, result)) = signature(name) else {
        return place.fail(format!("there is no function called `{name}`"));
    };
    if !arguments.iter().map(|it| it.1).eq(wanted.iter().copied()) {
        let nouns: Vec<_> = wanted.iter().copied().map(noun).collect();
        return place.fail(format!("`{}` takes {}", place.text, nouns.join(" and ")));
    }
    Ok((Expression::call(name, &Vec::from_iter(arguments.iter().map(|it| it.0))), result))
}

impl<'t> Parser<'_, 't> {
    fn advance(&mut self, length: usize) -> Piece<'t> {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim();
        taken
    }

    fn eat(&mut self, mark: &str) -> Option<Piece<'t>> {
        self.rest.text.starts_with(mark).then(|| self.advance(mark.len()))
    }

    fn expect(&mut self, mark: &str) -> Read<Piece<'t>> {
        self.eat(mark).map_or_else(|| self.rest.fail(format!("expected `{mark}`")), Ok)
    }

    /// The operator that comes next, if it is of this level.
    fn operator(&mut self, level: usize) -> Option<Piece<'t>> {
        let all = LEVELS.iter().copied().flatten().filter(|it| self.rest.text.starts_with(**it));
        let longest = all.max_by_key(|it| it.len()).filter(|it| LEVELS[level].contains(it))?;
        self.eat(longest)
    }

    fn binary(&mut self, level: usize) -> Read<Sorted> {
        if level == LEVELS.len() {
            return self.unary();
        }
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.operator(level) {
            left = apply(operator, operator.text, &[left, self.binary(level + 1)?])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Read<Sorted> {
        if let Some(operator) = self.eat("!").or_else(|| self.eat("~")) {
            return apply(operator, operator.text, &[self.unary()?]);
        } else if let Some(minus) = self.eat("-") {
            let operand = self.unary()?;
            let literal = operand.0.as_literal().map(|it| (Expression::literal(-it), Sort::Number));
            return literal.map_or_else(|| apply(minus, "neg", &[operand]), Ok);
        } else if self.eat("(").is_some() {
            return self.binary(0).and_then(|inner| self.expect(")").map(|_| inner));
        }
        let sigil = usize::from(self.rest.text.starts_with(['$', '%']));
        let length = self.rest.split_at(sigil).1.take(is_in_name).0.text.len();
        let word = self.advance(sigil + length);
        match word.text.chars().next() {
            None => self.rest.fail("expected a number, a variable or a function"),
            Some('$' | '%') => self.variable(word),
            Some('0'..='9') => {
                let (digits, radix) =
                    word.text.strip_prefix("0x").map_or((word.text, 10), |it| (it, 16));
                let number = i128::from_str_radix(digits, radix)
                    .map(|it| (Expression::literal(it), Sort::Number));
                number.or_else(|_| word.fail("expected an integer of at most 127 bits"))
            }
            Some(_) => {
                self.expect("(")?;
                let mut arguments = vec![self.binary(0)?];
                while self.eat(",").is_some() {
                    arguments.push(self.binary(0)?);
                }
                self.expect(")").and_then(|_| apply(word, word.text, &arguments))
            }
        }
    }

    fn variable(&self, word: Piece<'_>) -> Read<Sorted> {
        let Names { types, numbers, values } = self.names;
        let (names, name, sort) = match word.text.strip_prefix('%') {
            Some(name) => (*values, name, Sort::Value),
            None if super::probes::is_type_variable(word.text) => {
                (&types[..], word.text, Sort::Type)
            }
            None => (*numbers, word.text, Sort::Number),
        };
        match names.iter().position(|known| known.as_str() == name) {
            Some(position) => Ok((Expression::variable(position), sort)),
            None => word.fail(format!("`{}` is not in the ops that the rule matches", word.text)),
        }
    }
}
