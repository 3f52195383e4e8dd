//! Calls, and the ops that become calls of the C library.

use phiral_ll::types;
use phiral_ll_semantics::{external_call, printf};
use phiral_mlir::vector::{PrintOp, is_printed_signed};
use phiral_mlir::{cf, func};
use phiral_mlir_lowering::converted_types;
use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{Float, FloatFormat, Int};
use phiral_sdk::semantics::{Action, Flow, Step, Stop, Word};
use phiral_sdk::{Ir, Op, Symbol, Type, Value};

/// The status of a program that aborts, as a shell gives it.
const ABORTED: i32 = 134;

pub(crate) fn prepare(ir: &Ir, op: Op) -> Option<Result<Action, Stop>> {
    let action = if let Some(call) = ir.view::<func::CallOp>(op) {
        return Some(call_of(ir, op, call.callee(ir).as_symbol()?, 0));
    } else if ir.view::<func::CallIndirectOp>(op).is_some() {
        Action::new(move |step| {
            let callee = step.operand(0)[0];
            step.decide(callee, "the callee")?;
            let symbol = step
                .symbol_of(callee.object)
                .ok_or_else(|| Stop::unsupported("a callee that is not known"))?;
            call_of(step.ir(), op, symbol, 1)?.run(step)
        })
    } else if let Some(constant) = ir.view::<func::ConstantOp>(op) {
        let symbol = constant.value(ir).as_symbol()?;
        Action::new(move |step| {
            step.address_of(symbol).and_then(|address| step.produce(&[address]))
        })
    } else if let Some(assertion) = ir.view::<cf::AssertOp>(op) {
        let message = [assertion.msg(ir).as_bytes()?, b"\n"].concat();
        Action::new(move |step| match step.integer(0)? {
            0 => step.print(&message).map(|()| Flow::Abort(ABORTED)),
            _ => Ok(Flow::Next),
        })
    } else {
        let print = ir.view::<PrintOp>(op)?;
        let ty = print.source(ir).map(|value| ir.type_of(value));
        let format = print.format(ir, ty)?;
        Action::new(move |step| {
            let words = step
                .operands(0..)
                .iter()
                .map(|&word| promoted(step, word, ty.map(Type::element_or_self)));
            let words = words.collect::<Result<Vec<_>, _>>()?;
            printf(step, &format, &words).map(|()| Flow::Next)
        })
    };
    Some(Ok(action))
}

/// An element as `printf` takes it.
fn promoted(step: &mut Step<'_>, word: Word, ty: Option<Type>) -> Result<Word, Stop> {
    let (bits, ty) = (step.decide(word, "the value to print")?, ty.unwrap_or_else(Type::index));
    Ok(Word::new(match (ty.as_float(), ty.as_integer()) {
        (Some(kind), _) => {
            Float::from_f64(FloatFormat::Double, FloatAttr::from_bits(kind, bits.into()).to_f64())
                .to_bits() as u64
        }
        (_, Some(integer)) => Int::new(integer.width, bits)
            .resize(integer.width.next_multiple_of(32), is_printed_signed(ty))
            .digit(0),
        _ => bits,
    }))
}

/// A call whose arguments are the operands of `op` from `first` on.
fn call_of(ir: &Ir, op: Op, callee: Symbol, first: usize) -> Result<Action, Stop> {
    let has_body = |it: phiral_sdk::Definition<'_>| {
        it.regions(it.op()).iter().any(|&body| it.entry_block(body).is_some())
    };
    if ir.definition(callee).is_some_and(has_body) {
        return Ok(Action::new(move |step| match step.resumed() {
            Some(returned) => step.produce(returned),
            None => step
                .address_of(callee)
                .and_then(|function| step.forward(first.., Flow::Call(function.object))),
        }));
    }
    let lowered = |values: &[Value]| {
        let each = values.iter().map(|&value| converted_types(ir, ir.type_of(value)));
        each.collect::<Option<Vec<_>>>()
            .map(|all| all.concat())
            .ok_or_else(|| Stop::unsupported(format!("a call to {callee}")))
    };
    let result = match *lowered(ir.results(op))? {
        [] => types::void(),
        [only] => only,
        ref several => types::structure(several, false),
    };
    external_call(ir, callee, (lowered(&ir.operands(op)[first..])?, result), first)
}
