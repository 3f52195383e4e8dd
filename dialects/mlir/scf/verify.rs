//! The rules that `scf.pest` cannot state.

use std::collections::HashSet;

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Region, Type, Value};

use super::*;
use crate::common::{check, constant_index, describe_types, ensure};

fn arguments(ir: &Ir, region: Region) -> &[Value] {
    ir.entry_block(region).map_or(&[], |entry| ir.arguments(entry))
}

pub(super) fn if_else(ir: &Ir, op: IfOp) {
    check(ir, op, || {
        let has_else = ir.entry_block(op.else_region(ir)).is_some();
        ensure!(has_else || op.outputs(ir).is_empty(), "with results, it needs an `else`");
        Ok(())
    });
}

pub(super) fn index_switch(ir: &Ir, op: IndexSwitchOp) {
    check(ir, op, || {
        let (cases, regions, mut seen) = (op.cases(ir), op.case_regions(ir).len(), HashSet::new());
        ensure!(cases.len() == regions, "it has {} cases, but {regions} case regions", cases.len());
        for case in cases {
            ensure!(seen.insert(case), "the case {case} is there twice");
        }
        Ok(())
    });
}

pub(super) fn parallel(ir: &Ir, op: ParallelOp) {
    check(ir, op, || {
        let rank = arguments(ir, op.body(ir)).len();
        ensure!(rank > 0, "it needs at least one counter");
        ensure!(
            [op.lower(ir), op.upper(ir), op.steps(ir)].iter().all(|it| it.len() == rank),
            "each of its {rank} counters needs a lower bound, an upper bound and a step"
        );
        let is_positive = |&step: &Value| constant_index(ir, step).is_none_or(|step| step > 0);
        ensure!(op.steps(ir).iter().all(is_positive), "each step must be positive");
        Ok(())
    });
}

pub(super) fn reduce(ir: &Ir, op: ReduceOp) {
    check(ir, op, || {
        let (types, regions) = (ir.types_of(op.values(ir)), op.reductions(ir));
        ensure!(types.len() == regions.len(), "each value needs one region that reduces it");
        for (ty, &region) in types.into_iter().zip(regions) {
            let name = || ir.describe_type(ty);
            let takes_two = ir.types_of(arguments(ir, region)) == [ty, ty];
            ensure!(takes_two, "a region that reduces `{}` must take two of that type", name());
            if let Some(end) = ir.entry_block(region).and_then(|block| ir.last_op(block)) {
                check(ir, end, || {
                    ensure!(
                        ir.types_of(ir.operands(end)) == [ty],
                        "it must give the type `{}`",
                        name()
                    );
                    Ok(())
                });
            }
        }
        Ok(())
    });
}

pub(super) fn forall(ir: &Ir, op: ForallOp) {
    check(ir, op, || {
        let (rank, shared) = (op.static_upper_bound(ir).len(), ir.types_of(op.inits(ir)));
        ensure!(
            op.static_lower_bound(ir).len() == rank && op.static_step(ir).len() == rank,
            "each of its {rank} counters needs a lower bound, an upper bound and a step"
        );
        let is_ranked_tensor = |ty: &Type| ty.as_tensor().is_some_and(Shaped::has_rank);
        ensure!(shared.iter().all(is_ranked_tensor), "what it shares must be ranked tensors");
        let wanted = [vec![Type::index(); rank], shared].concat();
        ensure!(
            ir.types_of(arguments(ir, op.body(ir))) == wanted,
            "its region must take {}",
            describe_types(ir, &wanted)
        );
        // One more entry may mask the processors that take part.
        let mapped = op.mapping(ir).map_or(0, |mapping| mapping.items().len());
        ensure!([0, rank, rank + 1].contains(&mapped), "it maps {mapped} of {rank} counters");
        Ok(())
    });
}

pub(super) fn in_parallel(ir: &Ir, op: ForallInParallelOp) {
    let Some(around) = ir.block_of(op.into()) else { return };
    for write in ir.blocks(op.body(ir)).flat_map(|block| ir.ops(block)) {
        if ir.op_name(write).as_str() == "tensor.parallel_insert_slice" {
            check(ir, write, || {
                let is_shared = |target| ir.arguments(around).contains(target);
                let writes_shared = ir.operands(write).get(1).is_some_and(is_shared);
                ensure!(writes_shared, "it may only write one of the `shared_outs`");
                Ok(())
            });
        }
    }
}
