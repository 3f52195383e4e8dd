//! Evaluates constraints: binds the parts that they name, checks them, and infers by them.
//!
//! `bind` and `build` do at run time what [`Constraint::binds`] and [`Constraint::is_determined`]
//! promise when a file is loaded. No part's constraint leads back to it, so all three end.

use smallvec::{SmallVec, smallvec};

use super::{Constraint, Count, Enum, Kind, Linked, Literal, Part, Sort, parameters};
use crate::builtin::{BuiltinAttr, BuiltinType, Shaped, ShapedKind, Signedness, Sparse};
use crate::{Attr, AttrKind, Type};

/// What is known of each part of one op or term: an attribute, a type, or a list of types.
pub(crate) struct Bindings<'a> {
    pub(crate) linked: &'a Linked,
    known: SmallVec<[Attr; 16]>,
}

impl<'a> Bindings<'a> {
    pub(crate) fn new(linked: &'a Linked) -> Self {
        Self { linked, known: smallvec![Attr::NONE; linked.names.len()] }
    }

    fn part(&self, index: usize) -> &'static Part {
        &self.linked.definition.parts[index]
    }

    #[inline]
    pub(crate) fn get(&self, part: usize) -> Option<Attr> {
        self.known[part].some()
    }

    /// Records the whole value of a part, unless it has one, and binds what that gives.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, value: Attr) {
        if self.get(index).is_none() {
            self.known[index] = value;
            let part = self.part(index);
            match part.is_constrained_whole() {
                true => self.bind(&part.constraint, value),
                false => value.items().iter().for_each(|&item| self.bind(&part.constraint, item)),
            }
        }
    }

    /// Records the types of a part's values.
    #[inline]
    pub(crate) fn set_types(&mut self, index: usize, types: impl Iterator<Item = Attr>) {
        let part = self.part(index);
        if !part.count.is_many() {
            types.take(1).for_each(|ty| self.set(index, ty));
        } else if part.count == Count::List || self.linked.referenced & 1 << index != 0 {
            self.set(index, Attr::list(&types.collect::<SmallVec<[Attr; 8]>>()));
        } else {
            types.for_each(|ty| self.bind(&part.constraint, ty));
        }
    }

    /// Gives each part that is still unknown its default.
    pub(crate) fn set_defaults(&mut self) {
        for (index, default) in self.linked.defaults.iter().enumerate() {
            if let &Some(default) = default {
                self.set(index, default);
            }
        }
    }

    fn bind(&mut self, constraint: &Constraint, value: Attr) {
        let (inner, found) = match *constraint {
            Constraint::Part(index) => return self.set(index.into(), value),
            Constraint::AllOf(all) => return all.iter().for_each(|one| self.bind(one, value)),
            Constraint::Term(sort, name, Some(all)) if is_term(value, sort, name) => {
                return all.iter().zip(parameters(value)).for_each(|(one, &it)| self.bind(one, it));
            }
            Constraint::HasElement(inner) => (inner, shaped(value).map(Shaped::element)),
            Constraint::Like(inner) => (inner, value.as_type().map(scalar_of)),
            Constraint::Typed(inner) | Constraint::IntegerOf(inner) => (inner, value.value_type()),
            Constraint::ArrayOf(inner) => (inner, value.as_array().map(|(element, _)| element)),
            _ => return,
        };
        if let Some(ty) = found {
            self.bind(inner, ty.into());
        }
    }

    /// The whole value of a part, as it is known or follows.
    #[inline]
    pub(crate) fn value(&self, index: usize) -> Option<Attr> {
        let is_there = || matches!(self.part(index).count, Count::One | Count::List);
        self.get(index).or_else(|| is_there().then(|| self.infer(index))?)
    }

    /// The only thing that meets a part's constraint.
    #[inline]
    pub(crate) fn infer(&self, index: usize) -> Option<Attr> {
        self.linked.fixed[index].or_else(|| self.build(&self.part(index).constraint))
    }

    /// The only thing that meets `constraint`.
    pub(crate) fn build(&self, constraint: &Constraint) -> Option<Attr> {
        let each = |all: &[Constraint]| -> Option<SmallVec<[Attr; 4]>> {
            all.iter().map(|one| self.build(one)).collect()
        };
        let ty = |of: &Constraint| self.build(of)?.as_type();
        Some(match *constraint {
            Constraint::Part(index) => self.value(index.into())?,
            Constraint::AllOf(all) => all.iter().find_map(|one| self.build(one))?,
            Constraint::Term(Sort::Type, name, Some(all)) => Type::new(name, &each(all)?).into(),
            Constraint::Term(_, name, Some(all)) => Attr::node(name, &each(all)?),
            Constraint::Number(number) => Attr::int(number),
            Constraint::ElementOf(of) => ty(of)?.element_or_self().into(),
            Constraint::WithElement(shape, element) => ty(shape)?.with_element(ty(element)?).into(),
            Constraint::Computed(function, all) => function.apply?(&each(all)?)?,
            _ => return None,
        })
    }

    pub(super) fn default_of(&self, part: &Part) -> Option<Attr> {
        match part.default? {
            Literal::Int(number) => Some(self.integer(&part.constraint, number)),
            Literal::Bool(truth) => Some(Attr::bool(truth)),
            Literal::Text(text) => Some(Attr::string(text)),
            Literal::Built(constraint) => self.build(constraint),
        }
    }

    /// `number` in the form that `constraint` asks for. Bits that do not fit are cut off.
    pub(crate) fn integer(&self, constraint: &Constraint, number: i64) -> Attr {
        let typed = constraint.find(&|one| match *one {
            Constraint::Case(cases) => Some(case(cases, number)),
            Constraint::IntegerOf(ty) => Some(Attr::integer(number, self.build(ty)?.as_type()?)),
            _ => None,
        });
        typed.unwrap_or_else(|| Attr::int(number))
    }

    /// Whether one value of a part meets the part's constraint.
    #[inline]
    pub(crate) fn fits(&self, index: usize, value: Attr) -> bool {
        match self.linked.fixed[index] {
            Some(only) => only == value,
            None => self.holds(&self.part(index).constraint, value),
        }
    }

    fn holds(&self, constraint: &Constraint, value: Attr) -> bool {
        let of_type = |inner, ty: Option<Type>| ty.is_some_and(|ty| self.holds(inner, ty.into()));
        match *constraint {
            Constraint::Any => true,
            // What is known has been checked as a part of its own.
            Constraint::Part(index) => match self.get(index.into()) {
                Some(known) => known == value,
                None => self.fits(index.into(), value),
            },
            Constraint::AnyOf(all) => all.iter().any(|one| self.holds(one, value)),
            Constraint::AllOf(all) => all.iter().all(|one| self.holds(one, value)),
            Constraint::Not(inner) => !self.holds(inner, value),
            Constraint::Is(kind) => is_of_kind(value, kind),
            Constraint::Term(sort, name, all) => {
                let found = parameters(value);
                is_term(value, sort, name)
                    && all.is_none_or(|all| {
                        all.len() == found.len()
                            && all.iter().zip(found).all(|(one, &it)| self.holds(one, it))
                    })
            }
            Constraint::Number(number) => value.as_int() == Some(number),
            Constraint::Range(low, high) => {
                let bound = |of| self.build(of).and_then(Attr::integer_value);
                let range = bound(low).unwrap_or(i64::MIN)..=bound(high).unwrap_or(i64::MAX);
                value.integer_value().is_some_and(|number| range.contains(&number))
            }
            Constraint::Rank(rank) => {
                shaped(value).is_some_and(|it| it.has_rank() && it.rank() as i64 == rank)
            }
            Constraint::HasElement(inner) => of_type(inner, shaped(value).map(Shaped::element)),
            Constraint::Like(inner) => of_type(inner, value.as_type().map(scalar_of)),
            Constraint::Computed(function, _) if function.apply.is_none() => true,
            Constraint::ElementOf(_) | Constraint::WithElement(..) | Constraint::Computed(..) => {
                match self.build(constraint) {
                    Some(only) => only == value,
                    None => self.lacks_a_part(constraint),
                }
            }
            Constraint::SameShape(model) => {
                self.build(model).is_none_or(|model| match (shaped(model), shaped(value)) {
                    (Some(a), Some(b)) => a.kind() == b.kind() && a.is_compatible(b),
                    (a, b) => a.is_none() && b.is_none(),
                })
            }
            Constraint::Wider(model) => self.build(model).is_none_or(|model| {
                let bits = |ty: Attr| ty.as_type()?.element_or_self().bit_width();
                bits(value).zip(bits(model)).is_some_and(|(own, theirs)| own > theirs)
            }),
            Constraint::Typed(inner) => of_type(inner, value.value_type()),
            Constraint::IntegerOf(inner) => {
                is_of_kind(value, Kind::Int) && of_type(inner, value.value_type())
            }
            Constraint::ArrayOf(inner) => of_type(inner, value.as_array().map(|(ty, _)| ty)),
            Constraint::Mixed(_) => {
                value.as_array().is_some_and(|(element, _)| element.int_width() == Some(64))
            }
            Constraint::ListOf(inner) => match value.kind() {
                AttrKind::List(items) => items.iter().all(|&item| self.holds(inner, item)),
                _ => false,
            },
            Constraint::Case(cases) => number_of(cases, value).is_some_and(|it| cases.allows(it)),
            Constraint::Rust(predicate) => predicate.holds.is_none_or(|holds| holds(value)),
        }
    }

    /// Whether `constraint` names a part that this op does not have, and so says nothing.
    fn lacks_a_part(&self, constraint: &Constraint) -> bool {
        let named = constraint.references();
        (0..self.known.len()).any(|index| named & 1 << index != 0 && self.value(index).is_none())
    }
}

