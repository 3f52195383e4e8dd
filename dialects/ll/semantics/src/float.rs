//! Floating-point ops. Whatever LangRef leaves open is loose: a NaN's sign and payload, the sign
//! of a zero under `nsz`, and all of a result that a flag lets a pass approximate.

use phiral_ll::prelude::*;
use phiral_ll::{AttributeSet, FloatPredicate};
use phiral_sdk::Field;
use phiral_sdk::semantics::{Scalar, Stop, Word};
use smallvec::SmallVec;

use crate::compute::{Kernel, Site, Taint, number, put};
use crate::format::{Format, class, format_of};
use crate::number::Number;

pub(crate) fn bits(lane: &[Word]) -> u128 {
    lane.iter().rev().fold(0, |high, word| high << 64 | u128::from(word.bits))
}

fn loose_bits(lane: &[Word]) -> u128 {
    lane.iter().rev().fold(0, |high, word| high << 64 | u128::from(word.loose))
}

pub(crate) fn loosen(lane: &mut [Word], mask: u128) {
    for (word, mask) in lane.iter_mut().zip([mask as u64, (mask >> 64) as u64]) {
        word.quality = crate::shape::without_undef(word.quality);
        word.loose |= mask;
    }
}

/// The bits that may differ between two quiet NaNs.
fn nan_bits(format: &dyn Format) -> u128 {
    format.sign_bit() | (format.quiet_bit() - 1)
}

/// How far the number in a lane is known. Which quiet NaN it is does not matter.
pub(crate) fn taint(format: &'static dyn Format, lane: &[Word]) -> Taint {
    let is_some_nan = || {
        loose_bits(lane) & !nan_bits(format) == 0
            && format.is(bits(lane), class::NAN & !class::SIGNALING)
    };
    match Taint::of(lane) {
        Taint::Loose if is_some_nan() => Taint::Exact,
        taint => taint,
    }
}

/// What an op's flags, and the function around it, say of its floats.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    /// The classes that make it poison, as an operand or as the result.
    pub(crate) banned: u32,
    pub(crate) any_zero: bool,
    approximate: bool,
    /// Subnormal numbers may be flushed to zero.
    flushes: bool,
}

impl Mode {
    pub(crate) fn of(site: &Site<'_>) -> Self {
        let (ir, has) = (site.ir, |flag| site.flags.contains(flag));
        let function = site.op.and_then(|op| ir.parent_op(op));
        let attributes =
            AttributeSet::of(function.and_then(|op| ir.attr(op, &keys::FUNCTION_ATTRS)));
        let setting = |key: &str| attributes.string(ir, key).unwrap_or_default();
        let flushes = |key| setting(key).split(',').any(|mode| !matches!(mode, "" | "ieee"));
        Self {
            banned: if has(Flags::NNAN) { class::NAN } else { 0 }
                | if has(Flags::NINF) { class::INFINITE } else { 0 },
            any_zero: has(Flags::NSZ) || setting("no-signed-zeros-fp-math") == "true",
            approximate: [Flags::REASSOC, Flags::ARCP, Flags::CONTRACT, Flags::AFN]
                .into_iter()
                .any(has)
                || Field::find(site.attrs, "!fpmath").is_some(),
            flushes: flushes("denormal-fp-math") || flushes("denormal-fp-math-f32"),
        }
    }

    /// The classes that the operands have, and what that means for the result.
    fn inspect(self, format: &'static dyn Format, lanes: &[&[Word]]) -> (u32, Taint) {
        let classes = lanes.iter().fold(0, |classes, lane| classes | format.class(bits(lane)));
        let known = lanes.iter().map(|lane| taint(format, lane)).max().unwrap_or(Taint::Exact);
        let taint = match known {
            _ if classes & self.banned != 0 => Taint::Poison,
            Taint::Exact if self.flushes && classes & class::SUBNORMAL != 0 => Taint::Loose,
            known => known,
        };
        (classes, taint.risking_poison(self.banned != 0))
    }
}

/// The bits of a result, and whether LangRef allows no others.
pub(crate) type Rounded = (u128, bool);

/// The kernel of a function to a float from `count` floats, which any other operands follow.
pub(crate) fn arithmetic(
    site: &Site<'_>,
    count: usize,
    function: impl Fn(&[u128]) -> Rounded + 'static,
) -> Result<Kernel, Stop> {
    let (from, to) = (format_of(site.operands[0])?, format_of(site.result)?);
    let (mode, output) = (Mode::of(site), site.output()?);
    Ok(Box::new(move |_, lanes, result| {
        let (classes, taint) = mode.inspect(from, &lanes[..count]);
        let (mut value, is_unique) =
            function(&lanes.iter().map(|lane| bits(lane)).collect::<SmallVec<[_; 3]>>());
        let class = to.class(value);
        if class & class::NAN != 0 {
            value |= to.quiet_bit();
        }
        put(output, &value.into(), result);
        if class & class::NAN != 0 {
            // A signaling NaN may pass through unchanged.
            loosen(
                result,
                nan_bits(to) | if classes & class::SIGNALING == 0 { 0 } else { to.quiet_bit() },
            );
        } else if mode.any_zero
            && (class & class::ZERO != 0
                || class & class::INFINITE != 0 && classes & class::ZERO != 0)
        {
            loosen(result, to.sign_bit());
        }
        let is_open =
            !is_unique || mode.approximate || mode.flushes && class & class::SUBNORMAL != 0;
        let own = if class & mode.banned != 0 {
            Taint::Poison
        } else if is_open {
            Taint::Loose
        } else {
            Taint::Exact
        };
        let others = Taint::of_all(&lanes[count..]);
        own.max(others).risking_poison(mode.banned != 0).max(taint).spread(output, result);
        Ok(())
    }))
}

