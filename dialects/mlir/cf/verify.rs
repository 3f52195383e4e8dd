//! The rules that `cf.pest` cannot state.

use phiral_sdk::Ir;
use phiral_sdk::builtin::BuiltinAttr;

use super::{CondBrOp, SwitchOp};
use crate::common::{check, describe_types, ensure};

pub(super) fn weights(ir: &Ir, op: CondBrOp) {
    check(ir, op, || {
        let Some(weights) = op.branch_weights(ir).filter(|it| !it.is_empty()) else {
            return Ok(());
        };
        ensure!(weights.len() == 2, "it has 2 successors, but {} weights", weights.len());
        ensure!(weights != [0, 0], "the weights cannot both be zero");
        Ok(())
    });
}

pub(super) fn switch(ir: &Ir, op: SwitchOp) {
    check(ir, op, || {
        let cases = op.cases(ir).ok_or("each case needs one value, one block and its operands")?;
        let flag = ir.type_of(op.flag(ir));
        for case in cases {
            let value = || ir.describe_attribute(case.value);
            ensure!(
                case.value.value_type() == Some(flag),
                "the case `{}` is no `{}`, as the flag is",
                value(),
                ir.describe_type(flag)
            );
            let given = ir.types_of(&case.arguments);
            let taken = ir.types_of(ir.arguments(case.destination));
            ensure!(
                given == taken,
                "the case `{}` gives {} to a block that takes {}",
                value(),
                describe_types(ir, &given),
                describe_types(ir, &taken)
            );
        }
        Ok(())
    });
}
