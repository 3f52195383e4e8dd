//! A rule, as it is once read. Its variables go by their positions.

use std::ops::Range;

use phiral_semantics::arithmetic::Float;
use phiral_views::{Attr, Name, Type};

use crate::expression::Expression;

pub(crate) struct Rule {
    pub(crate) name: Name,
    pub(crate) place: Range<usize>,
    /// Whether it also holds of vectors and tensors, element by element.
    pub(crate) is_elementwise: bool,
    pub(crate) types: Vec<TypeVariable>,
    /// The names of the constants, such as `$c`.
    pub(crate) numbers: Vec<Name>,
    /// The names of the values: those that it is given, and the results of its ops.
    pub(crate) values: Vec<Name>,
    /// Each comes after those that it uses, and the last is the root.
    pub(crate) before: Vec<Node>,
    pub(crate) guards: Vec<Expression>,
    pub(crate) after: Vec<Node>,
    /// What replaces each result of the root.
    pub(crate) results: Vec<Operand>,
}

impl Rule {
    /// The position in `before` of the op that gives a value.
    pub(crate) fn producer(&self, value: usize) -> Option<usize> {
        self.before.iter().position(|node| node.results.iter().any(|&(it, _)| it == value))
    }

    /// The operands of the op at `position`, the first two the other way round if `swaps` says so.
    pub(crate) fn operands(
        &self,
        position: usize,
        swaps: u32,
    ) -> impl DoubleEndedIterator<Item = &Operand> {
        let (operands, flip) = (&self.before[position].operands, (swaps >> position & 1) as usize);
        (0..operands.len()).map(move |index| &operands[index ^ flip])
    }
}

/// In a lowering, what a type becomes.
pub(crate) struct TypeRule {
    pub(crate) types: Vec<TypeVariable>,
    pub(crate) from: TypePattern,
    pub(crate) to: Type,
}

#[derive(Clone)]
pub(crate) struct TypeVariable {
    pub(crate) name: Name,
    pub(crate) range: TypeRange,
}

/// What a type variable may stand for.
#[derive(Clone)]
pub(crate) enum TypeRange {
    Integer,
    Float,
    /// These, which the prover tries. If the list is open, also any type with the name of one.
    Listed {
        types: Vec<Type>,
        is_open: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypePattern {
    Exact(Type),
    Variable(usize),
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) name: Name,
    pub(crate) is_commutative: bool,
    pub(crate) operands: Vec<Operand>,
    pub(crate) results: Vec<(usize, TypePattern)>,
    pub(crate) attrs: Vec<(Name, AttrPattern)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub(crate) source: Source,
    pub(crate) ty: TypePattern,
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Value(usize),
    /// A constant with these bits. A lone variable takes those of the constant that it first meets.
    Number(Expression),
    Float(Float),
    /// A pooled constant that is no number, such as `poison`.
    Pooled(Attr),
}

#[derive(Clone, Copy)]
pub(crate) enum AttrPattern {
    Exact(Attr),
    Type(TypePattern),
    /// An integer, with its type if it has one.
    Number(Expression, Option<TypePattern>),
}
