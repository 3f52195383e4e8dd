//! The instructions, and the constant expressions, that compute a value and do nothing else.

use phiral_ll::FloatPredicate;
use phiral_ll::prelude::*;
use phiral_sdk::Field;
use phiral_sdk::semantics::arithmetic::{Cast, Comparison, IntFlags, Lane};
use phiral_sdk::semantics::{Builder, Stop};

use super::{Lanes, address, floats, vectors};
use crate::compute::Site;
use crate::promises::Promises;

pub(crate) fn compute<'a>(
    this: &Builder<'a>,
    site: &Site<'_>,
    opcode: Opcode,
    operands: &[Lanes<'a>],
) -> Result<Lanes<'a>, Stop> {
    use Opcode::*;
    let unsupported = || Stop::unsupported(format!("`{opcode}`"));
    let predicate = || Field::find(site.attrs, &keys::PREDICATE);
    let (flags, signed) = (IntFlags::from(site.flags), matches!(opcode, FPToSI | SIToFP));
    let width = || site.output().map(|scalar| scalar.bits);
    if matches!(opcode, ICmp | PtrToInt | PtrToAddr) && site.operands[0].scalar().is_pointer() {
        operands.iter().flatten().for_each(|&pointer| this.observe(pointer));
    }
    match opcode {
        _ if let Some(op) = opcode.int_op() => {
            Builder::zip(operands, |x| op.apply(x[0], x[1], flags))
        }
        _ if let Some(op) = opcode.float_op() => floats::apply(site, op, operands),
        _ if let Some(cast) = opcode.int_cast() => {
            let width = width()?;
            Builder::zip(operands, |x| cast.apply(x[0], width, flags))
        }
        ICmp => {
            let predicate =
                predicate().and_then(IntPredicate::from_attr).ok_or_else(unsupported)?;
            Builder::zip(operands, |x| Comparison::from(predicate).apply(x[0], x[1], flags))
        }
        FCmp => {
            let predicate =
                predicate().and_then(FloatPredicate::from_attr).ok_or_else(unsupported)?;
            let mode = floats::mode(site, site.operands[0])?;
            Builder::zip(operands, |x| mode.compare(predicate.into(), x[0], x[1]))
        }
        FPTrunc | FPExt => {
            let (mode, to) =
                (floats::mode(site, site.operands[0])?, floats::format_of(site.result)?);
            Builder::zip(operands, |x| mode.convert(x[0], to))
        }
        FPToUI | FPToSI => {
            let (mode, width) = (floats::mode(site, site.operands[0])?, width()?);
            Builder::zip(operands, |x| mode.to_int(x[0], width, signed))
        }
        UIToFP | SIToFP => {
            let mode = floats::mode(site, site.result)?;
            // An extension by nothing checks `nneg`.
            Builder::zip(operands, |x| {
                mode.from_int(Cast::ZExt.apply(x[0], x[0].bits.width(), flags), signed)
            })
        }
        PtrToInt | PtrToAddr => {
            let width = width()?;
            Builder::zip(operands, |x| Cast::ZExt.apply(x[0], width, flags))
        }
        IntToPtr => {
            let (width, always) = (width()?, this.terms().constant(true));
            Builder::zip(operands, |x| this.locate(always, Cast::ZExt.apply(x[0], width, flags)))
        }
        GetElementPtr => address::element_pointer(this, site, operands),
        BitCast => vectors::bit_cast(site, &operands[0]),
        Select => {
            let picked = Builder::zip(operands, |x| x[0].select(x[1], x[2]))?;
            Ok(Promises::of_flags(site).restrict(&picked, "the select"))
        }
        Freeze => Ok(operands[0].iter().copied().map(Lane::freeze).collect()),
        ExtractElement | InsertElement => Ok(vectors::element(site, operands)),
        ShuffleVector => vectors::shuffle(site, operands).ok_or_else(unsupported),
        ExtractValue | InsertValue => vectors::member(site, operands),
        _ if opcode.is_pad() || opcode.is_terminator() => Err(Stop::unsupported("exceptions")),
        _ => Err(unsupported()),
    }
}
