//! The formats of at most eight bits, most of which `rustc_apfloat` cannot describe. Each of their
//! values is an `f64`, and rounding is a search among at most 256 of them.

use rustc_apfloat::Round;

use super::FloatKind;

/// What a format does with the codes that IEEE 754 gives to infinity and NaN.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Ieee,
    /// Only the code with all bits set is NaN.
    NanAtTop,
    /// The code of -0 is NaN.
    NanAtNegativeZero,
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Tiny {
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
    /// The sign's bit, or 256 in a format that has neither a sign nor a zero.
    sign: u32,
}

impl Tiny {
    pub(super) fn of(kind: FloatKind) -> Option<Self> {
        let (bias, specials) = match kind {
            FloatKind::F4E2M1FN | FloatKind::F6E2M3FN => (1, Specials::None),
            FloatKind::F6E3M2FN => (3, Specials::None),
            FloatKind::F8E3M4 => (3, Specials::Ieee),
            FloatKind::F8E4M3 => (7, Specials::Ieee),
            FloatKind::F8E5M2 => (15, Specials::Ieee),
            FloatKind::F8E4M3FN => (7, Specials::NanAtTop),
            FloatKind::F8E8M0FNU => (127, Specials::NanAtTop),
            FloatKind::F8E4M3FNUZ => (8, Specials::NanAtNegativeZero),
            FloatKind::F8E4M3B11FNUZ => (11, Specials::NanAtNegativeZero),
            FloatKind::F8E5M2FNUZ => (16, Specials::NanAtNegativeZero),
            _ => return None,
        };
        let sign = if kind == FloatKind::F8E8M0FNU { 256 } else { 1 << (kind.width() - 1) };
        Some(Self { fraction_bits: kind.precision() - 1, bias, specials, sign })
    }

    /// The code just past that of the largest finite value.
    fn limit(self) -> u32 {
        match self.specials {
            Specials::Ieee => self.sign - (1 << self.fraction_bits),
            Specials::NanAtTop => self.sign - 1,
            Specials::NanAtNegativeZero | Specials::None => self.sign,
        }
    }

    /// What `code` would be worth if no code were special.
    fn magnitude(self, code: u32) -> f64 {
        let (exponent, one) = (code >> self.fraction_bits, 1 << self.fraction_bits);
        let (exponent, significand) = match exponent {
            0 if self.fraction_bits > 0 => (1, code),
            _ => (exponent, one + code % one),
        };
        let power = exponent as i32 - self.bias - self.fraction_bits as i32;
        f64::from(significand) * f64::from_bits(((1023 + power) as u64) << 52)
    }

    pub(super) fn decode(self, bits: u32) -> f64 {
        let code = bits & (self.sign - 1);
        let magnitude = match self.specials {
            Specials::NanAtNegativeZero if bits == self.sign => f64::NAN,
            Specials::Ieee if code == self.limit() => f64::INFINITY,
            _ if code >= self.limit() => f64::NAN,
            _ => self.magnitude(code),
        };
        magnitude.copysign(if bits & self.sign == 0 { 1.0 } else { -1.0 })
    }

    /// A format without NaN gives its largest value instead, and one without a sign gives NaN for
    /// a negative number.
    pub(super) fn encode(self, value: f64, round: Round) -> u32 {
        let (negative, limit) = (value.is_sign_negative(), self.limit());
        let code = match self.specials {
            Specials::Ieee if value.is_nan() => limit + (1 << (self.fraction_bits - 1)),
            _ if !value.is_finite() || self.sign == 256 && value < 0.0 => limit,
            _ => self.rounded(value.abs(), if negative { -round } else { round }),
        };
        let sign = if negative { self.sign & 0xff } else { 0 };
        match self.specials {
            Specials::NanAtNegativeZero if code == 0 => 0,
            Specials::None => sign | code.min(limit - 1),
            _ => sign | code,
        }
    }

    fn rounded(self, wanted: f64, round: Round) -> u32 {
        let Some(below) = (0..self.limit()).rfind(|&code| self.magnitude(code) <= wanted) else {
            return 0;
        };
        let middle = self.magnitude(below).midpoint(self.magnitude(below + 1));
        let is_odd = below % 2 == 1 || self.fraction_bits == 0;
        let goes_up = match round {
            Round::NearestTiesToEven => wanted > middle || wanted == middle && is_odd,
            Round::NearestTiesToAway => wanted >= middle,
            Round::TowardPositive => wanted > self.magnitude(below),
            Round::TowardNegative | Round::TowardZero => false,
        };
        below + u32::from(goes_up)
    }
}
