//! Floating-point literals, to and from the bits of their format.
//!
//! A decimal or a plain `0x` literal is a double, and a narrower type must hold it exactly. The
//! other formats are written by their own bits, after a letter.

use std::io::Write;

use num_bigint::BigUint;

use crate::FloatKind;

const DOUBLE_FRACTION: u32 = 52;
const DOUBLE_TOP_EXPONENT: u64 = 0x7ff;
const DOUBLE_BIAS: i32 = 1023;
const SIGNIFICANT_DIGITS: usize = 6;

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
        FloatKind::Double => Some(bits),
        FloatKind::Float => narrow(bits, 8, 23),
        FloatKind::Half => narrow(bits, 5, 10),
        FloatKind::BFloat => narrow(bits, 8, 7),
        FloatKind::X86Fp80 => return Err("that type is written `0xK` and 20 hex digits"),
        FloatKind::Fp128 => return Err("that type is written `0xL` and 32 hex digits"),
        FloatKind::PpcFp128 => return Err("that type is written `0xM` and 32 hex digits"),
    };
    narrowed.map(u128::from).ok_or("that type cannot hold it exactly")
}

/// The double `bits` in a narrower IEEE format, if no bit is lost. A NaN keeps its payload.
fn narrow(bits: u64, exponent_width: u32, fraction_width: u32) -> Option<u64> {
    let exponent = bits >> DOUBLE_FRACTION & DOUBLE_TOP_EXPONENT;
    let fraction = bits & ((1 << DOUBLE_FRACTION) - 1);
    let top = (1_i32 << exponent_width) - 1;
    let spare = DOUBLE_FRACTION - fraction_width;
    let (exponent, significand, shift) = match exponent as i32 - DOUBLE_BIAS + top / 2 {
        _ if exponent == DOUBLE_TOP_EXPONENT => (top, fraction, spare),
        _ if bits << 1 == 0 => (0, 0, 0),
        biased if biased >= top => return None,
        biased @ 1.. => (biased, fraction, spare),
        biased => (0, fraction | 1 << DOUBLE_FRACTION, spare + 1 + biased.unsigned_abs()),
    };
    let sign = bits >> 63 << (exponent_width + fraction_width);
    (significand.trailing_zeros() >= shift)
        .then(|| sign | (exponent as u64) << fraction_width | significand >> shift)
}

/// The same value as a double. Unlike a conversion, this leaves a signalling NaN as it is.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if value.is_nan() {
        let (sign, payload) = (u64::from(bits >> 31), u64::from(bits & 0x7f_ffff));
        return sign << 63 | DOUBLE_TOP_EXPONENT << DOUBLE_FRACTION | payload << 29;
    }
    f64::from(value).to_bits()
}

/// Appends the literal that LLVM prints for these bits.
pub(super) fn push(out: &mut Vec<u8>, bits: u128, format: FloatKind) {
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let double = if format == FloatKind::Float { widen(low as u32) } else { low };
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

/// `value` to six digits, if that reads back as the same double.
fn exact_decimal(value: f64) -> Option<String> {
    if !value.is_finite() {
        return None;
    }
    let (digits, exponent) = if value == 0.0 { ("0".to_owned(), 0) } else { leading_digits(value) };
    let (sign, (first, rest)) =
        (if value.is_sign_negative() { "-" } else { "" }, digits.split_at(1));
    let text = format!("{sign}{first}.{rest:0<6}e{exponent:+03}");
    (text.parse() == Ok(value)).then_some(text)
}

/// The first six digits of `value`, and the power of ten of the first.
///
/// LLVM cuts the exact expansion down to about 20 bits before it rounds. Where that leaves no
/// seventh digit it truncates, which is why it prints 0.3 in decimal and 0.7 in hex.
fn leading_digits(value: f64) -> (String, i32) {
    let bits = value.abs().to_bits();
    let (biased, fraction) =
        ((bits >> DOUBLE_FRACTION) as i32, bits & ((1 << DOUBLE_FRACTION) - 1));
    let significand = fraction | u64::from(biased != 0) << DOUBLE_FRACTION;
    let zeros = significand.trailing_zeros();
    let twos = biased.max(1) - DOUBLE_BIAS - DOUBLE_FRACTION as i32 + zeros as i32;
    let odd = BigUint::from(significand >> zeros);
    let (whole, tens) = match twos {
        0.. => (odd << twos, 0),
        _ => (odd * BigUint::from(5_u8).pow(twos.unsigned_abs()), twos),
    };
    let cut = (whole.bits().saturating_sub(20) * 59 / 196) as u32;
    let kept = (whole / BigUint::from(10_u8).pow(cut)).to_string();
    let (leading, rest) = kept.split_at(kept.len().min(SIGNIFICANT_DIGITS));
    let rounded = (leading.parse().unwrap_or(0) + u32::from(rest >= "5")).to_string();
    let exponent = tens + cut as i32 + (rest.len() + rounded.len()) as i32 - 1;
    (rounded[..rounded.len().min(SIGNIFICANT_DIGITS)].to_owned(), exponent)
}
