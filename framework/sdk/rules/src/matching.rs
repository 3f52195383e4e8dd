//! [`Match`]: what a rule's variables stand for at one op.

use phiral_analysis::IntFacts;
use phiral_builtin_terms::BuiltinAttr;
use phiral_semantics::arithmetic::{Int, Term, Terms};
use phiral_views::{Attr, Ir, Op, Role, Type, Value};
use smallvec::{SmallVec, smallvec};

use crate::expression::{Expression, Fact, Scope, fitted};
use crate::language::{INDEX_WIDTHS, Language};
use crate::rule::{AttrPattern, Operand, Rule, Source, TypePattern, TypeRange};

/// A constant with its type, unless it is a plain integer in an attribute.
type Number = (Int, Option<Type>);

pub(crate) struct Match<'r> {
    pub(crate) language: &'r Language,
    pub(crate) rule: &'r Rule,
    pub(crate) types: SmallVec<[Option<Type>; 4]>,
    /// The type of the first value, if the values are vectors or tensors. The outer none is for
    /// before any has been seen.
    pub(crate) shape: Option<Option<Type>>,
    pub(crate) values: SmallVec<[Option<Value>; 8]>,
    pub(crate) numbers: SmallVec<[Option<Number>; 2]>,
    /// The constants that are computed from others, which may be found later.
    postponed: Vec<(Expression, Int, Option<Type>)>,
}

impl TypeRange {
    pub(crate) fn admits(&self, language: &Language, ty: Type) -> bool {
        match self {
            Self::Integer => language.is_integer(ty),
            Self::Float => language.format(ty).is_some(),
            Self::Listed { types, is_open } => {
                types.iter().any(|&it| it == ty || *is_open && it.head() == ty.head())
            }
        }
    }
}

impl<'r> Match<'r> {
    pub(crate) fn new(language: &'r Language, rule: &'r Rule) -> Self {
        Self {
            language,
            rule,
            types: smallvec![None; rule.types.len()],
            shape: None,
            values: smallvec![None; rule.values.len()],
            numbers: smallvec![None; rule.numbers.len()],
            postponed: Vec::new(),
        }
    }

    pub(crate) fn of(
        ir: &Ir,
        language: &'r Language,
        rule: &'r Rule,
        swaps: u32,
        root: Op,
    ) -> Option<Self> {
        let mut this = Self::new(language, rule);
        this.op(ir, rule.before.len() - 1, swaps, root)?;
        let is_met = |(expression, number, ty): &(Expression, Int, Option<Type>)| {
            this.compute(ir, *expression, *ty).as_ref() == Some(number)
        };
        (this.postponed.iter().all(is_met) && this.passes_guards(ir) && this.can_build(ir))
            .then_some(this)
    }

    /// Recurses as deep as the rule has ops, which are few.
    fn op(&mut self, ir: &Ir, position: usize, swaps: u32, op: Op) -> Option<()> {
        let (rule, parts) = (self.rule, ir.parts(op));
        let node = &rule.before[position];
        let has_counts = (parts.operands.len(), parts.results.len())
            == (node.operands.len(), node.results.len());
        (parts.name == node.name && has_counts).then_some(())?;
        for (&(variable, ty), &result) in node.results.iter().zip(parts.results) {
            self.value_type(ir, ty, ir.type_of(result))?;
            self.values[variable] = Some(result);
        }
        for (operand, &value) in rule.operands(position, swaps).zip(parts.operands) {
            self.operand(ir, operand, swaps, value)?;
        }
        for &(name, pattern) in &node.attrs {
            let found = phiral_views::Field::find(parts.attrs, name);
            match pattern {
                AttrPattern::Exact(wanted) if found == Some(wanted) => {}
                AttrPattern::Exact(wanted) => {
                    (has_flags(found, wanted) && ir.attr_role(op, name) == Role::Hint)
                        .then_some(())?;
                }
                AttrPattern::Type(ty) => self.value_type(ir, ty, found?.as_type()?)?,
                AttrPattern::Number(expression, ty) => {
                    let stated = ty.map(|_| found?.value_type());
                    ty.map_or(Some(()), |ty| self.ty(ty, stated.flatten()?))?;
                    self.number(expression, found?.to_int()?, stated.flatten())?;
                }
            }
        }
        let is_named = |name| node.attrs.iter().any(|&(named, _)| named == name);
        let may_go = |name| ir.attr_role(op, name) != Role::Meaning;
        parts.attrs.iter().all(|field| is_named(field.name) || may_go(field.name)).then_some(())
    }

