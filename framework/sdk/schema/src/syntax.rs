//! A rule as a small tree, with the rules that it uses written out and each name resolved.

use crate::{PartIndex, PartSet};

/// One element of a rule. A list of steps is their sequence.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step {
    /// A keyword or a piece of punctuation.
    Token(&'static str),
    /// Blank space that is printed in place of the usual.
    Space(&'static str),
    /// The first of these that fits.
    Choice(&'static [&'static [Self]]),
    /// These, or nothing.
    Optional(&'static [Self]),
    /// These, any number of times.
    Repeat(&'static [Self]),
    /// Whether these must come next, or must not. It takes no text.
    Ahead(bool, &'static [Self]),
    /// The name of the next operand or argument of this part.
    Value(PartIndex),
    /// The next argument of this part, with its type.
    Argument(PartIndex),
    /// The next type of this part.
    Type(PartIndex),
    /// All its types, in parentheses unless there is one.
    ResultTypes(PartIndex),
    /// This property, or the next item of this parameter.
    Attribute(PartIndex, Spelling),
    /// A keyword that sets this property.
    Flag(PartIndex, &'static str),
    /// The next region of this part, and whether an implicit terminator is printed.
    Region(PartIndex, bool),
    /// The next successor of this part.
    Successor(PartIndex),
    /// The attributes that have no other place.
    Dictionary,
    /// A function's arguments and results.
    Signature,
    /// The dialect's piece of Rust at this position, which answers for these parts.
    Rust(u16, PartSet),
}

/// How an attribute is written.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Spelling {
    /// As in a dictionary, if that needs no `: type`.
    Plain,
    /// As in a dictionary.
    Typed,
    /// A type.
    Type,
    /// An integer without its type.
    Integer,
    /// A string in quotes.
    String,
    /// A string as a keyword.
    Word,
    /// `private`, `nested` or `public`.
    Visibility,
    /// A reference to a symbol.
    Symbol,
    /// A string as `@name`.
    SymbolName,
    /// The keyword of a case, or those of flags.
    Case,
    /// The attribute of this full name, without the name.
    Stripped(&'static str),
    /// An array of integers of this width, as `[1, 2]`.
    Array(u32),
    /// Integers and these operands, with commas between.
    Mixed(PartIndex),
}

impl Step {
    /// Calls `visit` on each of `steps` and each step inside them, but not in look-aheads.
    pub fn walk(steps: &[Self], visit: &mut impl FnMut(Self)) {
        for &step in steps {
            visit(step);
            match step {
                Self::Choice(all) => all.iter().for_each(|one| Self::walk(one, visit)),
                Self::Optional(inner) | Self::Repeat(inner) => Self::walk(inner, visit),
                _ => {}
            }
        }
    }
}
