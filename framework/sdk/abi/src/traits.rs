//! Traits: what generic code may assume of an op without knowing its name.

use std::fmt;
use std::ops::BitOr;

/// A set of facts about an op.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[repr(transparent)]
pub struct Traits(u64);

impl Traits {
    /// Nothing is known.
    pub const NONE: Self = Self(0);
    /// Ends its block. The blocks it refers to are the block's successors.
    pub const TERMINATOR: Self = Self(1);
    /// Stands at the top of its block; operand `i` arrives from block reference `i`.
    pub const PHI: Self = Self(1 << 1);
    /// May be erased when no result is used.
    pub const REMOVABLE: Self = Self(1 << 2);
    /// Removable, and its results depend on its operands and attributes alone.
    pub const PURE: Self = Self(1 << 3).with(Self::REMOVABLE);
    /// Pure, and safe to run where it did not run before: it cannot trap.
    pub const SPECULATABLE: Self = Self(1 << 4).with(Self::PURE);
    /// Its two operands may be swapped.
    pub const COMMUTATIVE: Self = Self(1 << 5);
    /// Its regions use no value from outside.
    pub const ISOLATED: Self = Self(1 << 6);
    /// Function passes run on it, if its first region has blocks.
    pub const FUNCTION: Self = Self(1 << 7).with(Self::ISOLATED);
    /// Holds functions and other symbols, as a module does.
    pub const SYMBOL_TABLE: Self = Self(1 << 8);
    /// In its regions a use need not follow its definition.
    pub const GRAPH_REGIONS: Self = Self(1 << 9);
    /// The blocks of its regions need no terminator.
    pub const NO_TERMINATOR: Self = Self(1 << 10);
    /// Only describes values to a debugger: its uses keep nothing alive and need no dominance.
    pub const DEBUG: Self = Self(1 << 11);
    /// Its traits depend on the instance, so the dialect's `traits` hook adds to them.
    pub const DYNAMIC: Self = Self(1 << 12);
    /// Records the order of a use list, so it is erased before any pass runs.
    pub const USE_ORDER: Self = Self(1 << 13);
    /// The symbol it defines may be defined again; the last definition counts.
    pub const REDEFINABLE: Self = Self(1 << 14);
    /// A function that passes skip, such as LLVM's `optnone`.
    pub const NO_OPTIMIZE: Self = Self(1 << 15);
    /// No loaded dialect knows it.
    pub const UNREGISTERED: Self = Self(1 << 16);
    /// Belongs to one file format's framing, such as an MLIR alias. Other formats never see it.
    pub const FRAMING: Self = Self(1 << 17);
    /// A terminator whose operands are all of its successors' arguments, in order, after any
    /// operands of its own.
    pub const FORWARDS_OPERANDS: Self = Self(1 << 18);
    /// Its dialect's rules for it read only the op, its values' types, the module, and which op
    /// holds it. After a function pass, the dialect checks it again only if one of those changed.
    pub const SELF_CONTAINED: Self = Self(1 << 19);

    /// Each trait with its name, before those that it implies.
    #[doc(hidden)]
    pub const NAMED: &[(Self, &str)] = &[
        (Self::FUNCTION, "function"),
        (Self::TERMINATOR, "terminator"),
        (Self::PHI, "phi"),
        (Self::SPECULATABLE, "speculatable"),
        (Self::PURE, "pure"),
        (Self::REMOVABLE, "removable"),
        (Self::COMMUTATIVE, "commutative"),
        (Self::ISOLATED, "isolated"),
        (Self::SYMBOL_TABLE, "symbol table"),
        (Self::GRAPH_REGIONS, "graph regions"),
        (Self::NO_TERMINATOR, "no terminator"),
        (Self::DEBUG, "debug"),
        (Self::DYNAMIC, "dynamic"),
        (Self::USE_ORDER, "use order"),
        (Self::REDEFINABLE, "redefinable"),
        (Self::NO_OPTIMIZE, "no optimize"),
        (Self::UNREGISTERED, "unregistered"),
        (Self::FRAMING, "framing"),
        (Self::FORWARDS_OPERANDS, "forwards operands"),
        (Self::SELF_CONTAINED, "self contained"),
    ];

    /// The form that the C interface uses.
    #[doc(hidden)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Both sets together.
    #[must_use]
    #[inline]
    pub const fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    /// Whether all of `wanted` hold.
    #[inline]
    pub const fn contains(self, wanted: Self) -> bool {
        self.0 & wanted.0 == wanted.0
    }
}

impl BitOr for Traits {
    type Output = Self;

    #[inline]
    fn bitor(self, more: Self) -> Self {
        self.with(more)
    }
}

/// The names of the traits, without those that another implies.
impl fmt::Display for Traits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = Self::NONE;
        for (traits, name) in Self::NAMED.iter().copied() {
            if self.contains(traits) && !shown.contains(traits) {
                write!(f, "{}{name}", if shown == Self::NONE { "" } else { ", " })?;
                shown = shown | traits;
            }
        }
        Ok(())
    }
}
