//! Types: constructors, and the view [`TypeKind`].
//!
//! Integers are the shared [`Type::int`]. A named struct stays a reference to its symbol, which
//! [`TypeExt::resolved`] follows. There is one pointer type for each address space.

mod spelling;

use std::cell::Cell;
use std::fmt;
use std::hash::BuildHasher;

use phiral_sdk::{Attr, Ir, Name, NameMap, Symbol, Type, name};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use self::spelling::Spelled;
pub use self::spelling::mangle;
use crate::symbols;

/// A floating-point format.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

impl FloatKind {
    /// All formats.
    pub const ALL: [Self; 7] = {
        use FloatKind::*;
        [Half, BFloat, Float, Double, X86Fp80, Fp128, PpcFp128]
    };

    /// Its size.
    pub const fn bits(self) -> u32 {
        [16, 16, 32, 64, 80, 128, 128][self as usize]
    }

    /// LLVM's name for it.
    pub const fn keyword(self) -> &'static str {
        ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"][self as usize]
    }
}

/// The fields of a struct, or the parameters of a function.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Types(&'static [Attr]);

/// Only the generic form can put something else where a type belongs, and the verifier refuses
/// the type that stands in for it.
#[inline]
pub(crate) fn expect(attr: Attr) -> Type {
    attr.as_type().unwrap_or_else(|| Type::new("ll.malformed", &[]))
}

impl Types {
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
    pub fn get(self, index: usize) -> Option<Type> {
        self.0.get(index).map(|&attr| expect(attr))
    }

    /// Each, in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone {
        self.0.iter().map(|&attr| expect(attr))
    }
}

/// The parts of a function type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Signature {
    /// What it returns, perhaps `void`.
    pub result: Type,
    /// Its fixed parameters.
    pub params: Types,
    /// Whether `...` follows them.
    pub variadic: bool,
}

/// What a [`Type`] is to LLVM.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TypeKind {
    Void,
    /// An integer of this width.
    Int(u32),
    Float(FloatKind),
    /// A pointer into this address space.
    Pointer(u32),
    Vector {
        lanes: u32,
        element: Type,
        scalable: bool,
    },
    Array {
        length: u64,
        element: Type,
    },
    /// A literal struct, or the body of a named one.
    Struct {
        fields: Types,
        packed: bool,
    },
    /// `%T`.
    Named(Symbol),
    Function(Signature),
    Label,
    Metadata,
    Token,
    X86Amx,
    /// `target("name", types, integers)`.
    Target {
        name: Name,
        types: Types,
        integers: &'static [Attr],
    },
    /// Not a type of LLVM's.
    Foreign,
}

#[derive(Clone, Copy)]
enum Head {
    Plain(TypeKind),
    Int,
    Pointer,
    Vector { scalable: bool },
    Array,
    Struct { packed: bool },
    Named,
    Function { variadic: bool },
    Target,
}

static HEADS: NameMap<&Head> = NameMap::new(&[
    ("builtin.int", &Head::Int),
    ("ll.ptr", &Head::Pointer),
    ("ll.vector", &Head::Vector { scalable: false }),
    ("ll.scalable_vector", &Head::Vector { scalable: true }),
    ("ll.array", &Head::Array),
    ("ll.struct", &Head::Struct { packed: false }),
    ("ll.packed_struct", &Head::Struct { packed: true }),
    ("ll.named", &Head::Named),
    ("ll.function", &Head::Function { variadic: false }),
    ("ll.variadic_function", &Head::Function { variadic: true }),
    ("ll.target", &Head::Target),
    ("ll.void", &Head::Plain(TypeKind::Void)),
    ("ll.label", &Head::Plain(TypeKind::Label)),
    ("ll.metadata", &Head::Plain(TypeKind::Metadata)),
    ("ll.token", &Head::Plain(TypeKind::Token)),
    ("ll.x86_amx", &Head::Plain(TypeKind::X86Amx)),
    ("ll.half", &Head::Plain(TypeKind::Float(FloatKind::Half))),
    ("ll.bfloat", &Head::Plain(TypeKind::Float(FloatKind::BFloat))),
    ("ll.float", &Head::Plain(TypeKind::Float(FloatKind::Float))),
    ("ll.double", &Head::Plain(TypeKind::Float(FloatKind::Double))),
    ("ll.x86_fp80", &Head::Plain(TypeKind::Float(FloatKind::X86Fp80))),
    ("ll.fp128", &Head::Plain(TypeKind::Float(FloatKind::Fp128))),
    ("ll.ppc_fp128", &Head::Plain(TypeKind::Float(FloatKind::PpcFp128))),
]);

