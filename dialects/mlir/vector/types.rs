//! Vector shapes with their scalable marks, and the types that `vector.pest` infers from them.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Type};

use crate::common::{Checked, ensure};

/// The size of a dimension, and whether it is scalable.
pub(super) type Extent = (i64, bool);

pub(super) fn extents(ty: Shaped) -> Vec<Extent> {
    ty.shape().into_iter().zip(ty.scalable()).collect()
}

pub(super) fn vector_of(extents: &[Extent], element: Type) -> Type {
    let (shape, scalable): (Vec<_>, Vec<_>) = extents.iter().copied().unzip();
    Shaped::new(ShapedKind::Vector, &shape, element).with_scalable(&scalable).ty()
}

/// Without dimensions, the element itself.
pub(super) fn vector_or_scalar(extents: &[Extent], element: Type) -> Type {
    if extents.is_empty() { element } else { vector_of(extents, element) }
}

pub(super) fn expect_type(ir: &Ir, what: &str, found: Type, wanted: Type) -> Checked {
    ensure!(
        found == wanted,
        "{what} is `{}`, but must be `{}`",
        ir.describe_type(found),
        ir.describe_type(wanted)
    );
    Ok(())
}

/// The width of a scalar in memory.
pub(super) fn bits(element: Type) -> Option<i128> {
    if element.is_index() { Some(64) } else { element.bit_width().map(i128::from) }
}

/// The length of a vector's innermost rows.
pub(super) fn row_length(ty: Shaped) -> i128 {
    ty.shape().last().map_or(1, |&size| size.into())
}

pub(super) fn is_power_of_two(number: Attr) -> bool {
    number.integer_value().is_some_and(|number| number > 0 && number.count_ones() == 1)
}

fn vector(argument: Attr) -> Option<Shaped> {
    argument.as_type()?.as_vector()
}

fn with_row_length(ty: Shaped, resize: fn(i64) -> Option<i64>) -> Option<Type> {
    let mut all = extents(ty);
    let (size, is_scalable) = all.pop().unwrap_or((1, false));
    all.push((resize(size)?, is_scalable));
    Some(vector_of(&all, ty.element()))
}

pub(super) fn doubled(arguments: &[Attr]) -> Option<Type> {
    with_row_length(vector(arguments[0])?, |size| size.checked_mul(2))
}

pub(super) fn halved(arguments: &[Attr]) -> Option<Type> {
    with_row_length(vector(arguments[0])?, |size| (size % 2 == 0).then_some(size / 2))
}

pub(super) fn each_element(arguments: &[Attr]) -> Option<Attr> {
    /// A short type must not ask for gigabytes of results.
    const MOST: i64 = 1 << 20;
    let ty = vector(arguments[0])?;
    let count = ty.element_count().filter(|&count| count <= MOST)?;
    Some(Attr::list(&vec![ty.element().into(); count as usize]))
}

pub(super) fn outer(arguments: &[Attr]) -> Option<Type> {
    let left = vector(arguments[0])?;
    let right = vector(arguments[1]).map(extents).unwrap_or_default();
    Some(vector_of(&[extents(left), right].concat(), left.element()))
}

pub(super) fn shuffled(arguments: &[Attr]) -> Option<Type> {
    let (first, rows) = (vector(arguments[0])?, arguments[1].as_array()?.1.len());
    let shape: Vec<_> =
        [rows as i64].into_iter().chain(first.shape().into_iter().skip(1)).collect();
    (rows > 0).then(|| Type::vector(&shape, first.element()))
}

/// The mask of a transfer has the dimensions that are not broadcast, in the order of the memory.
pub(super) fn transfer_mask(arguments: &[Attr]) -> Option<Type> {
    let (ty, map) = (vector(arguments[0])?, arguments[1].as_affine_map()?);
    let placed = map.results().into_iter().zip(extents(ty));
    let mut placed: Vec<_> = placed.filter_map(|(at, it)| Some((at.as_dimension()?, it))).collect();
    placed.sort_unstable();
    let all: Vec<_> = placed.into_iter().map(|(_, extent)| extent).collect();
    Some(vector_of(if all.is_empty() { &[(1, false)] } else { &all }, Type::int(1)))
}
