use phiral_sdk::semantics::{Action, Flow, Scalar, Semantics, Step, Stop};
use phiral_sdk::{Ir, Op, Type};

use crate::{EvolveOp, RowType, ShowOp};

pub struct Actions;

impl Semantics for Actions {
    fn scalars(_: &Ir, ty: Type) -> Option<Vec<Scalar>> {
        RowType::is(ty).then(|| vec![Scalar::integer(64)])
    }

    fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
        if let Some(pen) = ir.view::<ShowOp>(op).and_then(|op| op.pen(ir).as_bytes()) {
            Ok(Action::new(move |step| show(step, pen)))
        } else if ir.view::<EvolveOp>(op).is_some() {
            Ok(Action::new(evolve))
        } else {
            Err(Stop::unsupported(format!("`{}`", ir.op_name(op))))
        }
    }
}

fn show(step: &mut Step<'_>, pen: &[u8]) -> Result<Flow, Stop> {
    let row = step.integer(0)?;
    for cell in (0..64).rev() {
        step.print(if row >> cell & 1 == 1 { pen } else { b"." })?;
    }
    step.print(b"\n")?;
    Ok(Flow::Next)
}

/// Runs first on entry, and again each time that the region has yielded.
fn evolve(step: &mut Step<'_>) -> Result<Flow, Stop> {
    let row = step.resumed().unwrap_or_else(|| step.operand(0));
    if *step.counter() as i64 >= step.integer(1)? {
        return step.produce(row);
    }
    *step.counter() += 1;
    step.pass(row);
    Ok(Flow::Enter(0))
}