/// The attribute for a case of an enum, or for a set of flags.
pub fn case(cases: &Enum, number: i64) -> Attr {
    match cases.attribute {
        "" => Attr::integer(number, Type::int(cases.width)),
        name => Attr::node(name, &[Attr::int(number)]),
    }
}

/// The number in `value`, if that has the form that `cases` are kept in.
pub fn number_of(cases: &Enum, value: Attr) -> Option<i64> {
    match (cases.attribute, value.items()) {
        ("", _) if value.value_type()?.int_width() == Some(cases.width) => value.integer_value(),
        (name, [number]) if is_term(value, Sort::Attribute, name) => number.as_int(),
        _ => None,
    }
}

#[inline]
fn is_term(value: Attr, sort: Sort, name: &str) -> bool {
    let head = if sort == Sort::Type { value.as_type().map(Type::head) } else { value.head() };
    head.is_some_and(|head| head.as_bytes() == name.as_bytes())
}

fn shaped(value: Attr) -> Option<Shaped> {
    value.as_type()?.as_shaped()
}

/// The element of a vector or a tensor, or any other type itself.
fn scalar_of(ty: Type) -> Type {
    ty.as_shaped().filter(|it| it.kind() != ShapedKind::MemRef).map_or(ty, Shaped::element)
}

