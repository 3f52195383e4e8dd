//! The rules of `vector.transfer_read` and `vector.transfer_write`.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Op, Value};

use super::masks::fits_mask;
use super::types::{bits, row_length, transfer_mask};
use super::*;
use crate::common::{Checked, check, ensure, one_index_each, shaped};

struct Transfer<'a> {
    base: Shaped,
    vector: Shaped,
    indices: &'a [Value],
    mask: Option<Value>,
    map: Attr,
    in_bounds: Attr,
    may_broadcast: bool,
}

impl Transfer<'_> {
    fn check(&self, ir: &Ir, op: Op) -> Checked {
        let Self { base, vector, .. } = *self;
        one_index_each(base, self.indices.len())?;
        let inner = base.element().as_vector();
        ensure!(inner.is_none() || self.mask.is_none(), "elements that are vectors take no mask");
        let unit =
            bits(base.element().element_or_self()).map(|it| it * inner.map_or(1, row_length));
        if let (Some(unit), Some(scalar)) = (unit, bits(vector.element())) {
            let row = scalar * row_length(vector);
            ensure!(
                row.checked_rem(unit) == Some(0),
                "a row of the vector has {row} bits, which is no multiple of an element's {unit}"
            );
        }
        let rank = vector.rank().checked_sub(inner.map_or(0, Shaped::rank));
        let rank = rank.ok_or("the vector has a lower rank than one element")?;
        self.check_map(rank)?;
        let count = self.in_bounds.items().len();
        ensure!(count == rank, "`in_bounds` has {count} entries, but needs {rank}");
        fits_mask(ir, op, || transfer_mask(&[vector.ty().into(), self.map]).unwrap_or(vector.ty()))
    }

    fn check_map(&self, results: usize) -> Checked {
        let Some(map) = self.map.as_affine_map() else { return Ok(()) };
        let inputs = self.base.rank();
        ensure!(
            (map.dimension_count(), map.symbol_count(), map.result_count()) == (inputs, 0, results),
            "`permutation_map` must take {inputs} dimensions and no symbols, and give {results}"
        );
        let (zero, mut seen) = (AffineExpr::constant(0), vec![false; inputs]);
        for result in map.results() {
            let is_new =
                result.as_dimension().is_some_and(|it| !std::mem::replace(&mut seen[it], true));
            ensure!(
                is_new || self.may_broadcast && result == zero,
                "each result of `permutation_map` must be a different dimension{}",
                if self.may_broadcast { ", or 0" } else { "" }
            );
        }
        Ok(())
    }
}

pub(super) fn read(ir: &Ir, op: TransferReadOp) {
    let transfer = Transfer {
        base: shaped(ir, op.base(ir)),
        vector: shaped(ir, op.result(ir)),
        indices: op.indices(ir),
        mask: op.mask(ir),
        map: op.permutation_map(ir),
        in_bounds: op.in_bounds(ir),
        may_broadcast: true,
    };
    check(ir, op, || transfer.check(ir, op.into()));
}

pub(super) fn write(ir: &Ir, op: TransferWriteOp) {
    let transfer = Transfer {
        base: shaped(ir, op.base(ir)),
        vector: shaped(ir, op.stored(ir)),
        indices: op.indices(ir),
        mask: op.mask(ir),
        map: op.permutation_map(ir),
        in_bounds: op.in_bounds(ir),
        may_broadcast: false,
    };
    check(ir, op, || transfer.check(ir, op.into()));
}
