//! Ops from floats to a float of the same format.

use super::float_mode::with_sign;
use super::{FloatMode, Lane};
use crate::{Float, FloatClass, MathFunction, Primitive, Rounding, Term, Terms};

/// An op from floats to a float of the same format, as LLVM's language reference defines it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
#[non_exhaustive]
#[rustfmt::skip]
pub enum FloatOp {
    Neg, Abs, CopySign, Canonicalize, Add, Sub, Mul, Div, Sqrt,
    /// C's `fmod`.
    Rem,
    /// A product and a sum, rounded once.
    Fma,
    /// The same, rounded once or twice.
    MulAdd,
    Round(Rounding),
    /// It prefers a number to a quiet NaN, and may give either of two zeros.
    MinNum, MaxNum,
    /// It prefers a NaN, and -0 is less than 0.
    Minimum, Maximum,
    /// It prefers a number to any NaN, and -0 is less than 0.
    MinimumNum, MaximumNum,
    Math(MathFunction),
}

impl FloatOp {
    /// How many operands it takes.
    pub fn operands(self) -> usize {
        use FloatOp::*;
        match self {
            Neg | Abs | Canonicalize | Sqrt | Round(_) => 1,
            Fma | MulAdd => 3,
            Math(function) => function.operands(),
            _ => 2,
        }
    }

    /// What it gives for constants, without flags. Any flag allows this result too.
    pub fn fold(self, operands: &[Float]) -> Float {
        let (terms, format) = (Terms::settled(), operands[0].format());
        let lanes: Vec<_> = operands.iter().map(|&it| terms.constant(it).into()).collect();
        let bits = self.apply(format.into(), &lanes).bits.as_constant();
        Float::from_bits(format, bits.and_then(|bits| bits.to_u128()).expect("it is a constant"))
    }

    /// What it gives for lanes.
    pub fn apply<'a>(self, mode: FloatMode, operands: &[Lane<'a>]) -> Lane<'a> {
        use FloatOp::*;
        assert_eq!(operands.len(), self.operands(), "the op takes another number of operands");
        let operands: Vec<_> = operands.iter().map(|&operand| mode.restrict(operand)).collect();
        let bits: Vec<_> = operands.iter().map(|operand| operand.bits).collect();
        let (a, b) = (bits[0], bits[bits.len().min(2) - 1]);
        let signed = |sign| mode.restrict(Lane::computed(with_sign(a, sign), &operands));
        let compute = |primitive| mode.compute(primitive, 0, &bits);
        // The order of two operands that commute should not make two computations of one.
        let commuted = |primitive| {
            mode.compute(primitive, 0, &if a.position() < b.position() { [a, b] } else { [b, a] })
        };
        let exact = match self {
            Neg => return signed(!a.sign()),
            Abs => return signed(a.terms().constant(false)),
            CopySign => return signed(b.sign()),
            Canonicalize => {
                let result = mode.finish(mode.format, a, &operands);
                let quiet = a.like(1) << a.like(mode.format.precision() - 2);
                return result.map(|bits| mode.is(a, FloatClass::NAN).select(bits | quiet, bits));
            }
            Add => commuted(Primitive::FAdd),
            Sub => compute(Primitive::FSub),
            Mul => commuted(Primitive::FMul),
            Div => compute(Primitive::FDiv),
            Rem => compute(Primitive::FRem),
            Sqrt => compute(Primitive::FSqrt),
            Fma => compute(Primitive::FMulAdd),
            MulAdd => {
                let apart = mode.compute(Primitive::FAdd, 0, &[commuted(Primitive::FMul), bits[2]]);
                a.terms().choose(1).select(compute(Primitive::FMulAdd), apart)
            }
            Round(rounding) => mode.compute(Primitive::FRound, rounding as u8, &bits),
            MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => {
                self.extreme(mode, a, b)
            }
            Math(function) => {
                mode.loosely(mode.compute(Primitive::FMath, function.0, &bits), &operands)
            }
        };
        mode.finish(mode.format, exact, &operands)
    }

    fn extreme<'a>(self, mode: FloatMode, a: Term<'a>, b: Term<'a>) -> Term<'a> {
        use FloatOp::*;
        let terms = a.terms();
        let (low, high) =
            if matches!(self, MinNum | Minimum | MinimumNum) { (a, b) } else { (b, a) };
        let is_lax = matches!(self, MinNum | MaxNum);
        let lax_choice = || if is_lax { terms.choose(1) } else { terms.constant(false) };
        let breaks_tie = mode.test(Primitive::FEqual, &[a, b]) & (low.sign() ^ lax_choice());
        let ordered = (mode.test(Primitive::FLess, &[low, high]) | breaks_tie).select(a, b);
        let [a_is_nan, b_is_nan] = [a, b].map(|operand| mode.is(operand, FloatClass::NAN));
        let nan = terms.constant(Float::nan(mode.format));
        if matches!(self, Minimum | Maximum) {
            return (a_is_nan | b_is_nan).select(nan, ordered);
        }
        let signals = mode.is(a, FloatClass::SIGNALING) | mode.is(b, FloatClass::SIGNALING);
        (signals & lax_choice()).select(nan, a_is_nan.select(b, b_is_nan.select(a, ordered)))
    }
}
