//! Guards and computed constants. One evaluation serves both matching, where all is known and the
//! terms fold, and proving, where they go to the solver.

use phiral_semantics::arithmetic::{Int, Term, Terms};
use phiral_views::{Attr, Name};

/// A term, so that the op of a proof can hold it: an operator or a function and its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Expression(pub(crate) Attr);

/// What an expression or an argument is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Sort {
    Number,
    Truth,
    Type,
    Value,
}

/// What is known of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    OneUse,
    KnownZeros,
    KnownOnes,
}

/// The width of a number that nothing else gives one.
const PLAIN_WIDTH: u32 = 128;

/// The arguments and the result of an operator or a function.
pub(crate) fn signature(name: &str) -> Option<(&'static [Sort], Sort)> {
    use Sort::*;
    Some(match name {
        "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>" | "lshr" | "udiv" | "urem"
        | "smin" | "smax" | "umin" | "umax" => (&[Number, Number], Number),
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "ult" | "ule" | "ugt" | "uge" | "add_overflows"
        | "uadd_overflows" | "mul_overflows" | "umul_overflows" => (&[Number, Number], Truth),
        "&&" | "||" => (&[Truth, Truth], Truth),
        "!" => (&[Truth], Truth),
        "~" | "neg" | "abs" | "log2" | "ctlz" | "cttz" | "ctpop" => (&[Number], Number),
        "is_power_of_two" => (&[Number], Truth),
        "zext" | "sext" | "trunc" => (&[Number, Type], Number),
        "width" | "min_signed" | "max_signed" => (&[Type], Number),
        "parameter" => (&[Type, Number], Number),
        "one_use" => (&[Value], Truth),
        "known_zeros" | "known_ones" => (&[Value], Number),
        _ => return None,
    })
}

/// What the variables stand for. Each answers none where a rule cannot apply.
pub(crate) trait Scope<'t> {
    fn terms(&self) -> &'t Terms;
    fn number(&self, variable: usize) -> Option<Term<'t>>;
    fn fact(&self, fact: Fact, value: usize) -> Option<Term<'t>>;
    fn width(&self, variable: usize) -> Option<u32>;
    fn parameter(&self, variable: usize, position: usize) -> Option<i64>;
}

impl Expression {
    pub(crate) fn call(name: &str, arguments: &[Self]) -> Self {
        Self(Attr::node(name, &Vec::from_iter(arguments.iter().map(|it| it.0))))
    }

    pub(crate) fn literal(number: i128) -> Self {
        Self(Attr::node("literal", &[Attr::int(number as i64), Attr::int((number >> 64) as i64)]))
    }

    /// A variable of any sort. Its place says which.
    pub(crate) fn variable(position: usize) -> Self {
        Self(Attr::int(position as i64))
    }

    #[inline]
    pub(crate) fn as_variable(self) -> Option<usize> {
        self.0.as_int().map(|position| position as usize)
    }

    pub(crate) fn as_literal(self) -> Option<i128> {
        let &[low, high] = self.0.items() else { return None };
        (self.0.head()? == phiral_views::name!("literal")).then_some(())?;
        Some(i128::from(high.as_int()?) << 64 | i128::from(low.as_int()?.cast_unsigned()))
    }