#[inline(never)]
fn decode(ty: Type) -> Option<TypeKind> {
    let small = |attr: Attr| u32::try_from(attr.as_int()?).ok();
    Some(match (*HEADS.get(ty.head())?, ty.params()) {
        (Head::Int, &[width]) => TypeKind::Int(small(width)?),
        (Head::Pointer, []) => TypeKind::Pointer(0),
        (Head::Pointer, &[space]) => TypeKind::Pointer(small(space).filter(|&space| space != 0)?),
        (Head::Plain(kind), []) => kind,
        (Head::Vector { scalable }, &[lanes, element]) => {
            TypeKind::Vector { lanes: small(lanes)?, element: element.as_type()?, scalable }
        }
        (Head::Array, &[length, element]) => {
            TypeKind::Array { length: length.as_int()? as u64, element: element.as_type()? }
        }
        (Head::Struct { packed }, fields) => TypeKind::Struct { fields: Types(fields), packed },
        (Head::Named, &[symbol]) => TypeKind::Named(symbol.as_symbol()?),
        (Head::Function { variadic }, [result, params @ ..]) => {
            let (result, params) = (result.as_type()?, Types(params));
            TypeKind::Function(Signature { result, params, variadic })
        }
        (Head::Target, [name, params @ ..]) => {
            let count = params.iter().take_while(|param| param.as_type().is_some()).count();
            let (types, integers) = params.split_at(count);
            TypeKind::Target { name: name.as_name()?, types: Types(types), integers }
        }
        _ => return None,
    })
}

/// Decoding asks the host several times, and a few types make up nearly all of a module.
#[inline]
fn recent_kind(ty: Type) -> TypeKind {
    const SLOTS: usize = 256;
    type Slot = Cell<(Option<Type>, TypeKind)>;
    thread_local! {
        static RECENT: [Slot; SLOTS] =
            const { [const { Cell::new((None, TypeKind::Foreign)) }; SLOTS] };
    }
    let index = FxBuildHasher.hash_one(ty) as usize % SLOTS;
    let (known, kind) = RECENT.with(|recent| recent[index].get());
    if known == Some(ty) {
        return kind;
    }
    let kind = decode(ty).unwrap_or(TypeKind::Foreign);
    RECENT.with(|recent| recent[index].set((Some(ty), kind)));
    kind
}

/// Questions about a [`Type`].
pub trait TypeExt: Copy + Into<Type> {
    /// What it is.
    #[inline]
    fn kind(self) -> TypeKind {
        recent_kind(self.into())
    }

    /// What it is, with a named struct replaced by its body. An opaque one stays `Named`.
    #[inline]
    fn resolved(self, ir: &Ir) -> TypeKind {
        let kind = self.kind();
        let TypeKind::Named(symbol) = kind else { return kind };
        symbols::value(ir, symbol).and_then(Attr::as_type).map_or(kind, TypeExt::kind)
    }

    /// The type of member `index` of a struct or an array, if it has that member.
    fn member(self, ir: &Ir, index: u64) -> Option<Type> {
        match self.resolved(ir) {
            TypeKind::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?),
            TypeKind::Array { length, element } if index < length => Some(element),
            _ => None,
        }
    }

    /// Whether it is `void`.
    #[inline]
    fn is_void(self) -> bool {
        self.into() == void()
    }

    /// Whether it is a scalar integer.
    #[inline]
    fn is_int(self) -> bool {
        matches!(self.kind(), TypeKind::Int(_))
    }

    /// Whether it is a scalar float.
    #[inline]
    fn is_float(self) -> bool {
        matches!(self.kind(), TypeKind::Float(_))
    }

    /// Whether it is a scalar pointer.
    #[inline]
    fn is_pointer(self) -> bool {
        matches!(self.kind(), TypeKind::Pointer(_))
    }

    /// Whether it is a vector, fixed or scalable.
    #[inline]
    fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector { .. })
    }

    /// The length, if it is a fixed vector.
    #[inline]
    fn lanes(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Vector { lanes, scalable: false, .. } => Some(lanes),
            _ => None,
        }
    }

    /// A vector's element type; any other type itself.
    #[inline]
    fn scalar(self) -> Type {
        if let TypeKind::Vector { element, .. } = self.kind() { element } else { self.into() }
    }

    /// `scalar`, or if this is a vector, one of the same shape that holds `scalar`.
    fn with_scalar(self, scalar: Type) -> Type {
        match self.kind() {
            TypeKind::Vector { element, .. } if element == scalar => self.into(),
            TypeKind::Vector { lanes, scalable: false, .. } => vector(lanes, scalar),
            TypeKind::Vector { lanes, .. } => scalable_vector(lanes, scalar),
            _ => scalar,
        }
    }

    /// The address space of a pointer, or of a vector of them.
    #[inline]
    fn address_space(self) -> Option<u32> {
        if let TypeKind::Pointer(space) = self.scalar().kind() { Some(space) } else { None }
    }

    /// The width of an integer or a float, or of each lane of a vector of them.
    #[inline]
    fn scalar_bits(self) -> Option<u32> {
        match self.scalar().kind() {
            TypeKind::Int(width) => Some(width),
            TypeKind::Float(format) => Some(format.bits()),
            _ => None,
        }
    }

    /// Its parts, if it is a function type.
    #[inline]
    fn signature(self) -> Option<Signature> {
        if let TypeKind::Function(signature) = self.kind() { Some(signature) } else { None }
    }

    /// The type as LLVM writes it, for a message.
    fn display(self) -> impl fmt::Display {
        Spelled(self.into())
    }
}

