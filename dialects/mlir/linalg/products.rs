//! The further rules of the named ops that sum products, other than convolutions.

use phiral_sdk::builtin::*;
use phiral_sdk::{Block, Ir, Op, Traits, Value};

use super::maps::usual;
use super::named::{has_window, loops_of};
use super::*;
use crate::common::{Checked, ensure};

/// Each multiplication, with the addition that goes with it.
const RINGS: [[&str; 2]; 4] = [
    ["arith.mulf", "arith.addf"],
    ["arith.muli", "arith.addi"],
    ["complex.mul", "complex.add"],
    ["arith.andi", "arith.ori"],
];

pub(super) fn check_product(ir: &Ir, op: Op, maps: &[AffineMap], body: Block) -> Checked {
    let is_product = ir.view::<SummingOp>(op).is_some()
        || ir.view::<MatrixProductOp>(op).is_some()
        || ir.view::<ContractOp>(op).is_some();
    if !is_product || loops_of(ir, op).is_some_and(has_window) {
        return Ok(());
    }
    let picked: Option<Vec<_>> = maps.iter().map(|map| map.as_projection()).collect();
    let picked = picked.ok_or("each indexing map must pick different loops, and nothing else")?;
    if ir.view::<ContractOp>(op).is_some() {
        contraction(&picked, maps[0].dimension_count())?;
    } else if ir.view::<MatrixProductOp>(op).is_some() {
        matrix_product(ir, op, &picked, maps[0].dimension_count())?;
    }
    ensure!(
        sums_products(ir, body).is_some(),
        "the body must add a product of the inputs to the output, with only unary ops between"
    );
    Ok(())
}

fn contraction(picked: &[Vec<usize>], loops: usize) -> Checked {
    ensure!(loops <= picked.iter().map(Vec::len).sum(), "some loop runs over no operand");
    let mut runs_over = vec![[false; 3]; loops];
    for (operand, counters) in picked.iter().enumerate() {
        counters.iter().for_each(|&counter| runs_over[counter][operand] = true);
    }
    for (counter, operands) in runs_over.iter().enumerate() {
        ensure!(
            matches!(operands, [_, _, true] | [true, true, _]),
            "loop {counter} must run over the output or over both inputs"
        );
    }
    ensure!(runs_over.contains(&[true, true, false]), "no loop runs over just the two inputs");
    Ok(())
}

/// The map of an input may swap its rows and columns, or leave out any loops but the innermost.
fn matrix_product(ir: &Ir, op: Op, picked: &[Vec<usize>], loops: usize) -> Checked {
    let (usual, is_batched) = (usual(ir, op)?, ir.view::<MatmulOp>(op).is_none());
    let count = usual[0].dimension_count();
    ensure!(loops == count, "the indexing maps must take {count} dimensions");
    let usual: Vec<_> = usual.iter().filter_map(|map| map.as_projection()).collect();
    for (index, (own, usual)) in picked.iter().zip(&usual).enumerate().take(2) {
        let is_in_order = own.iter().eq(usual.iter().filter(|counter| own.contains(counter)));
        let is_transposed = own.len() == usual.len()
            && own.iter().all(|counter| usual.contains(counter))
            && (!is_batched || own[0] == usual[0]);
        ensure!(
            is_transposed || is_in_order && own.contains(&(count - 1)),
            "indexing map {index} is no transpose or broadcast of the usual one"
        );
    }
    ensure!(!is_batched || picked[2] == usual[2], "the output must have its usual indexing map");
    Ok(())
}

fn sums_products(ir: &Ir, body: Block) -> Option<()> {
    let conversion = |value: Value| {
        let op = ir.defining_op(value).filter(|&op| ir.block_of(op) == Some(body))?;
        let &[source] = ir.operands(op) else { return None };
        let is_earlier = ir
            .defining_op(source)
            .is_none_or(|it| ir.block_of(it) == Some(body) && ir.precedes(it, op));
        (is_earlier && ir.has(op, Traits::PURE)).then_some(source)
    };
    let source =
        |value| std::iter::successors(Some(value), |&it| conversion(it)).last().unwrap_or(value);
    let binary = |value: Value| {
        let op = ir.defining_op(source(value))?;
        Some((ir.op_name(op).as_str(), <[Value; 2]>::try_from(ir.operands(op)).ok()?.map(source)))
    };
    let &[left, right, output] = ir.arguments(body) else { return None };
    let (addition, terms) = binary(*ir.operands(ir.last_op(body)?).first()?)?;
    let (multiplication, factors) = binary(terms[1 - terms.iter().position(|&it| it == output)?])?;
    let is_product = factors == [left, right] || factors == [right, left];
    (is_product && RINGS.contains(&[multiplication, addition])).then_some(())
}
