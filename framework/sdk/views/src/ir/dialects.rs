//! Asking an op's dialect, so that generic code needs no opcode.

use crate::abi::host;
use crate::interfaces::Spelling;
use crate::{Attr, Block, Ir, Methods, Name, Op, Type, Value, name};

/// What an attribute means to generic code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Role {
    /// Ops that differ in it compute different things.
    Meaning,
    /// A promise such as `nsw`, always safe to drop. Merged ops keep it only if both have it.
    Hint,
    /// Says only where the op came from.
    Location,
}

impl Ir {
    /// A value that exists already, or a constant, that may replace the only result of `op`.
    pub fn fold(&mut self, op: Op) -> Option<Value> {
        host!(self.fold(op)).some()
    }

    /// A value of type `ty` that stands for "never set", available at the end of `block`, in the
    /// dialect of the function around it. None if that dialect has no such thing.
    pub fn undefined(&mut self, ty: Type, block: Block) -> Option<Value> {
        host!(self.undefined(ty, block)).some()
    }

    /// The phi op of the function around `block`; none if its dialect uses block arguments.
    pub fn phi_name(&self, block: Block) -> Option<Name> {
        let name = host!(self.phi_name(block));
        name.as_attr().some().map(|_| name)
    }

    /// What the attribute `name` means on `op`.
    #[inline]
    pub fn attr_role(&self, op: Op, name: Name) -> Role {
        match host!(self.attr_role(op, name)) {
            1 => Role::Hint,
            2 => Role::Location,
            _ => Role::Meaning,
        }
    }

    /// `ty` as its dialect's users write it, for a message.
    pub fn describe_type(&self, ty: Type) -> &'static str {
        host!(self.describe_type(ty)).as_str()
    }

    /// A type or an attribute as a `.mlir` file has it, for a message.
    pub fn describe_attribute(&self, term: Attr) -> &'static str {
        let table = self.interface::<Methods<dyn Spelling>>(name!("builtin"));
        let spelled = table.and_then(|table| table.spell(self, term));
        spelled.unwrap_or_else(|| Name::new(format!("{term:?}"))).as_str()
    }

    /// Whether a dialect of this name is loaded.
    pub fn has_dialect(&self, dialect: impl Into<Name>) -> bool {
        let dialect = dialect.into();
        host!(self.has_dialect(dialect))
    }
}
