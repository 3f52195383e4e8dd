//! Constants: a type and a content, pooled as a [`Value`] or held in an attribute.
//!
//! Invariant: the constructors give each constant one content, so equal constants are equal
//! terms. An integer is sign-extended from its width (`i1 true` is -1); an aggregate of nothing
//! but zeros, undefs or poisons is that; a vector of equal lanes is a splat; an array of plain
//! `i8`s is a string. Expressions are kept as they are written.

mod build;
mod read;

use phiral_sdk::{Attr, AttrKind, Ir, Label, Name, NameMap, Symbol, Type, Value, name};

use crate::{Flags, Metadata, Opcode, types};

/// A constant with its type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Constant {
    /// Its type.
    pub ty: Type,
    /// What [`Ir::constant`] pools, and [`kind`](Self::kind) decodes.
    pub content: Attr,
}

/// What a [`Constant`] is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ConstantKind {
    /// An integer whose signed value fits 64 bits.
    Int(i64),
    /// Any other integer: two's complement, least significant byte first.
    BigInt(&'static [u8]),
    /// A float, by the bits that a `bitcast` to an integer gives.
    Float(u128),
    /// The null pointer.
    Null,
    /// The token `none`.
    None,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// `zeroinitializer`, of a vector, an aggregate or a target type.
    Zero,
    /// A vector with this in each lane.
    Splat(Constant),
    /// A struct, an array or a vector.
    Aggregate(Constants),
    /// An array of `i8`.
    String(&'static [u8]),
    /// The address of a function, a global, an alias or an ifunc.
    Global(Symbol),
    /// The address of a function's block, by the label that the source gave it.
    BlockAddress(Symbol, Label<'static>),
    /// `dso_local_equivalent @f`.
    DsoLocalEquivalent(Symbol),
    /// `no_cfi @f`.
    NoCfi(Symbol),
    /// `ptrauth (...)`, with the operands that are written.
    PtrAuth(Constants),
    /// A constant expression.
    Expression(Expression),
    /// Inline assembly, which only a call may use, as its callee.
    InlineAsm(InlineAsm),
    /// An operand of type `metadata`.
    Metadata(Metadata),
    /// Not a constant of LLVM's.
    Foreign,
}

/// The members or operands of a constant, each with its type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Constants(&'static [[Attr; 2]]);

impl Constants {
    fn new(pairs: &'static [Attr]) -> Option<Self> {
        let (pairs, rest) = pairs.as_chunks();
        rest.is_empty().then_some(Self(pairs))
    }

    /// How many there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// One of them.
    #[inline]
    pub fn get(self, index: usize) -> Option<Constant> {
        self.0.get(index).map(Constant::from_pair)
    }

    /// Each, in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Constant> + DoubleEndedIterator + Clone {
        self.0.iter().map(Constant::from_pair)
    }
}

/// An instruction's work, done on constants.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Expression {
    /// Which instruction.
    pub opcode: Opcode,
    /// Its flags.
    pub flags: Flags,
    /// What a `getelementptr` indexes.
    pub element_type: Option<Type>,
    /// The two integers of a `getelementptr`'s `inrange`.
    pub in_range: Option<[Attr; 2]>,
    /// Its operands.
    pub operands: Constants,
}

/// `asm sideeffect "text", "constraints"`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct InlineAsm {
    pub text: Name,
    pub constraints: Name,
    pub side_effect: bool,
    pub align_stack: bool,
    pub intel_dialect: bool,
    pub unwind: bool,
}

#[derive(Clone, Copy)]
enum Head {
    Float,
    Null,
    None,
    Undef,
    Poison,
    Zero,
    Splat,
    Aggregate,
    BlockAddress,
    DsoLocalEquivalent,
    NoCfi,
    PtrAuth,
    Expression,
    InlineAsm,
    Metadata,
}

static HEADS: NameMap<Head> = NameMap::new(&[
    ("ll.bits", Head::Float),
    ("ll.null", Head::Null),
    ("ll.none", Head::None),
    ("ll.undef", Head::Undef),
    ("ll.poison", Head::Poison),
    ("ll.zero", Head::Zero),
    ("ll.splat", Head::Splat),
    ("ll.aggregate", Head::Aggregate),
    ("ll.blockaddress", Head::BlockAddress),
    ("ll.dso_local_equivalent", Head::DsoLocalEquivalent),
    ("ll.no_cfi", Head::NoCfi),
    ("ll.ptrauth", Head::PtrAuth),
    ("ll.expression", Head::Expression),
    ("ll.asm", Head::InlineAsm),
    ("ll.metadata", Head::Metadata),
]);

