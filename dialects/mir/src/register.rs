//! Virtual registers. The type of one is `!mir.reg<class>`, or `!mir.reg<class, low-level type>`.

use phiral_sdk::{Attr, Ir, Label, Name, Op, Type, Value, name};

use crate::{Flags, Instruction, Operand};

/// The type of a virtual register of `class`, which may also be a bank.
pub fn register_type(class: impl Into<Name>) -> Type {
    typed_register(class.into(), None)
}

pub(crate) fn typed_register(class: Name, low_level_type: Option<Attr>) -> Type {
    match low_level_type {
        Some(low_level_type) => Type::new(name!("mir.reg"), &[class.as_attr(), low_level_type]),
        None => Type::new(name!("mir.reg"), &[class.as_attr()]),
    }
}

pub(crate) fn class_in(ty: Type) -> Option<Name> {
    ty.params().first().filter(|_| ty.head() == name!("mir.reg"))?.as_name()
}

/// The class or bank of a virtual register; `_` for a generic one that has neither yet.
#[inline]
pub fn class_of(ir: &Ir, register: Value) -> Name {
    class_in(ir.type_of(register)).unwrap_or_else(|| name!("_"))
}

/// GlobalISel's type of a virtual register: a node such as `mir.scalar<32>` or `mir.pointer<1>`.
#[inline]
pub fn low_level_type(ir: &Ir, register: Value) -> Option<Attr> {
    ir.type_of(register).params().get(1).copied()
}

/// Moves a virtual register to another class. One that is no SSA value is pooled by its type, so
/// it becomes another [`Value`]; use the one that this returns.
pub fn set_class(ir: &mut Ir, register: Value, class: impl Into<Name>) -> Value {
    let ty = typed_register(class.into(), low_level_type(ir, register));
    match ir.as_constant(register) {
        Some(content) if ty != ir.type_of(register) => {
            let moved = ir.constant(ty, content);
            ir.replace_uses(register, moved);
            moved
        }
        Some(_) => register,
        None => {
            ir.set_type(register, ty);
            register
        }
    }
}

/// Drops `killed` from every read of `register`. Call it after adding a read.
pub fn clear_kills(ir: &mut Ir, register: Value) {
    let mut readers: Vec<Op> = ir.users(register).collect();
    readers.dedup();
    for reader in readers {
        let Some(reader) = ir.view::<Instruction>(reader) else { continue };
        reader.edit_operands(ir, |operand| {
            if let Operand::Register(read) = operand
                && read.value() == Some(register)
            {
                read.flags.remove(Flags::KILLED);
            }
        });
    }
}

/// The content of the pooled constant for a register that is no SSA value.
pub(crate) fn pooled_register(label: Label<'_>) -> Attr {
    let name = match label {
        Label::Number(number) => Some(Attr::int(number.into())),
        Label::Text(text) => Some(Attr::string(text)),
        Label::None => None,
    };
    Attr::node(name!("mir.virtual"), name.as_slice())
}

/// What a virtual register is called.
pub(crate) fn label_of(ir: &Ir, register: Value) -> Label<'_> {
    let Some(content) = ir.as_constant(register) else { return ir.label(register) };
    let name = content.items().first();
    let number = name.and_then(|name| name.as_int()?.try_into().ok()).map(Label::Number);
    number.or_else(|| name?.as_bytes().map(Label::Text)).unwrap_or(Label::None)
}

/// What a debug instruction reads once its register is gone. It is printed as `$noreg`.
pub(crate) fn nothing(ir: &mut Ir) -> Value {
    ir.constant(register_type("_"), Attr::node(name!("mir.nothing"), &[]))
}

pub(crate) fn is_nothing(ir: &Ir, value: Value) -> bool {
    ir.as_constant(value).and_then(Attr::head) == Some(name!("mir.nothing"))
}
