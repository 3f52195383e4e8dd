//! A pointer as an object and a sum of offsets.

use phiral_views::{Attr, Use, Value};

/// Where a pointer comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum ObjectKind {
    /// It may point anywhere.
    #[default]
    Unknown,
    /// It was loaded, returned or made up, so it reaches only objects that have escaped by then.
    Foreign,
    /// The caller gave it, so it reaches nothing that the function allocates.
    Parameter,
    /// A global, which is distinct from every other.
    Global,
    /// Memory that the function allocates, or a parameter by which alone its memory is reached.
    Local,
}

phiral_views::impl_wire!(
    enum ObjectKind {
        Unknown,
        Foreign,
        Parameter,
        Global,
        Local,
    }
);

/// What is known of the base of an address. The default promises nothing.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Object {
    /// Where it comes from.
    pub kind: ObjectKind,
    /// The base, unless it has a `name`.
    pub value: Option<Value>,
    /// A term for a base that several values may stand for, such as the symbol of a global.
    pub name: Option<Attr>,
    /// The size of the whole object in bytes.
    pub size: Option<u64>,
    /// How many bytes from the base on can be read without a trap, until they are freed.
    pub readable: u64,
    /// A power of two that divides the base, or zero.
    pub align: u64,
    /// Whether it lasts at least until the function ends.
    pub is_lasting: bool,
    /// Whether nothing writes to it while the function runs.
    pub is_constant: bool,
    /// Whether the bytes that can be read can also be written.
    pub is_writable: bool,
    /// Whether nobody looks at it once the function has unwound, even if it escapes.
    pub dies_on_unwind: bool,
    /// Whether the caller has a pointer to it, though it is [`Local`](ObjectKind::Local).
    pub is_callers: bool,
}

phiral_views::impl_wire!(struct Object {
    kind, value, name, size, readable, align, is_lasting, is_constant, is_writable, dies_on_unwind,
    is_callers
});

impl Object {
    /// The base `value`, of which only its kind is known.
    pub fn new(kind: ObjectKind, value: Value) -> Self {
        Self { kind, value: Some(value), ..Self::default() }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        (self.value, self.name) == (other.value, other.name)
            && (self.value.is_some() || self.name.is_some())
    }
}

/// A part of an offset that varies: an integer times a number of bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Index {
    /// The integer.
    pub value: Value,
    /// Whether it is read as signed.
    pub is_signed: bool,
    /// How many bytes each step of it moves.
    pub scale: i64,
}

phiral_views::impl_wire!(struct Index { value, is_signed, scale });

/// A base, plus `offset`, plus each of `indices`, in arithmetic that wraps at `bits` bits.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Address {
    /// The base.
    pub base: Object,
    /// If there are any, the base points into the same object as one of these operands does.
    pub sources: Vec<Use>,
    /// The constant part, in bytes.
    pub offset: i64,
    /// The parts that vary.
    pub indices: Vec<Index>,
    /// From 1 to 64.
    pub bits: u32,
    /// Whether the sum never wraps.
    pub is_exact: bool,
    /// Whether it is a proper pointer whenever the base is one and the sum lies in the object.
    pub is_total: bool,
}

phiral_views::impl_wire!(struct Address {
    base, sources, offset, indices, bits, is_exact, is_total
});

impl From<Object> for Address {
    fn from(base: Object) -> Self {
        let (sources, indices) = (Vec::new(), Vec::new());
        Self { base, sources, offset: 0, indices, bits: 64, is_exact: true, is_total: true }
    }
}