impl Constant {
    /// The constant that `value` is, if it is one.
    #[inline]
    pub fn of(ir: &Ir, value: Value) -> Option<Self> {
        ir.as_constant(value).map(|content| Self { ty: ir.type_of(value), content })
    }

    /// The pooled value.
    #[inline]
    pub fn value(self, ir: &mut Ir) -> Value {
        ir.constant(self.ty, self.content)
    }

    /// The constant as an attribute, `#ll.const<type, content>`.
    #[inline]
    pub fn as_attr(self) -> Attr {
        Attr::node(name!("ll.const"), &[self.ty.into(), self.content])
    }

    /// The constant that [`as_attr`](Self::as_attr) made `attr` from.
    #[inline]
    pub fn from_attr(attr: Attr) -> Option<Self> {
        let pair = attr.items().try_into().ok()?;
        (attr.head() == Some(name!("ll.const"))).then(|| Self::from_pair(pair))
    }

    #[inline]
    fn from_pair(&[ty, content]: &[Attr; 2]) -> Self {
        Self { ty: types::expect(ty), content }
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> ConstantKind {
        match self.content.kind() {
            AttrKind::Int(value) => ConstantKind::Int(value),
            AttrKind::BigInt(bytes) => ConstantKind::BigInt(bytes),
            AttrKind::String(bytes) => ConstantKind::String(bytes),
            AttrKind::Symbol(symbol) => ConstantKind::Global(symbol),
            AttrKind::Node(head, items) => {
                self.decode(head, items).unwrap_or(ConstantKind::Foreign)
            }
            _ => ConstantKind::Foreign,
        }
    }

    fn decode(self, head: Name, items: &'static [Attr]) -> Option<ConstantKind> {
        let word = |attr: Attr| Some(u128::from(attr.as_int()? as u64));
        Some(match (HEADS.get(head)?, items) {
            (Head::Null, []) => ConstantKind::Null,
            (Head::None, []) => ConstantKind::None,
            (Head::Undef, []) => ConstantKind::Undef,
            (Head::Poison, []) => ConstantKind::Poison,
            (Head::Zero, []) => ConstantKind::Zero,
            (Head::Float, &[low]) => ConstantKind::Float(word(low)?),
            (Head::Float, &[low, high]) => ConstantKind::Float(word(low)? | word(high)? << 64),
            (Head::Splat, &[ty, content]) => ConstantKind::Splat(Self::from_pair(&[ty, content])),
            (Head::Aggregate, _) => ConstantKind::Aggregate(Constants::new(items)?),
            (Head::PtrAuth, _) => ConstantKind::PtrAuth(Constants::new(items)?),
            (Head::BlockAddress, &[function, block]) => {
                let label = match block.kind() {
                    AttrKind::Int(number) => Label::Number(number.try_into().ok()?),
                    _ => Label::Text(block.as_bytes()?),
                };
                ConstantKind::BlockAddress(function.as_symbol()?, label)
            }
            (Head::DsoLocalEquivalent, &[f]) => ConstantKind::DsoLocalEquivalent(f.as_symbol()?),
            (Head::NoCfi, &[function]) => ConstantKind::NoCfi(function.as_symbol()?),
            (Head::Expression, [opcode, details, operands @ ..]) => {
                ConstantKind::Expression(Expression {
                    opcode: Opcode::from_name(opcode.as_name()?)?,
                    flags: Flags::from_fields(details.fields()),
                    element_type: details.field(&crate::keys::ELEMENT_TYPE).map(types::expect),
                    in_range: details
                        .field(name!("inrange"))
                        .and_then(|r| r.items().try_into().ok()),
                    operands: Constants::new(operands)?,
                })
            }
            (Head::InlineAsm, &[text, constraints, side_effect, align_stack, intel, unwind]) => {
                ConstantKind::InlineAsm(InlineAsm {
                    text: text.as_name()?,
                    constraints: constraints.as_name()?,
                    side_effect: side_effect.as_bool()?,
                    align_stack: align_stack.as_bool()?,
                    intel_dialect: intel.as_bool()?,
                    unwind: unwind.as_bool()?,
                })
            }
            (Head::Metadata, &[metadata]) => ConstantKind::Metadata(Metadata::of(metadata)),
            _ => return None,
        })
    }
}
