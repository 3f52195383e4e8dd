//! The float types.

use phiral_abi::{NameMap, StaticName, Type};
use phiral_arithmetic::FloatFormat;

macro_rules! kinds {
    ($($kind:ident = $word:literal, $width:literal, $precision:literal;)*) => {
        /// The format of a float type.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[non_exhaustive]
        pub enum FloatKind {$(
            #[doc = concat!("`", $word, "`.")]
            $kind,
        )*}

        static KINDS: NameMap<FloatKind> =
            NameMap::new(&[$((concat!("builtin.", $word), FloatKind::$kind)),*]);
        static HEADS: [StaticName; FloatKind::ALL.len()] =
            [$(StaticName::new(concat!("builtin.", $word))),*];

        impl FloatKind {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The number of bits.
            pub const fn width(self) -> u32 {
                match self { $(Self::$kind => $width),* }
            }

            /// The number of significant bits, with the one that most formats leave out.
            pub const fn precision(self) -> u32 {
                match self { $(Self::$kind => $precision),* }
            }
        }
    };
}

kinds! {
    F4E2M1FN = "f4E2M1FN", 4, 2;
    F6E2M3FN = "f6E2M3FN", 6, 4;
    F6E3M2FN = "f6E3M2FN", 6, 3;
    F8E3M4 = "f8E3M4", 8, 5;
    F8E4M3 = "f8E4M3", 8, 4;
    F8E4M3B11FNUZ = "f8E4M3B11FNUZ", 8, 4;
    F8E4M3FN = "f8E4M3FN", 8, 4;
    F8E4M3FNUZ = "f8E4M3FNUZ", 8, 4;
    F8E5M2 = "f8E5M2", 8, 3;
    F8E5M2FNUZ = "f8E5M2FNUZ", 8, 3;
    F8E8M0FNU = "f8E8M0FNU", 8, 1;
    BF16 = "bf16", 16, 8;
    F16 = "f16", 16, 11;
    TF32 = "tf32", 19, 11;
    F32 = "f32", 32, 24;
    F64 = "f64", 64, 53;
    F80 = "f80", 80, 64;
    F128 = "f128", 128, 113;
}

impl FloatKind {
    /// The format of `ty`, if it is a float type.
    #[inline]
    pub fn of(ty: Type) -> Option<Self> {
        KINDS.get(ty.head())
    }

    /// The same format in the sdk's arithmetic, if that has it.
    pub fn format(self) -> Option<FloatFormat> {
        Some(match self {
            Self::BF16 => FloatFormat::BFloat,
            Self::F16 => FloatFormat::Half,
            Self::F32 => FloatFormat::Single,
            Self::F64 => FloatFormat::Double,
            Self::F80 => FloatFormat::X87,
            Self::F128 => FloatFormat::Quad,
            _ => return None,
        })
    }

    /// The type.
    pub fn ty(self) -> Type {
        Type::new(&HEADS[self as usize], &[])
    }
}
