//! The rules of `linalg.pack` and `linalg.unpack`.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Op, Value};

use super::*;
use crate::common::dimensions::{distinct, permutation};
use crate::common::{absorb_constants, check, ensure, shaped};

/// Checks that `packed` is `plain` cut into `tiles`, and returns for each tiled dimension its size
/// and the number of its tiles.
fn tiling(
    ir: &Ir,
    op: RelayoutOp,
    [plain, packed]: [Value; 2],
    tiles: &[i64],
) -> Result<Vec<(i64, i64)>, String> {
    let (plain, packed) = (shaped(ir, plain).shape(), shaped(ir, packed).shape());
    let (rank, count) = (plain.len(), tiles.len());
    ensure!(
        tiles.iter().all(|&tile| tile > 0 || tile == DYNAMIC),
        "each tile must have a positive size"
    );
    let tiled = distinct("inner_dims_pos", &op.inner_dims_pos(ir), rank)?;
    ensure!(tiled.len() == count, "there are {count} tiles for {} dimensions", tiled.len());
    let order = match op.outer_dims_perm(ir).filter(|order| !order.is_empty()) {
        Some(order) => permutation("outer_dims_perm", &order, rank)?,
        None => (0..rank).collect(),
    };
    ensure!(packed.len() == rank + count, "the packed tensor must have rank {}", rank + count);
    ensure!(
        packed[rank..] == *tiles,
        "the last sizes of the packed tensor must be those of the tiles"
    );

    let (mut wanted, mut found) = (plain.clone(), vec![DYNAMIC; rank]);
    for (&dimension, &tile) in tiled.iter().zip(tiles) {
        wanted[dimension] = match plain[dimension] {
            size if size == DYNAMIC || tile == DYNAMIC => DYNAMIC,
            size => size.unsigned_abs().div_ceil(tile.unsigned_abs()) as i64,
        };
    }
    for (position, dimension) in order.into_iter().enumerate() {
        let (size, wanted) = (packed[position], wanted[dimension]);
        ensure!(
            size == wanted || size == DYNAMIC || wanted == DYNAMIC,
            "dimension {position} of the packed tensor has size {size}, but must have {wanted}"
        );
        found[dimension] = size;
    }
    Ok(tiled.into_iter().map(|dimension| (plain[dimension], found[dimension])).collect())
}

fn relayout(ir: &Ir, op: impl Into<Op>) -> RelayoutOp {
    ir.view(op.into()).expect("both ops are of this class")
}

pub(super) fn pack(ir: &Ir, op: PackOp) {
    check(ir, op, || {
        let mut tiles = op.static_inner_tiles(ir);
        let cuts = tiling(ir, relayout(ir, op), [op.source(ir), op.dest(ir)], &tiles)?;
        absorb_constants(ir, &mut tiles, op.inner_tiles(ir), 1);
        for ((size, count), tile) in cuts.into_iter().zip(tiles) {
            let divisor = if tile == DYNAMIC { count } else { tile };
            let is_whole = size == DYNAMIC || divisor <= 0 || size % divisor == 0;
            ensure!(
                is_whole || op.padding(ir).is_some(),
                "{size} elements do not fill whole tiles, so it needs a `padding_value`"
            );
        }
        Ok(())
    });
}

pub(super) fn unpack(ir: &Ir, op: UnpackOp) {
    let (both, tiles) = ([op.dest(ir), op.source(ir)], op.static_inner_tiles(ir));
    check(ir, op, || tiling(ir, relayout(ir, op), both, &tiles).map(drop));
}