fn is_of_kind(value: Attr, kind: Kind) -> bool {
    let signedness = || Some(value.as_type()?.as_integer()?.signedness);
    let shape = |holds: fn(Shaped) -> bool| shaped(value).is_some_and(holds);
    match kind {
        Kind::Type => value.as_type().is_some(),
        Kind::Integer => signedness().is_some(),
        Kind::Signless => signedness() == Some(Signedness::Signless),
        Kind::Signed => signedness() == Some(Signedness::Signed),
        Kind::Unsigned => signedness() == Some(Signedness::Unsigned),
        Kind::Float => value.as_type().is_some_and(Type::is_float),
        Kind::Vector => shape(|it| it.kind() == ShapedKind::Vector),
        Kind::Tensor => shape(|it| it.kind() == ShapedKind::Tensor),
        Kind::MemRef => shape(|it| it.kind() == ShapedKind::MemRef),
        Kind::Shaped => shape(|_| true),
        Kind::Ranked => shape(Shaped::has_rank),
        Kind::Static => shape(Shaped::is_static),
        Kind::Scalable => shape(Shaped::is_scalable),
        Kind::Unit => value.kind() == AttrKind::Unit,
        Kind::Bool => value.as_bool().is_some(),
        Kind::String => value.as_bytes().is_some(),
        Kind::Symbol => value.as_symbol().is_some(),
        Kind::Int => value.integer_value().is_some() || value.big_integer_value().is_some(),
        Kind::Dictionary => matches!(value.kind(), AttrKind::Dict(_)),
        Kind::AffineMap => value.as_affine_map().is_some(),
        Kind::AffineSet => value.as_integer_set().is_some(),
        Kind::Elements => {
            value.as_dense().is_some()
                || value.as_dense_resource().is_some()
                || Sparse::of(value).is_some()
        }
    }
}
