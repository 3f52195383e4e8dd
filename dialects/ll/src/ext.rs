//! [`IrExt`]: the dialect's everyday questions, as methods of [`Ir`].

use phiral_sdk::{Ir, Op, Type, Value};

use crate::{Constant, Flags, Opcode};

/// Opcodes, constants and flags.
pub trait IrExt {
    /// The opcode of `op`; none if it belongs to another dialect.
    fn opcode(&self, op: impl Into<Op>) -> Option<Opcode>;

    /// The opcode of the op that defines `value`.
    fn opcode_of(&self, value: Value) -> Option<Opcode>;

    /// The constant that `value` is.
    fn constant_of(&self, value: Value) -> Option<Constant>;

    /// The signed value of a constant integer, or of each lane of a splat. `i1 true` is -1.
    fn int_of(&self, value: Value) -> Option<i64>;

    /// The unsigned value of a constant integer, or of each lane of a splat.
    fn uint_of(&self, value: Value) -> Option<u64>;

    /// The pooled [`Constant::int`].
    fn int(&mut self, ty: Type, value: impl Into<i128>) -> Value;

    /// The pooled [`Constant::zero`].
    fn zero(&mut self, ty: Type) -> Value;

    /// The pooled `poison`.
    fn poison(&mut self, ty: Type) -> Value;

    /// The flags of `op`.
    fn flags(&self, op: impl Into<Op>) -> Flags;

    /// Gives `op` these flags and no others.
    fn set_flags(&mut self, op: impl Into<Op>, flags: Flags);
}

impl IrExt for Ir {
    #[inline]
    fn opcode(&self, op: impl Into<Op>) -> Option<Opcode> {
        Opcode::of(self, op.into())
    }

    #[inline]
    fn opcode_of(&self, value: Value) -> Option<Opcode> {
        Opcode::of(self, self.defining_op(value)?)
    }

    #[inline]
    fn constant_of(&self, value: Value) -> Option<Constant> {
        Constant::of(self, value)
    }

    fn int_of(&self, value: Value) -> Option<i64> {
        Constant::of(self, value)?.uniform()?.as_i64()
    }

    fn uint_of(&self, value: Value) -> Option<u64> {
        Constant::of(self, value)?.uniform()?.as_u64()
    }

    fn int(&mut self, ty: Type, value: impl Into<i128>) -> Value {
        Constant::int(ty, value).value(self)
    }

    fn zero(&mut self, ty: Type) -> Value {
        Constant::zero(ty).value(self)
    }

    fn poison(&mut self, ty: Type) -> Value {
        Constant::poison(ty).value(self)
    }

    #[inline]
    fn flags(&self, op: impl Into<Op>) -> Flags {
        Flags::from_fields(self.attrs(op.into()))
    }

    fn set_flags(&mut self, op: impl Into<Op>, flags: Flags) {
        let op = op.into();
        if self.flags(op) == flags {
            return;
        }
        let names = self.attrs(op).iter().map(|field| field.name);
        for name in names.filter(|&name| Flags::of_attribute(name).is_some()).collect::<Vec<_>>() {
            self.remove_attr(op, name);
        }
        for field in flags.fields() {
            self.set_attr(op, field.name, field.value);
        }
    }
}
