//! Handles: dense indices into one function's storage. They mean nothing in another `Ir`.

use std::fmt;
use std::ops::Range;

/// A dense index, fit to key a `HandleMap` or a `HandleSet`.
pub trait Handle: Copy {
    /// The position in a side table. Handles are never reused within one function.
    fn index(self) -> usize;
}

/// Gives a type around a `u32` its form in the C interface.
macro_rules! raw_form {
    ($name:ident) => {
        impl $name {
            /// What the C interface uses for "none".
            #[doc(hidden)]
            pub const NONE: Self = Self(0);

            #[doc(hidden)]
            #[inline]
            pub const fn from_raw(raw: u32) -> Self {
                Self(raw)
            }

            #[doc(hidden)]
            #[inline]
            pub const fn raw(self) -> u32 {
                self.0
            }

            #[doc(hidden)]
            #[inline]
            pub fn some(self) -> Option<Self> {
                (self.0 != 0).then_some(self)
            }
        }
    };
}
pub(crate) use raw_form;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(u32);

        raw_form!($name);

        impl Handle for $name {
            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}#{}", stringify!($name), self.0)
            }
        }
    )*};
}

handles! {
    /// An operation: it holds operands, results, attributes, block references and regions.
    Op;
    /// An op's result, a block's argument or a pooled constant.
    Value;
    /// A list of ops, with arguments.
    Block;
    /// A list of blocks, owned by an op.
    Region;
}

/// One place that reads a value, or that refers to a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(C)]
pub struct Use {
    /// The reader.
    pub op: Op,
    /// Which of its operands, or of its block references.
    pub index: u32,
}

/// A range of bytes, counted from the start of the entity that was parsed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[repr(C)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}
