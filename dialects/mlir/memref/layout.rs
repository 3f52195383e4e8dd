//! The strides and the offset of a view, from those of its source.

use std::ops::Range;

use phiral_sdk::builtin::{DYNAMIC, Shaped, Strided};

use crate::common::slice::Slice;

/// Those of a memref that its op's declaration says is strided.
pub(super) fn strides(ty: Shaped) -> Strided {
    ty.strides().unwrap_or(Strided { strides: vec![DYNAMIC; ty.rank()], offset: DYNAMIC })
}

/// With all the dimensions of the source.
pub(super) fn of_subview(source: Shaped, slice: &Slice) -> Strided {
    let outer = strides(source);
    let scaled = |numbers: &[i64]| -> Vec<i64> {
        numbers.iter().zip(&outer.strides).map(|(&a, &b)| Strided::product(a, b)).collect()
    };
    let offset = scaled(&slice.offsets).into_iter().fold(outer.offset, Strided::sum);
    Strided { strides: scaled(&slice.strides), offset }
}

pub(super) fn expanded(source: Shaped, groups: &[Range<usize>], shape: &[i64]) -> Strided {
    let (outer, mut inner) = (strides(source), vec![1; shape.len()]);
    for (group, mut stride) in groups.iter().zip(outer.strides) {
        for dimension in group.clone().rev() {
            inner[dimension] = stride;
            stride = Strided::product(stride, shape[dimension]);
        }
    }
    Strided { strides: inner, offset: outer.offset }
}

/// None if there are plainly gaps between the dimensions of a group.
pub(super) fn collapsed(source: Shaped, groups: &[Range<usize>]) -> Option<Strided> {
    let (outer, shape) = (strides(source), source.shape());
    let stride_of = |group: &Range<usize>| {
        // The stride of a dimension of size 1 means nothing, and a `?` may be 1.
        let last = group.clone().rfind(|&dimension| shape[dimension] != 1).unwrap_or(group.start);
        let is_known = shape[last] != DYNAMIC || last == group.start;
        let merged = if is_known { outer.strides[last] } else { DYNAMIC };
        let mut stride = merged;
        for dimension in (group.start..group.end - 1).rev() {
            stride = Strided::product(stride, shape[dimension + 1]);
            let stated = outer.strides[dimension];
            if shape[dimension] != 1 && stride != stated && ![stride, stated].contains(&DYNAMIC) {
                return None;
            }
        }
        Some(merged)
    };
    let strides = groups.iter().map(stride_of).collect::<Option<_>>()?;
    Some(Strided { strides, offset: outer.offset })
}

/// Whether two numbers, either of which may be [`DYNAMIC`], may be equal.
pub(super) fn may_equal(first: i64, second: i64) -> bool {
    first == second || first == DYNAMIC || second == DYNAMIC
}