/// The kernel of a function from floats to an integer, which gives none for poison.
pub(crate) fn to_integer(
    site: &Site<'_>,
    risks_poison: bool,
    function: impl Fn(&[u128]) -> Option<Number> + 'static,
) -> Result<Kernel, Stop> {
    let (format, mode, output) = (format_of(site.operands[0])?, Mode::of(site), site.output()?);
    Ok(Box::new(move |_, lanes, result| {
        let (_, taint) = mode.inspect(format, lanes);
        match function(&lanes.iter().map(|lane| bits(lane)).collect::<SmallVec<[_; 2]>>()) {
            Some(value) => put(output, &value, result),
            None => result.fill(Word::POISON),
        }
        taint.risking_poison(risks_poison).spread(output, result);
        Ok(())
    }))
}

/// What `fneg`, `fabs` and `copysign` do to the sign bit. They leave all others alone.
#[derive(Clone, Copy)]
pub(crate) enum Sign {
    Flip,
    Clear,
    Copy,
}

pub(crate) fn sign(site: &Site<'_>, change: Sign) -> Result<Kernel, Stop> {
    let (format, mode, output) = (format_of(site.result)?, Mode::of(site), site.output()?);
    let (top, bit) = (output.words() - 1, 1 << ((output.bits - 1) % 64));
    Ok(Box::new(move |_, lanes, result| {
        result.copy_from_slice(lanes[0]);
        let (own, last) = (lanes[0][top], lanes[lanes.len() - 1][top]);
        let (bits, loose) = match change {
            Sign::Flip => (!own.bits, own.loose),
            Sign::Clear => (0, 0),
            Sign::Copy => (last.bits, last.loose),
        };
        let word = &mut result[top];
        (word.bits, word.loose) = (own.bits & !bit | bits & bit, own.loose & !bit | loose & bit);
        word.object = phiral_sdk::semantics::Object::NONE;
        let (classes, taint) = mode.inspect(format, lanes);
        if mode.any_zero && classes & class::ZERO != 0
            || matches!(change, Sign::Copy) && loose & bit != 0
        {
            loosen(result, format.sign_bit());
        }
        if taint > Taint::Loose {
            taint.spread(output, result);
        }
        Ok(())
    }))
}

pub(crate) fn binary(site: &Site<'_>, opcode: Opcode) -> Result<Kernel, Stop> {
    let format = format_of(site.result)?;
    arithmetic(site, 2, move |floats| (format.binary(opcode, floats[0], floats[1]), true))
}

pub(crate) fn compare(site: &Site<'_>, predicate: FloatPredicate) -> Result<Kernel, Stop> {
    let format = format_of(site.operands[0])?;
    to_integer(site, false, move |floats| {
        Some(predicate.holds(format.compare(floats[0], floats[1])).into())
    })
}

/// Any conversion from or to a float, but `bitcast`.
pub(crate) fn convert(site: &Site<'_>, opcode: Opcode) -> Result<Kernel, Stop> {
    let (input, output) = (site.operand(0)?.scalar, site.output()?);
    let signed = matches!(opcode, Opcode::FPToSI | Opcode::SIToFP);
    if matches!(opcode, Opcode::UIToFP | Opcode::SIToFP) {
        return Ok(from_integer(
            format_of(site.result)?,
            (input, output),
            signed,
            site.flags.contains(Flags::NNEG),
        ));
    }
    let from = format_of(site.operands[0])?;
    if matches!(opcode, Opcode::FPToUI | Opcode::FPToSI) {
        return to_integer(site, true, move |floats| {
            from.truncate(floats[0]).filter(|value| value.fits(output.bits, signed))
        });
    }
    let to = format_of(site.result)?;
    arithmetic(site, 1, move |floats| (to.narrow(from.widen(floats[0])), true))
}

fn from_integer(
    format: &'static dyn Format,
    (input, output): (Scalar, Scalar),
    signed: bool,
    nneg: bool,
) -> Kernel {
    Box::new(move |_, lanes, result| {
        let value = number(lanes[0]);
        put(output, &format.nearest(&value.wrapped(input.bits, signed)).into(), result);
        let is_broken = nneg && value.signed(input.bits).is_negative();
        if is_broken { Taint::Poison } else { Taint::of(lanes[0]).risking_poison(nneg) }
            .spread(output, result);
        Ok(())
    })
}
