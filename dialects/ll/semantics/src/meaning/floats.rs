//! The formats and flags of floats, and the intrinsics on them. The C library's functions of the
//! same names are these too.

use phiral_ll::AttributeSet;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::arithmetic::{
    FastMath, FloatClass, FloatFormat, FloatMode, FloatOp, Lane, MathFunction, Rounding,
};
use phiral_sdk::semantics::{Builder, Stop};
use phiral_sdk::{Field, Type};

use super::Lanes;
use crate::compute::Site;

/// The format of a float, or of the lanes of a vector.
pub(crate) fn format_of(ty: Type) -> Result<FloatFormat, Stop> {
    let format = if let TypeKind::Float(kind) = ty.scalar().kind() { kind.format() } else { None };
    format.ok_or_else(|| Stop::unsupported(format!("arithmetic on {}", ty.scalar().display())))
}

/// What an op's flags, and the function around it, say of its floats.
pub(crate) fn fast_math(site: &Site<'_>) -> FastMath {
    let (ir, mut flags) = (site.ir, FastMath::from(site.flags));
    let function = site.op.and_then(|op| ir.parent_op(op));
    let attributes = AttributeSet::of(function.and_then(|op| ir.attr(op, &keys::FUNCTION_ATTRS)));
    let setting = |key: &str| attributes.string(ir, key).unwrap_or_default();
    let flushes = |key| setting(key).split(',').any(|mode| !matches!(mode, "" | "ieee"));
    for (flag, applies) in [
        (FastMath::NSZ, setting("no-signed-zeros-fp-math") == "true"),
        (FastMath::AFN, Field::find(site.attrs, "!fpmath").is_some()),
        (FastMath::FLUSH, flushes("denormal-fp-math") || flushes("denormal-fp-math-f32")),
    ] {
        flags.set(flag, applies || flags.contains(flag));
    }
    flags
}

pub(super) fn mode(site: &Site<'_>, ty: Type) -> Result<FloatMode, Stop> {
    Ok(FloatMode { format: format_of(ty)?, flags: fast_math(site) })
}

pub(super) fn apply<'a>(
    site: &Site<'_>,
    op: FloatOp,
    operands: &[Lanes<'a>],
) -> Result<Lanes<'a>, Stop> {
    let mode = mode(site, site.result)?;
    Builder::zip(operands, |lanes| op.apply(mode, lanes))
}

fn rounding(name: &str) -> Option<Rounding> {
    Some(match name {
        "floor" => Rounding::Down,
        "ceil" => Rounding::Up,
        "trunc" => Rounding::TowardZero,
        "round" => Rounding::NearestAway,
        "roundeven" | "rint" | "nearbyint" => Rounding::NearestEven,
        _ => return None,
    })
}

fn named(name: &str) -> Option<FloatOp> {
    Some(match name {
        "fabs" => FloatOp::Abs,
        "copysign" => FloatOp::CopySign,
        "canonicalize" => FloatOp::Canonicalize,
        "fmod" => FloatOp::Rem,
        "sqrt" => FloatOp::Sqrt,
        "fma" => FloatOp::Fma,
        "fmuladd" => FloatOp::MulAdd,
        "minnum" => FloatOp::MinNum,
        "maxnum" => FloatOp::MaxNum,
        "minimum" => FloatOp::Minimum,
        "maximum" => FloatOp::Maximum,
        "minimumnum" => FloatOp::MinimumNum,
        "maximumnum" => FloatOp::MaximumNum,
        _ => {
            return rounding(name)
                .map(FloatOp::Round)
                .or(MathFunction::named(name).map(FloatOp::Math));
        }
    })
}

/// An intrinsic whose first operand is a float, and that works lane by lane.
pub(super) fn intrinsic<'a>(
    site: &Site<'_>,
    name: &str,
    operands: &[Lanes<'a>],
) -> Option<Lanes<'a>> {
    let (mode, width) = (mode(site, site.operands[0]).ok()?, site.output().ok()?.bits);
    // Powers, logarithms and trigonometry are computed in doubles.
    let fits_double = mode.format.width() <= 64;
    let result = match name {
        _ if let Some(op) = named(name) => {
            let suits = site.operands == vec![site.result; op.operands()]
                && (fits_double || !matches!(op, FloatOp::Math(_)));
            apply(site, suits.then_some(op)?, operands)
        }
        "ldexp" if site.matches("ffi") => Builder::zip(operands, |x| mode.scale(x[0], x[1])),
        "powi" if site.matches("ffi") && fits_double => {
            let power = named("pow")?;
            Builder::zip(operands, |x| power.apply(mode, &[x[0], mode.from_int(x[1], true)]))
        }
        "fptosi.sat" | "fptoui.sat" if site.matches("if") => {
            Builder::zip(operands, |x| mode.to_int_saturating(x[0], width, name == "fptosi.sat"))
        }
        "lround" | "llround" | "lrint" | "llrint" if site.matches("if") => {
            let round = FloatOp::Round(rounding(name.trim_start_matches('l'))?);
            Builder::zip(operands, |x| {
                let whole = round.apply(mode.format.into(), &[x[0].bits.into()]);
                let number = mode.to_int(whole, width, true);
                // A result that does not fit is unspecified.
                Lane::computed(
                    number.poison.select(number.bits.terms().choose(width), number.bits),
                    x,
                )
            })
        }
        "is.fpclass" if site.matches("ifi") => {
            let classes = FloatClass::from_bits_truncate(site.immediate(1)? as u32);
            Builder::zip(operands, |x| x[0].map(|bits| mode.is(bits, classes)))
        }
        _ => return None,
    };
    result.ok()
}
