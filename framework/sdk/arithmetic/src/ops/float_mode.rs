//! What flags do to a float op, which NaN it gives, and the ops whose result has another type.

use super::{Fault, Lane, fold};
use crate::terms::float_parameter;
use crate::{Float, FloatClass, FloatFormat, Int, Primitive, Rounding, Term};

bitflags::bitflags! {
    /// What a float op may assume, and what liberties may be taken with it.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct FastMath: u16 {
        /// A NaN as an operand or as the result makes it poison.
        const NNAN = 1;
        /// So does an infinity.
        const NINF = 2;
        /// A zero may have either sign.
        const NSZ = 4;
        /// It may be reassociated.
        const REASSOC = 8;
        /// A division may use the reciprocal.
        const ARCP = 16;
        /// It may be fused with another.
        const CONTRACT = 32;
        /// It may be approximated.
        const AFN = 64;
        /// Subnormal numbers may be flushed to zero.
        const FLUSH = 128;
    }
}

/// The orders for which a comparison of floats holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FloatComparison {
    equal: bool,
    greater: bool,
    less: bool,
    unordered: bool,
}

impl FloatComparison {
    /// The one that LLVM and MLIR spell `keyword`, such as `oeq`, `uno` or `true`.
    pub fn named(keyword: &str) -> Option<Self> {
        const KEYWORDS: &str = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
        let bits = KEYWORDS.split(' ').position(|known| known == keyword)?;
        let [equal, greater, less, unordered] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        Some(Self { equal, greater, less, unordered })
    }

    /// Whether it holds of two constants.
    pub fn holds(self, a: Float, b: Float) -> bool {
        let mode = FloatMode::from(a.format());
        fold([a.into(), b.into()], |[a, b]| mode.compare(self, a, b)) == Ok(true.into())
    }
}

/// The format of an op's floats, and its flags.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FloatMode {
    /// The format.
    pub format: FloatFormat,
    /// The flags.
    pub flags: FastMath,
}

impl From<FloatFormat> for FloatMode {
    fn from(format: FloatFormat) -> Self {
        Self { format, flags: FastMath::empty() }
    }
}

