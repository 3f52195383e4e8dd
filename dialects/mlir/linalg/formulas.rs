//! Spells the formula of a named op in the ops of `arith`, `math` and `complex` that suit its types.

use std::cmp::Ordering;

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Field, Ir, Op, Type, name};

use super::body::{Body, Finished, Scalar};
use super::named::Formula;
use super::operands::{elements, inputs_and_outputs};
use super::{BatchReduceMatmulOp, ElementwiseKind as Function, TypeFn};
use crate::common::{describe_types, ensure};

type Computed = Result<Scalar, String>;

/// The body that the text of a named op leaves out, or why its operands allow none.
pub(super) fn implied_body(ir: &Ir, op: Op, formula: Formula) -> Result<Finished, String> {
    let ((inputs, outputs), wanted) = (inputs_and_outputs(ir, op), formula.input_count());
    ensure!(
        (inputs.len(), outputs.len()) == (wanted, 1),
        "the numbers of inputs and outputs are {} and {}, but must be {wanted} and 1",
        inputs.len(),
        outputs.len()
    );
    let mut body = Body::new(ir, elements(ir, ir.operands(op)));
    let (all, out) = (body.arguments.clone(), body.arguments[wanted]);
    // MLIR keeps the `cast` of a `batch_reduce_matmul`, but does not heed it.
    let is_unsigned = ir.attr(op, name!("cast")) == Some(TypeFn::CastUnsigned.into())
        && ir.view::<BatchReduceMatmulOp>(op).is_none();
    let yielded = match formula {
        Formula::Same => all[0],
        Formula::Convert => body.cast(all[0], out.ty, is_unsigned)?,
        Formula::Apply(function) => body.apply(function, &all[..wanted])?,
        Formula::Product | Formula::Quantized => {
            let mut factors = [all[0], all[1]];
            for (side, factor) in factors.iter_mut().enumerate() {
                *factor = body.cast(*factor, out.ty, is_unsigned)?;
                if formula == Formula::Quantized {
                    let zero = body.cast(all[2 + side], out.ty, false)?;
                    *factor = body.apply(Function::Sub, &[*factor, zero])?;
                }
            }
            let product = body.apply(Function::Mul, &factors)?;
            body.apply(Function::Add, &[out, product])?
        }
        Formula::Pool(function) => {
            let is_unsigned = matches!(function, Function::MaxUnsigned | Function::MinUnsigned);
            let input = body.cast(all[0], out.ty, is_unsigned)?;
            body.apply(function, &[out, input])?
        }
        Formula::Random => body.random(all[0], all[1], all[2], out.ty)?,
    };
    Ok(body.finish(yielded))
}

/// The op for floats, integers, truth values and complex numbers, where there is one.
fn spellings(function: Function) -> [&'static str; 4] {
    let float = |name| [name, "", "", ""];
    match function {
        Function::Add => ["arith.addf", "arith.addi", "arith.ori", "complex.add"],
        Function::Sub => ["arith.subf", "arith.subi", "", "complex.sub"],
        Function::Mul => ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"],
        Function::Div => ["arith.divf", "arith.divsi", "", "complex.div"],
        Function::DivUnsigned => ["", "arith.divui", "", ""],
        Function::MaxSigned => ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""],
        Function::MinSigned => ["arith.minimumf", "arith.minsi", "arith.minsi", ""],
        Function::MaxUnsigned => ["", "arith.maxui", "", ""],
        Function::MinUnsigned => ["", "arith.minui", "", ""],
        Function::Powf => float("math.powf"),
        Function::Exp => float("math.exp"),
        Function::Log => float("math.log"),
        Function::Abs => float("math.absf"),
        Function::Ceil => float("math.ceil"),
        Function::Floor => float("math.floor"),
        Function::Negf => float("arith.negf"),
        Function::Reciprocal => float("arith.divf"),
        Function::Round => float("math.round"),
        Function::Sqrt => float("math.sqrt"),
        Function::Rsqrt => float("math.rsqrt"),
        Function::Square => float("arith.mulf"),
        Function::Tanh => float("math.tanh"),
        Function::Erf => float("math.erf"),
        Function::Select => ["arith.select"; 4],
    }
}

