//! Intrinsics on floats. The C library's functions of the same names are these too.

use std::cmp::Ordering;

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Scalar, Stop, Word};
use rustc_apfloat::Round;

use super::immediate;
use crate::compute::{Kernel, Site, Taint};
use crate::float::{self, Rounded, Sign, arithmetic, to_integer};
use crate::format::{Format, class, format_of};
use crate::number::Number;

fn rounding(name: &str) -> Option<Round> {
    Some(match name {
        "floor" => Round::TowardNegative,
        "ceil" => Round::TowardPositive,
        "trunc" => Round::TowardZero,
        "round" => Round::NearestTiesToAway,
        "roundeven" | "rint" | "nearbyint" => Round::NearestTiesToEven,
        _ => return None,
    })
}

type OnDoubles = fn(f64, f64) -> f64;

/// The functions that are computed as doubles, with how many operands they take.
fn on_doubles(name: &str) -> Option<(usize, OnDoubles)> {
    Some(match name {
        "sqrt" => (1, |x, _| x.sqrt()),
        "sin" => (1, |x, _| x.sin()),
        "cos" => (1, |x, _| x.cos()),
        "tan" => (1, |x, _| x.tan()),
        "asin" => (1, |x, _| x.asin()),
        "acos" => (1, |x, _| x.acos()),
        "atan" => (1, |x, _| x.atan()),
        "sinh" => (1, |x, _| x.sinh()),
        "cosh" => (1, |x, _| x.cosh()),
        "tanh" => (1, |x, _| x.tanh()),
        "exp" => (1, |x, _| x.exp()),
        "exp2" => (1, |x, _| x.exp2()),
        "exp10" => (1, |x, _| 10_f64.powf(x)),
        "log" => (1, |x, _| x.ln()),
        "log2" => (1, |x, _| x.log2()),
        "log10" => (1, |x, _| x.log10()),
        "pow" => (2, f64::powf),
        "atan2" => (2, f64::atan2),
        _ => return None,
    })
}

pub(super) fn kernel(site: &Site<'_>, name: &str) -> Result<Option<Kernel>, Stop> {
    let Ok(format) = format_of(site.operands[0]) else { return Ok(None) };
    let takes =
        |count| site.operands.len() == count && site.operands.iter().all(|&ty| ty == site.result);
    let fits_double = site.operand(0)?.scalar.bits <= 64;
    let kernel = match name {
        "fabs" if takes(1) => float::sign(site, Sign::Clear),
        "copysign" if takes(2) => float::sign(site, Sign::Copy),
        "canonicalize" if takes(1) => arithmetic(site, 1, |floats| (floats[0], true)),
        "fmod" if takes(2) => float::binary(site, Opcode::FRem),
        "fma" if takes(3) => {
            arithmetic(site, 3, |floats| (format.fused(floats[0], floats[1], floats[2]), true))
        }
        "fmuladd" if takes(3) => arithmetic(site, 3, |floats| {
            let apart = format.binary(
                Opcode::FAdd,
                format.binary(Opcode::FMul, floats[0], floats[1]),
                floats[2],
            );
            (apart, apart == format.fused(floats[0], floats[1], floats[2]))
        }),
        "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" if takes(2) => {
            let wanted = if name.starts_with("min") { Ordering::Less } else { Ordering::Greater };
            let (skips_nan, is_lax) = (name.ends_with("num"), !name.contains("imum"));
            arithmetic(site, 2, move |floats| {
                extreme(format, [floats[0], floats[1]], wanted, skips_nan, is_lax)
            })
        }
        "ldexp" | "powi" if site.matches("ffi") && (fits_double || name == "ldexp") => {
            let (width, is_power) = (site.operand(1)?.scalar.bits, name == "powi");
            arithmetic(site, 1, move |values| {
                let exponent =
                    Number::from(values[1]).signed(width).saturated(32, true).unsigned(32).digit(0)
                        as i32;
                let power = || format.nearest_to_double(format.double(values[0]).powi(exponent));
                if is_power { (power(), false) } else { (format.scale(values[0], exponent), true) }
            })
        }
        _ if let (Some(round), true) = (rounding(name), takes(1)) => {
            arithmetic(site, 1, move |floats| (format.round(floats[0], round), true))
        }
        _ if let Some((count, function)) =
            on_doubles(name).filter(|&(count, _)| takes(count) && fits_double) =>
        {
            // Only the square root is correctly rounded everywhere.
            let is_unique = name == "sqrt";
            arithmetic(site, count, move |floats| {
                let value = function(format.double(floats[0]), format.double(floats[count - 1]));
                (format.nearest_to_double(value), is_unique)
            })
        }
        _ if site.result.scalar().is_int() => return to_integers(site, name, format),
        _ => return Ok(None),
    };
    kernel.map(Some)
}

/// The lesser or the greater of two floats. If `is_lax`, LangRef leaves zeros and signaling NaNs open.
fn extreme(
    format: &'static dyn Format,
    [a, b]: [u128; 2],
    wanted: Ordering,
    skips_nan: bool,
    is_lax: bool,
) -> Rounded {
    match format.compare(a, b) {
        None => {
            let signals = format.is(a, class::SIGNALING) || format.is(b, class::SIGNALING);
            (if format.is(a, class::NAN) == skips_nan { b } else { a }, !(is_lax && signals))
        }
        Some(Ordering::Equal) => {
            let is_negative = a & format.sign_bit() != 0;
            (if is_negative == wanted.is_lt() { a } else { b }, a == b || !is_lax)
        }
        Some(order) => (if order == wanted { a } else { b }, true),
    }
}

fn to_integers(
    site: &Site<'_>,
    name: &str,
    format: &'static dyn Format,
) -> Result<Option<Kernel>, Stop> {
    let output = site.output()?;
    let width = output.bits;
    let kernel = match name {
        "fptosi.sat" | "fptoui.sat" if site.matches("if") => {
            let signed = name == "fptosi.sat";
            to_integer(site, false, move |floats| {
                let (least, greatest) = Number::bounds(width, signed);
                Some(match format.truncate(floats[0]) {
                    Some(value) => value.saturated(width, signed),
                    None if format.is(floats[0], class::NAN) => Number::ZERO,
                    None if format.is(floats[0], class::NEGATIVE) => least,
                    None => greatest,
                })
            })?
        }
        "lround" | "llround" | "lrint" | "llrint" if site.matches("if") => {
            let round = rounding(name.trim_start_matches('l')).unwrap_or(Round::NearestTiesToEven);
            Box::new(
                move |_: &mut phiral_sdk::semantics::Step<'_>,
                      lanes: &[&[Word]],
                      result: &mut [Word]| {
                    let value = format
                        .truncate(format.round(float::bits(lanes[0]), round))
                        .filter(|value| value.fits(width, true));
                    // A result that does not fit is unspecified.
                    let own = if value.is_some() { Taint::Exact } else { Taint::Loose };
                    crate::compute::put(output, &value.unwrap_or(Number::ZERO), result);
                    own.max(Taint::of(lanes[0])).spread(output, result);
                    Ok(())
                },
            )
        }
        "is.fpclass" if let (true, Some(classes)) = (site.matches("ifi"), immediate(site, 1)) => {
            class_test(format, classes as u32)
        }
        _ => return Ok(None),
    };
    Ok(Some(kernel))
}

fn class_test(format: &'static dyn Format, classes: u32) -> Kernel {
    Box::new(move |_, lanes, result| {
        result[0] = Word::new(format.is(float::bits(lanes[0]), classes).into());
        float::taint(format, lanes[0]).spread(Scalar::integer(1), result);
        Ok(())
    })
}