/// The ops that are no [`FloatOp`](super::FloatOp). [`fold`] computes them on constants.
impl FloatMode {
    /// Whether the float with these bits is of one of `classes`.
    pub fn is<'a>(self, bits: Term<'a>, classes: FloatClass) -> Term<'a> {
        let (terms, fraction) = (bits.terms(), self.format.precision() - 1);
        let magnitude = bits.extract(0, bits.width() - 1);
        let constant = |value: Int| terms.constant(value.resize(magnitude.width(), false));
        let is_nan = self.test(Primitive::IsNan, &[bits]);
        let is_infinite =
            magnitude.equals(constant(Float::from_f64(self.format, f64::INFINITY).into()));
        let is_tiny = magnitude.extract(fraction, magnitude.width() - fraction).is_zero();
        let (is_quiet, sign) = (bits.extract(fraction - 1, 1), bits.sign());
        let signed = |pair: FloatClass| (pair & FloatClass::NEGATIVE, pair, sign);
        // Each pair of classes, with the one of them for which a bit is set.
        let pairs = [
            ((FloatClass::QUIET, FloatClass::NAN, is_quiet), is_nan),
            (signed(FloatClass::INFINITE), is_infinite),
            (signed(FloatClass::ZERO), magnitude.is_zero()),
            (signed(FloatClass::SUBNORMAL), is_tiny & !magnitude.is_zero()),
            (signed(FloatClass::NORMAL), !is_tiny & !is_infinite & !is_nan),
        ];
        pairs.into_iter().fold(terms.constant(false), |any, ((if_set, pair, bit), is_of_pair)| {
            let wanted = |class| terms.constant(classes.intersects(class));
            any | is_of_pair & bit.select(wanted(if_set), wanted(pair - if_set))
        })
    }

    /// A lane under the flags, as an operand, as a result, or as what a phi or a select passes on.
    pub fn restrict(self, mut lane: Lane<'_>) -> Lane<'_> {
        let bits = lane.bits;
        if self.flags.contains(FastMath::NNAN) {
            lane = lane.poison_if(self.is(bits, FloatClass::NAN));
        }
        if self.flags.contains(FastMath::NINF) {
            lane = lane.poison_if(self.is(bits, FloatClass::INFINITE));
        }
        if self.flags.contains(FastMath::NSZ) {
            let flips = self.is(bits, FloatClass::ZERO) & bits.terms().choose(1);
            lane = lane.map(|bits| with_sign(bits, bits.sign() ^ flips));
        }
        lane
    }

    /// The truth of a comparison.
    pub fn compare<'a>(self, comparison: FloatComparison, a: Lane<'a>, b: Lane<'a>) -> Lane<'a> {
        // The sign of a zero makes no difference here.
        let mode = Self { flags: self.flags - FastMath::NSZ, ..self };
        let operands = [a, b].map(|operand| mode.restrict(operand));
        let (a, b, terms) = (a.bits, b.bits, a.bits.terms());
        let orders = [
            (comparison.equal, self.test(Primitive::FEqual, &[a, b])),
            (comparison.greater, self.test(Primitive::FLess, &[b, a])),
            (comparison.less, self.test(Primitive::FLess, &[a, b])),
            (comparison.unordered, self.is(a, FloatClass::NAN) | self.is(b, FloatClass::NAN)),
        ];
        let wanted = orders.into_iter().filter(|order| order.0);
        let holds = wanted.fold(terms.constant(false), |any, order| any | order.1);
        Lane::computed(self.flushed(holds, &operands, None), &operands)
    }

    /// The nearest float of another format.
    pub fn convert(self, value: Lane<'_>, format: FloatFormat) -> Lane<'_> {
        let value = self.restrict(value);
        let parameter = float_parameter(self.format, format as u8);
        let terms = value.bits.terms();
        let exact = terms.apply(Primitive::FConvert, format.width(), parameter, &[value.bits]);
        self.finish(format, exact, &[value])
    }

    /// The float that is nearest to an integer.
    pub fn from_int(self, value: Lane<'_>, signed: bool) -> Lane<'_> {
        let primitive = if signed { Primitive::FromSigned } else { Primitive::FromUnsigned };
        value.map(|bits| self.compute(primitive, 0, &[bits]))
    }

    /// The integer part, or poison if that does not fit.
    pub fn to_int(self, value: Lane<'_>, width: u32, signed: bool) -> Lane<'_> {
        let (bits, fits) = self.integer_part(value.bits, width, signed);
        Lane::computed(bits, &[value]).poison_if(!fits)
    }

    /// The integer part, or the nearest integer that fits, or zero for a NaN.
    pub fn to_int_saturating(self, value: Lane<'_>, width: u32, signed: bool) -> Lane<'_> {
        let (bits, fits) = self.integer_part(value.bits, width, signed);
        let [least, greatest] =
            [Int::least, Int::greatest].map(|bound| bits.terms().constant(bound(width, signed)));
        let bound = value.bits.sign().select(least, greatest);
        let bound = self.is(value.bits, FloatClass::NAN).select(bits.like(0), bound);
        Lane::computed(fits.select(bits, bound), &[value])
    }

    /// `value` times two to the power of the signed integer `exponent`.
    pub fn scale<'a>(self, value: Lane<'a>, exponent: Lane<'a>) -> Lane<'a> {
        let value = self.restrict(value);
        let exact = self.compute(Primitive::FScale, 0, &[value.bits, exponent.bits]);
        // What liberties are taken depends on the exponent too, so it is computed exactly.
        let strict = Self { flags: self.flags - Self::LIBERTIES, ..self };
        strict.finish(self.format, exact, &[value]).poison_if(exponent.poison)
    }

    /// What [`to_int`](Self::to_int) gives for a constant.
    pub fn fold_to_int(value: Float, width: u32, signed: bool) -> Result<Int, Fault> {
        fold([value.into()], |[lane]| Self::from(value.format()).to_int(lane, width, signed))
    }
}

/// The parts that ops are made of.
impl FloatMode {
    const LIBERTIES: FastMath =
        FastMath::REASSOC.union(FastMath::ARCP).union(FastMath::CONTRACT).union(FastMath::AFN);

    pub(super) fn compute<'a>(self, primitive: Primitive, detail: u8, of: &[Term<'a>]) -> Term<'a> {
        of[0].terms().apply(
            primitive,
            self.format.width(),
            float_parameter(self.format, detail),
            of,
        )
    }

    pub(super) fn test<'a>(self, primitive: Primitive, of: &[Term<'a>]) -> Term<'a> {
        of[0].terms().apply(primitive, 1, float_parameter(self.format, 0), of)
    }

    /// Its bits, and whether it fits.
    fn integer_part(self, value: Term<'_>, width: u32, signed: bool) -> (Term<'_>, Term<'_>) {
        let terms = value.terms();
        let whole = self.compute(Primitive::FRound, Rounding::TowardZero as u8, &[value]);
        let above = Float::from_f64(self.format, 1.0).scale((width - u32::from(signed)) as i32);
        let least = if signed { -above } else { Float::from_bits(self.format, 0) };
        let fits = !self.test(Primitive::FLess, &[whole, terms.constant(least)])
            & self.test(Primitive::FLess, &[whole, terms.constant(above)])
            & !self.is(value, FloatClass::INFINITE);
        let primitive = if signed { Primitive::ToSigned } else { Primitive::ToUnsigned };
        (terms.apply(primitive, width, float_parameter(self.format, 0), &[whole]), fits)
    }

    /// What an approximation of `exact` may depend on: the op, its flags and its operands.
    fn key<'a>(self, exact: Term<'a>, operands: &[Lane<'a>]) -> Term<'a> {
        let (node, flags) = (exact.node(), self.flags & (Self::LIBERTIES | FastMath::FLUSH));
        let name = [node.primitive as u64, node.parameter.into(), flags.bits().into()];
        let name = exact.terms().int(64, name[0] << 48 | name[1] << 16 | name[2]).concat(exact);
        operands.iter().fold(name, |key, operand| key.concat(operand.bits))
    }

    /// `exact`, unless a subnormal number that may be flushed is involved.
    fn flushed<'a>(self, exact: Term<'a>, operands: &[Lane<'a>], result: Option<Self>) -> Term<'a> {
        if !self.flags.contains(FastMath::FLUSH) {
            return exact;
        }
        let own = result.map(|mode| mode.is(exact, FloatClass::SUBNORMAL));
        let tests = operands.iter().map(|it| self.is(it.bits, FloatClass::SUBNORMAL)).chain(own);
        let is_involved = tests.fold(exact.terms().constant(false), |any, test| any | test);
        is_involved.select(exact.approximately(self.key(exact, operands)), exact)
    }

    /// `exact` as a function that nothing rounds correctly may give it.
    pub(super) fn loosely<'a>(self, exact: Term<'a>, operands: &[Lane<'a>]) -> Term<'a> {
        exact.approximately(self.key(exact, operands))
    }

    /// The result, of `format`, of an arithmetic op that would give `exact` without any flag.
    pub(super) fn finish<'a>(
        self,
        format: FloatFormat,
        exact: Term<'a>,
        operands: &[Lane<'a>],
    ) -> Lane<'a> {
        let output = Self { format, ..self };
        let value = match self.flags.intersects(Self::LIBERTIES) {
            true => self.loosely(exact, operands),
            false => self.flushed(exact, operands, Some(output)),
        };
        let bits = match self.flags.contains(FastMath::NNAN) {
            true => value,
            false => {
                output.compute(Primitive::WithNan, 0, &[value, self.any_nan(format, operands)])
            }
        };
        output.restrict(Lane::computed(bits, operands))
    }

    /// A NaN of either sign that is quiet and has no payload, or else is that of an operand, which
    /// may have been made quiet.
    fn any_nan<'a>(self, format: FloatFormat, operands: &[Lane<'a>]) -> Term<'a> {
        let terms = operands[0].bits.terms();
        let (from, to) = (self.format.precision() - 1, format.precision() - 1);
        let plain = terms.constant(Float::nan(format));
        let mut nan = plain;
        for bits in operands.iter().rev().map(|operand| operand.bits) {
            let fraction = match to.checked_sub(from) {
                Some(more @ 1..) => bits.extract(0, from).concat(terms.int(more, 0)),
                _ => bits.extract(from - to, to),
            };
            let is_quieted = !terms.choose(1) | fraction.is_zero();
            let fraction = with_sign(fraction, fraction.sign() | is_quieted);
            let copy = bits.sign().concat(plain.extract(to, format.width() - 1 - to));
            let is_copied = self.is(bits, FloatClass::NAN) & !terms.choose(1);
            nan = is_copied.select(copy.concat(fraction), nan);
        }
        with_sign(nan, nan.sign() ^ terms.choose(1))
    }
}

/// `bits` with another highest bit.
pub(super) fn with_sign<'a>(bits: Term<'a>, sign: Term<'a>) -> Term<'a> {
    sign.concat(bits.extract(0, bits.width() - 1))
}
