//! Types and attributes: immutable trees, interned for good, so equality compares handles.
//!
//! Handles differ between runs, so they have no order: never sort or print by one.

use std::fmt;

use crate::{Name, RawTerm, Symbol, TermKind, cast, host, name, table};

/// Constant data on an op, in a type or in a pooled constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Attr(u32);

/// The type of a value: a name such as `ll.ptr`, with parameters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(Attr);

/// An attribute with its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(C)]
pub struct Field {
    /// The key.
    pub name: Name,
    /// The attribute.
    pub value: Attr,
}

impl Field {
    /// `name = value`.
    #[inline]
    pub fn new(name: impl Into<Name>, value: impl Into<Attr>) -> Self {
        Self { name: name.into(), value: value.into() }
    }

    /// The value that `fields` holds under `name`.
    #[inline]
    pub fn find(fields: &[Self], name: impl Into<Name>) -> Option<Attr> {
        let name = name.into();
        fields.iter().find(|field| field.name == name).map(|field| field.value)
    }
}

/// What an [`Attr`] holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum AttrKind {
    /// Nothing: its presence is the message.
    Unit,
    /// `true` or `false`.
    Bool(bool),
    /// An integer that fits 64 bits, signed.
    Int(i64),
    /// Any other integer: two's complement, least significant byte first.
    BigInt(&'static [u8]),
    /// Any bytes.
    String(&'static [u8]),
    /// A reference to the module.
    Symbol(Symbol),
    /// A type.
    Type(Type),
    /// `[a, b]`.
    List(&'static [Attr]),
    /// `{a = 1, b}`, in the order given.
    Dict(&'static [Field]),
    /// A dialect's attribute with parameters by position: `#d.name<a, b>`.
    Node(Name, &'static [Attr]),
    /// A dialect's attribute with at least one parameter, by name: `#d.name<a = 1>`.
    Record(Name, &'static [Field]),
    /// A kind of term that a later release has added. It can be compared and passed on.
    Unknown,
}

#[inline]
pub(crate) fn intern(term: &RawTerm<'_>) -> Attr {
    host!(intern(term))
}

crate::handle::raw_form!(Attr);

impl Attr {
    #[inline]
    pub(crate) fn term(self) -> &'static RawTerm<'static> {
        table().terms.get(self)
    }

    #[inline]
    fn term_of(self, kind: TermKind) -> Option<&'static RawTerm<'static>> {
        Some(self.term()).filter(|term| term.kind == kind)
    }

    /// The attribute that holds nothing.
    #[inline]
    pub fn unit() -> Self {
        intern(&RawTerm::new(TermKind::UNIT))
    }

    /// A truth value.
    #[inline]
    pub fn bool(value: bool) -> Self {
        intern(&RawTerm::new(TermKind::BOOL).numbered(value.into()))
    }

    /// An integer.
    #[inline]
    pub fn int(value: i64) -> Self {
        intern(&RawTerm::new(TermKind::INT).numbered(value))
    }

    /// An integer of any size, from two's complement bytes, least significant first. One that
    /// fits 64 bits equals [`Attr::int`] of it.
    pub fn big_int(mut bytes: &[u8]) -> Self {
        let sign_fill = |byte: u8| if byte >= 0x80 { 0xff } else { 0 };
        while let [.., below, top] = *bytes
            && top == sign_fill(below)
        {
            bytes = &bytes[..bytes.len() - 1];
        }
        if bytes.len() > 8 {
            return intern(&RawTerm::new(TermKind::BIG_INT).with_text(bytes));
        }
        let mut word = [bytes.last().map_or(0, |&top| sign_fill(top)); 8];
        word[..bytes.len()].copy_from_slice(bytes);
        Self::int(i64::from_le_bytes(word))
    }

    /// A string of any bytes.
    #[inline]
    pub fn string(text: impl AsRef<[u8]>) -> Self {
        intern(&RawTerm::new(TermKind::STRING).with_text(text.as_ref()))
    }

    /// A list.
    #[inline]
    pub fn list(items: &[Self]) -> Self {
        intern(&RawTerm::new(TermKind::LIST).with_children(items))
    }

    /// A dictionary, which keeps its order.
    #[inline]
    pub fn dict(fields: &[Field]) -> Self {
        intern(&RawTerm::new(TermKind::DICT).with_children(cast::flatten_fields(fields)))
    }

    /// A dialect's attribute, such as `ll.null`, with parameters by position.
    #[inline]
    pub fn node(head: impl Into<Name>, params: &[Self]) -> Self {
        intern(&RawTerm::new(TermKind::NODE).headed(head.into()).with_children(params))
    }

    /// A dialect's attribute with parameters by name. With none it is the [`node`](Self::node).
    #[inline]
    pub fn record(head: impl Into<Name>, fields: &[Field]) -> Self {
        let kind = if fields.is_empty() { TermKind::NODE } else { TermKind::RECORD };
        intern(&RawTerm::new(kind).headed(head.into()).with_children(cast::flatten_fields(fields)))
    }

    /// What it holds.
    #[inline]
    pub fn kind(self) -> AttrKind {
        let term = self.term();
        match term.kind {
            TermKind::UNIT => AttrKind::Unit,
            TermKind::BOOL => AttrKind::Bool(term.number != 0),
            TermKind::INT => AttrKind::Int(term.number),
            TermKind::BIG_INT => AttrKind::BigInt(term.text.lent()),
            TermKind::STRING => AttrKind::String(term.text.lent()),
            TermKind::SYMBOL => AttrKind::Symbol(Symbol(self)),
            TermKind::TYPE => AttrKind::Type(Type(self)),
            TermKind::LIST => AttrKind::List(term.children.lent()),
            TermKind::DICT => AttrKind::Dict(cast::pair_fields(term.children.lent())),
            TermKind::NODE => AttrKind::Node(term.head, term.children.lent()),
            TermKind::RECORD => {
                AttrKind::Record(term.head, cast::pair_fields(term.children.lent()))
            }
            _ => AttrKind::Unknown,
        }
    }

    /// The truth value, if it is one.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        Some(self.term_of(TermKind::BOOL)?.number != 0)
    }

    /// The integer, if it is one that fits 64 bits.
    #[inline]
    pub fn as_int(self) -> Option<i64> {
        Some(self.term_of(TermKind::INT)?.number)
    }

    /// The bytes, if it is a string.
    #[inline]
    pub fn as_bytes(self) -> Option<&'static [u8]> {
        Some(self.term_of(TermKind::STRING)?.text.lent())
    }

    /// The text, if it is a string of UTF-8.
    pub fn as_str(self) -> Option<&'static str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    /// The name, if it is a string.
    #[inline]
    pub fn as_name(self) -> Option<Name> {
        self.term_of(TermKind::STRING).map(|_| Name(self))
    }

    /// The symbol, if it refers to one.
    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.term_of(TermKind::SYMBOL).map(|_| Symbol(self))
    }

    /// The type, if it is one.
    #[inline]
    pub fn as_type(self) -> Option<Type> {
        self.term_of(TermKind::TYPE).map(|_| Type(self))
    }

    /// The name of a node or a record.
    #[inline]
    pub fn head(self) -> Option<Name> {
        let term = self.term();
        matches!(term.kind, TermKind::NODE | TermKind::RECORD).then_some(term.head)
    }

    /// The items of a list or the parameters of a node; empty for anything else.
    #[inline]
    pub fn items(self) -> &'static [Self] {
        let term = self.term();
        if matches!(term.kind, TermKind::LIST | TermKind::NODE) {
            term.children.lent()
        } else {
            &[]
        }
    }

    /// The fields of a dictionary or a record; empty for anything else.
    #[inline]
    pub fn fields(self) -> &'static [Field] {
        let term = self.term();
        let has_fields = matches!(term.kind, TermKind::DICT | TermKind::RECORD);
        if has_fields { cast::pair_fields(term.children.lent()) } else { &[] }
    }

    /// One field of a dictionary or a record.
    #[inline]
    pub fn field(self, name: impl Into<Name>) -> Option<Self> {
        Field::find(self.fields(), name)
    }
}

