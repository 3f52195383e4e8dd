//! Constraints on types and attributes. A type is an attribute too, so there is one sort of them.

use phiral_abi::Attr;

use crate::{Count, Part, PartIndex, PartSet, Sort};

/// What must hold of an attribute.
#[derive(Clone, Copy)]
pub enum Constraint {
    /// Nothing.
    Any,
    /// It equals this part, which it binds if that is not known yet.
    Part(PartIndex),
    /// One of these holds.
    AnyOf(&'static [Self]),
    /// All of these hold.
    AllOf(&'static [Self]),
    /// This does not hold.
    Not(&'static Self),
    /// It is of this kind.
    Is(Kind),
    /// It is the type or attribute of this full name, and has such parameters if they are given.
    Term(Sort, &'static str, Option<&'static [Self]>),
    /// It is this integer, without a type.
    Number(i64),
    /// It is an integer between these two, inclusive. [`Any`](Self::Any) is no bound.
    Range(&'static Self, &'static Self),
    /// It is a shaped type of this rank.
    Rank(i64),
    /// It is a shaped type with such an element.
    HasElement(&'static Self),
    /// It is such a type, or a vector or a tensor of one.
    Like(&'static Self),
    /// It is the element type of that type, or that type if it has none.
    ElementOf(&'static Self),
    /// It is the first type with the second as its element.
    WithElement(&'static Self, &'static Self),
    /// Its shape is compatible with that of this type.
    SameShape(&'static Self),
    /// It has more bits than this type, or its element has more than that type's.
    Wider(&'static Self),
    /// It is an attribute of such a type.
    Typed(&'static Self),
    /// It is an integer of this type.
    IntegerOf(&'static Self),
    /// It is an `array<..>` of such elements.
    ArrayOf(&'static Self),
    /// It is an `array<i64>` with one dynamic entry for each of these operands.
    Mixed(PartIndex),
    /// It is a list of such items.
    ListOf(&'static Self),
    /// It is a case of this enum, or a set of these flags.
    Case(&'static Enum),
    /// Rust accepts it.
    Rust(Predicate),
    /// It is what Rust computes from these.
    Computed(Function, &'static [Self]),
}

/// A kind of type or attribute.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Kind {
    Type,
    Integer,
    Signless,
    Signed,
    Unsigned,
    Float,
    Vector,
    Tensor,
    MemRef,
    Shaped,
    Ranked,
    Static,
    Scalable,
    Unit,
    Bool,
    String,
    Symbol,
    Int,
    Dictionary,
    AffineMap,
    AffineSet,
    Elements,
}

/// A constraint that is written in Rust.
#[derive(Clone, Copy)]
pub struct Predicate {
    /// The path of the function.
    pub path: &'static str,
    /// Whether that takes a type.
    pub is_on_types: bool,
    /// The function; none in a file that is loaded.
    pub holds: Option<fn(Attr) -> bool>,
}

/// A type, or a list of types, that Rust computes.
#[derive(Clone, Copy)]
pub struct Function {
    /// The path of the function.
    pub path: &'static str,
    /// The function; none in a file that is loaded.
    pub apply: Option<Compute>,
}

type Compute = fn(&[Attr]) -> Option<Attr>;

/// Named numbers: an enum, or a set of flags.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Enum {
    /// Its name within the dialect.
    pub name: &'static str,
    /// The full name of the attribute that holds the number; empty if an integer does.
    pub attribute: &'static str,
    /// The width of that integer.
    pub width: u32,
    /// What stands between flags; empty for an enum.
    pub separator: &'static str,
    /// Each keyword with its number.
    pub cases: &'static [(&'static str, i64)],
}

impl Enum {
    /// Whether its cases combine.
    pub fn is_flags(&self) -> bool {
        !self.separator.is_empty()
    }

    /// The keywords that spell `number`; none if they cannot. Groups of flags come first.
    pub fn keywords(&self, number: i64) -> Option<Vec<&'static str>> {
        if let Some(&(keyword, _)) = self.cases.iter().find(|case| case.1 == number) {
            return Some(vec![keyword]);
        }
        let (mut keywords, mut left) = (Vec::new(), number);
        for wants_group in [true, false] {
            for &(keyword, bits) in self.cases {
                if bits != 0 && (bits.count_ones() > 1) == wants_group && left & bits == bits {
                    keywords.push(keyword);
                    left &= !bits;
                }
            }
        }
        (self.is_flags() && left == 0 && number != 0).then_some(keywords)
    }

    /// Whether its keywords can spell `number`.
    pub fn allows(&self, number: i64) -> bool {
        self.cases.iter().any(|case| case.1 == number) || self.keywords(number).is_some()
    }
}

/// A default.
#[derive(Clone, Copy)]
pub enum Literal {
    /// An integer, or the number of a case, in the form that the part's constraint asks for.
    Int(i64),
    /// `true` or `false`.
    Bool(bool),
    /// A string.
    Text(&'static str),
    /// The only thing that meets this constraint.
    Built(&'static Constraint),
}

impl Constraint {
    /// The first answer of `ask` about this constraint, or about those that it joins with `&`.
    pub fn find<T>(&self, ask: &impl Fn(&Self) -> Option<T>) -> Option<T> {
        match self {
            Self::AllOf(all) => all.iter().find_map(|one| one.find(ask)),
            _ => ask(self),
        }
    }

    /// The enum that it asks for.
    pub fn as_enum(&self) -> Option<&'static Enum> {
        self.find(&|one| if let Self::Case(cases) = *one { Some(cases) } else { None })
    }

    /// Whether it asks for `kind`.
    pub fn is(&self, kind: Kind) -> bool {
        self.find(&|one| matches!(*one, Self::Is(own) if own == kind).then_some(())).is_some()
    }

    /// Calls `visit` on it and on each constraint inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match *self {
            Self::AnyOf(all) | Self::AllOf(all) | Self::Computed(_, all) => {
                all.iter().for_each(|one| one.walk(visit));
            }
            Self::Term(_, _, all) => all.unwrap_or_default().iter().for_each(|one| one.walk(visit)),
            Self::Range(first, second) | Self::WithElement(first, second) => {
                first.walk(visit);
                second.walk(visit);
            }
            Self::Not(inner)
            | Self::HasElement(inner)
            | Self::Like(inner)
            | Self::ElementOf(inner)
            | Self::SameShape(inner)
            | Self::Wider(inner)
            | Self::Typed(inner)
            | Self::IntegerOf(inner)
            | Self::ArrayOf(inner)
            | Self::ListOf(inner) => inner.walk(visit),
            _ => {}
        }
    }

    /// The parts that it names.
    pub fn references(&self) -> PartSet {
        let mut found = 0;
        self.walk(&mut |one| {
            if let Self::Part(index) = *one {
                found |= 1 << index;
            }
        });
        found
    }

    /// The parts that become known once something that meets it is known.
    pub fn binds(&self, parts: &[Part]) -> PartSet {
        match *self {
            Self::Part(index) => 1 << index | parts[index as usize].binds(parts),
            Self::AllOf(all) | Self::Term(_, _, Some(all)) => {
                all.iter().fold(0, |found, one| found | one.binds(parts))
            }
            Self::HasElement(inner)
            | Self::Like(inner)
            | Self::Typed(inner)
            | Self::IntegerOf(inner)
            | Self::ArrayOf(inner) => inner.binds(parts),
            _ => 0,
        }
    }

    /// Whether only one thing meets it, once the parts in `known` are.
    pub fn is_determined(&self, parts: &[Part], known: PartSet) -> bool {
        let determined = |one: &Self| one.is_determined(parts, known);
        match *self {
            Self::Part(index) => {
                known & 1 << index != 0 || parts[index as usize].is_determined(parts, known)
            }
            Self::AllOf(all) => all.iter().any(determined),
            Self::Term(_, _, Some(all)) | Self::Computed(_, all) => all.iter().all(determined),
            Self::Number(_) => true,
            Self::ElementOf(of) => determined(of),
            Self::WithElement(shape, element) => determined(shape) && determined(element),
            _ => false,
        }
    }
}

impl Part {
    /// Whether its constraint is on its whole value, and not on each of several.
    pub fn is_constrained_whole(&self) -> bool {
        !matches!(self.count, Count::Any | Count::AtLeastOne)
    }

    /// The parts that become known for certain once it is known.
    pub fn binds(&self, parts: &[Self]) -> PartSet {
        let is_there = match self.count {
            Count::Any | Count::Optional => false,
            Count::One | Count::List | Count::AtLeastOne => true,
        };
        if is_there { self.constraint.binds(parts) } else { 0 }
    }

    /// Whether it follows from the parts in `known`.
    pub fn is_determined(&self, parts: &[Self], known: PartSet) -> bool {
        matches!(self.count, Count::One | Count::List)
            && self.constraint.is_determined(parts, known)
    }
}
