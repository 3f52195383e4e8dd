//! The operands of an instruction, as a pass sees them.

use phiral_sdk::{Attr, Block, Name, Value, name};

/// One operand of an [`Instruction`](crate::Instruction).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Operand {
    /// A register that is read or written.
    Register(Register),
    /// An integer.
    Immediate(i64),
    /// `%bb.1`.
    Block(Block),
    /// A block with the `target-flags(..)` that precede it.
    FlaggedBlock(Attr, Block),
    /// Anything else: a node that is named for its rule in the grammar, such as `mir.global`.
    Other(Attr),
}

impl Operand {
    /// The register, if it is one.
    pub fn as_register(self) -> Option<Register> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }

    /// The integer, if it is one, with or without a comment beside it.
    pub fn as_immediate(self) -> Option<i64> {
        match self {
            Self::Immediate(value) => Some(value),
            Self::Other(term) if term.head() == Some(name!("mir.immediate")) => {
                term.items().first()?.as_int()
            }
            _ => None,
        }
    }
}

/// Which register an operand names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum RegisterId {
    /// `%1` or `%sum`.
    Virtual(Value),
    /// `$vgpr0`, without the sigil.
    Physical(Name),
}

bitflags::bitflags! {
    /// What an instruction says of a register.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u16 {
        /// It is written. Without this it is read.
        const DEF = 1;
        /// It is not encoded in the instruction.
        const IMPLICIT = 1 << 1;
        /// It reads what the same bundle wrote.
        const INTERNAL = 1 << 2;
        /// Nothing reads what is written.
        const DEAD = 1 << 3;
        /// This is the last read.
        const KILLED = 1 << 4;
        /// The value that is read does not matter.
        const UNDEF = 1 << 5;
        /// It is written before the inputs are read.
        const EARLY_CLOBBER = 1 << 6;
        /// Another physical register would do as well.
        const RENAMABLE = 1 << 7;
        /// Only a debugger reads it.
        const DEBUG_USE = 1 << 8;
    }
}

/// A register as an operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Register {
    /// Which register.
    pub id: RegisterId,
    /// How it is used.
    pub flags: Flags,
    /// The part that is meant, such as `sub0`; none for the whole.
    pub subregister: Option<Name>,
    /// The operand that `tied-def` names.
    pub tied_to: Option<u32>,
    pub(crate) shows_class: bool,
    pub(crate) shows_type: bool,
}

impl Register {
    pub(crate) fn new(id: RegisterId) -> Self {
        let flags = Flags::empty();
        Self { id, flags, subregister: None, tied_to: None, shows_class: false, shows_type: false }
    }

    /// A read of the physical register `$name`.
    pub fn physical(name: impl Into<Name>) -> Self {
        Self::new(RegisterId::Physical(name.into()))
    }

    /// The same operand with more flags.
    #[must_use]
    pub fn with(self, flags: Flags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// The same operand with fewer flags.
    #[must_use]
    pub fn without(self, flags: Flags) -> Self {
        Self { flags: self.flags - flags, ..self }
    }

    /// Whether it is written.
    pub fn is_def(self) -> bool {
        self.flags.contains(Flags::DEF)
    }

    /// The virtual register, if it is one.
    pub fn value(self) -> Option<Value> {
        if let RegisterId::Virtual(value) = self.id { Some(value) } else { None }
    }

    /// The name of the physical register, if it is one.
    pub fn name(self) -> Option<Name> {
        if let RegisterId::Physical(name) = self.id { Some(name) } else { None }
    }
}

impl From<Value> for Register {
    fn from(value: Value) -> Self {
        Self::new(RegisterId::Virtual(value))
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Register(value.into())
    }
}

impl From<i64> for Operand {
    fn from(value: i64) -> Self {
        Self::Immediate(value)
    }
}

impl From<Block> for Operand {
    fn from(block: Block) -> Self {
        Self::Block(block)
    }
}
