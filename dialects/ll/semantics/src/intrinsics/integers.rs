//! Intrinsics on integers.

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Scalar, Stop};

use super::immediate;
use crate::compute::{Compute, Kernel, Site, Taint, number, put};
use crate::integer::{exactly, plain};
use crate::number::Number;

/// Whether a name such as `sadd` is signed, and the rest of it.
fn signedness(name: &str) -> Option<(bool, &str)> {
    name.strip_prefix('s')
        .map(|rest| (true, rest))
        .or_else(|| Some((false, name.strip_prefix('u')?)))
}

fn digits(value: &Number, width: u32) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
    (0..width.div_ceil(64) as usize).map(|index| value.digit(index))
}

/// `value` with its bits or its bytes in the opposite order, as `reverse` does to one digit.
fn reversed(value: &Number, width: u32, reverse: fn(u64) -> u64) -> Number {
    &Number::from_digits(digits(value, width).rev().map(reverse))
        >> (width.next_multiple_of(64) - width)
}

pub(super) fn kernel(site: &Site<'_>, name: &str) -> Result<Option<Kernel>, Stop> {
    if !site.matches("ii.") {
        return Ok(None);
    }
    let (width, output) = (site.operand(0)?.scalar.bits, site.output()?);
    let types = (width, output);
    // The flag of `abs`, `ctlz` and `cttz`, which makes one operand poison.
    let risks = immediate(site, 1) != Some(0);
    let count = |bits: u32| Number::from(u64::from(bits));
    Ok(Some(match (name, site.operands.len()) {
        ("ctpop", 1) => plain(types, false, move |value, _| {
            Some(count(digits(value, width).map(u64::count_ones).sum()))
        }),
        ("bswap", 1) => {
            plain(types, false, move |value, _| Some(reversed(value, width, u64::swap_bytes)))
        }
        ("bitreverse", 1) => {
            plain(types, false, move |value, _| Some(reversed(value, width, u64::reverse_bits)))
        }
        ("ctlz", 2) => plain(types, risks, move |value, _| {
            (!risks || !value.is_zero()).then(|| count(width - value.length()))
        }),
        ("cttz", 2) => plain(types, risks, move |value, _| {
            (!risks || !value.is_zero())
                .then(|| count(width - reversed(value, width, u64::reverse_bits).length()))
        }),
        ("abs", 2) => plain(types, risks, move |value, _| {
            let value = value.signed(width);
            Some((&Number::ZERO - &value).max(value))
                .filter(|magnitude| !risks || magnitude.fits(width, true))
        }),
        ("fshl" | "fshr", 3) if site.matches("iiii") => funnel(name == "fshl", output),
        (_, 2) if site.matches("iii") => {
            return Ok(signedness(name).and_then(|(signed, name)| of_two(name, signed, types)));
        }
        _ => return Ok(None),
    }))
}

fn of_two(name: &str, signed: bool, types: (u32, Scalar)) -> Option<Kernel> {
    let width = types.0;
    let read = move |value: &Number| value.wrapped(width, signed);
    Some(match name {
        "max" => plain(types, false, move |a, b| Some(read(a).max(read(b)))),
        "min" => plain(types, false, move |a, b| Some(read(a).min(read(b)))),
        "cmp" => {
            plain(types, false, move |a, b| Some(Number::Small(read(a).cmp(&read(b)) as i128)))
        }
        "add.sat" => {
            plain(types, false, move |a, b| Some((&read(a) + &read(b)).saturated(width, signed)))
        }
        "sub.sat" => {
            plain(types, false, move |a, b| Some((&read(a) - &read(b)).saturated(width, signed)))
        }
        "shl.sat" => plain(types, true, move |a, b| {
            Some((&read(a) << b.as_shift(width)?).saturated(width, signed))
        }),
        _ => return None,
    })
}

fn funnel(left: bool, scalar: Scalar) -> Kernel {
    let width = scalar.bits;
    Box::new(move |_, lanes, result| {
        let joined = &(&number(lanes[0]) << width) | &number(lanes[1]);
        let amount = (&number(lanes[2]) % &u64::from(width).into()).digit(0) as u32;
        put(scalar, &(&joined >> if left { width - amount } else { amount }), result);
        Taint::of_all(lanes).spread(scalar, result);
        Ok(())
    })
}

/// `name` is what precedes `.with.overflow`.
pub(super) fn with_overflow(site: &Site<'_>, name: &str) -> Result<Option<Compute>, Stop> {
    let parsed =
        signedness(name).and_then(|(signed, name)| Some((signed, Opcode::from_keyword(name)?)));
    let Some((signed, opcode @ (Opcode::Add | Opcode::Sub | Opcode::Mul))) =
        parsed.filter(|_| site.matches("*ii"))
    else {
        return Ok(None);
    };
    let (ty, scalar) = (site.operands[0], site.operand(0)?.scalar);
    let width = scalar.bits;
    let exact = move |a: &Number, b: &Number| {
        exactly(opcode, &a.wrapped(width, signed), &b.wrapped(width, signed))
    };
    let value = plain((width, scalar), false, move |a, b| Some(exact(a, b)));
    let value = site.retyped(&site.operands, ty)?.lanewise(value)?;
    let flag = plain((width, Scalar::integer(1)), false, move |a, b| {
        Some((!exact(a, b).fits(width, signed)).into())
    });
    let flag = site.retyped(&site.operands, ty.with_scalar(types::i1()))?.lanewise(flag)?;
    Ok(Some(Box::new(move |step, arguments| {
        let mut result = value(step, arguments)?;
        result.extend(flag(step, arguments)?);
        Ok(result)
    })))
}
