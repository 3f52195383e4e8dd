//! Metadata, as terms.

use phiral_sdk::{Attr, AttrKind, Field, Ir, Name, Symbol, name};

use crate::{Constant, symbols};

/// What a metadata term is. A node is held in place wherever the text writes it in place.
///
/// | Text | Term |
/// |---|---|
/// | `null` | unit |
/// | `!12` | the symbol |
/// | `!"text"`, and a field's `"text"` | a string |
/// | `i32 1` | [`Constant::as_attr`] |
/// | `!{a, b}`, and a field's `{a, b}` | a list |
/// | `!DILocation(line: 1, scope: !2)` | the record `ll.DILocation`, with the fields as written |
/// | `!DIAssignID()` | the node `ll.DIAssignID`, as is any record with no fields |
/// | `!DIExpression(DW_OP_plus_uconst, 8)` | the node `ll.DIExpression`, of strings and integers |
/// | a field's `12` or `true` | an integer (big, if it is past `i64`) or a truth value |
/// | a field's `DW_TAG_member` or `DIFlagA \| DIFlagB \| 4` | the node `ll.words`, of strings and integers |
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Metadata {
    /// `null`.
    Null,
    /// `!12`.
    Reference(Symbol),
    /// `!"text"`.
    String(&'static [u8]),
    /// `i32 1`.
    Constant(Constant),
    /// `!{...}`.
    Tuple(&'static [Attr]),
    /// A specialized node: its head, such as `ll.DILocation`, and its fields.
    Specialized(Name, &'static [Field]),
    /// `!DIExpression(...)`.
    Expression(&'static [Attr]),
    /// A field's keyword, or its flags.
    Words(&'static [Attr]),
    /// A field's integer or truth value, or something that is no metadata.
    Other(Attr),
}

impl Metadata {
    /// What `term` is.
    #[inline]
    pub fn of(term: Attr) -> Self {
        match term.kind() {
            AttrKind::Unit => Self::Null,
            AttrKind::Symbol(symbol) => Self::Reference(symbol),
            AttrKind::String(text) => Self::String(text),
            AttrKind::List(items) => Self::Tuple(items),
            AttrKind::Record(head, fields) => Self::Specialized(head, fields),
            AttrKind::Node(head, items) if head == name!("ll.words") => Self::Words(items),
            AttrKind::Node(head, items) if head == name!("ll.DIExpression") => {
                Self::Expression(items)
            }
            AttrKind::Node(head, []) => Self::Specialized(head, &[]),
            _ => Constant::from_attr(term).map_or(Self::Other(term), Self::Constant),
        }
    }

    /// What `term` is, with a reference replaced by its node if that is defined.
    #[inline]
    pub fn resolved(ir: &Ir, term: Attr) -> Self {
        Self::of(term.as_symbol().and_then(|symbol| symbols::value(ir, symbol)).unwrap_or(term))
    }

    /// The term for a field's keyword or flags.
    #[inline]
    pub fn words(words: &[Attr]) -> Attr {
        Attr::node(name!("ll.words"), words)
    }

    /// The term for `!DIExpression(items)`.
    #[inline]
    pub fn expression(items: &[Attr]) -> Attr {
        Attr::node(name!("ll.DIExpression"), items)
    }
}
