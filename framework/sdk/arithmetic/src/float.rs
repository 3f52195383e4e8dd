//! [`Float`]: a floating-point number, computed in software so that every host agrees.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_bigint::BigInt;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Category, Float as _, FloatConvert, Round};

use crate::Int;

/// A binary floating-point format.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum FloatFormat {
    /// IEEE binary16.
    Half,
    /// The upper half of a binary32.
    BFloat,
    /// IEEE binary32.
    Single,
    /// IEEE binary64.
    Double,
    /// The 80 bits of x87.
    X87,
    /// IEEE binary128.
    Quad,
}

/// Evaluates `$body` with `$F` as the type that computes in `$format`.
macro_rules! with {
    ($format:expr, $F:ident => $body:expr) => {
        with!($format, $F, $body, Half Half BFloat BFloat Single Single Double Double X87 X87DoubleExtended Quad Quad)
    };
    ($format:expr, $F:ident, $body:expr, $($variant:ident $type:ident)*) => {
        match $format {
            $(FloatFormat::$variant => {
                type $F = $type;
                $body
            })*
        }
    };
}

impl FloatFormat {
    /// Each is at the position that `as usize` gives.
    pub(crate) const ALL: [Self; 6] =
        [Self::Half, Self::BFloat, Self::Single, Self::Double, Self::X87, Self::Quad];

    /// How many bits a number takes.
    pub const fn width(self) -> u32 {
        with!(self, F => F::BITS as u32)
    }

    /// How many significant bits a normal number has.
    pub const fn precision(self) -> u32 {
        with!(self, F => F::PRECISION as u32)
    }
}

bitflags::bitflags! {
    /// Kinds of float, with the bits that `llvm.is.fpclass` gives them.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct FloatClass: u32 {
        /// A signaling NaN.
        const SIGNALING = 1;
        /// A quiet NaN.
        const QUIET = 2;
        /// Any NaN.
        const NAN = 0b11;
        /// Either infinity.
        const INFINITE = 1 << 2 | 1 << 9;
        /// A normal number of either sign.
        const NORMAL = 1 << 3 | 1 << 8;
        /// A subnormal number of either sign.
        const SUBNORMAL = 1 << 4 | 1 << 7;
        /// Either zero.
        const ZERO = 1 << 5 | 1 << 6;
        /// Whatever is no NaN and has its sign set.
        const NEGATIVE = 0b1111 << 2;
    }
}

/// Which integer a number between two is rounded to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rounding {
    /// The nearest, and the even one in a tie.
    NearestEven,
    /// The nearest, and the one farther from zero in a tie.
    NearestAway,
    /// The greater.
    Up,
    /// The lesser.
    Down,
    /// The one nearer to zero.
    TowardZero,
}

impl Rounding {
    pub(crate) const ALL: [Self; 5] =
        [Self::NearestEven, Self::NearestAway, Self::Up, Self::Down, Self::TowardZero];
}

/// A function of the C library that no standard rounds correctly. It is computed in doubles.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct MathFunction(pub(crate) u8);

type OnDoubles = fn(f64, f64) -> f64;

/// Each with how many operands it takes. The list only grows at its end.
const FUNCTIONS: [(&str, usize, OnDoubles); 25] = [
    ("sin", 1, |x, _| x.sin()),
    ("cos", 1, |x, _| x.cos()),
    ("tan", 1, |x, _| x.tan()),
    ("asin", 1, |x, _| x.asin()),
    ("acos", 1, |x, _| x.acos()),
    ("atan", 1, |x, _| x.atan()),
    ("sinh", 1, |x, _| x.sinh()),
    ("cosh", 1, |x, _| x.cosh()),
    ("tanh", 1, |x, _| x.tanh()),
    ("exp", 1, |x, _| x.exp()),
    ("exp2", 1, |x, _| x.exp2()),
    ("exp10", 1, |x, _| 10_f64.powf(x)),
    ("log", 1, |x, _| x.ln()),
    ("log2", 1, |x, _| x.log2()),
    ("log10", 1, |x, _| x.log10()),
    ("pow", 2, f64::powf),
    ("atan2", 2, f64::atan2),
    ("cbrt", 1, |x, _| libm::cbrt(x)),
    ("expm1", 1, |x, _| libm::expm1(x)),
    ("log1p", 1, |x, _| libm::log1p(x)),
    ("asinh", 1, |x, _| libm::asinh(x)),
    ("acosh", 1, |x, _| libm::acosh(x)),
    ("atanh", 1, |x, _| libm::atanh(x)),
    ("erf", 1, |x, _| libm::erf(x)),
    ("erfc", 1, |x, _| libm::erfc(x)),
];

