//! The one description of an op, a type or an attribute, as plain data.
//!
//! `phiral-grammar` makes it from a dialect file, and the sdk's macros from their clauses. The sdk
//! verifies, reads, prints and documents by it. It is the same whether a build script has written
//! it out as a static or a command has just loaded it, so everything in it lives for good.

mod constraint;
mod recipe;
mod syntax;

pub use constraint::{Constraint, Enum, Function, Kind, Literal, Predicate};
pub use phiral_abi::Sort;
use phiral_abi::{Arity, Traits};
pub use recipe::{Expression, Number, Overloads, Recipe};
pub use syntax::{Spelling, Step};

/// The position of a [`Part`] in its [`Definition`].
pub type PartIndex = u8;

/// A set of parts: bit `i` stands for the one at position `i`.
pub type PartSet = u64;

/// How many parts a definition may have.
pub const MOST_PARTS: usize = PartSet::BITS as usize;

/// One op, type or attribute.
#[derive(Clone, Copy)]
pub struct Definition {
    /// What it is.
    pub sort: Sort,
    /// Its full name.
    pub name: &'static str,
    /// Its documentation.
    pub summary: &'static str,
    /// All that it is made of. Those of one role stand in their order in the op.
    pub parts: &'static [Part],
    /// What holds of every such op.
    pub traits: Traits,
    /// What else it declares.
    pub clauses: &'static [Clause],
    /// What follows its name in its own syntax.
    pub syntax: Option<&'static [Step]>,
    /// All the recipes of its dialect, if it has an implied region.
    pub recipes: &'static [Recipe],
}

/// Anything of a definition that has a name.
#[derive(Clone, Copy)]
pub struct Part {
    /// Its name.
    pub name: &'static str,
    /// What it is.
    pub role: Role,
    /// How many it stands for.
    pub count: Count,
    /// What holds of its value, or of a value's type.
    pub constraint: Constraint,
    /// The constraint as its author wrote it; empty for a Rust predicate of `define_ops!`.
    pub written: &'static str,
    /// What a property or a variable is when the text leaves it out.
    pub default: Option<Literal>,
}

/// What a part is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// Values that the op reads.
    Operand,
    /// Values that it defines.
    Result,
    /// An attribute that the generic form has in `<{..}>`, or a parameter.
    Property,
    /// An attribute that the generic form has among the others.
    Attribute,
    /// Regions.
    Region(RegionShape),
    /// Successors, with the operands that they are given.
    Successor(Option<PartIndex>),
    /// Arguments of the entry block of that region.
    Argument(PartIndex),
    /// Operands of the terminator of that region.
    Yielded(PartIndex),
    /// A type, a list of types or an attribute that other parts share.
    Variable,
    /// All operands as one list, for a syntax that gives their types together.
    AllOperands,
    /// Likewise, all results.
    AllResults,
}

/// What a region must look like.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RegionShape {
    /// Whether it must have a block, unless its count is optional.
    pub is_filled: bool,
    /// Whether it has at most one block.
    pub is_single: bool,
    /// Whether its arguments are just its [`Role::Argument`] parts.
    pub lists_arguments: bool,
    /// The full name of the op that ends a single block, or that may end any; or empty.
    pub terminator: &'static str,
    /// Whether that op's operands are just its [`Role::Yielded`] parts.
    pub lists_yielded: bool,
    /// Whether the text may leave that op out.
    pub is_implicit: bool,
}

impl RegionShape {
    /// Any region.
    pub const ANY: Self = Self {
        is_filled: false,
        is_single: false,
        lists_arguments: false,
        terminator: "",
        lists_yielded: false,
        is_implicit: false,
    };
}

/// How many a part stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Count {
    /// One.
    One,
    /// None or one. An optional region is always there, but may have no block.
    Optional,
    /// Any number.
    Any,
    /// One or more.
    AtLeastOne,
    /// Any number, and the constraint is on the list of them all.
    List,
}

impl Count {
    /// Whether there may be more than one.
    pub const fn is_many(self) -> bool {
        !matches!(self, Self::One | Self::Optional)
    }

    /// Whether there may be this many.
    pub fn allows(self, count: usize) -> bool {
        match self {
            Self::One => count == 1,
            Self::Optional => count <= 1,
            Self::AtLeastOne => count >= 1,
            Self::Any | Self::List => true,
        }
    }
}

