//! Constants and replacements, for folds and patterns.

use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::{Attr, Field, Ir, Op, OpSpec, Type, Value, name};

pub(crate) fn constant_index(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant_value(value)?.integer_value()
}

/// An `arith.constant` just before `before`.
pub(crate) fn constant(ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
    let (types, fields) = ([ty], [Field::new(name!("value"), value)]);
    let spec = OpSpec::new(name!("arith.constant")).results(&types).attrs(&fields);
    (value.value_type() == Some(ty)).then(|| ir.before(before).create_value(spec))
}

/// Replaces an op by a value, if that has the type of its one result.
pub(crate) fn replace(ir: &mut Ir, op: impl Into<Op>, value: Value) -> Option<()> {
    let op = op.into();
    let result = ir.result(op);
    (result != value && ir.type_of(result) == ir.type_of(value)).then(|| ir.replace(op, value))
}

/// Whether it only says where its op came from.
pub(crate) fn is_location(field: &Field) -> bool {
    field.name == name!("builtin.loc")
}
