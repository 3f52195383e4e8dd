//! The rules that all loop nests share.

use phiral_sdk::builtin::*;
use phiral_sdk::{Block, Ir, Op, Value};

use super::maps::indexing_maps;
use super::operands::*;
use super::*;
use crate::common::{Checked, check, describe_types, ensure};

pub(super) fn in_body(ir: &Ir, op: impl Into<Op>) {
    let op = op.into();
    check(ir, op, || {
        let nest = ir.parent_op(op).and_then(|parent| ir.view::<StructuredOp>(parent));
        ensure!(
            nest.is_some(),
            "it may only stand directly in a loop nest, such as `linalg.generic`"
        );
        Ok(())
    });
}

pub(super) fn structured(ir: &Ir, op: StructuredOp) {
    let op = op.into();
    check(ir, op, || {
        let outputs = inputs_and_outputs(ir, op).1.len();
        ensure!(
            outputs == 1 || ir.view::<NamedOp>(op).is_none(),
            "it needs 1 output, not {outputs}"
        );
        let block = ir.entry_block(ir.body(op)).ok_or("it has no body")?;
        operand_kinds(ir, op)?;
        one_result_per_tensor(ir, op)?;
        let maps = indexing_maps(ir, op)?;
        let loops = loop_count(ir, op, &maps)?;
        equal_shapes(ir, op, &maps, loops)?;
        products::check_product(ir, op, &maps, block)?;
        within_bounds(ir, ir.operands(op), &maps, loops)?;
        body(ir, op, block, loops)
    });
}

fn operand_kinds(ir: &Ir, op: Op) -> Checked {
    let all: Vec<_> = ir.operands(op).iter().filter_map(|&it| container(ir, it)).collect();
    ensure!(all.iter().all(|ty| ty.has_rank()), "each tensor or memref must have a rank");
    ensure!(all.iter().all(|ty| ty.kind() == all[0].kind()), "it mixes tensors and memrefs");
    ensure!(!all.is_empty() || ir.operands(op).is_empty(), "no operand is a tensor or a memref");
    let fills_badly = ir.view::<FillOp>(op).is_some() && container(ir, ir.operand(op, 0)).is_some();
    ensure!(!fills_badly, "the value must be a scalar");
    Ok(())
}

/// The number of loops, if the maps fit it and the operands.
fn loop_count(ir: &Ir, op: Op, maps: &[AffineMap]) -> Result<usize, String> {
    let operands = ir.operands(op);
    ensure!(
        maps.len() == operands.len(),
        "it needs {} indexing maps, not {}",
        operands.len(),
        maps.len()
    );
    let loops = match ir.view::<GenericOp>(op) {
        Some(generic) => generic.iterator_types(ir).items().len(),
        None if ir.view::<ElementwiseOp>(op).is_some() => rank(ir, operands[operands.len() - 1]),
        None => maps.first().map_or(0, |map| map.dimension_count()),
    };
    for (index, (map, &operand)) in maps.iter().zip(operands).enumerate() {
        ensure!(
            (map.dimension_count(), map.symbol_count()) == (loops, 0),
            "indexing map {index} must take {loops} dimensions, one for each loop, and no symbols"
        );
        let (found, wanted) = (rank(ir, operand), map.result_count());
        ensure!(
            found == wanted,
            "operand {index} has rank {found}, but is indexed with rank {wanted}"
        );
    }
    Ok(loops)
}

/// An op without maps in its text needs even its `?` to agree.
fn equal_shapes(ir: &Ir, op: Op, maps: &[AffineMap], loops: usize) -> Checked {
    let is_strict = ir.view::<NamedOp>(op).is_none() && ir.view::<GenericOp>(op).is_none();
    if !is_strict {
        return Ok(());
    }
    let mut sizes = vec![None; loops];
    for (index, (map, &operand)) in maps.iter().zip(ir.operands(op)).enumerate() {
        let along = map.as_projection().unwrap_or_default().into_iter().zip(shape(ir, operand));
        for (dimension, (counter, size)) in along.enumerate() {
            ensure!(
                *sizes[counter].get_or_insert(size) == size,
                "dimension {dimension} of operand {index} differs from the one that it is paired with"
            );
        }
    }
    Ok(())
}

/// Each loop takes its length from the first dimension that it alone indexes. If all lengths are
/// static, the first and the last round must stay inside each operand.
fn within_bounds(ir: &Ir, operands: &[Value], maps: &[AffineMap], loops: usize) -> Checked {
    let indexed = |index: usize| maps[index].results().into_iter().zip(shape(ir, operands[index]));
    let mut lengths = vec![None; loops];
    for (expression, size) in (0..maps.len()).flat_map(indexed) {
        if let Some(counter) = expression.as_dimension() {
            lengths[counter].get_or_insert(size);
        }
    }
    if let Some(unbounded) = lengths.iter().position(Option::is_none) {
        return Err(format!("no dimension of an operand gives loop {unbounded} its length"));
    } else if lengths.contains(&Some(DYNAMIC)) {
        return Ok(());
    }
    let (first, last): (Vec<i64>, Vec<i64>) =
        lengths.iter().flatten().map(|it| (0, it - 1)).unzip();
    for index in 0..maps.len() {
        for (dimension, (expression, size)) in indexed(index).enumerate() {
            let [Some(start), Some(end)] = [&first, &last].map(|it| expression.evaluate(it, &[]))
            else {
                continue;
            };
            if size == DYNAMIC || size == 0 {
                continue;
            }
            ensure!(
                start.min(end) >= 0,
                "an index of dimension {dimension} of operand {index} is negative"
            );
            let reached = start.max(end).saturating_add(1);
            ensure!(
                reached == size || reached < size && expression.as_dimension().is_none(),
                "dimension {dimension} of operand {index} has size {size}, but the loops cover {reached}"
            );
        }
    }
    Ok(())
}

fn body(ir: &Ir, op: Op, block: Block, loops: usize) -> Checked {
    let (found, wanted) = (ir.types_of(ir.arguments(block)), elements(ir, ir.operands(op)));
    ensure!(
        found == wanted,
        "the body takes {}, but the elements are {}",
        describe_types(ir, &found),
        describe_types(ir, &wanted)
    );
    for inner in ir.ops(block) {
        check(ir, inner, || {
            if let Some(counter) = ir.view::<IndexOp>(inner).and(ir.attr(inner, "dim")) {
                let counter = counter.as_int().unwrap_or(0);
                ensure!(
                    counter < loops as i64,
                    "it asks for loop {counter}, but there are {loops}"
                );
            } else if ir.view::<YieldOp>(inner).is_some() {
                let found = ir.types_of(ir.operands(inner));
                let wanted = elements(ir, inputs_and_outputs(ir, op).1);
                ensure!(
                    found == wanted,
                    "it gives {}, but the outputs hold {}",
                    describe_types(ir, &found),
                    describe_types(ir, &wanted)
                );
            }
            Ok(())
        });
    }
    Ok(())
}
