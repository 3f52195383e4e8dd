//! Floats of every format, with arithmetic that gives the same bits on every machine.

mod kind;
mod tiny;

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, Sign};
use phiral_abi::{Attr, AttrKind, name};
use rustc_apfloat::ieee::{self, Double, IeeeFloat, Quad, Semantics};
use rustc_apfloat::{Float as Apfloat, FloatConvert, Status};

pub use kind::FloatKind;
pub use rustc_apfloat::Round;

use crate::parameters;
use tiny::Tiny;

const NEAREST: Round = Round::NearestTiesToEven;

struct TensorFloat;

impl Semantics for TensorFloat {
    const BITS: usize = 19;
    const EXP_BITS: usize = 8;
}

/// Evaluates `$body` with `$format` as the type that computes in `$kind`. A tiny format computes
/// in `f64`, which has so many more bits that rounding twice does no harm.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        in_format!($kind, $format, $body; BF16 ieee::BFloat, F16 ieee::Half,
            TF32 IeeeFloat<TensorFloat>, F32 ieee::Single, F80 ieee::X87DoubleExtended, F128 Quad)
    };
    ($kind:expr, $format:ident, $body:expr; $($variant:ident $native:ty),*) => {
        match $kind {
            $(FloatKind::$variant => { type $format = $native; $body })*
            _ => { type $format = Double; $body }
        }
    };
}

/// A value of a float type. `==` compares bits; [`compare`](Self::compare) compares numbers.
///
/// `+`, `-`, `*`, `/` and `%` take two values of one kind, and round to nearest.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Float {
    kind: FloatKind,
    bits: u128,
}

impl Float {
    /// The value whose encoding is the low bits of `bits`.
    pub fn from_bits(kind: FloatKind, bits: u128) -> Self {
        Self { kind, bits: bits & u128::MAX >> (128 - kind.width()) }
    }

    /// The nearest to `value`.
    pub fn from_f64(kind: FloatKind, value: f64) -> Self {
        match kind {
            FloatKind::F64 => Self { kind, bits: value.to_bits().into() },
            FloatKind::F32 if !value.is_nan() => {
                Self { kind, bits: (value as f32).to_bits().into() }
            }
            _ => Self::from_f64(FloatKind::F64, value).convert(kind, NEAREST).0,
        }
    }

    /// The nearest to an integer.
    pub fn from_integer(kind: FloatKind, value: &BigInt) -> Self {
        // Of the bits that are cut off, rounding needs to know only whether any is set.
        let cut = value.bits().saturating_sub(128);
        let sticky = value.trailing_zeros().is_some_and(|zeros| zeros < cut);
        let top = u128::try_from(value.magnitude() >> cut).unwrap_or(0) | u128::from(sticky);
        in_format!(kind, F => {
            let magnitude = F::from_u128(top).value.scalbn(cut.min(1 << 20) as i32);
            Self::lower(kind, if value.sign() == Sign::Minus { -magnitude } else { magnitude }, NEAREST)
        })
    }

    /// The value of `attr`, if it is a float.
    #[inline]
    pub fn of(attr: Attr) -> Option<Self> {
        let (value, ty) = attr.as_typed()?;
        let bits = match parameters(value, name!("builtin.float"))?.first()?.kind() {
            AttrKind::Int(bits) => bits as u128,
            AttrKind::BigInt(bytes) => bytes.iter().rfold(0, |all, &it| all << 8 | u128::from(it)),
            _ => return None,
        };
        Some(Self::from_bits(FloatKind::of(ty)?, bits))
    }

    /// Its format.
    pub fn kind(self) -> FloatKind {
        self.kind
    }

    /// Its encoding.
    pub fn bits(self) -> u128 {
        self.bits
    }

    fn lift<F: Apfloat>(self) -> F {
        let tiny = Tiny::of(self.kind);
        F::from_bits(tiny.map_or(self.bits, |it| it.decode(self.bits as u32).to_bits().into()))
    }

    fn lower<F: Apfloat>(kind: FloatKind, value: F, round: Round) -> Self {
        let (bits, tiny) = (value.to_bits(), Tiny::of(kind));
        let bits = tiny.map_or(bits, |it| it.encode(f64::from_bits(bits as u64), round).into());
        Self { kind, bits }
    }

