//! Making constants in their canonical form. A constant that does not fit its type is kept as it
//! is given, for the verifier to refuse.

use num_bigint::BigInt;
use phiral_sdk::{Attr, Field, Label, Name, Symbol, Type, name};
use smallvec::SmallVec;

use super::{Constant, ConstantKind, InlineAsm};
use crate::{Flags, Opcode, TypeExt, TypeKind, keys, types};

pub(super) fn poison() -> Attr {
    cached!(Attr, Attr::node("ll.poison", &[]))
}

pub(super) fn undef() -> Attr {
    cached!(Attr, Attr::node("ll.undef", &[]))
}

impl Constant {
    fn node(ty: Type, head: Name, first: &[Attr], members: &[Self]) -> Self {
        let mut items = SmallVec::<[Attr; 16]>::with_capacity(first.len() + 2 * members.len());
        items.extend_from_slice(first);
        items.extend(members.iter().flat_map(|member| [member.ty.into(), member.content]));
        Self { ty, content: Attr::node(head, &items) }
    }

    /// `content` as a `ty`, or in each lane if that is a vector.
    #[inline]
    fn in_each_lane(ty: Type, content: Attr) -> Self {
        let scalar = Self { ty: ty.scalar(), content };
        if scalar.ty == ty { scalar } else { Self::splat(ty, scalar) }
    }

    /// `value` wrapped to the width of `ty`: an integer type, or a vector that gets it in each
    /// lane.
    #[inline]
    pub fn int(ty: Type, value: impl Into<i128>) -> Self {
        let spare = 128_u32.saturating_sub(ty.scalar().int_width().unwrap_or(128).max(1));
        let value = value.into() << spare >> spare;
        let wide = |_| Attr::big_int(&value.to_le_bytes());
        Self::in_each_lane(ty, i64::try_from(value).map_or_else(wide, Attr::int))
    }

    /// As [`int`](Self::int), for a value of any size.
    pub fn big_int(ty: Type, value: &BigInt) -> Self {
        let width = ty.scalar().int_width().map_or(u64::MAX, |width| width.max(1).into());
        let bytes = if value.bits() < width {
            value.to_signed_bytes_le()
        } else {
            let half: BigInt = BigInt::from(1) << (width - 1);
            let mask: BigInt = (&half << 1_u8) - 1_u8;
            (((value + &half) & mask) - half).to_signed_bytes_le()
        };
        Self::in_each_lane(ty, Attr::big_int(&bytes))
    }

    /// `i1 true` or `i1 false`.
    pub fn bool(value: bool) -> Self {
        Self::int(types::i1(), value)
    }

    /// The float with these bits; in each lane, if `ty` is a vector.
    pub fn float(ty: Type, bits: u128) -> Self {
        let (low, high) = (Attr::int(bits as i64), (bits >> 64) as i64);
        let words: &[Attr] = if high == 0 { &[low] } else { &[low, Attr::int(high)] };
        Self::in_each_lane(ty, Attr::node(name!("ll.bits"), words))
    }

    /// The zero of any type: `0`, `0.0`, `null`, `none` or `zeroinitializer`.
    pub fn zero(ty: Type) -> Self {
        match ty.kind() {
            TypeKind::Int(_) => Self { ty, content: cached!(Attr, Attr::int(0)) },
            TypeKind::Float(_) => Self::float(ty, 0),
            TypeKind::Pointer(_) => Self::null(ty),
            TypeKind::Token => Self::none(ty),
            _ => Self { ty, content: cached!(Attr, Attr::node("ll.zero", &[])) },
        }
    }

    /// `null`, of a pointer type.
    #[inline]
    pub fn null(ty: Type) -> Self {
        Self { ty, content: cached!(Attr, Attr::node("ll.null", &[])) }
    }

    /// `none`, of the token type.
    pub fn none(ty: Type) -> Self {
        Self { ty, content: cached!(Attr, Attr::node("ll.none", &[])) }
    }

    /// `undef`.
    #[inline]
    pub fn undef(ty: Type) -> Self {
        Self { ty, content: undef() }
    }

    /// `poison`.
    #[inline]
    pub fn poison(ty: Type) -> Self {
        Self { ty, content: poison() }
    }

    /// The `ty` that is zero, undef or poison throughout, if `member` is one of those.
    fn filled_with(ty: Type, member: Self) -> Option<Self> {
        if member.is_undef_or_poison() {
            return Some(Self { ty, content: member.content });
        }
        member.is_zero().then(|| Self::zero(ty))
    }

    /// The vector of type `ty` with `lane` in each lane.
    pub fn splat(ty: Type, lane: Self) -> Self {
        let fits = ty.is_vector() && ty.scalar() == lane.ty;
        let filled = if fits { Self::filled_with(ty, lane) } else { None };
        filled.unwrap_or_else(|| Self::node(ty, name!("ll.splat"), &[], &[lane]))
    }

    /// The fixed vector of `lanes`. Panics if there are none.
    pub fn vector(lanes: &[Self]) -> Self {
        Self::aggregate(types::vector(lanes.len() as u32, lanes[0].ty), lanes)
    }