impl TypeExt for Type {}

macro_rules! plain_types {
    ($($function:ident = $make:expr;)*) => {$(
        #[doc = concat!("`", stringify!($function), "`.")]
        #[inline]
        pub fn $function() -> Type {
            cached!(Type, $make)
        }
    )*};
}

plain_types! {
    void = Type::new("ll.void", &[]);
    ptr = Type::new("ll.ptr", &[]);
    label = Type::new("ll.label", &[]);
    metadata = Type::new("ll.metadata", &[]);
    token = Type::new("ll.token", &[]);
    x86_amx = Type::new("ll.x86_amx", &[]);
    i1 = Type::int(1);
    i8 = Type::int(8);
    i16 = Type::int(16);
    i32 = Type::int(32);
    i64 = Type::int(64);
}

/// The same as [`Type::int`], but quicker for the usual widths.
#[inline]
pub fn int(width: u32) -> Type {
    match width {
        1 => i1(),
        8 => i8(),
        16 => i16(),
        32 => i32(),
        64 => i64(),
        _ => Type::int(width),
    }
}

/// A floating-point type.
#[inline]
pub fn float(format: FloatKind) -> Type {
    let make = |format: FloatKind| Type::new(Name::new(format!("ll.{}", format.keyword())), &[]);
    cached!([Type; 7], FloatKind::ALL.map(make))[format as usize]
}

/// `ptr addrspace(space)`.
#[inline]
pub fn ptr_in(space: u32) -> Type {
    if space == 0 { ptr() } else { Type::new(name!("ll.ptr"), &[Attr::int(space.into())]) }
}

/// `<lanes x element>`.
pub fn vector(lanes: u32, element: Type) -> Type {
    Type::new(name!("ll.vector"), &[Attr::int(lanes.into()), element.into()])
}

/// `<vscale x lanes x element>`.
pub fn scalable_vector(lanes: u32, element: Type) -> Type {
    Type::new(name!("ll.scalable_vector"), &[Attr::int(lanes.into()), element.into()])
}

/// `[length x element]`.
pub fn array(length: u64, element: Type) -> Type {
    Type::new(name!("ll.array"), &[Attr::int(length as i64), element.into()])
}

fn attrs(first: Option<Attr>, rest: &[Type]) -> SmallVec<[Attr; 16]> {
    first.into_iter().chain(rest.iter().map(|ty| ty.as_attr())).collect()
}

/// `{ fields }`, or packed `<{ fields }>`.
pub fn structure(fields: &[Type], packed: bool) -> Type {
    let head = if packed { name!("ll.packed_struct") } else { name!("ll.struct") };
    Type::new(head, &attrs(None, fields))
}

/// The struct that `symbol`, of the [`type_space`](symbols::type_space), names.
pub fn named(symbol: Symbol) -> Type {
    Type::new(name!("ll.named"), &[symbol.into()])
}

/// `result (params)`, or variadic `result (params, ...)`.
pub fn function(result: Type, params: &[Type], variadic: bool) -> Type {
    let head = if variadic { name!("ll.variadic_function") } else { name!("ll.function") };
    Type::new(head, &attrs(Some(result.into()), params))
}

/// `target("name", types, integers)`.
pub fn target(name: Name, types: &[Type], integers: &[u32]) -> Type {
    let mut params = attrs(Some(name.into()), types);
    params.extend(integers.iter().map(|&integer| Attr::int(integer.into())));
    Type::new(name!("ll.target"), &params)
}
