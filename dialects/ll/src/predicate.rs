//! What `icmp` and `fcmp` ask.

use std::cmp::Ordering;

use phiral_sdk::{Attr, NameMap, StaticName};

macro_rules! predicates {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $name {
            $(#[doc = concat!("`", $keyword, "`.")] $variant,)*
        }

        impl $name {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// LLVM's keyword.
            pub const fn keyword(self) -> &'static str {
                [$($keyword),*][self as usize]
            }

            /// The predicate that a `predicate` attribute holds.
            #[inline]
            pub fn from_attr(attr: Attr) -> Option<Self> {
                static BY_NAME: NameMap<$name> = NameMap::new(&[$(($keyword, $name::$variant)),*]);
                BY_NAME.get(attr.as_name()?)
            }
        }

        impl From<$name> for Attr {
            #[inline]
            fn from(predicate: $name) -> Self {
                static NAMES: [StaticName; $name::ALL.len()] = [$(StaticName::new($keyword)),*];
                NAMES[predicate as usize].get().into()
            }
        }
    };
}

predicates! {
    /// What an `icmp` asks.
    IntPredicate {
        Eq "eq" Ne "ne" Ugt "ugt" Uge "uge" Ult "ult" Ule "ule" Sgt "sgt" Sge "sge" Slt "slt" Sle "sle"
    }
}

predicates! {
    /// What an `fcmp` asks. In this order, the bits of the position say whether it holds of
    /// operands that are equal, greater, less and unordered.
    FloatPredicate {
        False "false" Oeq "oeq" Ogt "ogt" Oge "oge" Olt "olt" Ole "ole" One "one" Ord "ord"
        Uno "uno" Ueq "ueq" Ugt "ugt" Uge "uge" Ult "ult" Ule "ule" Une "une" True "true"
    }
}

impl IntPredicate {
    /// The one that holds exactly when this does not.
    #[must_use]
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The one that asks the same of swapped operands.
    #[must_use]
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The same question about signed operands.
    #[must_use]
    pub fn signed(self) -> Self {
        if self.is_unsigned() { Self::ALL[self as usize + 4] } else { self }
    }

    /// The same question about unsigned operands.
    #[must_use]
    pub fn unsigned(self) -> Self {
        if self.is_signed() { Self::ALL[self as usize - 4] } else { self }
    }

    /// Whether it is `eq` or `ne`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether it orders signed operands.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }

    /// Whether it orders unsigned operands.
    pub fn is_unsigned(self) -> bool {
        !self.is_signed() && !self.is_equality()
    }

    /// Whether it holds of operands that compare so, in its own signedness.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Ugt | Self::Sgt => order.is_gt(),
            Self::Uge | Self::Sge => order.is_ge(),
            Self::Ult | Self::Slt => order.is_lt(),
            Self::Ule | Self::Sle => order.is_le(),
        }
    }
}

impl FloatPredicate {
    /// The one that holds exactly when this does not.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 15]
    }

    /// The one that asks the same of swapped operands.
    #[must_use]
    pub fn swapped(self) -> Self {
        let bits = self as usize;
        Self::ALL[bits & 0b1001 | (bits & 0b10) << 1 | (bits & 0b100) >> 1]
    }

    /// Whether it holds of operands that compare so; none means unordered.
    pub fn holds(self, order: Option<Ordering>) -> bool {
        let bit = match order {
            Some(Ordering::Equal) => 1,
            Some(Ordering::Greater) => 2,
            Some(Ordering::Less) => 4,
            None => 8,
        };
        self as usize & bit != 0
    }
}
