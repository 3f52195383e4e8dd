//! Branches, the ops that run one of their regions once, and returns.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Branch;
use phiral_sdk::semantics::arithmetic::Term;
use phiral_sdk::semantics::{Builder, Stop};
use phiral_sdk::{Ir, Op};

use super::Described;
use crate::{cf, scf};

pub(super) fn describe(this: &Builder<'_>, ir: &Ir, op: Op) -> Described {
    let terms = this.terms();
    let condition = || this.operand(0)[0].decide("the condition");
    let always = terms.constant(true);
    Some(match ir.op_name(op).as_str() {
        "cf.br" => return jump(this, ir, op, [(0, always)]),
        "cf.cond_br" => return jump(this, ir, op, [(0, condition()), (1, always)]),
        "cf.switch" => {
            let (flag, cases) = (condition(), ir.view::<cf::SwitchOp>(op)?.cases(ir)?);
            let matches =
                cases.iter().map(|case| Some(flag.equals(terms.constant(case.value.to_int()?))));
            let matches = (1..).zip(matches.collect::<Option<Vec<_>>>()?);
            return jump(this, ir, op, matches.chain([(0, always)]));
        }
        "scf.if" => this.enter_if(condition(), 0, &[]).and_then(|()| this.enter_if(always, 1, &[])),
        "scf.index_switch" => {
            let (flag, cases) = (condition(), ir.view::<scf::IndexSwitchOp>(op)?.cases(ir));
            let matches = (1..).zip(cases.iter().map(|&case| flag.equals(flag.like(case))));
            matches
                .chain([(0, always)])
                .try_for_each(|(region, holds)| this.enter_if(holds, region, &[]))
        }
        "scf.execute_region" => this.enter_if(always, 0, &[]),
        "scf.yield" => this.yield_to_parent(&this.operands(0..)),
        "func.return" => this.leave(&this.operands(0..)),
        "ub.unreachable" => Err(Stop::undefined("`ub.unreachable` is reached")),
        _ => return None,
    })
}

/// Goes to the first of these successors whose condition holds.
fn jump<'a>(
    this: &Builder<'a>,
    ir: &Ir,
    op: Op,
    successors: impl IntoIterator<Item = (usize, Term<'a>)>,
) -> Described {
    let branch = ir.op_interface::<dyn Branch>(op)?;
    for (successor, condition) in successors {
        let operands = branch.successor_operands(ir, op, successor)?;
        let arguments: Vec<_> = operands.flat_map(|index| this.operand(index)).copied().collect();
        this.jump_if(condition, successor, &arguments).ok()?;
    }
    Some(Ok(()))
}
