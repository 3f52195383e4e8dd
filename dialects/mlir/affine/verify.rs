//! What the declarations of `affine` cannot say.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Op, OpView, Type, Value, name};

use super::scope::{Role, check_inputs, may_be};
use super::syntax::map_of;
use super::*;
use crate::common::{Checked, check, ensure, one_index_each, shaped};
use crate::memref::AtomicKind;

/// The map in `attr`, which must take `inputs`.
fn taking(attr: Option<Attr>, inputs: &[Value]) -> Result<AffineMap, String> {
    let map = attr.and_then(map_of).ok_or("expected an affine map")?;
    let (wanted, count) = (map.input_count(), inputs.len());
    ensure!(count == wanted, "the number of the map's inputs is {wanted}, not {count}");
    Ok(map)
}

pub(super) fn evaluation(ir: &Ir, op: EvaluationOp) {
    check(ir, op, || {
        ensure!(
            taking(Some(op.map(ir)), op.inputs(ir))?.result_count() > 0,
            "the map has no result"
        );
        Ok(())
    });
}

/// Its inputs may be any indices, but one that follows a loop's counter is no symbol.
pub(super) fn apply(ir: &Ir, op: ApplyOp) {
    let Ok(map) = taking(Some(op.map(ir)), op.inputs(ir)) else { return };
    check(ir, op, || {
        ensure!(map.result_count() <= 1, "the map must have one result");
        let varies = |&input: &Value| {
            let may_be = |role| may_be(ir, op.op(), input, role);
            may_be(Role::Symbol) == Some(false) && may_be(Role::Dimension) == Some(true)
        };
        let symbols = &op.inputs(ir)[map.dimension_count()..];
        ensure!(!symbols.iter().any(varies), "what follows the counter of a loop is no symbol");
        Ok(())
    });
}

fn basis(sizes: &[i64], indices: usize) -> Checked {
    let count = sizes.len();
    ensure!(
        indices == count || indices == count + 1,
        "a basis of {count} sizes has as many indices or one more, and not {indices}"
    );
    Ok(())
}

pub(super) fn delinearize_index(ir: &Ir, op: DelinearizeIndexOp) {
    let sizes = op.static_basis(ir);
    check(ir, op, || {
        ensure!(
            sizes.iter().all(|&size| size > 0 || size == DYNAMIC),
            "the sizes must be positive"
        );
        basis(&sizes, op.indices(ir).len())
    });
}

pub(super) fn linearize_index(ir: &Ir, op: LinearizeIndexOp) {
    check(ir, op, || basis(&op.static_basis(ir), op.indices(ir).len()));
}

fn bound(ir: &Ir, op: Op, attr: Attr, inputs: &[Value]) -> Checked {
    let map = taking(Some(attr), inputs)?;
    ensure!(map.result_count() > 0, "the map of a bound has no result");
    check_inputs(ir, op, inputs, map.dimension_count())
}

pub(super) fn for_loop(ir: &Ir, op: ForOp) {
    check(ir, op, || {
        bound(ir, op.op(), op.lower_bound_map(ir), op.lower_inputs(ir))?;
        bound(ir, op.op(), op.upper_bound_map(ir), op.upper_inputs(ir))
    });
}

pub(super) fn branch(ir: &Ir, op: IfOp) {
    check(ir, op, || {
        let has_else = ir.entry_block(op.else_region(ir)).is_some();
        ensure!(has_else || op.outputs(ir).is_empty(), "with results, it needs an `else`");
        bound(ir, op.op(), op.condition(ir), op.inputs(ir))
    });
}

pub(super) fn parallel(ir: &Ir, op: ParallelOp) {
    let Some(body) = ir.entry_block(op.body(ir)) else { return };
    let (rank, mut rest) = (ir.arguments(body).len(), op.inputs(ir));
    let types = |values: &[Value]| -> Vec<Type> { ir.types_of(values) };
    let results = types(op.outputs(ir));
    check(ir, op, || {
        ensure!(op.steps(ir).items().len() == rank, "each of its {rank} counters needs one step");
        let lower = (op.lower_bounds_map(ir), op.lower_bounds_groups(ir));
        for (map, groups) in [lower, (op.upper_bounds_map(ir), op.upper_bounds_groups(ir))] {
            let groups = groups.as_dense().filter(|it| it.len() == rank).and_then(Dense::integers);
            let groups = groups.ok_or(format!("each of its {rank} counters needs two bounds"))?;
            let map = map.as_affine_map().ok_or("expected an affine map")?;
            let total =
                groups.iter().try_fold(0i64, |sum, &it| sum.checked_add(it).filter(|_| it > 0));
            ensure!(
                total == Some(map.result_count() as i64),
                "the groups do not divide the bounds"
            );
            let inputs = rest.split_off(..map.input_count()).ok_or("the bounds lack inputs")?;
            check_inputs(ir, op.op(), inputs, map.dimension_count())?;
        }
        ensure!(rest.is_empty(), "it has more operands than its bounds take");
        let reductions = op.reductions(ir).items();
        ensure!(reductions.len() == results.len(), "each result needs one reduction");
        for (&kind, &ty) in reductions.iter().zip(&results) {
            let takes = AtomicKind::of(kind).is_some_and(|kind| kind.takes(ty));
            ensure!(takes, "this reduction does not give `{}`", ir.describe_type(ty));
        }
        Ok(())
    });
    if let Some(end) = ir.last_op(body).filter(|&end| types(ir.operands(end)) != results) {
        ir.error(end, "the operands must have the types of the results of `affine.parallel`");
    }
}

/// For a load, a store or a prefetch, whose last operands are a memref and the inputs of its map.
pub(super) fn access(ir: &Ir, op: impl Into<Op>) {
    let op = op.into();
    let operands = ir.operands(op);
    let first =
        usize::from(ir.view::<StoreOp>(op).is_some() || ir.view::<VectorStoreOp>(op).is_some());
    check(ir, op, || {
        let inputs = &operands[first + 1..];
        let map = taking(ir.attr(op, name!("map")), inputs)?;
        one_index_each(shaped(ir, operands[first]), map.result_count())?;
        // As in MLIR, the symbols of an access need only be dimensions.
        check_inputs(ir, op, inputs, inputs.len())
    });
}