impl MathFunction {
    /// The function that C calls `name`, such as `sin`, `exp2` or `pow`.
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS.iter().position(|function| function.0 == name).map(|index| Self(index as u8))
    }

    /// How many operands it takes.
    pub fn operands(self) -> usize {
        FUNCTIONS[usize::from(self.0)].1
    }

    pub(crate) fn is_known(self) -> bool {
        usize::from(self.0) < FUNCTIONS.len()
    }

    pub(crate) fn apply(self, a: Float, b: Float) -> Float {
        Float::from_f64(a.format, FUNCTIONS[usize::from(self.0)].2(a.to_f64(), b.to_f64()))
    }
}

/// A floating-point number. `==` compares bits, and [`compare`](Self::compare) numbers.
///
/// The operators round to the nearest, with ties to even, and `%` is C's `fmod`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Float {
    format: FloatFormat,
    bits: u128,
}

#[allow(clippy::return_self_not_must_use)]
impl Float {
    /// The number that has the low bits of `bits`.
    pub const fn from_bits(format: FloatFormat, bits: u128) -> Self {
        Self { format, bits: bits & u128::MAX >> (128 - format.width()) }
    }

    /// The number that is nearest to `value`.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        Self::from_bits(FloatFormat::Double, value.to_bits().into()).convert(format)
    }

    /// The number that is nearest to `value`.
    pub fn from_int(format: FloatFormat, value: &Int, signed: bool) -> Self {
        let magnitude = if signed { value.magnitude() } else { value.clone() };
        // The low bits only matter for whether any is set.
        let dropped = (magnitude.width() - magnitude.leading_zeros()).saturating_sub(120);
        let is_inexact = magnitude.trailing_zeros() < dropped;
        let kept = (&magnitude >> dropped).to_u128().unwrap_or(0) | u128::from(is_inexact);
        let nearest = Self { format, bits: with!(format, F => F::from_u128(kept).value.to_bits()) };
        let nearest = nearest.scale(dropped.min(1 << 20) as i32);
        if signed && value.is_negative() { -nearest } else { nearest }
    }

    /// The quiet NaN that has no sign and no payload.
    pub fn nan(format: FloatFormat) -> Self {
        Self { format, bits: with!(format, F => F::NAN.to_bits()) }
    }

    /// Its format.
    pub const fn format(self) -> FloatFormat {
        self.format
    }

    /// Its bits.
    pub const fn to_bits(self) -> u128 {
        self.bits
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::Double).bits as u64)
    }

    /// Its integer part, unless it is infinite or a NaN.
    pub fn to_big(self) -> Option<BigInt> {
        let (significand, exponent) = self.parts()?;
        let magnitude = match exponent {
            0.. => BigInt::from(significand) << exponent,
            _ => BigInt::from(significand) >> -exponent,
        };
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// Its magnitude as an integer times a power of two.
    fn parts(self) -> Option<(u128, i32)> {
        const FRACTION: i32 = Quad::PRECISION as i32 - 1;
        let wide = Quad::from_bits(self.convert(FloatFormat::Quad).bits).abs();
        if wide.is_zero() {
            return Some((0, 0));
        }
        let exponent = wide.is_finite().then(|| wide.ilogb() - FRACTION)?;
        Some((wide.scalbn(-exponent).to_u128(128).value, exponent))
    }

    /// Its one class.
    pub fn class(self) -> FloatClass {
        let pair = with!(self.format, F => {
            let value = F::from_bits(self.bits);
            match value.category() {
                Category::NaN if value.is_signaling() => return FloatClass::SIGNALING,
                Category::NaN => return FloatClass::QUIET,
                Category::Infinity => FloatClass::INFINITE,
                Category::Zero => FloatClass::ZERO,
                Category::Normal if value.is_denormal() => FloatClass::SUBNORMAL,
                Category::Normal => FloatClass::NORMAL,
            }
        });
        if self.is_negative() { pair & FloatClass::NEGATIVE } else { pair - FloatClass::NEGATIVE }
    }

    /// Whether it is of one of `classes`.
    pub fn is(self, classes: FloatClass) -> bool {
        self.class().intersects(classes)
    }

    /// Whether its sign is set, even if it is a zero or a NaN.
    pub fn is_negative(self) -> bool {
        self.bits >> (self.format.width() - 1) != 0
    }

    /// The order of two numbers; none if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        with!(self.format, F => F::from_bits(self.bits).partial_cmp(&F::from_bits(other.bits)))
    }

    /// The nearest number of another format.
    pub fn convert(self, format: FloatFormat) -> Self {
        if format == self.format {
            return self;
        }
        // The widest format loses nothing.
        let wide: Quad = with!(self.format, F => F::from_bits(self.bits).convert(&mut false).value);
        let bits = with!(format, F => FloatConvert::<F>::convert(wide, &mut false).value.to_bits());
        Self { format, bits }
    }

    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        let bits = with!(self.format, F => {
            let [a, b, c] = [self, factor, addend].map(|operand| F::from_bits(operand.bits));
            a.mul_add(b, c).value.to_bits()
        });
        Self { bits, ..self }
    }

    /// An integer next to it.
    pub fn round(self, rounding: Rounding) -> Self {
        let round = match rounding {
            Rounding::NearestEven => Round::NearestTiesToEven,
            Rounding::NearestAway => Round::NearestTiesToAway,
            Rounding::Up => Round::TowardPositive,
            Rounding::Down => Round::TowardNegative,
            Rounding::TowardZero => Round::TowardZero,
        };
        let bits = with!(self.format, F => F::from_bits(self.bits).round_to_integral(round).value.to_bits());
        Self { bits, ..self }
    }

    /// Itself times two to the power of `exponent`.
    pub fn scale(self, exponent: i32) -> Self {
        let bits = with!(self.format, F => F::from_bits(self.bits).scalbn(exponent).to_bits());
        Self { bits, ..self }
    }

    /// The nearest number to its square root.
    pub fn sqrt(self) -> Self {
        // A double has more than twice the precision of each narrower format, so rounding twice is safe.
        let is_wide = self.format.width() > 64;
        match self.parts().filter(|_| is_wide) {
            _ if self.is(FloatClass::NEGATIVE - FloatClass::ZERO) => Self::nan(self.format),
            Some((significand @ 1.., exponent)) => {
                let shift = 128 + (exponent & 1);
                let square = BigInt::from(significand) << shift;
                let root = square.sqrt();
                let sticky = BigInt::from(&root * &root != square);
                let root = Int::from_big(128, &(root << 1_u8 | sticky));
                Self::from_int(self.format, &root, false).scale((exponent - shift) / 2 - 1)
            }
            _ => Self::from_f64(self.format, self.to_f64().sqrt()),
        }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $soft:ident;)*) => {$(
        impl $trait for Float {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                assert_eq!(self.format, other.format, "the operands differ in format");
                let bits = with!(self.format, F => {
                    F::from_bits(self.bits).$soft(F::from_bits(other.bits)).value.to_bits()
                });
                Self { bits, ..self }
            }
        }
    )*};
}

operators! {
    Add add add;
    Sub sub sub;
    Mul mul mul;
    Div div div;
    Rem rem c_fmod;
}

impl Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        Self { bits: self.bits ^ 1 << (self.format.width() - 1), ..self }
    }
}

impl From<Float> for Int {
    fn from(value: Float) -> Self {
        Self::from_u128(value.format.width(), value.bits)
    }
}

/// The number for a reader; a NaN shows its bits.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.format {
            _ if self.is(FloatClass::NAN) => write!(f, "NaN ({:#x})", self.bits),
            FloatFormat::Single => write!(f, "{:?}", f32::from_bits(self.bits as u32)),
            FloatFormat::X87 | FloatFormat::Quad => {
                Quad::from_bits(self.convert(FloatFormat::Quad).bits).fmt(f)
            }
            _ => write!(f, "{:?}", self.to_f64()),
        }
    }
}
