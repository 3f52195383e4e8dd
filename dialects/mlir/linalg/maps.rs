//! The indexing maps of a loop nest: for each operand, which element the loop counters select.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Op, name};

use super::named::{Loops, loops_of};
use super::operands::{inputs_and_outputs, rank};
use super::*;
use crate::common::dimensions::{distinct, others, permutation};
use crate::common::ensure;

type Maps = Result<Vec<AffineMap>, String>;

/// The letters of a sliding window in [`Loops`]: its own, the output's and the filter's.
const WINDOWS: [[u8; 3]; 3] = [*b"Ddz", *b"Hhy", *b"Wwx"];

/// Whether `op` has the property `indexing_maps` to replace its [`usual`] ones.
fn may_replace_maps(ir: &Ir, op: Op) -> bool {
    ir.view::<MatrixProductOp>(op).is_some() || ir.view::<ElementwiseOp>(op).is_some()
}

pub(super) fn as_attribute(maps: &[AffineMap]) -> Attr {
    Attr::list(&maps.iter().map(|&map| map.into()).collect::<Vec<_>>())
}

/// The maps of an op that has all that it declares.
pub(super) fn indexing_maps(ir: &Ir, op: Op) -> Maps {
    let may_state = may_replace_maps(ir, op)
        || ir.view::<GenericOp>(op).is_some()
        || ir.view::<ContractOp>(op).is_some();
    if let Some(stated) = ir.attr(op, name!("indexing_maps")).filter(|_| may_state) {
        return Ok(stated.items().iter().filter_map(|map| map.as_affine_map()).collect());
    }
    let (inputs, outputs) = inputs_and_outputs(ir, op);
    let [from, to] = [inputs, outputs].map(|all| all.first().map_or(0, |&it| rank(ir, it)));
    let repeated =
        |input, output| [vec![input; inputs.len()], vec![output; outputs.len()]].concat();
    if let Some(op) = ir.view::<TransposeOp>(op) {
        let order = permutation("permutation", &op.permutation(ir), from)?;
        let mut inverse = vec![0; from];
        order.into_iter().enumerate().for_each(|(at, dimension)| inverse[dimension] = at);
        Ok(repeated(AffineMap::projection(from, &inverse), AffineMap::identity(from)))
    } else if let Some(op) = ir.view::<BroadcastOp>(op) {
        let kept = others(&distinct("dimensions", &op.dimensions(ir), to)?, to);
        Ok(repeated(AffineMap::projection(to, &kept), AffineMap::identity(to)))
    } else if let Some(op) = ir.view::<ReduceOp>(op) {
        let reduced = distinct("dimensions", &op.dimensions(ir), from)?;
        ensure!(reduced.is_sorted(), "`dimensions` must be in increasing order");
        Ok(repeated(
            AffineMap::identity(from),
            AffineMap::projection(from, &others(&reduced, from)),
        ))
    } else if ir.view::<MapOp>(op).is_some() {
        Ok(vec![AffineMap::identity(to); ir.operands(op).len()])
    } else {
        usual(ir, op)
    }
}

/// The maps that the name of a named op stands for.
pub(super) fn usual(ir: &Ir, op: Op) -> Maps {
    let Some(loops) = loops_of(ir, op) else {
        let count = ir.operands(op).last().map_or(0, |&output| rank(ir, output));
        let takes_scalars = ir.view::<ElementwiseOp>(op).is_none();
        let map = |&operand: &_| match takes_scalars && rank(ir, operand) == 0 {
            true => AffineMap::projection(count, &[]),
            false => AffineMap::identity(count),
        };
        return Ok(ir.operands(op).iter().map(map).collect());
    };
    let mut maps = spelled(ir, op, loops)?;
    if ir.view::<QuantizedOp>(op).is_some() {
        maps.splice(2..2, [maps[0].with_results(&[]); 2]);
    }
    Ok(maps)
}

fn spelled(ir: &Ir, op: Op, loops: Loops) -> Maps {
    let (order, operands) = loops.split_once(": ").expect("the loops come first");
    let counter = |letter: u8| {
        AffineExpr::dimension(order.find(char::from(letter)).expect("each letter is a loop"))
    };
    let windows: Vec<_> =
        WINDOWS.iter().filter(|it| operands.as_bytes().contains(&it[0])).collect();
    let (strides, dilations) =
        (steps(ir, op, "strides", windows.len())?, steps(ir, op, "dilations", windows.len())?);
    let index = |letter: u8| match windows.iter().position(|window| window[0] == letter) {
        Some(at) => counter(windows[at][1]) * strides[at] + counter(windows[at][2]) * dilations[at],
        None => counter(letter),
    };
    let map = |indices: &str| {
        AffineMap::new(order.len(), 0, &indices.bytes().map(index).collect::<Vec<_>>())
    };
    Ok(operands.replace("->", ",").split(',').map(map).collect())
}

/// The strides or the dilations, which are 1 unless they are given.
fn steps(ir: &Ir, op: Op, name: &str, count: usize) -> Result<Vec<i64>, String> {
    let Some(given) = ir.view::<WindowedOp>(op).and(ir.attr(op, name)) else {
        return Ok(vec![1; count]);
    };
    let fits =
        |it: &Dense| it.ty().shape() == [count as i64] && it.ty().element().int_width() == Some(64);
    let numbers = given.as_dense().filter(fits).and_then(Dense::integers);
    let numbers = numbers.filter(|numbers| !numbers.contains(&0));
    numbers.ok_or_else(|| {
        format!("`{name}` must be a `dense<..> : tensor<{count}xi64>` without zeros")
    })
}