    fn operand(&mut self, ir: &Ir, operand: &Operand, swaps: u32, value: Value) -> Option<()> {
        if let Source::Value(variable) = operand.source
            && let Some(known) = self.values[variable]
        {
            return (known == value).then_some(());
        }
        self.value_type(ir, operand.ty, ir.type_of(value))?;
        let element = self.element(operand.ty);
        match operand.source {
            Source::Value(variable) if let Some(position) = self.rule.producer(variable) => {
                self.op(ir, position, swaps, ir.defining_op(value)?)?;
                (self.values[variable] == Some(value)).then_some(())
            }
            Source::Value(variable) => {
                self.values[variable] = Some(value);
                Some(())
            }
            Source::Number(expression) => {
                self.number(expression, self.language.number(ir, value)?, element)
            }
            Source::Float(float) => {
                let wanted = Int::from(float.convert(self.language.format(element?)?));
                (self.language.number(ir, value)? == wanted).then_some(())
            }
            Source::Pooled(content) => (ir.as_constant(value) == Some(content)).then_some(()),
        }
    }

    fn number(&mut self, expression: Expression, number: Int, ty: Option<Type>) -> Option<()> {
        match expression.as_variable().map(|variable| &mut self.numbers[variable]) {
            Some(Some((known, _))) => return (*known == number).then_some(()),
            Some(free) => *free = Some((number, ty)),
            None => self.postponed.push((expression, number, ty)),
        }
        Some(())
    }

    /// All values of an elementwise rule have one shape, or none.
    fn value_type(&mut self, ir: &Ir, pattern: TypePattern, ty: Type) -> Option<()> {
        let element = self.rule.is_elementwise.then(|| self.language.element(ir, ty)).flatten();
        let agrees = match (*self.shape.get_or_insert(element.map(|_| ty)), element) {
            (Some(like), Some(element)) => {
                like == ty || self.language.shaped(ir, Some(like), element) == Some(ty)
            }
            (like, element) => like.is_none() && element.is_none(),
        };
        agrees.then(|| self.ty(pattern, element.unwrap_or(ty)))?
    }

    fn ty(&mut self, pattern: TypePattern, ty: Type) -> Option<()> {
        let agrees = match pattern {
            TypePattern::Exact(wanted) => wanted == ty,
            TypePattern::Variable(variable) => match self.types[variable].replace(ty) {
                Some(known) => known == ty,
                None => self.rule.types[variable].range.admits(self.language, ty),
            },
        };
        agrees.then_some(())
    }

    /// What `pattern` stands for, without any shape.
    pub(crate) fn element(&self, pattern: TypePattern) -> Option<Type> {
        match pattern {
            TypePattern::Exact(ty) => Some(ty),
            TypePattern::Variable(variable) => self.types[variable],
        }
    }

