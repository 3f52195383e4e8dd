//! The `math` dialect.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Constants;
use phiral_sdk::semantics::arithmetic::{Float, FloatClass, FloatOp, Int, MathFunction, Rounding};
use phiral_sdk::{Attachment, Attr, Dialect, Ir, Methods, Op, Type, Value};

use crate::common::{at_any_width, elementwise, is_one, materialize, unless_poison};

phiral_sdk::include_dialect!("math");

/// The dialect with its interfaces, for an executable to register.
pub const MATH: Dialect = DIALECT.interfaces(&[
    Attachment::new("math", &Methods::<dyn Constants>::of(&Evaluation)),
    crate::meaning::attachment("math"),
]);

struct Evaluation;

impl Constants for Evaluation {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        let ty = ir.type_of(ir.results(op)[0]);
        let each = |name| {
            elementwise(ty, &constants, |it| of_integers(name, it).or_else(|| of_floats(name, it)))
        };
        match &ir.op_name(op).as_str()["math.".len()..] {
            "sincos" => vec![each("sin"), each("cos")],
            name => vec![each(name)],
        }
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        materialize(ir, before, ty, value)
    }

    fn common(&self, _: &Ir, _: Type, first: Attr, second: Attr) -> Option<Attr> {
        unless_poison(first, second)
    }
}

fn of_integers(name: &str, operands: &[Attr]) -> Option<Attr> {
    let (ty, numbers) = (operands[0].value_type()?, [operands[0], *operands.last()?]);
    let result =
        at_any_width(ty, [numbers[0].to_int()?, numbers[1].to_int()?], |[x, exponent]| {
            let count = |bits: u32| Int::new(x.width(), bits);
            let result = match name {
                "absi" => x.magnitude(),
                "ctlz" => count(x.leading_zeros()),
                "cttz" => count(x.trailing_zeros()),
                "ctpop" => count(x.count_ones()),
                "ipowi" => power(&x, &exponent)?,
                _ => return None,
            };
            Some(result.to_big(true))
        })?;
    Some(Attr::big_integer(&result, ty))
}

/// A negative exponent divides, towards zero.
fn power(base: &Int, exponent: &Int) -> Option<Int> {
    let (width, one) = (base.width(), Int::new(base.width(), 1));
    if exponent.is_negative() && !is_one(base) && !base.is_ones() {
        return (!base.is_zero()).then(|| Int::zero(width));
    }
    let bits = width - exponent.leading_zeros();
    // Each bit takes a product, which is slow for very wide numbers.
    (bits <= 128).then_some(())?;
    Some((0..bits).rev().fold(one, |result, bit| {
        let square = &result * &result;
        if exponent.extract(bit, 1).is_zero() { square } else { &square * base }
    }))
}

/// What the op computes whose name is `name` after `math.`, if it makes a float of floats.
pub fn float_op(name: &str) -> Option<FloatOp> {
    Some(match name {
        "absf" => FloatOp::Abs,
        "copysign" => FloatOp::CopySign,
        "fma" => FloatOp::Fma,
        "sqrt" => FloatOp::Sqrt,
        "ceil" => FloatOp::Round(Rounding::Up),
        "floor" => FloatOp::Round(Rounding::Down),
        "trunc" => FloatOp::Round(Rounding::TowardZero),
        "round" => FloatOp::Round(Rounding::NearestAway),
        "roundeven" => FloatOp::Round(Rounding::NearestEven),
        "powf" => FloatOp::Math(MathFunction::named("pow")?),
        _ => FloatOp::Math(MathFunction::named(name)?),
    })
}

fn of_floats(name: &str, operands: &[Attr]) -> Option<Attr> {
    let numbers: Vec<Float> =
        operands.iter().map(|it| Some(it.as_float()?.number())).collect::<Option<_>>()?;
    let kind = operands[0].as_float()?.kind();
    // The small formats compute as doubles, where their subnormal numbers are normal.
    kind.format()?;
    let is = |class| Some(Attr::bool(numbers[0].is(class)));
    let computation = match name {
        "isnan" => return is(FloatClass::NAN),
        "isinf" => return is(FloatClass::INFINITE),
        "isnormal" => return is(FloatClass::NORMAL),
        "isfinite" => return is(FloatClass::NORMAL | FloatClass::SUBNORMAL | FloatClass::ZERO),
        _ => float_op(name)?,
    };
    // The library's functions are computed in doubles.
    (kind.width() <= 64 || !matches!(computation, FloatOp::Math(_))).then_some(())?;
    let result = computation.fold(&numbers);
    // Which NaN comes of a number outside the domain is up to the target's library.
    let is_nan = |number: &Float| number.is(FloatClass::NAN);
    (!is_nan(&result) || numbers.iter().any(is_nan))
        .then(|| FloatAttr::nearest(kind, result).into())
}
