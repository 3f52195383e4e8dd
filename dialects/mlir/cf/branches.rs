//! Where each branch goes, and with which values.

use std::ops::Range;

use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::interfaces::{Branch, Jumps};
use phiral_sdk::{Attr, Block, InsertPoint, Ir, Op, Value};

use super::{BrOp, CondBrOp, SwitchOp};

/// Jumps with `cf.br`.
pub(crate) struct Jump;

impl Jumps for Jump {
    fn jump(
        &self,
        ir: &mut Ir,
        origin: Op,
        from: Block,
        to: Block,
        arguments: Vec<Value>,
    ) -> Option<Op> {
        let rewriter = &mut ir.at(InsertPoint::End(from));
        rewriter.locate_at(origin);
        Some(BrOp::build(rewriter, &arguments, to).into())
    }
}

pub(super) struct Branches;

/// What `cf.pest` says of the successors of `op`: all but the cases of a switch.
fn declared(ir: &Ir, op: Op) -> Option<&'static dyn Branch> {
    Some(match ir.op_name(op).as_str() {
        "cf.br" => &BrOp::DECLARED,
        "cf.cond_br" => &CondBrOp::DECLARED,
        "cf.switch" => &SwitchOp::DECLARED,
        _ => return None,
    })
}

impl Branch for Branches {
    fn successor_operands(&self, ir: &Ir, op: Op, successor: usize) -> Option<Range<usize>> {
        match ir.view::<SwitchOp>(op).zip(successor.checked_sub(1)) {
            Some((switch, case)) => switch.case_range(ir, case),
            None => declared(ir, op)?.successor_operands(ir, op, successor),
        }
    }

    fn set_successor_operands(
        &self,
        ir: &mut Ir,
        op: Op,
        successor: usize,
        values: Vec<Value>,
    ) -> bool {
        let Some((switch, case)) = ir.view::<SwitchOp>(op).zip(successor.checked_sub(1)) else {
            let declared = declared(ir, op);
            return declared.is_some_and(|it| it.set_successor_operands(ir, op, successor, values));
        };
        let Some(mut cases) = switch.cases(ir) else { return false };
        cases[case].arguments = values;
        switch.set_cases(ir, &cases);
        true
    }

    fn taken_successor(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Option<usize> {
        if ir.block_refs(op).len() == 1 {
            return Some(0);
        }
        let decider = constants.first().copied().flatten().filter(|it| it.to_int().is_some())?;
        let Some(switch) = ir.view::<SwitchOp>(op) else {
            return ir.view::<CondBrOp>(op).and(decider.as_bool()).map(|truth| usize::from(!truth));
        };
        let mut values = switch.case_values(ir)?.as_dense()?.elements();
        Some(values.position(|value| value == decider).map_or(0, |case| case + 1))
    }

    fn set_many_successor_operands(
        &self,
        ir: &mut Ir,
        op: Op,
        changes: Vec<(usize, Vec<Value>)>,
    ) -> bool {
        let Some(switch) = ir.view::<SwitchOp>(op) else { return false };
        let Some(mut cases) = switch.cases(ir) else { return false };
        for (successor, values) in changes {
            match successor.checked_sub(1) {
                Some(case) => cases[case].arguments = values,
                None => switch.set_default_arguments(ir, &values),
            }
        }
        switch.set_cases(ir, &cases);
        true
    }

    fn cases(&self, ir: &Ir, op: Op) -> Option<Vec<u64>> {
        let switch = ir.view::<SwitchOp>(op)?;
        let width = ir.type_of(switch.flag(ir)).int_width().filter(|it| (1..=64).contains(it))?;
        let values = switch.case_values(ir)?.as_dense()?.integers()?;
        Some(
            values.iter().map(|value| value.cast_unsigned() & (u64::MAX >> (64 - width))).collect(),
        )
    }
}
