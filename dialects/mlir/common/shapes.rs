//! What the verifiers and patterns of ops on shaped values have in common.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Op, OpSpec, Type, Value};

use super::checks::{Checked, ensure};
use super::values::constant_index;

/// The type of a value that its op's declaration says is shaped.
pub(crate) fn shaped(ir: &Ir, value: Value) -> Shaped {
    let ty = ir.type_of(value);
    ty.as_shaped().unwrap_or_else(|| Shaped::unranked(ShapedKind::Tensor, ty))
}

pub(crate) fn same_element(ir: &Ir, first: Shaped, second: Shaped) -> Checked {
    let [first, second] = [first.element(), second.element()];
    ensure!(
        first == second,
        "the element types `{}` and `{}` differ",
        ir.describe_type(first),
        ir.describe_type(second)
    );
    Ok(())
}

pub(crate) fn compatible(ir: &Ir, first: Shaped, second: Shaped) -> Checked {
    ensure!(
        first.is_compatible(second),
        "`{}` and `{}` cannot have the same shape",
        ir.describe_type(first.ty()),
        ir.describe_type(second.ty())
    );
    Ok(())
}

pub(crate) fn one_index_each(ty: Shaped, count: usize) -> Checked {
    ensure!(count == ty.rank(), "the rank is {}, but the number of indices is {count}", ty.rank());
    Ok(())
}

pub(crate) fn one_size_each(ty: Shaped, sizes: &[Value]) -> Checked {
    let (wanted, count) = (ty.dynamic_count(), sizes.len());
    ensure!(count == wanted, "the type has {wanted} `?`, but the number of sizes is {count}");
    Ok(())
}

/// The rule for a result whose sizes another shaped value lists.
pub(crate) fn listed_shape(result: Shaped, shape: Shaped) -> Checked {
    ensure!(
        !result.has_rank() || shape.static_size(0) == Some(result.rank() as i64),
        "the result has rank {0}, so the shape must have the static length {0}",
        result.rank()
    );
    Ok(())
}

/// The operand that gives a dynamic size, where `sizes` has one for each `?` of `ty`.
pub(crate) fn size_operand(ty: Shaped, sizes: &[Value], dimension: usize) -> Option<Value> {
    let shape = ty.shape();
    let earlier = shape.get(..dimension)?.iter().filter(|&&size| size == DYNAMIC).count();
    sizes.get(earlier).copied().filter(|_| shape.get(dimension) == Some(&DYNAMIC))
}

/// Moves the constants among `values` that are at least `least` into the `?` of `numbers` that
/// they stand for, and returns the other values.
pub(crate) fn absorb_constants(
    ir: &Ir,
    numbers: &mut [i64],
    values: &[Value],
    least: i64,
) -> Vec<Value> {
    let mut kept = Vec::new();
    for (number, &value) in numbers.iter_mut().filter(|it| **it == DYNAMIC).zip(values) {
        match constant_index(ir, value).filter(|&constant| constant >= least) {
            Some(constant) => *number = constant,
            None => kept.push(value),
        }
    }
    kept
}

/// Gives the one result of `op` the type `ty`. Its users get it through the op called `cast`.
pub(crate) fn refine_result(ir: &mut Ir, op: Op, ty: Type, cast: &str) {
    let result = ir.result(op);
    let stated = [ir.type_of(result)];
    if stated != [ty] {
        let operands = [result];
        let cast = ir.after(op).create(OpSpec::new(cast).operands(&operands).results(&stated));
        ir.replace_uses(result, ir.result(cast));
        ir.set_operand(cast, 0, result);
        ir.set_type(result, ty);
    }
}

/// Whether each size that `vague` states is also stated by `precise`.
pub(crate) fn states_at_least(precise: Shaped, vague: Shaped) -> bool {
    let is_stated = |(known, size): (i64, i64)| size == DYNAMIC || size == known;
    !vague.has_rank()
        || precise.has_rank()
            && precise.rank() == vague.rank()
            && precise.shape().into_iter().zip(vague.shape()).all(is_stated)
}

/// The constant that a `dim` or a `rank` op gives, given its second operand, if any.
pub(crate) fn static_extent(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Option<Attr> {
    let ty = Some(shaped(ir, ir.operand(op, 0))).filter(|ty| ty.has_rank())?;
    if ir.operands(op).len() == 1 {
        return Some(Attr::index(ty.rank() as i64));
    }
    let dimension = (*constants.get(1)?)?.integer_value()?;
    ty.static_size(dimension.try_into().ok()?).map(Attr::index)
}

/// The row-major position of the element at `indices`, if they are all known and in bounds.
pub(crate) fn position(ty: Shaped, indices: impl Iterator<Item = Option<i64>>) -> Option<usize> {
    let position = ty.shape().into_iter().zip(indices).try_fold(0i64, |position, (size, index)| {
        let index = index.filter(|index| (0..size).contains(index))?;
        position.checked_mul(size)?.checked_add(index)
    });
    position?.try_into().ok()
}
