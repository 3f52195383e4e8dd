//! Floating-point literals, to and from the bits of their format.
//!
//! A decimal or a plain `0x` literal is a double, and a narrower type must hold it exactly. The
//! other formats are written by their own bits, after a letter.

use std::io::Write;
use std::rc::Rc;

use phiral_sdk::memo;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::FloatKind;

/// The bits of the literal `text` as a `format`, or why it is not one.
pub(super) fn parse(text: &str, format: FloatKind) -> Result<u128, &'static str> {
    let hex = |digits: &str| match digits {
        "" => Ok(0),
        _ => u64::from_str_radix(digits, 16).map(u128::from).map_err(|_| "it has too many digits"),
    };
    // As LLVM does, this ignores any digits that follow the last word of a wide format.
    let last_word = |digits: &str| hex(&digits[..digits.len().min(16)]);
    let Some(digits) = text.strip_prefix("0x") else {
        let value: f64 = text.parse().map_err(|_| "it is no number")?;
        return from_double(value.to_bits(), format);
    };
    let own = &digits[1..];
    match (digits.as_bytes()[0], format) {
        (b'H', FloatKind::Half) | (b'R', FloatKind::BFloat) => Ok(hex(own)? & 0xffff),
        (b'K', FloatKind::X86Fp80) => {
            let (high, low) = own.split_at(own.len().min(4));
            Ok(hex(high)? << 64 | last_word(low)?)
        }
        (b'L', FloatKind::Fp128) | (b'M', FloatKind::PpcFp128) => {
            let (low, high) = own.split_at(if own.len() < 16 { 0 } else { 16 });
            Ok(last_word(high)? << 64 | hex(low)?)
        }
        (b'H' | b'R' | b'K' | b'L' | b'M', _) => Err("its letter stands for another type"),
        _ => from_double(hex(digits)? as u64, format),
    }
}

fn from_double(bits: u64, format: FloatKind) -> Result<u128, &'static str> {
    let narrowed = match format {
        FloatKind::Double => Some(bits.into()),
        FloatKind::Float => exactly::<Double, Single>(bits.into()),
        FloatKind::Half => exactly::<Double, Half>(bits.into()),
        FloatKind::BFloat => exactly::<Double, BFloat>(bits.into()),
        FloatKind::X86Fp80 => return Err("that type is written `0xK` and 20 hex digits"),
        FloatKind::Fp128 => return Err("that type is written `0xL` and 32 hex digits"),
        FloatKind::PpcFp128 => return Err("that type is written `0xM` and 32 hex digits"),
    };
    narrowed.ok_or("that type cannot hold it exactly")
}

/// The same value in another format, if no bit is lost.
fn exactly<From: FloatConvert<To>, To: Float>(bits: u128) -> Option<u128> {
    let (value, mut loses_bits) = (From::from_bits(bits), false);
    let converted = value.convert(&mut loses_bits).value.to_bits();
    // A conversion makes a signalling NaN quiet, and a literal keeps it as it is.
    let quiet_bit = u128::from(value.is_signaling()) << (To::PRECISION - 2);
    (!loses_bits).then_some(converted & !quiet_bit)
}

/// Appends the literal that LLVM prints for these bits.
pub(super) fn push(out: &mut Vec<u8>, bits: u128, format: FloatKind) {
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let widened = (format == FloatKind::Float).then(|| exactly::<Single, Double>(bits)).flatten();
    let double = widened.unwrap_or(bits) as u64;
    // Writing to a vector cannot fail.
    let _ = match format {
        FloatKind::Half => write!(out, "0xH{low:04X}"),
        FloatKind::BFloat => write!(out, "0xR{low:04X}"),
        FloatKind::X86Fp80 => write!(out, "0xK{high:04X}{low:016X}"),
        FloatKind::Fp128 => write!(out, "0xL{low:016X}{high:016X}"),
        FloatKind::PpcFp128 => write!(out, "0xM{low:016X}{high:016X}"),
        FloatKind::Float | FloatKind::Double => match exact_decimal(f64::from_bits(double)) {
            Some(text) => out.write_all(text.as_bytes()),
            None => write!(out, "0x{double:X}"),
        },
    };
}

/// `value` to six digits, if that reads back as the same double. LLVM's digits are not always the
/// nearest, which is why it prints 0.3 in decimal and 0.7 in hex.
fn exact_decimal(value: f64) -> Option<Rc<str>> {
    memo!(DECIMALS: u64 => Option<Rc<str>>);
    DECIMALS.get_or(value.to_bits(), || {
        // Finding LLVM's digits is slow, and no use if even the shortest that read back are more.
        let shortest = value.is_finite().then(|| format!("{:e}", value.abs()))?;
        (shortest.find('e')? <= "1.234567".len()).then_some(())?;
        let text = unrounded(value, &shortest).unwrap_or_else(|| as_llvm_rounds(value));
        (text.parse() == Ok(value)).then(|| text.into())
    })
}

/// `value` by its `shortest` digits, if it is plainly no less than those: the rest is then cut off.
fn unrounded(value: f64, shortest: &str) -> Option<String> {
    let (digits, exponent) = shortest.split_once('e')?;
    let (first, rest) = digits.split_once('.').unwrap_or((digits, ""));
    let (sign, exponent) =
        (if value.is_sign_negative() { "-" } else { "" }, exponent.parse::<i32>().ok()?);
    // The number of the digits and the power of ten are exact, and so is the sign of the excess.
    let places = u32::try_from(rest.len() as i32 - exponent).unwrap_or(0);
    let scale = 10_u64.checked_pow(places).filter(|_| value.abs() < 1e6 && rest.len() < 6)? as f64;
    let excess = value.abs().mul_add(scale, -(value.abs() * scale).round());
    (excess >= 0.0).then(|| format!("{sign}{first}.{rest:0<6}e{exponent:+03}"))
}

fn as_llvm_rounds(value: f64) -> String {
    // No padding with zeros asks for an exponent, and `#` for all six digits.
    format!("{:#padding$.6}", Double::from_bits(value.to_bits().into()), padding = 0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_that_needs_no_rounding_has_the_digits_that_llvm_gives_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || {
            let digits = random.i32(-999_999..1_000_000) >> random.u32(..20);
            match random.bool() {
                true => f64::from(digits) / f64::from(1 << random.u32(..9)),
                false => format!("{digits}e-{}", random.u32(..22)).parse().unwrap(),
            }
        };
        let mut compared = 0;
        for value in [0.0, -0.0, 999_999.0].into_iter().chain((0..4000).map(|_| any())) {
            if let Some(text) = super::unrounded(value, &format!("{:e}", value.abs())) {
                assert_eq!(text, super::as_llvm_rounds(value));
                compared += 1;
            }
        }
        assert!(compared > 1500);
    }
}
