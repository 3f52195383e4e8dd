//! What each op gives for constant operands.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Constants;
use phiral_sdk::semantics::arithmetic::{
    Comparison, Float, FloatClass, FloatComparison, FloatMode, FloatOp, Int, IntOp,
};
use phiral_sdk::{Attr, Ir, Op, Type, Value};

use super::{CmpfOp, CmpiOp, ConstantOp, FloatPredicate, IntPredicate, Rounding, TruncfOp};
use crate::common::*;

pub(super) struct Evaluation;

impl Constants for Evaluation {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        if let Some(constant) = ir.view::<ConstantOp>(op) {
            return vec![Some(constant.value(ir))];
        } else if constants.iter().all(Option::is_none) {
            return Vec::new();
        }
        let ty = ir.type_of(ir.results(op)[0]);
        let int = |kind| evaluate_int(kind, ty, &constants);
        match ir.op_name(op).as_str() {
            "arith.addui_extended" => {
                vec![int(IntOp::Add), carry(ir.type_of(ir.results(op)[1]), &constants)]
            }
            "arith.mulsi_extended" => vec![int(IntOp::Mul), int(IntOp::SMulHigh)],
            "arith.mului_extended" => vec![int(IntOp::Mul), int(IntOp::UMulHigh)],
            _ => vec![only_result(ir, op, ty, &constants)],
        }
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        materialize(ir, before, ty, value)
    }

    fn common(&self, _: &Ir, _: Type, first: Attr, second: Attr) -> Option<Attr> {
        unless_poison(first, second)
    }
}

impl IntPredicate {
    pub(crate) fn comparison(self) -> Comparison {
        Comparison::named(self.keyword()).expect("the sdk knows each keyword")
    }
}

impl FloatPredicate {
    pub(crate) fn comparison(self) -> FloatComparison {
        FloatComparison::named(self.keyword()).expect("the sdk knows each keyword")
    }
}

pub(crate) fn float_op(ir: &Ir, op: Op) -> Option<FloatOp> {
    Some(match ir.op_name(op).as_str() {
        "arith.negf" => FloatOp::Neg,
        "arith.addf" => FloatOp::Add,
        "arith.subf" => FloatOp::Sub,
        "arith.mulf" => FloatOp::Mul,
        "arith.divf" => FloatOp::Div,
        "arith.remf" => FloatOp::Rem,
        "arith.maximumf" => FloatOp::Maximum,
        "arith.minimumf" => FloatOp::Minimum,
        "arith.maxnumf" => FloatOp::MaxNum,
        "arith.minnumf" => FloatOp::MinNum,
        _ => return None,
    })
}

fn only_result(ir: &Ir, op: Op, ty: Type, operands: &[Option<Attr>]) -> Option<Attr> {
    if let Some(kind) = int_op(ir, op) {
        return evaluate_int(kind, ty, operands);
    }
    let element = ty.element_or_self();
    let each = |compute: &dyn Fn(&[Attr]) -> Option<Attr>| elementwise(ty, operands, compute);
    match ir.op_name(op).as_str() {
        "arith.select" => selected(ty, operands),
        "arith.cmpi" => {
            evaluate_comparison(ir.view::<CmpiOp>(op)?.predicate(ir).comparison(), ty, operands)
        }
        "arith.cmpf" => compare_floats(ir.view::<CmpfOp>(op)?.predicate(ir), ty, operands),
        "arith.extsi" | "arith.trunci" | "arith.index_cast" => evaluate_resize(ty, operands, true),
        "arith.extui" | "arith.index_castui" => evaluate_resize(ty, operands, false),
        "arith.sitofp" => each(&|it| to_float(it[0], element, true)),
        "arith.uitofp" => each(&|it| to_float(it[0], element, false)),
        "arith.fptosi" => each(&|it| to_integer(it[0], element, true)),
        "arith.fptoui" => each(&|it| to_integer(it[0], element, false)),
        "arith.bitcast" => each(&|it| same_bits(it[0], element)),
        "arith.extf" | "arith.truncf" => {
            let rounding = ir.view::<TruncfOp>(op).and_then(|it| it.roundingmode(ir));
            each(&|it| rounded(it[0].as_float()?, element.as_float()?, rounding))
        }
        _ => {
            let kind = float_op(ir, op)?;
            each(&|it| {
                let number = |it: &Attr| Some(it.as_float()?.number());
                let numbers: Vec<Float> = it.iter().map(number).collect::<Option<_>>()?;
                float_constant(element.as_float()?, kind.fold(&numbers))
            })
        }
    }
}

