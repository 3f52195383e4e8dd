//! Handles: dense indices into one function's storage. They mean nothing in another [`Ir`].
//!
//! [`Ir`]: crate::Ir

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

/// A dense index, fit to key a [`HandleMap`] or a [`HandleSet`].
pub trait Handle: Copy {
    /// The position in a side table. Handles are never reused within one function.
    fn index(self) -> usize;
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(u32);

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

/// A side table that grows on demand.
#[derive(Clone, Debug)]
pub struct HandleMap<K, V> {
    slots: Vec<Option<V>>,
    key: PhantomData<K>,
}

impl<K, V> Default for HandleMap<K, V> {
    fn default() -> Self {
        Self { slots: Vec::new(), key: PhantomData }
    }
}

impl<K: Handle, V> HandleMap<K, V> {
    /// The entry of `key`.
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.slots.get(key.index())?.as_ref()
    }

    /// The entry of `key`, to change.
    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.slots.get_mut(key.index())?.as_mut()
    }

    /// The place for `key`, filled or not.
    #[inline]
    pub fn slot(&mut self, key: K) -> &mut Option<V> {
        if key.index() >= self.slots.len() {
            self.grow(key);
        }
        &mut self.slots[key.index()]
    }

    #[cold]
    fn grow(&mut self, key: K) {
        const FEWEST_SLOTS: usize = 32;
        self.slots.resize_with((key.index() + 1).next_power_of_two().max(FEWEST_SLOTS), || None);
    }

    /// Sets the entry of `key`, and returns the old one.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.slot(key).replace(value)
    }

    /// Takes the entry of `key` out.
    #[inline]
    pub fn remove(&mut self, key: K) -> Option<V> {
        self.slots.get_mut(key.index())?.take()
    }
}

/// A set of handles that grows on demand.
#[derive(Clone, Debug)]
pub struct HandleSet<K>(HandleMap<K, ()>);

impl<K> Default for HandleSet<K> {
    fn default() -> Self {
        Self(HandleMap::default())
    }
}

impl<K: Handle> HandleSet<K> {
    /// Whether `key` is in the set.
    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.0.get(key).is_some()
    }

    /// Adds `key`; true if it is new.
    #[inline]
    pub fn insert(&mut self, key: K) -> bool {
        self.0.insert(key, ()).is_none()
    }

    /// Removes `key`; true if it was there.
    #[inline]
    pub fn remove(&mut self, key: K) -> bool {
        self.0.remove(key).is_some()
    }
}