impl Type {
    /// A dialect's type, such as `ll.ptr`, with its parameters.
    #[inline]
    pub fn new(head: impl Into<Name>, params: &[Attr]) -> Self {
        Self(intern(&RawTerm::new(TermKind::TYPE).headed(head.into()).with_children(params)))
    }

    /// The integer type of `width` bits that all dialects share: `i32`.
    #[inline]
    pub fn int(width: u32) -> Self {
        Self::new(name!("builtin.int"), &[Attr::int(width.into())])
    }

    /// The width, if it is such an integer type.
    #[inline]
    pub fn int_width(self) -> Option<u32> {
        let term = self.0.term();
        match *term.children.lent() {
            [width] if term.head == name!("builtin.int") => u32::try_from(width.as_int()?).ok(),
            _ => None,
        }
    }

    /// The name.
    #[inline]
    pub fn head(self) -> Name {
        self.0.term().head
    }

    /// The parameters.
    #[inline]
    pub fn params(self) -> &'static [Attr] {
        self.0.term().children.lent()
    }

    /// The type as an attribute.
    #[inline]
    pub const fn as_attr(self) -> Attr {
        self.0
    }

    #[doc(hidden)]
    #[inline]
    pub const fn from_raw(raw: u32) -> Self {
        Self(Attr(raw))
    }
}

macro_rules! into_attr {
    ($($source:ty => $convert:expr;)*) => {$(
        impl From<$source> for Attr {
            #[inline]
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

into_attr! {
    bool => Attr::bool;
    i64 => Attr::int;
    &str => Attr::string;
    Name => Name::as_attr;
    Symbol => Symbol::as_attr;
    Type => Type::as_attr;
}

impl fmt::Debug for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            AttrKind::String(_) => Name(*self).fmt(f),
            AttrKind::Int(value) => value.fmt(f),
            AttrKind::Type(ty) => ty.fmt(f),
            kind => kind.fmt(f),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.int_width(), self.params()) {
            (Some(width), _) => write!(f, "i{width}"),
            (None, []) => write!(f, "!{}", self.head()),
            (None, params) => write!(f, "!{}{params:?}", self.head()),
        }
    }
}
