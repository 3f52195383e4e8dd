//! Loops. Each runs again when its region yields, and counts its rounds.

use phiral_mlir::{affine, scf};
use phiral_sdk::builtin::*;
use phiral_sdk::semantics::{Action, Flow, Step, Stop, Word};
use phiral_sdk::{Ir, Op};

use crate::affine::results;

pub(crate) fn prepare(ir: &Ir, op: Op) -> Option<Action> {
    if let Some(counted) = ir.view::<scf::ForOp>(op) {
        let width = IntegerType::of_constants(ir.type_of(counted.lower(ir)))?.width;
        let is_signed = !counted.unsigned_cmp(ir);
        (1..=64).contains(&width).then(|| Action::new(move |step| for_loop(step, width, is_signed)))
    } else if let Some(counted) = ir.view::<affine::ForOp>(op) {
        let (lower, upper) = (
            counted.lower_bound_map(ir).as_affine_map()?,
            counted.upper_bound_map(ir).as_affine_map()?,
        );
        let stride = counted.step(ir);
        Some(Action::new(move |step| {
            let first = results(step, lower, 0)?.into_iter().max().unwrap_or(0);
            let end = results(step, upper, lower.input_count())?.into_iter().min().unwrap_or(0);
            round(
                step,
                [first, end, stride].map(i128::from),
                lower.input_count() + upper.input_count(),
                (64, true),
            )
        }))
    } else if ir.view::<scf::WhileOp>(op).is_some() {
        Some(Action::new(while_loop))
    } else {
        ir.view::<scf::ConditionOp>(op).map(|_| {
            Action::new(|step| {
                step.decide(step.operand(0)[0], "the condition")?;
                step.forward(0.., Flow::Yield)
            })
        })
    }
}

fn for_loop(step: &mut Step<'_>, width: u32, is_signed: bool) -> Result<Flow, Stop> {
    let mut bound = |operand: usize| {
        let bits = step.decide(step.operand(operand)[0], "a bound of the loop")? << (64 - width);
        Ok::<_, Stop>(
            if is_signed { i128::from(bits.cast_signed()) } else { i128::from(bits) }
                >> (64 - width),
        )
    };
    let bounds = [bound(0)?, bound(1)?, bound(2)?];
    round(step, bounds, 3, (width, is_signed))
}

/// The next round of a loop whose carried values start as its operands from `inits` on.
fn round(
    step: &mut Step<'_>,
    [lower, upper, stride]: [i128; 3],
    inits: usize,
    (width, is_signed): (u32, bool),
) -> Result<Flow, Stop> {
    let carried = step.resumed().unwrap_or_else(|| step.operands(inits..));
    let counter = lower + i128::from(*step.counter()) * stride;
    if counter >= 1 << (width - u32::from(is_signed)) {
        return Err(Stop::undefined("the counter of the loop overflows"));
    } else if counter >= upper {
        return step.produce(carried);
    } else if stride <= 0 {
        return Err(Stop::undefined("the step of the loop is not positive"));
    }
    *step.counter() += 1;
    step.pass(&[Word::new(counter as u64 & u64::MAX >> (64 - width))]);
    step.pass(carried);
    Ok(Flow::Enter(0))
}

/// The counter says which region has run last.
fn while_loop(step: &mut Step<'_>) -> Result<Flow, Stop> {
    let (values, region) = match (step.resumed(), *step.counter()) {
        (None, _) => (step.operands(0..), 0),
        (Some([condition, values @ ..]), 0) if condition.bits == 0 => return step.produce(values),
        (Some([_, values @ ..]), 0) => (values, 1),
        (Some(values), _) => (values, 0),
    };
    *step.counter() = region;
    step.pass(values);
    Ok(Flow::Enter(region as u32))
}
