//! Folding: an existing value, or a constant, that refines an instruction's result.

mod addresses;
mod arithmetic;
mod constants;
mod evaluate;
mod vectors;

use phiral_sdk::rules::Rules;
use phiral_sdk::{Ir, Op, Type, Value};

use crate::FloatPredicate;
use crate::prelude::*;

pub(crate) use evaluate::{common, evaluate};

/// A fold's answer. Folds only read, and a constant is pooled at the end.
#[derive(Clone, Copy)]
enum Folded {
    Value(Value),
    Constant(Constant),
}

impl From<Value> for Folded {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Constant> for Folded {
    fn from(constant: Constant) -> Self {
        Self::Constant(constant)
    }
}

static RULES: Rules = Rules::new(include_str!("ll.rules"));

pub(crate) fn fold(ir: &mut Ir, op: Op) -> Option<Value> {
    let &[result] = ir.results(op) else { return None };
    let Some(folded) = simplify(ir, op, ir.type_of(result)) else {
        let may_match = ir.opcode(op).is_some_and(|it| it.is_int_binary() || it == Opcode::Trunc);
        return may_match.then(|| RULES.get(ir).fold(ir, op))?;
    };
    match folded {
        // In unreachable code an instruction may be its own operand.
        Folded::Value(value) => (value != result).then_some(value),
        Folded::Constant(constant) => Some(constant.value(ir)),
    }
}

fn simplify(ir: &Ir, op: Op, ty: Type) -> Option<Folded> {
    match (ir.opcode(op)?, ir.operands(op)) {
        (Opcode::Phi, _) => phi(ir, op).map(Folded::from),
        (opcode, &[lhs, rhs]) if opcode.is_int_binary() => binary(ir, opcode, lhs, rhs),
        (opcode, &[lhs, rhs]) if opcode.is_binary() => {
            constants::binary(opcode, ir.constant_of(lhs)?, ir.constant_of(rhs)?).map(Folded::from)
        }
        (opcode, &[source]) if opcode.is_cast() => cast(ir, opcode, source, ty),
        (Opcode::ICmp, &[lhs, rhs]) => {
            let predicate = IntPredicate::from_attr(ir.attr(op, &keys::PREDICATE)?)?;
            icmp(ir, predicate, lhs, rhs, ty).map(Folded::from)
        }
        (Opcode::FCmp, &[lhs, rhs]) => {
            let predicate = FloatPredicate::from_attr(ir.attr(op, &keys::PREDICATE)?)?;
            constants::fcmp(predicate, ty, all_constant(ir, [lhs, rhs])?).map(Folded::from)
        }
        (Opcode::FNeg, &[operand]) => constants::fneg(ir.constant_of(operand)?).map(Folded::from),
        (Opcode::Select, &[condition, if_true, if_false]) => {
            select(ir, condition, if_true, if_false)
        }
        (Opcode::Freeze, &[operand]) => {
            let is_frozen = ir.opcode_of(operand) == Some(Opcode::Freeze)
                || ir.constant_of(operand).is_some_and(constants::is_well_defined);
            is_frozen.then_some(operand.into())
        }
        (Opcode::GetElementPtr, &[base, ref indices @ ..]) => {
            let stays = indices.iter().all(|&index| ir.int_of(index) == Some(0));
            (stays && ir.type_of(base) == ty).then_some(base.into())
        }
        (Opcode::ExtractElement, _) => vectors::extract_element(ir, ir.view(op)?),
        (Opcode::InsertElement, _) => vectors::insert_element(ir, ir.view(op)?),
        (Opcode::ShuffleVector, _) => vectors::shuffle(ir, ir.view(op)?),
        (Opcode::ExtractValue, _) => vectors::extract_value(ir, ir.view(op)?),
        _ => None,
    }
}

fn all_constant<const N: usize>(ir: &Ir, values: [Value; N]) -> Option<[Constant; N]> {
    let mut constants = [ir.constant_of(values[0])?; N];
    for (constant, &value) in constants.iter_mut().zip(&values).skip(1) {
        *constant = ir.constant_of(value)?;
    }
    Some(constants)
}

fn is_poison(ir: &Ir, value: Value) -> bool {
    ir.constant_of(value).is_some_and(Constant::is_poison)
}

/// A value that arrives on every edge dominates the phi, wherever the phi is reachable.
fn phi(ir: &Ir, phi: Op) -> Option<Value> {
    let result = ir.result(phi);
    let mut others = ir.operands(phi).iter().copied().filter(|&value| value != result);
    let first = others.next()?;
    (others.all(|value| value == first) && ir.defining_block(first) != ir.block_of(phi))
        .then_some(first)
}

fn binary(ir: &Ir, opcode: Opcode, lhs: Value, rhs: Value) -> Option<Folded> {
    let constants = all_constant(ir, [lhs, rhs]);
    if let Some(folded) = constants.and_then(|[lhs, rhs]| constants::binary(opcode, lhs, rhs)) {
        return Some(folded.into());
    }
    let ty = ir.type_of(lhs);
    let shifts_all_out = || opcode.is_shift() && ir.uint_of(rhs) >= ty.scalar_bits().map(u64::from);
    (!opcode.is_division() && (is_poison(ir, lhs) || is_poison(ir, rhs) || shifts_all_out()))
        .then(|| Constant::poison(ty).into())
}

fn cast(ir: &Ir, opcode: Opcode, source: Value, ty: Type) -> Option<Folded> {
    if ir.type_of(source) == ty {
        return Some(source.into());
    }
    if let Some(constant) = ir.constant_of(source) {
        return constants::cast(opcode, constant, ty).map(Folded::from);
    }
    let inner = ir.producer::<CastOp>(source)?;
    let undoes = (inner.opcode(ir), opcode) == (Opcode::BitCast, Opcode::BitCast);
    (undoes && ir.type_of(inner.source(ir)) == ty).then(|| inner.source(ir).into())
}

fn icmp(ir: &Ir, predicate: IntPredicate, lhs: Value, rhs: Value, ty: Type) -> Option<Constant> {
    let constants = all_constant(ir, [lhs, rhs]);
    if let Some(folded) = constants.and_then(|both| constants::icmp(predicate, ty, both)) {
        return Some(folded);
    }
    if is_poison(ir, lhs) || is_poison(ir, rhs) {
        return Some(Constant::poison(ty));
    }
    let answer = if lhs == rhs {
        predicate.holds(std::cmp::Ordering::Equal)
    } else {
        against_extreme(ir, predicate, rhs)
            .or_else(|| against_extreme(ir, predicate.swapped(), lhs))?
    };
    Some(Constant::int(ty, answer))
}

/// Whether `x predicate bound` holds, if it is the same for every `x`.
fn against_extreme(ir: &Ir, predicate: IntPredicate, bound: Value) -> Option<bool> {
    use IntPredicate::*;
    let width = ir.type_of(bound).scalar_bits().filter(|width| (1..=64).contains(width))?;
    let least = i64::MIN >> (64 - width);
    let (extreme, answer) = match predicate {
        Ult | Uge => (0, predicate == Uge),
        Ugt | Ule => (-1, predicate == Ule),
        Slt | Sge => (least, predicate == Sge),
        Sgt | Sle => (!least, predicate == Sle),
        Eq | Ne => return None,
    };
    (ir.int_of(bound)? == extreme).then_some(answer)
}

fn select(ir: &Ir, condition: Value, if_true: Value, if_false: Value) -> Option<Folded> {
    let ty = ir.type_of(if_true);
    let is_condition = ty == ir.type_of(condition)
        && (ir.int_of(if_true), ir.int_of(if_false)) == (Some(-1), Some(0));
    Some(match ir.int_of(condition) {
        Some(0) => if_false.into(),
        Some(_) => if_true.into(),
        None if is_poison(ir, condition) => Constant::poison(ty).into(),
        None if if_true == if_false || is_poison(ir, if_false) => if_true.into(),
        None if is_poison(ir, if_true) => if_false.into(),
        None if is_condition => condition.into(),
        None => constants::select(all_constant(ir, [condition, if_true, if_false])?)?.into(),
    })
}
