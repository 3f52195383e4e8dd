//! Traits: what generic code may assume of an op without knowing its name.

use std::fmt;

// A trait stands before those that it implies, which `Display` then leaves out.
bitflags::bitflags! {
    /// A set of facts about an op.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    #[repr(transparent)]
    pub struct Traits: u64 {
        /// Function passes run on it, if its first region has blocks.
        const FUNCTION = 1 << 7 | 1 << 6;
        /// Ends its block. The blocks it refers to are the block's successors.
        const TERMINATOR = 1;
        /// Stands at the top of its block; operand `i` arrives from block reference `i`.
        const PHI = 1 << 1;
        /// Pure, and safe to run where it did not run before: it cannot trap.
        const SPECULATABLE = 1 << 4 | 1 << 3 | 1 << 2;
        /// Removable, and its results depend on its operands and attributes alone.
        const PURE = 1 << 3 | 1 << 2;
        /// May be erased when no result is used.
        const REMOVABLE = 1 << 2;
        /// Its two operands may be swapped.
        const COMMUTATIVE = 1 << 5;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 6;
        /// Holds functions and other symbols, as a module does.
        const SYMBOL_TABLE = 1 << 8;
        /// In its regions a use need not follow its definition.
        const GRAPH_REGIONS = 1 << 9;
        /// The blocks of its regions need no terminator.
        const NO_TERMINATOR = 1 << 10;
        /// Only describes values to a debugger: its uses keep nothing alive and need no dominance.
        const DEBUG = 1 << 11;
        /// Its traits depend on the instance, so the dialect's `traits` hook adds to them.
        const DYNAMIC = 1 << 12;
        /// Records the order of a use list, so it is erased before any pass runs.
        const USE_ORDER = 1 << 13;
        /// The symbol it defines may be defined again; the last definition counts.
        const REDEFINABLE = 1 << 14;
        /// A function that passes skip, such as LLVM's `optnone`.
        const NO_OPTIMIZE = 1 << 15;
        /// No loaded dialect knows it.
        const UNREGISTERED = 1 << 16;
        /// Belongs to one file format's framing, such as an MLIR alias. Other formats never see it.
        const FRAMING = 1 << 17;
        /// A terminator whose operands are all of its successors' arguments, in order, after any
        /// operands of its own.
        const FORWARDS_OPERANDS = 1 << 18;
        /// Its dialect's rules for it read only the op, its values' types, the arguments of its blocks,
        /// the module, and which op holds it. After a function pass, the dialect checks it again only
        /// if one of those changed.
        const SELF_CONTAINED = 1 << 19;
        /// It has no effect but those of the ops in its regions, and it ends if they do.
        const RECURSIVE_EFFECTS = 1 << 20;
        /// Some of its operands need not dominate it, so its dialect checks that the others do.
        const OWN_DOMINANCE = 1 << 21;
    }
}

impl Traits {
    /// Nothing is known.
    pub const NONE: Self = Self::empty();

    /// Both sets together.
    #[must_use]
    #[inline]
    pub const fn with(self, more: Self) -> Self {
        self.union(more)
    }
}

/// The names of the traits, without those that another implies.
impl fmt::Display for Traits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
        f.write_str(&names.collect::<Vec<_>>().join(", "))
    }
}
