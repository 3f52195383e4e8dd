//! Simpler forms of `arith.select`. It shields its result from poison in the operand that it does
//! not choose, so it never becomes an `andi` or an `ori`.

use phiral_sdk::builtin::*;
use phiral_sdk::{Ir, Value};

use super::casts::extend;
use super::{CmpiOp, IntPredicate, SelectOp, XoriOp};
use crate::common::*;

pub(super) fn fold(ir: &Ir, op: SelectOp) -> Option<Value> {
    let (condition, yes, no) = (op.condition(ir), op.true_value(ir), op.false_value(ir));
    let is_poisoned = |value| ir.constant_value(value).is_some_and(is_poison);
    if let Some(truth) = uniform_int(ir, condition) {
        return Some(if truth.is_zero() { no } else { yes });
    } else if yes == no || is_poisoned(no) || is_poisoned(condition) {
        return Some(yes);
    } else if is_poisoned(yes) {
        return Some(no);
    } else if ir.type_of(condition) == ir.type_of(yes) && gives_bit(ir, yes, no) {
        return Some(condition);
    }
    let test = ir.producer::<CmpiOp>(condition)?;
    let compared = [test.lhs(ir), test.rhs(ir)];
    match test.predicate(ir) {
        _ if compared != [yes, no] && compared != [no, yes] => None,
        IntPredicate::Eq => Some(no),
        IntPredicate::Ne => Some(yes),
        _ => None,
    }
}

fn gives_bit(ir: &Ir, one: Value, zero: Value) -> bool {
    uniform_int(ir, one).is_some_and(|it| is_one(&it))
        && uniform_int(ir, zero).is_some_and(|it| it.is_zero())
}

pub(super) fn simplify(ir: &mut Ir, op: SelectOp) -> Option<()> {
    let (condition, yes, no) = (op.condition(ir), op.true_value(ir), op.false_value(ir));
    let alike = |value| {
        let inner = ir.producer::<SelectOp>(value).filter(|_| value != op.result(ir));
        inner.filter(|inner| inner.condition(ir) == condition)
    };
    let operands = if let Some(opposite) = complement_of(ir, condition) {
        [opposite, no, yes]
    } else if let Some(inner) = alike(yes) {
        [condition, inner.true_value(ir), no]
    } else if let Some(inner) = alike(no) {
        [condition, yes, inner.false_value(ir)]
    } else {
        return extend_condition(ir, op);
    };
    ir.set_operands(op.into(), &operands);
    Some(())
}

/// A choice between 1 and 0 is the condition, or its opposite, as a number.
fn extend_condition(ir: &mut Ir, op: SelectOp) -> Option<()> {
    let (mut bit, yes, no) = (op.condition(ir), op.true_value(ir), op.false_value(ir));
    let (ty, bit_type) = (ir.type_of(yes), ir.type_of(bit));
    ty.element_or_self()
        .int_width()
        .filter(|_| ty.with_element(bit_type.element_or_self()) == bit_type)?;
    if gives_bit(ir, no, yes) {
        let all = int_constant(ir, op.into(), bit_type, &true.into())?;
        bit = XoriOp::build(&mut ir.before(op), bit, all).result(ir);
    } else if !gives_bit(ir, yes, no) {
        return None;
    }
    let number = if ty == bit_type { bit } else { extend(ir, op.into(), bit, ty, false) };
    replace(ir, op, number)
}
