//! Reading integers, lanes and members out of constants.

use num_bigint::BigInt;
use phiral_sdk::{Ir, Symbol};

use super::{Constant, ConstantKind, build};
use crate::{TypeExt, TypeKind, types};

impl Constant {
    /// The most lanes that [`lanes`](Self::lanes) spells out.
    pub const MOST_LANES: u32 = 1 << 16;

    /// Whether it is `poison` as a whole.
    #[inline]
    pub fn is_poison(self) -> bool {
        self.content == build::poison()
    }

    /// Whether it is `undef` as a whole.
    #[inline]
    pub fn is_undef(self) -> bool {
        self.content == build::undef()
    }

    /// Whether it is `undef` or `poison` as a whole.
    #[inline]
    pub fn is_undef_or_poison(self) -> bool {
        self.is_poison() || self.is_undef()
    }

    /// Whether it is the [`zero`](Self::zero) of its type.
    #[inline]
    pub fn is_zero(self) -> bool {
        match self.kind() {
            ConstantKind::Int(0) => self.ty.is_int(),
            ConstantKind::Float(0) => self.ty.is_float(),
            ConstantKind::Null => self.ty.is_pointer(),
            kind => matches!(kind, ConstantKind::Zero | ConstantKind::None),
        }
    }

    /// The signed value of a scalar integer, if it fits. `i1 true` is -1.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        self.content.as_int()
    }

    /// The unsigned value of a scalar integer, if it fits.
    #[inline]
    pub fn as_u64(self) -> Option<u64> {
        self.as_u128()?.try_into().ok()
    }

    /// The signed value of a scalar integer, if it fits.
    pub fn as_i128(self) -> Option<i128> {
        self.as_i64().map(i128::from).or_else(|| self.as_big_int()?.try_into().ok())
    }

    /// The unsigned value of a scalar integer, if it fits.
    pub fn as_u128(self) -> Option<u128> {
        match 128_u32.checked_sub(self.ty.int_width()?) {
            Some(spare) => Some(self.as_i128()? as u128 & u128::MAX.checked_shr(spare)?),
            None => self.as_big_int()?.try_into().ok(),
        }
    }

    /// The signed value of a scalar integer.
    pub fn as_big_int(self) -> Option<BigInt> {
        match self.kind() {
            ConstantKind::Int(value) => Some(value.into()),
            ConstantKind::BigInt(bytes) => Some(BigInt::from_signed_bytes_le(bytes)),
            _ => None,
        }
    }

    /// The symbol, if it is the address of one.
    #[inline]
    pub fn as_global(self) -> Option<Symbol> {
        self.content.as_symbol()
    }

    /// What is in every lane of a vector. A scalar is its own.
    pub fn uniform(self) -> Option<Self> {
        let ty = self.ty.scalar();
        if ty == self.ty {
            return Some(self);
        }
        match self.kind() {
            ConstantKind::Splat(lane) => Some(lane),
            ConstantKind::Zero => Some(Self::zero(ty)),
            ConstantKind::Undef | ConstantKind::Poison => Some(Self { ty, ..self }),
            _ => None,
        }
    }

    /// One lane of a vector; none if it is an expression, or may have no such lane.
    pub fn lane(self, index: u32) -> Option<Self> {
        let TypeKind::Vector { lanes, .. } = self.ty.kind() else { return None };
        match self.kind() {
            ConstantKind::Aggregate(members) => members.get(index as usize),
            _ => self.uniform().filter(|_| index < lanes),
        }
    }

    /// All lanes of a fixed vector; none if it is an expression, or has more than
    /// [`MOST_LANES`](Self::MOST_LANES).
    pub fn lanes(self) -> Option<Vec<Self>> {
        let count = self.ty.lanes().filter(|&count| count <= Self::MOST_LANES)?;
        match self.kind() {
            ConstantKind::Aggregate(members) => Some(members.iter().collect()),
            _ => Some(vec![self.uniform()?; count as usize]),
        }
    }

    /// One member of a struct or an array.
    pub fn member(self, ir: &Ir, index: u64) -> Option<Self> {
        let ty = self.ty.member(ir, index)?;
        match self.kind() {
            ConstantKind::Aggregate(members) => members.get(index.try_into().ok()?),
            ConstantKind::String(bytes) => {
                Some(Self::int(types::i8(), *bytes.get(usize::try_from(index).ok()?)?))
            }
            ConstantKind::Zero => Some(Self::zero(ty)),
            ConstantKind::Undef | ConstantKind::Poison => Some(Self { ty, ..self }),
            _ => None,
        }
    }
}