    /// The struct, array or vector of type `ty` that has `members`.
    ///
    /// The body of a named struct is not known here. One that is all zeros becomes
    /// `zeroinitializer` whatever its members' types.
    pub fn aggregate(ty: Type, members: &[Self]) -> Self {
        let kind = ty.kind();
        let all_are = |count: u64, element: Type| {
            count == members.len() as u64 && members.iter().all(|member| member.ty == element)
        };
        let fits = match kind {
            TypeKind::Vector { lanes, element, scalable: false } => all_are(lanes.into(), element),
            TypeKind::Array { length, element } => all_are(length, element),
            TypeKind::Struct { fields, .. } => fields.iter().eq(members.iter().map(|m| m.ty)),
            _ => matches!(kind, TypeKind::Named(_)),
        };
        let simple = if fits { Self::simple_aggregate(ty, members) } else { None };
        simple.unwrap_or_else(|| Self::node(ty, name!("ll.aggregate"), &[], members))
    }

    fn simple_aggregate(ty: Type, members: &[Self]) -> Option<Self> {
        if members.iter().all(|member| member.is_zero()) {
            return Some(Self::zero(ty));
        }
        let first = members[0];
        if members.iter().all(|member| member.content == first.content) {
            if ty.is_vector() {
                return Some(Self::splat(ty, first));
            } else if first.is_undef_or_poison() {
                return Self::filled_with(ty, first);
            }
        }
        if first.ty != types::i8() || !matches!(ty.kind(), TypeKind::Array { .. }) {
            return None;
        }
        let byte = |member: &Self| match member.kind() {
            ConstantKind::Int(value) => Some(value as u8),
            _ => None,
        };
        Some(Self::string(ty, &members.iter().map(byte).collect::<Option<Vec<u8>>>()?))
    }

    /// `c"bytes"`, of type `ty`.
    pub fn string(ty: Type, bytes: &[u8]) -> Self {
        if bytes.iter().all(|&byte| byte == 0)
            && ty == types::array(bytes.len() as u64, types::i8())
        {
            return Self::zero(ty);
        }
        Self { ty, content: Attr::string(bytes) }
    }

    /// The address of `symbol`, as the pointer type `ty`.
    #[inline]
    pub fn global(ty: Type, symbol: Symbol) -> Self {
        Self { ty, content: symbol.into() }
    }

    /// `blockaddress(function, block)`.
    pub fn block_address(ty: Type, function: Symbol, block: Label<'_>) -> Self {
        let block = match block {
            Label::Number(number) => Attr::int(number.into()),
            Label::Text(text) => Attr::string(text),
            Label::None => Attr::string(""),
        };
        Self::node(ty, name!("ll.blockaddress"), &[function.into(), block], &[])
    }

    /// `dso_local_equivalent function`.
    pub(crate) fn dso_local_equivalent(ty: Type, function: Symbol) -> Self {
        Self::node(ty, name!("ll.dso_local_equivalent"), &[function.into()], &[])
    }

    /// `no_cfi function`.
    pub(crate) fn no_cfi(ty: Type, function: Symbol) -> Self {
        Self::node(ty, name!("ll.no_cfi"), &[function.into()], &[])
    }

    /// `ptrauth (operands)`.
    pub(crate) fn ptr_auth(ty: Type, operands: &[Self]) -> Self {
        Self::node(ty, name!("ll.ptrauth"), &[], operands)
    }

    /// An expression of type `ty`, other than a `getelementptr`. It is not folded.
    pub fn expression(ty: Type, opcode: Opcode, flags: Flags, operands: &[Self]) -> Self {
        let details: SmallVec<[Field; 4]> = flags.fields().collect();
        Self::node(
            ty,
            name!("ll.expression"),
            &[opcode.name().into(), Attr::dict(&details)],
            operands,
        )
    }

    /// A `getelementptr` expression of type `ty`, whose operands are the base and the indices.
    pub fn gep(
        ty: Type,
        flags: Flags,
        in_range: Option<[Attr; 2]>,
        element_type: Type,
        operands: &[Self],
    ) -> Self {
        let mut details: SmallVec<[Field; 4]> = flags.fields().collect();
        details.extend(in_range.map(|range| Field::new(name!("inrange"), Attr::list(&range))));
        details.push(Field::new(&keys::ELEMENT_TYPE, element_type));
        let first = [Opcode::GetElementPtr.name().into(), Attr::dict(&details)];
        Self::node(ty, name!("ll.expression"), &first, operands)
    }

    /// Inline assembly, as a callee of the pointer type `ty`.
    pub(crate) fn inline_asm(ty: Type, asm: InlineAsm) -> Self {
        let marks = [asm.side_effect, asm.align_stack, asm.intel_dialect, asm.unwind];
        let [side_effect, align_stack, intel, unwind] = marks.map(Attr::bool);
        let items =
            [asm.text.into(), asm.constraints.into(), side_effect, align_stack, intel, unwind];
        Self::node(ty, name!("ll.asm"), &items, &[])
    }

    /// The operand of type `metadata` that holds the [`Metadata`](crate::Metadata) term.
    pub fn metadata(metadata: Attr) -> Self {
        Self::node(types::metadata(), name!("ll.metadata"), &[metadata], &[])
    }
}

impl From<Constant> for Attr {
    #[inline]
    fn from(constant: Constant) -> Self {
        constant.as_attr()
    }
}