    fn name(self) -> &'static str {
        self.0.head().map_or("", Name::as_str)
    }

    fn argument(self, position: usize) -> Self {
        Self(self.0.items()[position])
    }

    fn as_fact(self) -> Option<(Fact, usize)> {
        let fact = match self.name() {
            "one_use" => Fact::OneUse,
            "known_zeros" => Fact::KnownZeros,
            "known_ones" => Fact::KnownOnes,
            _ => return None,
        };
        Some((fact, self.argument(0).as_variable()?))
    }

    /// Adds what it asks about values.
    pub(crate) fn facts(self, found: &mut Vec<(Fact, usize)>) {
        match self.as_fact() {
            Some(fact) => found.extend((!found.contains(&fact)).then_some(fact)),
            None => self.0.items().iter().for_each(|&inner| Self(inner).facts(found)),
        }
    }

    /// The width that it has wherever it stands. Literals and `width(..)` take that of their place.
    fn own_width<'t>(self, scope: &dyn Scope<'t>) -> Option<u32> {
        match self.name() {
            "" => Some(scope.number(self.as_variable()?)?.width()),
            "literal" | "width" | "parameter" => None,
            _ if let Some((fact, value)) = self.as_fact() => Some(scope.fact(fact, value)?.width()),
            "zext" | "sext" | "trunc" => scope.width(self.argument(1).as_variable()?),
            "min_signed" | "max_signed" => scope.width(self.argument(0).as_variable()?),
            _ => self.0.items().iter().find_map(|&inner| Self(inner).own_width(scope)),
        }
    }

    fn at_own_width<'t>(self, scope: &dyn Scope<'t>) -> Option<Term<'t>> {
        self.number(scope, self.own_width(scope).unwrap_or(PLAIN_WIDTH))
    }

    /// Its value in `width` bits. None if it mixes numbers of different widths.
    pub(crate) fn number<'t>(self, scope: &dyn Scope<'t>, width: u32) -> Option<Term<'t>> {
        let (terms, variable) = (scope.terms(), |at: usize| self.argument(at).as_variable());
        let x = |at: usize| self.argument(at).number(scope, width);
        let least = |signed: bool, wanted: bool| {
            let (a, b) = (x(0)?, x(1)?);
            Some(if wanted {
                a.less(b, signed).select(a, b)
            } else {
                a.less(b, signed).select(b, a)
            })
        };
        let term = match self.name() {
            "" => scope.number(self.as_variable()?)?,
            "literal" => terms.int(width, self.as_literal()?),
            _ if let Some((fact, value)) = self.as_fact() => scope.fact(fact, value)?,
            "width" => terms.int(width, scope.width(variable(0)?)?),
            "parameter" => {
                let position = usize::try_from(self.argument(1).as_literal()?).ok()?;
                terms.int(width, scope.parameter(variable(0)?, position)?)
            }
            "min_signed" => terms.constant(Int::least(scope.width(variable(0)?)?, true)),
            "max_signed" => terms.constant(Int::greatest(scope.width(variable(0)?)?, true)),
            name @ ("zext" | "sext" | "trunc") => self
                .argument(0)
                .at_own_width(scope)?
                .resize(scope.width(variable(1)?)?, name == "sext"),
            "+" => x(0)? + x(1)?,
            "-" => x(0)? - x(1)?,
            "*" => x(0)? * x(1)?,
            "&" => x(0)? & x(1)?,
            "|" => x(0)? | x(1)?,
            "^" => x(0)? ^ x(1)?,
            "<<" => x(0)? << x(1)?,
            ">>" => x(0)?.shift_signed(x(1)?),
            "lshr" => x(0)? >> x(1)?,
            name @ ("/" | "udiv") => x(0)?.quotient(x(1)?, name == "/"),
            name @ ("%" | "urem") => x(0)?.remainder(x(1)?, name == "%"),
            "smin" => least(true, true)?,
            "smax" => least(true, false)?,
            "umin" => least(false, true)?,
            "umax" => least(false, false)?,
            "~" => !x(0)?,
            "neg" => -x(0)?,
            "abs" => x(0)?.magnitude(),
            "log2" => terms.int(width, width - 1) - x(0)?.leading_zeros(),
            "ctlz" => x(0)?.leading_zeros(),
            "cttz" => x(0)?.trailing_zeros(),
            "ctpop" => x(0)?.count_ones(),
            _ => return None,
        };
        (term.width() == width).then_some(term)
    }

    /// Whether it holds, as one bit.
    pub(crate) fn truth<'t>(self, scope: &dyn Scope<'t>) -> Option<Term<'t>> {
        let p = |at: usize| self.argument(at).truth(scope);
        // Numbers are compared as they are, so a literal that a type cannot hold equals none of it.
        let compare = |first: usize, signed: bool, test: fn(Term<'t>, Term<'t>) -> Term<'t>| {
            let sides = [self.argument(first), self.argument(1 - first)];
            let (a, b) = (sides[0].at_own_width(scope)?, sides[1].at_own_width(scope)?);
            let is_signed = |side: Self| signed || side.own_width(scope).is_none();
            let width = a.width().max(b.width()) + 1;
            Some(test(a.resize(width, is_signed(sides[0])), b.resize(width, is_signed(sides[1]))))
        };
        let (less, at_most): (fn(_, _) -> _, fn(_, _) -> _) =
            (|a: Term<'t>, b| a.less(b, true), |a: Term<'t>, b| a.at_most(b, true));
        let pair = || {
            let width = self.own_width(scope).unwrap_or(PLAIN_WIDTH);
            self.argument(0).number(scope, width).zip(self.argument(1).number(scope, width))
        };
        match self.name() {
            "&&" => Some(p(0)? & p(1)?),
            "||" => Some(p(0)? | p(1)?),
            "!" => Some(!p(0)?),
            "==" => compare(0, true, Term::equals),
            "!=" => compare(0, true, |a, b| !a.equals(b)),
            name @ ("<" | "ult") => compare(0, name == "<", less),
            name @ (">" | "ugt") => compare(1, name == ">", less),
            name @ ("<=" | "ule") => compare(0, name == "<=", at_most),
            name @ (">=" | "uge") => compare(1, name == ">=", at_most),
            name @ ("add_overflows" | "uadd_overflows") => {
                pair().map(|(a, b)| a.add_overflows(b, name == "add_overflows"))
            }
            name @ ("mul_overflows" | "umul_overflows") => {
                pair().map(|(a, b)| a.mul_overflows(b, name == "mul_overflows"))
            }
            "is_power_of_two" => {
                let x = self.argument(0).at_own_width(scope)?;
                Some(!x.is_zero() & (x & (x - x.like(1))).is_zero())
            }
            _ => self.as_fact().and_then(|(fact, value)| scope.fact(fact, value)),
        }
    }
}

/// A literal in `width` bits, if it fits them as a signed or an unsigned number.
pub(crate) fn fitted(literal: i128, width: u32) -> Option<Int> {
    let fits = width >= 127 || (-(1 << (width - 1))..1 << width).contains(&literal);
    fits.then(|| Int::new(width, literal))
}
