//! Poison-generating and fast-math flags. On an op, each is a unit attribute.

use std::ops::BitOr;

use phiral_sdk::{Attr, Field, Name, NameMap, StaticName};

use crate::Opcode;

/// A set of an instruction's flags. `inbounds` contains `nusw`, so remove flags with
/// [`without`](Self::without).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Flags(u16);

macro_rules! flags {
    ($($flag:ident $keyword:literal = $bits:expr;)*) => {
        bitflags::bitflags! {
            impl Flags: u16 {
                $(#[doc = concat!("`", $keyword, "`.")] const $flag = $bits;)*
            }
        }

        impl Flags {
            /// Each flag with its keyword, in the order that LLVM prints them.
            pub(crate) const KEYWORDS: &[(&str, Self)] = &[$(($keyword, Self::$flag)),*];
        }

        static NAMES: [StaticName; Flags::KEYWORDS.len()] = [$(StaticName::new($keyword)),*];
    };
}

flags! {
    REASSOC "reassoc" = 1;
    NNAN "nnan" = 1 << 1;
    NINF "ninf" = 1 << 2;
    NSZ "nsz" = 1 << 3;
    ARCP "arcp" = 1 << 4;
    CONTRACT "contract" = 1 << 5;
    AFN "afn" = 1 << 6;
    INBOUNDS "inbounds" = 1 << 7 | 1 << 8;
    NUSW "nusw" = 1 << 8;
    NUW "nuw" = 1 << 9;
    NSW "nsw" = 1 << 10;
    EXACT "exact" = 1 << 11;
    DISJOINT "disjoint" = 1 << 12;
    NNEG "nneg" = 1 << 13;
    SAMESIGN "samesign" = 1 << 14;
}

static BY_NAME: NameMap<Flags> = NameMap::new(Flags::KEYWORDS);

impl Flags {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// `fast`, which is all seven fast-math flags and has no attribute of its own.
    pub const FAST: Self = Self(0x7f);

    /// The flag that the attribute `name` sets.
    #[inline]
    pub(crate) fn of_attribute(name: Name) -> Option<Self> {
        BY_NAME.get(name)
    }

    /// The flags among an op's attributes.
    #[inline]
    pub fn from_fields(fields: &[Field]) -> Self {
        fields
            .iter()
            .filter_map(|field| Self::of_attribute(field.name))
            .fold(Self::NONE, Self::bitor)
    }

    /// The flags that `opcode` may have. Fast-math flags also need a floating-point type.
    pub fn allowed_on(opcode: Opcode) -> Self {
        use Opcode::*;
        match opcode {
            Add | Sub | Mul | Shl | Trunc => Self::NUW | Self::NSW,
            UDiv | SDiv | LShr | AShr => Self::EXACT,
            Or => Self::DISJOINT,
            ZExt | UIToFP => Self::NNEG,
            ICmp => Self::SAMESIGN,
            GetElementPtr => Self::INBOUNDS | Self::NUW,
            FAdd | FSub | FMul | FDiv | FRem | FNeg | FPTrunc | FPExt | FCmp => Self::FAST,
            Phi | Select | Call => Self::FAST,
            _ => Self::NONE,
        }
    }

    /// The set without `unwanted`. To drop `nusw` is to drop `inbounds`, and the other way round.
    #[must_use]
    pub const fn without(self, unwanted: Self) -> Self {
        let implying = if unwanted.contains(Self::NUSW) { Self::INBOUNDS.0 } else { 0 };
        Self(self.0 & !(unwanted.0 | implying))
    }

    /// The attributes that set these flags, in LLVM's order. `inbounds` stands without `nusw`.
    #[inline]
    pub fn fields(self) -> impl Iterator<Item = Field> {
        self.written().map(|index| Field::new(&NAMES[index], cached!(Attr, Attr::unit())))
    }

    /// The keywords of those attributes.
    #[inline]
    pub(crate) fn keywords(self) -> impl Iterator<Item = &'static str> {
        self.written().map(|index| Self::KEYWORDS[index].0)
    }

    /// Positions in `KEYWORDS`, which are those of each flag's own bit.
    #[inline]
    fn written(self) -> impl Iterator<Item = usize> {
        let bits = if self.contains(Self::INBOUNDS) { self.0 & !Self::NUSW.0 } else { self.0 };
        let nonzero = |bits: u16| (bits != 0).then_some(bits);
        std::iter::successors(nonzero(bits), move |bits| nonzero(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::Flags;

    #[test]
    fn each_flag_is_written_as_its_own_keyword() {
        for &(keyword, flag) in Flags::KEYWORDS {
            assert!(flag.keywords().eq([keyword]));
        }
    }
}
