//! Recipes: the ops that the text of an op leaves out, as expressions over a region's arguments.

use crate::{Constraint, Definition, PartIndex};

/// One way to compute a value. Of those with one name, the first whose signature fits is taken.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Its parameters as operands, the type that may be asked of it as a result, and as properties
    /// with defaults what the op that is being read must have.
    pub signature: Definition,
    /// What it gives.
    pub value: Expression,
}

/// The positions of all recipes of one name, from the first to past the last.
pub type Overloads = (u16, u16);

/// A value in a [`Recipe`]. Operands are built from left to right.
#[derive(Clone, Copy)]
pub enum Expression {
    /// This parameter.
    Parameter(PartIndex),
    /// The result of a new op of this full name. Without a type it has that of the first operand.
    Op(&'static str, &'static [Self], &'static [Number], Option<&'static Constraint>),
    /// What one of these recipes gives, which with a type must declare a result.
    Recipe(Overloads, &'static [Self], Option<&'static Constraint>),
}

/// A property of a new op.
#[derive(Clone, Copy)]
pub struct Number {
    /// Its name.
    pub name: &'static str,
    /// Its value, in decimal.
    pub digits: &'static str,
    /// Its type.
    pub ty: Constraint,
}