    /// The widths that an index may have, as far as that matters here.
    fn index_widths(&self) -> &'static [u32] {
        let is_index = |ty: &Option<Type>| ty.is_some() && *ty == self.language.index;
        let mut types = self.types.iter().chain(self.numbers.iter().flatten().map(|it| &it.1));
        if types.any(is_index) { &INDEX_WIDTHS } else { &INDEX_WIDTHS[..1] }
    }

    fn passes_guards(&self, ir: &Ir) -> bool {
        self.rule.guards.is_empty()
            || self.index_widths().iter().all(|&index_width| {
                let terms = Terms::default();
                let scope = Known { ir, found: self, terms: &terms, index_width };
                self.rule.guards.iter().all(|guard| {
                    guard.truth(&scope).is_some_and(|it| !it.is(0) && it.as_constant().is_some())
                })
            })
    }

    /// The bits of a constant of type `ty`. Those of an index must be right at each of its widths.
    pub(crate) fn compute(&self, ir: &Ir, expression: Expression, ty: Option<Type>) -> Option<Int> {
        let at = |index_width: u32| {
            let width = ty.map_or(Some(64), |ty| self.width(ty, index_width))?;
            if let Some(literal) = expression.as_literal() {
                return fitted(literal, width);
            }
            let terms = Terms::default();
            let scope = Known { ir, found: self, terms: &terms, index_width };
            let at = |width: u32| expression.number(&scope, width)?.as_constant();
            // An attribute with no type is like a literal: it takes any width that it fits.
            let has_plain = || self.numbers.iter().flatten().any(|(_, ty)| ty.is_none());
            at(width).or_else(|| fitted(at(64).filter(|_| has_plain())?.to_i128()?, width))
        };
        let is_index = ty.is_some() && ty == self.language.index;
        let others = if is_index { &INDEX_WIDTHS } else { self.index_widths() };
        let wide = at(others[0])?;
        let agrees =
            |&width: &u32| at(width).is_some_and(|it| wide.resize(it.width(), false) == it);
        others[1..].iter().all(agrees).then_some(wide)
    }

    fn width(&self, ty: Type, index_width: u32) -> Option<u32> {
        if Some(ty) == self.language.index { Some(index_width) } else { self.language.width(ty) }
    }
}

/// Whether a set of flags has those of `wanted`. One that is absent has none.
fn has_flags(found: Option<Attr>, wanted: Attr) -> bool {
    let bits = |flags: Attr| if let [only] = *flags.items() { only.as_int() } else { None };
    let found = found.map_or(Some(0), |it| bits(it).filter(|_| it.head() == wanted.head()));
    found.zip(bits(wanted)).is_some_and(|(found, wanted)| found & wanted == wanted)
}

/// The variables of a match, as constants.
struct Known<'a, 't> {
    ir: &'a Ir,
    found: &'a Match<'a>,
    terms: &'t Terms,
    index_width: u32,
}

impl<'t> Scope<'t> for Known<'_, 't> {
    fn terms(&self) -> &'t Terms {
        self.terms
    }

    fn number(&self, variable: usize) -> Option<Term<'t>> {
        let (number, ty) = self.found.numbers[variable].as_ref()?;
        let width = ty.and_then(|ty| self.found.width(ty, self.index_width));
        Some(self.terms.constant(number.resize(width.unwrap_or(number.width()), false)))
    }

    fn fact(&self, fact: Fact, value: usize) -> Option<Term<'t>> {
        let (ir, value) = (self.ir, self.found.values[value]?);
        if fact == Fact::OneUse {
            return Some(self.terms.constant(ir.sole_user(value).is_some()));
        }
        let ty = ir.type_of(value);
        let width = self
            .found
            .width(self.found.language.element(ir, ty).unwrap_or(ty), self.index_width)?;
        let known = IntFacts::of(ir, value).map(|it| it.bits).filter(|it| it.width() == width);
        let bits =
            known.map_or(0, |it| if fact == Fact::KnownZeros { it.zeros() } else { it.ones() });
        Some(self.terms.int(width, bits))
    }

    fn width(&self, variable: usize) -> Option<u32> {
        self.found.width(self.found.types[variable]?, self.index_width)
    }

    fn parameter(&self, variable: usize, position: usize) -> Option<i64> {
        self.found.types[variable]?.params().get(position)?.integer_value()
    }
}