    /// Every value of every kind is a value of `f128`.
    fn widened(self) -> Quad {
        in_format!(self.kind, F => self.lift::<F>().convert(&mut false).value)
    }

    /// The value in another format, and whether nothing was lost.
    pub fn convert(self, kind: FloatKind, round: Round) -> (Self, bool) {
        if kind == self.kind {
            return (self, true);
        }
        let wide = self.widened();
        let result = in_format!(kind, F => {
            let narrow: F = wide.convert_r(round, &mut false).value;
            Self::lower(kind, narrow, round)
        });
        (result, result.widened().bitwise_eq(wide) && !self.is_signaling())
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatKind::F64, NEAREST).0.bits as u64)
    }

    /// The value without its fraction, if it is finite.
    pub fn to_integer(self) -> Option<BigInt> {
        let whole = self.widened().abs().round_to_integral(Round::TowardZero).value;
        let cut = if whole.is_finite_non_zero() { (whole.ilogb() - 120).max(0) } else { 0 };
        let top = whole.scalbn(-cut).to_u128(128);
        let magnitude =
            (top.status != Status::INVALID_OP).then(|| BigInt::from(top.value) << cut)?;
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// The whole number that `round` chooses.
    pub fn round(self, round: Round) -> Self {
        in_format!(self.kind, F => {
            Self::lower(self.kind, self.lift::<F>().round_to_integral(round).value, round)
        })
    }

    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        in_format!(self.kind, F => {
            let result = self.lift::<F>().mul_add(factor.lift(), addend.lift());
            Self::lower(self.kind, result.value, NEAREST)
        })
    }

    /// The value without its sign.
    pub fn abs(self) -> Self {
        if self.is_negative() { -self } else { self }
    }

    /// The order of the two numbers. None if either is NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.widened().partial_cmp(&other.widened())
    }

    /// Whether it is NaN.
    pub fn is_nan(self) -> bool {
        self.widened().is_nan()
    }

    /// Whether it is a signaling NaN.
    pub fn is_signaling(self) -> bool {
        in_format!(self.kind, F => self.lift::<F>().is_signaling())
    }

    /// Whether it is an infinity.
    pub fn is_infinite(self) -> bool {
        self.widened().is_infinite()
    }

    /// Whether it is zero, of either sign.
    pub fn is_zero(self) -> bool {
        self.widened().is_zero()
    }

    /// Whether its sign is set, as it is for -0.
    pub fn is_negative(self) -> bool {
        self.widened().is_negative()
    }

    /// The decimal digits that MLIR prints for it. None where MLIR prints the bits, and where
    /// the digits would read back as another value: all decimals are read through `f64`.
    pub fn decimal(self) -> Option<String> {
        let wide = Some(self.widened()).filter(|wide| wide.is_finite())?;
        let reads_back =
            |text: &str| text.parse().is_ok_and(|value| Self::from_f64(self.kind, value) == self);
        let is_nearest = |text: &str| in_format!(self.kind, F => text.parse::<F>().is_ok_and(|it| it.to_bits() == self.bits));
        let short = format!("{wide:#width$.6}", width = 0);
        if reads_back(&short) && (self.kind.width() <= 64 || is_nearest(&short)) {
            return Some(short);
        }
        let digits = 2 + self.kind.precision() as usize * 59 / 196;
        Some(format!("{wide:.digits$}")).filter(|long| long.contains('.') && reads_back(long))
    }
}

impl std::ops::Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        in_format!(self.kind, F => Self::lower(self.kind, -self.lift::<F>(), NEAREST))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl std::ops::$operator for Float {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                in_format!(self.kind, F => {
                    let result = std::ops::$operator::$method(self.lift::<F>(), other.lift::<F>());
                    Self::lower(self.kind, result.value, NEAREST)
                })
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl From<Float> for Attr {
    fn from(float: Float) -> Self {
        let mut bytes = [0; 17];
        bytes[..16].copy_from_slice(&float.bits.to_le_bytes());
        Self::typed(Self::node(name!("builtin.float"), &[Self::big_int(&bytes)]), float.kind.ty())
    }
}

/// As MLIR spells it, without its type.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.decimal() {
            Some(decimal) => f.write_str(&decimal),
            None => write!(f, "{:#X}", self.bits),
        }
    }
}
