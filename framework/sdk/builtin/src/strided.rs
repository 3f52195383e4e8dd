//! The layout `strided<[4, 1], offset: ?>`.

use phiral_abi::{Attr, name};

use crate::{AffineExpr, AffineKind, AffineMap, AffineOp, DYNAMIC, parameters};

/// Element `[i, j]` lies at `offset + i * strides[0] + j * strides[1]`. Any may be [`DYNAMIC`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Strided {
    /// For each dimension, how many elements lie between neighbours.
    pub strides: Vec<i64>,
    /// Where the first element lies.
    pub offset: i64,
}

impl Strided {
    /// The view of `attr`, if it is such a layout.
    pub fn of(attr: Attr) -> Option<Self> {
        let (offset, strides) = parameters(attr, name!("builtin.strided"))?.split_first()?;
        let strides = strides.iter().map(|stride| stride.as_int()).collect::<Option<_>>()?;
        Some(Self { strides, offset: offset.as_int()? })
    }

    /// The attribute.
    pub fn attr(&self) -> Attr {
        let numbers = std::iter::once(&self.offset).chain(&self.strides);
        let numbers: Vec<Attr> = numbers.copied().map(Attr::int).collect();
        Attr::node(name!("builtin.strided"), &numbers)
    }

    /// What the identity layout means for `shape`: row-major, without gaps.
    pub fn contiguous(shape: &[i64]) -> Self {
        let (mut strides, mut stride) = (vec![0; shape.len()], 1);
        for (slot, &size) in strides.iter_mut().zip(shape).rev() {
            *slot = stride;
            // MLIR takes the strides outside an empty dimension to be unknown.
            stride = if size > 0 { Self::product(stride, size) } else { DYNAMIC };
        }
        Self { strides, offset: 0 }
    }

    /// `a * b`, where either may be [`DYNAMIC`]. Zero times anything is zero.
    pub fn product(a: i64, b: i64) -> i64 {
        match (a, b) {
            (0, _) | (_, 0) => 0,
            (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
            _ => a.checked_mul(b).unwrap_or(DYNAMIC),
        }
    }

    /// `a + b`, where either may be [`DYNAMIC`].
    pub fn sum(a: i64, b: i64) -> i64 {
        if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
    }

    /// The strides that a map with one result spells, if it only adds and multiplies.
    pub(crate) fn of_map(map: AffineMap) -> Option<Self> {
        let &[result] = &map.results()[..] else { return None };
        let mut layout = Self { strides: vec![0; map.dimension_count()], offset: 0 };
        let mut pending = vec![(result, 1)];
        let value = |expr: AffineExpr| expr.as_constant().unwrap_or(DYNAMIC);
        while let Some((expr, factor)) = pending.pop() {
            match expr.kind() {
                AffineKind::Dimension(position) => {
                    let stride = layout.strides.get_mut(position)?;
                    *stride = Self::sum(*stride, factor);
                }
                AffineKind::Binary(AffineOp::Add, left, right) => {
                    pending.extend([(left, factor), (right, factor)]);
                }
                AffineKind::Binary(AffineOp::Mul, left, right) => {
                    let (varying, fixed) =
                        if right.is_symbolic() { (left, right) } else { (right, left) };
                    pending.push((varying, Self::product(factor, value(fixed))));
                }
                AffineKind::Binary(..) => return None,
                _ => layout.offset = Self::sum(layout.offset, Self::product(factor, value(expr))),
            }
        }
        Some(layout)
    }
}

impl From<Strided> for Attr {
    fn from(layout: Strided) -> Self {
        layout.attr()
    }
}
