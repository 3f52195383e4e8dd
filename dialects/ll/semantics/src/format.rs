//! The floating-point formats behind one interface, by their bits.

use std::cmp::Ordering;
use std::marker::PhantomData;

use phiral_ll::FloatKind;
use phiral_ll::prelude::*;
use phiral_sdk::Type;
use phiral_sdk::semantics::Stop;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Category, Float, FloatConvert, Round};

use crate::number::Number;

/// The classes of `llvm.is.fpclass` and `nofpclass`, each as a bit.
pub(crate) mod class {
    pub(crate) const SIGNALING: u32 = 1;
    pub(crate) const NAN: u32 = 0b11;
    pub(crate) const INFINITE: u32 = 1 << 2 | 1 << 9;
    pub(crate) const NORMAL: u32 = 1 << 3 | 1 << 8;
    pub(crate) const SUBNORMAL: u32 = 1 << 4 | 1 << 7;
    pub(crate) const ZERO: u32 = 1 << 5 | 1 << 6;
    pub(crate) const NEGATIVE: u32 = 0b1111 << 2;
}

pub(crate) trait Format {
    fn sign_bit(&self) -> u128;
    /// The bit that makes a NaN quiet. The payload lies below it.
    fn quiet_bit(&self) -> u128;
    /// One bit of [`class`].
    fn class(&self, bits: u128) -> u32;
    fn binary(&self, opcode: Opcode, a: u128, b: u128) -> u128;
    fn fused(&self, a: u128, b: u128, c: u128) -> u128;
    fn compare(&self, a: u128, b: u128) -> Option<Ordering>;
    fn round(&self, bits: u128, round: Round) -> u128;
    fn scale(&self, bits: u128, exponent: i32) -> u128;
    /// The same number in the widest format, which loses nothing.
    fn widen(&self, bits: u128) -> Quad;
    fn narrow(&self, wide: Quad) -> u128;
    fn nearest(&self, number: &Number) -> u128;
}

struct Ieee<F>(PhantomData<F>);

impl<F: Float + FloatConvert<Quad>> Format for Ieee<F>
where
    Quad: FloatConvert<F>,
{
    fn sign_bit(&self) -> u128 {
        1 << (F::BITS - 1)
    }

    fn quiet_bit(&self) -> u128 {
        1 << (F::PRECISION - 2)
    }

    fn class(&self, bits: u128) -> u32 {
        let value = F::from_bits(bits);
        let pair = match value.category() {
            Category::NaN => return if value.is_signaling() { class::SIGNALING } else { 2 },
            Category::Infinity => class::INFINITE,
            Category::Zero => class::ZERO,
            Category::Normal if value.is_denormal() => class::SUBNORMAL,
            Category::Normal => class::NORMAL,
        };
        pair & if value.is_negative() { class::NEGATIVE } else { !class::NEGATIVE }
    }

    fn binary(&self, opcode: Opcode, a: u128, b: u128) -> u128 {
        let (a, b) = (F::from_bits(a), F::from_bits(b));
        let result = match opcode {
            Opcode::FAdd => a + b,
            Opcode::FSub => a - b,
            Opcode::FMul => a * b,
            Opcode::FDiv => a / b,
            _ => a.c_fmod(b),
        };
        result.value.to_bits()
    }

    fn fused(&self, a: u128, b: u128, c: u128) -> u128 {
        F::from_bits(a).mul_add(F::from_bits(b), F::from_bits(c)).value.to_bits()
    }

    fn compare(&self, a: u128, b: u128) -> Option<Ordering> {
        F::from_bits(a).partial_cmp(&F::from_bits(b))
    }

    fn round(&self, bits: u128, round: Round) -> u128 {
        F::from_bits(bits).round_to_integral(round).value.to_bits()
    }

    fn scale(&self, bits: u128, exponent: i32) -> u128 {
        F::from_bits(bits).scalbn(exponent).to_bits()
    }

    fn widen(&self, bits: u128) -> Quad {
        F::from_bits(bits).convert(&mut false).value
    }

    fn narrow(&self, wide: Quad) -> u128 {
        FloatConvert::<F>::convert(wide, &mut false).value.to_bits()
    }

    fn nearest(&self, number: &Number) -> u128 {
        let magnitude = number.clone().max(&Number::ZERO - number);
        // The low bits only matter for whether any is set.
        let dropped = magnitude.length().saturating_sub(120);
        let kept =
            (&magnitude >> dropped).low() | u128::from(!magnitude.unsigned(dropped).is_zero());
        let value = F::from_u128(kept).value.scalbn(dropped.min(1 << 20) as i32);
        if number.is_negative() { -value } else { value }.to_bits()
    }
}

const DOUBLE: &dyn Format = &Ieee::<Double>(PhantomData);

/// The format of a float, or of the lanes of a vector.
pub(crate) fn format_of(ty: Type) -> Result<&'static dyn Format, Stop> {
    Ok(match ty.scalar().kind() {
        TypeKind::Float(FloatKind::Half) => &Ieee::<Half>(PhantomData),
        TypeKind::Float(FloatKind::BFloat) => &Ieee::<BFloat>(PhantomData),
        TypeKind::Float(FloatKind::Float) => &Ieee::<Single>(PhantomData),
        TypeKind::Float(FloatKind::Double) => DOUBLE,
        TypeKind::Float(FloatKind::X86Fp80) => &Ieee::<X87DoubleExtended>(PhantomData),
        TypeKind::Float(FloatKind::Fp128) => &Ieee::<Quad>(PhantomData),
        _ => return Err(Stop::unsupported(format!("arithmetic on {}", ty.scalar().display()))),
    })
}

impl dyn Format {
    pub(crate) fn is(&self, bits: u128, classes: u32) -> bool {
        self.class(bits) & classes != 0
    }

    pub(crate) fn double(&self, bits: u128) -> f64 {
        f64::from_bits(DOUBLE.narrow(self.widen(bits)) as u64)
    }

    pub(crate) fn nearest_to_double(&self, value: f64) -> u128 {
        self.narrow(DOUBLE.widen(value.to_bits().into()))
    }

    /// The integer part, unless it is infinite or NaN.
    pub(crate) fn truncate(&self, bits: u128) -> Option<Number> {
        const FRACTION: u32 = Quad::PRECISION as u32 - 1;
        let wide = Some(self.widen(bits)).filter(|wide| wide.is_finite())?;
        let significand = Number::from(wide.to_bits() & ((1 << FRACTION) - 1) | 1 << FRACTION);
        let magnitude = match u32::try_from(wide.ilogb()) {
            Ok(exponent) => &(&significand << exponent) >> FRACTION,
            Err(_) => Number::ZERO,
        };
        Some(if wide.is_negative() { &Number::ZERO - &magnitude } else { magnitude })
    }
}
