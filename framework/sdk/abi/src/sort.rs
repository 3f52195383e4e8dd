//! Ops, types and attributes each have names of their own.

/// What a name belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(u32)]
pub enum Sort {
    /// An op.
    Op,
    /// A type.
    Type,
    /// An attribute.
    Attribute,
}

impl Sort {
    /// What stands before such a name in a `.mlir` file.
    pub fn sigil(self) -> &'static str {
        ["", "!", "#"][self as usize]
    }
}
