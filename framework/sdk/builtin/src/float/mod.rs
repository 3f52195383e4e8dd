//! Float constants of every format: their bits, their conversions and their spelling.

mod kind;
mod tiny;

use std::fmt;

use phiral_abi::{Attr, AttrKind, name};
use phiral_arithmetic::{Float as Number, FloatFormat};
use rustc_apfloat::ieee::{self, Double, IeeeFloat, Quad, Semantics};
use rustc_apfloat::{Float as Apfloat, FloatConvert};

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

/// Evaluates `$body` with `$format` as the type that holds a `$kind`: `f64` for a tiny format.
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

/// A constant of a float type; `==` compares bits. To compute, take its [`number`](Self::number),
/// and bring the result back with [`nearest`](Self::nearest).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FloatAttr {
    kind: FloatKind,
    bits: u128,
}

impl FloatAttr {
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

    /// The nearest to `number`.
    pub fn nearest(kind: FloatKind, number: Number) -> Self {
        let exact = FloatKind::ALL.iter().find(|kind| kind.format() == Some(number.format()));
        match exact {
            Some(&exact) => Self::from_bits(exact, number.to_bits()).convert(kind, NEAREST).0,
            None => Self::from_f64(kind, number.to_f64()),
        }
    }

    /// Its value, for arithmetic. A format that has none of its own computes in `f64`, which has
    /// so many more bits that rounding `+`, `-`, `*` and `/` twice does no harm.
    pub fn number(self) -> Number {
        match self.kind.format() {
            Some(format) => Number::from_bits(format, self.bits),
            None => Number::from_f64(FloatFormat::Double, self.to_f64()),
        }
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
        let is_signaling = in_format!(self.kind, F => self.lift::<F>().is_signaling());
        (result, result.widened().bitwise_eq(wide) && !is_signaling)
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatKind::F64, NEAREST).0.bits as u64)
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

impl From<FloatAttr> for Attr {
    fn from(float: FloatAttr) -> Self {
        let mut bytes = [0; 17];
        bytes[..16].copy_from_slice(&float.bits.to_le_bytes());
        Self::typed(Self::node(name!("builtin.float"), &[Self::big_int(&bytes)]), float.kind.ty())
    }
}

/// As MLIR spells it, without its type.
impl fmt::Display for FloatAttr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.decimal() {
            Some(decimal) => f.write_str(&decimal),
            None => write!(f, "{:#X}", self.bits),
        }
    }
}