impl Body<'_> {
    fn constant(&mut self, value: Attr, ty: Type) -> Scalar {
        self.add_with("arith.constant", &[], &[Field::new("value", value)], ty)
    }

    fn float(&mut self, value: f64, kind: FloatKind) -> Scalar {
        self.constant(FloatAttr::from_f64(kind, value).into(), Type::float(kind))
    }

    fn apply(&mut self, function: Function, operands: &[Scalar]) -> Computed {
        let [float, integer, truth, complex] = spellings(function);
        let (first, ty) = (operands[0], operands[operands.len() - 1].ty);
        let name = match ty.as_integer() {
            _ if function == Function::Select => float,
            _ if first.ty != ty => "",
            Some(it) if it.width == 1 => truth,
            Some(_) => integer,
            None if ty.is_float() => float,
            None => ty.as_complex().map_or("", |_| complex),
        };
        let types: Vec<_> = operands.iter().map(|operand| operand.ty).collect();
        ensure!(
            !name.is_empty(),
            "`{}` does not take {}",
            function.keyword(),
            describe_types(self.ir, &types)
        );
        Ok(match (function, ty.as_float()) {
            (Function::Reciprocal, Some(kind)) => {
                let one = self.float(1.0, kind);
                self.add(name, &[one, first], ty)
            }
            (Function::Square, _) => self.add(name, &[first, first], ty),
            _ => self.add(name, operands, ty),
        })
    }

    fn cast(&mut self, value: Scalar, to: Type, is_unsigned: bool) -> Computed {
        let from = value.ty;
        if from == to {
            return Ok(value);
        } else if let Some(part) = to.as_complex().and_then(BuiltinType::as_float) {
            return self.cast_to_complex(value, part, is_unsigned);
        }
        let either = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        let [from_integer, to_integer] = [from, to].map(|ty| ty.as_integer().is_some());
        let name = match to.bit_width().cmp(&from.bit_width()) {
            _ if to_integer && from.is_index() => "arith.index_cast",
            _ if to_integer && from.is_float() => either("arith.fptosi", "arith.fptoui"),
            _ if to.is_float() && from_integer => either("arith.sitofp", "arith.uitofp"),
            Ordering::Greater if to_integer && from_integer => either("arith.extsi", "arith.extui"),
            Ordering::Less if to_integer && from_integer => "arith.trunci",
            Ordering::Greater if to.is_float() && from.is_float() => "arith.extf",
            Ordering::Less if to.is_float() && from.is_float() => "arith.truncf",
            _ => {
                let [from, to] = [from, to].map(|ty| self.ir.describe_type(ty));
                return Err(format!("`{from}` cannot be converted to `{to}`"));
            }
        };
        Ok(self.add(name, &[value], to))
    }

    fn cast_to_complex(&mut self, value: Scalar, kind: FloatKind, is_unsigned: bool) -> Computed {
        let part = Type::float(kind);
        let parts = match value.ty.as_complex() {
            Some(own) => {
                let [re, im] = ["complex.re", "complex.im"].map(|it| self.add(it, &[value], own));
                [self.cast(re, part, is_unsigned)?, self.cast(im, part, is_unsigned)?]
            }
            None => [self.cast(value, part, is_unsigned)?, self.float(0.0, kind)],
        };
        Ok(self.add("complex.create", &parts, Type::complex(part)))
    }

    /// One round of a linear congruential generator for each loop counter, scaled to the bounds.
    fn random(&mut self, least: Scalar, most: Scalar, seed: Scalar, ty: Type) -> Computed {
        let (word, double) = (Type::int(32), Type::float(FloatKind::F64));
        let number = |body: &mut Self, number: i64, ty: Type| {
            let wide = body.constant(Attr::int(number), Type::int(64));
            body.cast(wide, ty, false)
        };
        let counter = |body: &mut Self, dimension: i64| {
            let fields = [Field::new("dim", Attr::int(dimension))];
            let index = body.add_with("linalg.index", &[], &fields, Type::index());
            body.cast(index, word, false)
        };
        let offset = number(self, i32::MAX.into(), double)?;
        let (column, row) = (counter(self, 1)?, counter(self, 0)?);
        let mut state = seed;
        for counter in [row, column] {
            state = self.apply(Function::Add, &[counter, state])?;
            for (function, operand) in [(Function::Mul, 1_103_515_245), (Function::Add, 12_345)] {
                let operand = number(self, operand, word)?;
                state = self.apply(function, &[state, operand])?;
            }
        }
        let signed = self.cast(state, double, false)?;
        let drawn = self.apply(Function::Add, &[offset, signed])?;
        let range = self.apply(Function::Sub, &[most, least])?;
        let unit = self.float(2.328_306_4e-10, FloatKind::F64);
        let step = self.apply(Function::Mul, &[range, unit])?;
        let scaled = self.apply(Function::Mul, &[drawn, step])?;
        let sum = self.apply(Function::Add, &[scaled, least])?;
        self.cast(sum, ty, false)
    }
}