/// The small formats disagree on what becomes of a number that they cannot reach, so there it must
/// be exact.
fn float_constant(kind: FloatKind, number: Float) -> Option<Attr> {
    let nearest = FloatAttr::nearest(kind, number);
    (kind.format().is_some() || nearest.number().to_bits() == number.to_bits())
        .then(|| nearest.into())
}

fn rounded(value: FloatAttr, kind: FloatKind, rounding: Option<Rounding>) -> Option<Attr> {
    let round = match rounding {
        None | Some(Rounding::ToNearestEven) => Round::NearestTiesToEven,
        Some(Rounding::Downward) => Round::TowardNegative,
        Some(Rounding::Upward) => Round::TowardPositive,
        Some(Rounding::TowardZero) => Round::TowardZero,
        Some(Rounding::ToNearestAway) => Round::NearestTiesToAway,
    };
    let (result, is_exact) = value.convert(kind, round);
    (is_exact || kind.format().is_some()).then(|| result.into())
}

fn to_float(value: Attr, to: Type, signed: bool) -> Option<Attr> {
    let (kind, value) = (to.as_float()?, value.to_int()?);
    let format = kind.format().or(FloatKind::F64.format())?;
    float_constant(kind, Float::from_int(format, &value, signed))
}

fn to_integer(value: Attr, to: Type, signed: bool) -> Option<Attr> {
    let number = FloatMode::fold_to_int(value.as_float()?.number(), width_of(to)?, signed).ok()?;
    Some(Attr::from_int(&number, to))
}

fn same_bits(value: Attr, to: Type) -> Option<Attr> {
    let bits = value.as_float().map(FloatAttr::bits).or_else(|| value.to_int()?.to_u128())?;
    Some(match to.as_float() {
        Some(kind) => FloatAttr::from_bits(kind, bits).into(),
        None => Attr::from_int(&Int::from_u128(width_of(to)?, bits), to),
    })
}

fn carry(ty: Type, operands: &[Option<Attr>]) -> Option<Attr> {
    elementwise(ty, operands, |it| {
        let wraps = |[a, b]: [Int; 2]| Some((&a + &b).compare(&a, false).is_lt());
        at_any_width(it[0].value_type()?, [it[0].to_int()?, it[1].to_int()?], wraps).map(Attr::bool)
    })
}

fn compare_floats(predicate: FloatPredicate, ty: Type, operands: &[Option<Attr>]) -> Option<Attr> {
    let holds = |a, b| Attr::bool(predicate.comparison().holds(a, b));
    let known = operands.iter().filter_map(|&it| Some(uniform(it?)?.as_float()?.number()));
    if let Some(nan) = known.into_iter().find(|number| number.is(FloatClass::NAN)) {
        return filled(ty, holds(nan, nan));
    }
    elementwise(ty, operands, |it| {
        Some(holds(it[0].as_float()?.number(), it[1].as_float()?.number()))
    })
}

fn selected(ty: Type, operands: &[Option<Attr>]) -> Option<Attr> {
    let &[condition, if_true, if_false] = operands else { return None };
    let chosen = match condition.and_then(uniform).and_then(Attr::as_bool) {
        Some(truth) => {
            if truth {
                if_true
            } else {
                if_false
            }
        }
        None if if_true == if_false => if_true,
        // Poison spreads only from the operand that is chosen.
        None if operands.iter().any(|it| it.is_none_or(is_poison)) => None,
        None => elementwise(ty, operands, |it| Some(if it[0].as_bool()? { it[1] } else { it[2] })),
    };
    chosen.filter(|&constant| is_poison(constant) || constant.value_type() == Some(ty))
}
