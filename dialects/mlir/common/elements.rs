//! Constants that are scalars, vectors or tensors, handled one element at a time.

use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{Float, Int};
use phiral_sdk::{Attr, Field, Ir, Op, OpSpec, Type, Value, name};

use super::constant;

/// A constant with more elements that differ is data, such as a model's weights, and is not decoded.
const MOST_FOLDED_ELEMENTS: usize = 1 << 16;

pub(crate) fn is_poison(constant: Attr) -> bool {
    constant.head() == Some(name!("ub.poison"))
}

/// A scalar itself, or the element that a vector or a tensor has everywhere.
pub(crate) fn uniform(constant: Attr) -> Option<Attr> {
    constant.as_dense().map_or(Some(constant), Dense::splat)
}

pub(crate) fn uniform_int(ir: &Ir, value: Value) -> Option<Int> {
    uniform(ir.constant_value(value)?)?.to_int()
}

pub(crate) fn uniform_float(ir: &Ir, value: Value) -> Option<Float> {
    Some(uniform(ir.constant_value(value)?)?.as_float()?.number())
}

/// The constant of type `ty` that has `element` everywhere.
pub(crate) fn filled(ty: Type, element: Attr) -> Option<Attr> {
    match ty.as_shaped() {
        None => Some(element),
        Some(_) if ty.as_memref().is_some() => None,
        Some(_) => Dense::new(ty, &[element]).map(Attr::from),
    }
}

pub(crate) fn filled_with_int(ty: Type, number: &Int) -> Option<Attr> {
    filled(ty, Attr::from_int(number, ty.element_or_self()))
}

/// The constant of type `ty` whose each element is computed from that element of each operand.
/// It is poison if an operand is.
pub(crate) fn elementwise(
    ty: Type,
    operands: &[Option<Attr>],
    compute: impl Fn(&[Attr]) -> Option<Attr>,
) -> Option<Attr> {
    if let Some(&poison) = operands.iter().flatten().find(|&&it| is_poison(it)) {
        return Some(poison);
    }
    let operands: Vec<Attr> = operands.iter().copied().collect::<Option<_>>()?;
    operands.first()?;
    if let Some(scalars) = operands.iter().map(|&it| uniform(it)).collect::<Option<Vec<_>>>() {
        return filled(ty, compute(&scalars)?);
    }
    let operands: Vec<Dense> = operands.iter().map(|it| it.as_dense()).collect::<Option<_>>()?;
    let count = Some(operands[0].len()).filter(|&count| count <= MOST_FOLDED_ELEMENTS)?;
    let element = |at| compute(&operands.iter().map(|it| it.get(at)).collect::<Option<Vec<_>>>()?);
    Dense::new(ty, &(0..count).map(element).collect::<Option<Vec<_>>>()?).map(Attr::from)
}

/// Builds the op that holds `value` just before `before`: a `ub.poison` or an `arith.constant`.
pub(crate) fn materialize(ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
    if is_poison(value) {
        let (types, fields) = ([ty], [Field::new(name!("value"), value)]);
        let spec = OpSpec::new(name!("ub.poison")).results(&types).attrs(&fields);
        return Some(ir.before(before).create_value(spec));
    }
    is_signless(ty).then(|| constant(ir, before, ty, value))?
}

pub(crate) fn int_constant(ir: &mut Ir, before: Op, ty: Type, number: &Int) -> Option<Value> {
    materialize(ir, before, ty, filled_with_int(ty, number)?)
}

pub(crate) fn bool_constant(ir: &mut Ir, before: Op, truth: bool) -> Option<Value> {
    constant(ir, before, Type::int(1), Attr::bool(truth))
}

/// Whether `ty` is anything but an integer type that states a sign.
pub(crate) fn is_signless(ty: Type) -> bool {
    ty.as_integer().is_none_or(|integer| integer.signedness == Signedness::Signless)
}

/// Either of two constants that the other, being poison, may be replaced by.
pub(crate) fn unless_poison(first: Attr, second: Attr) -> Option<Attr> {
    if is_poison(first) { Some(second) } else { is_poison(second).then_some(first) }
}
