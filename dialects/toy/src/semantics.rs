//! What toy ops do, for `phiral run` and `--validate`.

use phiral_sdk::semantics::arithmetic::IntOp;
use phiral_sdk::semantics::{Action, Flow, Scalar, Semantics, Step, Stop, Word};
use phiral_sdk::{Ir, Op, Symbol, Type};

use crate::{Bool, CallOp, ConstantOp, IfOp, compute, sized};

pub(crate) struct Toy;

// ANCHOR: prepare
impl Semantics for Toy {
    fn scalars(_: &Ir, ty: Type) -> Option<Vec<Scalar>> {
        let width = if Bool::is(ty) { 1 } else { ty.int_width()? };
        Some(vec![Scalar::integer(width)])
    }

    fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
        if let Some(constant) = ir.view::<ConstantOp>(op) {
            let number = constant.number(ir).unwrap_or_default();
            let word = word(number, ir.type_of(constant.result(ir)));
            return Ok(Action::new(move |step| step.produce(&[word])));
        } else if let Some(callee) = ir.view::<CallOp>(op).and_then(|c| c.callee(ir).as_symbol()) {
            return Ok(Action::new(move |step| call(step, callee)));
        } else if let Some(branch) = ir.view::<IfOp>(op) {
            let has_else = ir.entry_block(branch.otherwise(ir)).is_some();
            return Ok(Action::new(move |step| if_else(step, has_else)));
        }
        let ty = ir.operands(op).first().map_or(Type::int(64), |&first| ir.type_of(first));
        let binary = |operation: IntOp| {
            Action::new(move |step| {
                let result = compute(operation, number(step, 0, ty)?, number(step, 1, ty)?, ty);
                step.produce(&[word(result.expect("these ops only wrap"), ty)])
            })
        };
        Ok(match ir.op_name(op).as_str() {
            "toy.add" => binary(IntOp::Add),
            "toy.sub" => binary(IntOp::Sub),
            "toy.mul" => binary(IntOp::Mul),
            "toy.less" => Action::new(move |step| {
                let is_less = number(step, 0, ty)? < number(step, 1, ty)?;
                step.produce(&[Word::new(is_less.into())])
            }),
            "toy.print" => Action::new(move |step| print(step, ty)),
            "toy.for" => Action::new(move |step| for_loop(step, ty)),
            "toy.yield" => Action::new(|step| step.forward(0.., Flow::Yield)),
            "toy.return" => Action::new(|step| step.forward(0.., Flow::Return)),
            name => return Err(Stop::unsupported(format!("`{name}` here"))),
        })
    }
}
// ANCHOR_END: prepare

fn word(number: i64, ty: Type) -> Word {
    Word::new(sized(number, ty).digit(0))
}

fn number(step: &mut Step<'_>, operand: usize, ty: Type) -> Result<i64, Stop> {
    Ok(sized(step.integer(operand)?, ty).resize(64, true).digit(0).cast_signed())
}

fn print(step: &mut Step<'_>, ty: Type) -> Result<Flow, Stop> {
    let line = format!("{}\n", number(step, 0, ty)?);
    step.print(line.as_bytes())?;
    Ok(Flow::Next)
}

fn call(step: &mut Step<'_>, callee: Symbol) -> Result<Flow, Stop> {
    if let Some(returned) = step.resumed() {
        return step.produce(returned);
    }
    let function = step.address_of(callee)?;
    step.forward(0.., Flow::Call(function.object))
}

fn if_else(step: &mut Step<'_>, has_else: bool) -> Result<Flow, Stop> {
    match step.resumed() {
        Some(yielded) => step.produce(yielded),
        None if step.integer(0)? != 0 => Ok(Flow::Enter(0)),
        None => Ok(if has_else { Flow::Enter(1) } else { Flow::Next }),
    }
}

// ANCHOR: for
fn for_loop(step: &mut Step<'_>, ty: Type) -> Result<Flow, Stop> {
    let carried = step.resumed().unwrap_or_else(|| step.operands(2..));
    let index = number(step, 0, ty)?.wrapping_add_unsigned(*step.counter());
    if index >= number(step, 1, ty)? {
        return step.produce(carried);
    }
    *step.counter() += 1;
    step.pass(&[word(index, ty)]);
    step.pass(carried);
    Ok(Flow::Enter(0))
}
// ANCHOR_END: for