/// What an op does to memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Access {
    Reads,
    Writes,
    Allocates,
    Frees,
}

/// What a declaration says besides its parts and traits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Clause {
    /// The full names of the ops that may hold it.
    Parent(&'static [&'static str]),
    /// The operands and results of these names have one type.
    SameType(&'static [&'static str]),
    /// Its operands of varying number are equally many, and likewise its results.
    SameSizes,
    /// The ops directly in its regions may leave out this prefix.
    DefaultDialect(&'static str),
    /// One of its effects: on an operand or a result, or on any memory.
    Effect(Access, Option<PartIndex>),
    /// Its result is this property.
    Constant(PartIndex),
    /// It calls the first part with the second.
    Call(PartIndex, PartIndex),
    /// A call runs this region.
    Callable(PartIndex),
    /// It hands its operands back to the call that ran its region.
    Returns,
    /// This region may run many times.
    Loop(PartIndex),
    /// Its syntax leaves this region out: one of the recipes makes it from these operands' elements.
    Implied(PartIndex, Overloads, PartSet),
    /// This attribute follows from the rest, so its syntax leaves it out.
    Cached(&'static str),
}

impl Part {
    /// One of `role`, which may be anything.
    pub const fn new(name: &'static str, role: Role) -> Self {
        let constraint = Constraint::Any;
        Self { name, role, count: Count::One, constraint, written: "", default: None }
    }

    /// Whether it is a property, a parameter or an attribute.
    pub const fn is_attribute(&self) -> bool {
        matches!(self.role, Role::Property | Role::Attribute)
    }

    /// Whether it is an attribute that an op must have.
    pub fn is_required(&self) -> bool {
        self.is_attribute() && self.count == Count::One && self.default.is_none()
    }
}

impl Definition {
    /// One with nothing in it.
    pub const fn new(sort: Sort, name: &'static str, summary: &'static str) -> Self {
        let (traits, syntax) = (Traits::NONE, None);
        Self { sort, name, summary, parts: &[], traits, clauses: &[], syntax, recipes: &[] }
    }

    /// Its parts of one role, with their positions.
    #[inline]
    pub fn parts_of(&self, role: Role) -> impl Iterator<Item = (usize, &'static Part)> + Clone {
        self.parts.iter().enumerate().filter(move |(_, part)| match (part.role, role) {
            (Role::Argument(own), Role::Argument(wanted))
            | (Role::Yielded(own), Role::Yielded(wanted)) => own == wanted,
            (own, _) => std::mem::discriminant(&own) == std::mem::discriminant(&role),
        })
    }

    /// Its properties, attributes or parameters.
    pub fn attributes(&self) -> impl Iterator<Item = &'static Part> + use<> {
        self.parts.iter().filter(|part| part.is_attribute())
    }

    /// What [`Clause::Implied`] says, if it has that.
    pub fn implied(&self) -> Option<(PartIndex, Overloads, PartSet)> {
        self.clauses.iter().find_map(|clause| match *clause {
            Clause::Implied(region, recipes, operands) => Some((region, recipes, operands)),
            _ => None,
        })
    }

    /// The position of the part called `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name == name)
    }

    /// Whether a property must say how its operands, or its results, divide among their parts.
    pub fn has_segments(&self, role: Role) -> bool {
        self.parts_of(role).filter(|(_, part)| part.count != Count::One).nth(1).is_some()
            && !self.clauses.contains(&Clause::SameSizes)
    }

    /// How many operands, results, regions and successors it may have.
    pub const fn arities(&self) -> [Arity; 4] {
        let (mut arities, mut parts) = ([Arity::exactly(0); 4], self.parts);
        while let [part, rest @ ..] = parts {
            parts = rest;
            let arity = &mut arities[match part.role {
                Role::Operand => 0,
                Role::Result => 1,
                Role::Region(_) => 2,
                Role::Successor(_) => 3,
                _ => continue,
            }];
            let (least, most) = match (part.count, part.role) {
                (Count::One, _) | (Count::Optional, Role::Region(_)) => (1, 1),
                (Count::Optional, _) => (0, 1),
                (Count::AtLeastOne, _) => (1, u32::MAX),
                (Count::Any | Count::List, _) => (0, u32::MAX),
            };
            *arity = Arity { least: arity.least + least, most: arity.most.saturating_add(most) };
        }
        arities
    }
}
