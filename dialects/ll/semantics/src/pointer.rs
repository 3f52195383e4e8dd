//! Address arithmetic, and comparing and converting pointers.

use phiral_ll::prelude::*;
use phiral_sdk::Field;
use phiral_sdk::semantics::arithmetic::{Cast, Comparison, IntFlags};
use phiral_sdk::semantics::{Bounds, Extent, Object, Quality, Scalar, Step, Stop, Word};
use smallvec::SmallVec;

use crate::compute::{self, Kernel, Site, Taint};
use crate::meaning::address::{self, Offset};

/// What one lane of `opcode` is, if it depends on where objects lie.
pub(crate) fn kernel(site: &Site<'_>, opcode: Opcode) -> Result<Option<Kernel>, Stop> {
    use Opcode::*;
    let predicate = Field::find(site.attrs, &keys::PREDICATE).and_then(IntPredicate::from_attr);
    Ok(Some(match (opcode, predicate) {
        (GetElementPtr, _) => element_pointer(site)?,
        (PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast, _) => convert(site, opcode)?,
        (ICmp, Some(predicate)) if site.operands[0].scalar().is_pointer() => {
            compare(predicate, site.flags, site.operand(0)?.scalar)
        }
        _ => return Ok(None),
    }))
}

fn element_pointer(site: &Site<'_>) -> Result<Kernel, Stop> {
    let (offset, output) = (Offset::of(site)?, site.output()?);
    let is_bounded = site.flags.contains(Flags::INBOUNDS);
    let has_null = site.result.scalar().address_space() == Some(0);
    let scalars = (0..site.operands.len()).map(|index| Ok(site.operand(index)?.scalar));
    let scalars = [Ok(output), Ok(output)].into_iter().chain(scalars);
    let compute = compute::kernel(&scalars.collect::<Result<Vec<_>, Stop>>()?, output, |lanes| {
        let bounds = Bounds { base: lanes[0].bits, size: lanes[1].bits };
        // What a constant index adds is computed once.
        let known = |(&lane, constant): (_, &Option<Constant>)| {
            let number = constant.and_then(|it| it.uniform()?.to_int());
            number.map_or(lane, |number| bounds.base.terms().constant(number).into())
        };
        let lanes: Vec<_> = lanes[2..].iter().zip(&site.constants).map(known).collect();
        offset.apply(&lanes, is_bounded.then_some(bounds))
    });
    Ok(Box::new(move |step, lanes, result| {
        let base = lanes[0][0];
        let extent = if is_bounded { step.extent(base) } else { None };
        // Null has no room. Any other object is one that is gone, or that is not modelled.
        let unknown = if base.bits == 0 && has_null { (0, 0) } else { (1, output.mask(0)) };
        let (start, size) = extent.map_or(unknown, |extent| (extent.base, extent.size));
        let bounds = [start, size.min(output.mask(0))].map(|number| [Word::new(number)]);
        let mut operands = SmallVec::<[&[Word]; 8]>::from_slice(&[&bounds[0], &bounds[1]]);
        operands.extend_from_slice(lanes);
        compute(step, &operands, result)?;
        if is_bounded && extent.is_none() && result[0].bits != base.bits {
            Taint::MaybePoison.spread(output, result);
        }
        if result[0].loose == 0 {
            return Ok(());
        }
        // Where some choice for an undef index makes it poison, it is.
        for (position, lane) in lanes.iter().enumerate().skip(1).filter(|(_, lane)| lane.len() == 1)
        {
            for variant in step.variants(lane[0]).chunks(1) {
                let (mut operands, mut other) = (operands.to_vec(), [Word::POISON]);
                operands[position + 2] = variant;
                compute(step, &operands, &mut other)?;
                if other[0].quality == Quality::Poison {
                    result[0] = Word::POISON;
                }
            }
        }
        Ok(())
    }))
}

/// `llvm.ptrmask`.
pub(crate) fn mask(site: &Site<'_>) -> Result<Kernel, Stop> {
    let output = site.output()?;
    let operands = [output, site.operand(1)?.scalar];
    let masked = compute::kernel(&operands, output, |x| address::masked(x[0], x[1]));
    Ok(Box::new(move |step, lanes, result| {
        masked(step, lanes, result)?;
        // Which bits it clears depends on where the object lies.
        if lanes[0][0].object.is_local() {
            Taint::of(result).max(Taint::Loose).spread(output, result);
        }
        Ok(())
    }))
}

/// A change of width.
pub(crate) fn resize(cast: Cast, from: Scalar, to: Scalar) -> Kernel {
    compute::kernel(&[from], to, |x| cast.apply(x[0], to.bits, IntFlags::empty()))
}

/// Whether a comparison comes out the same wherever local objects are placed.
fn is_settled(step: &mut Step<'_>, predicate: IntPredicate, [a, b]: [Word; 2]) -> bool {
    let offset = |word: Word, extent: Extent| word.bits.wrapping_sub(extent.base);
    let mut is_within = |word: Word, past_end: u64| {
        let extent = step.extent(word).filter(|_| word.object != Object::NONE);
        extent.is_some_and(|extent| extent.alive && offset(word, extent) < extent.size + past_end)
    };
    if a.object == b.object {
        return predicate.is_equality()
            || predicate.is_unsigned() && is_within(a, 1) && is_within(b, 1);
    }
    if a == Word::new(0) || b == Word::new(0) {
        return !predicate.is_signed() && (is_within(a, 1) || is_within(b, 1));
    }
    predicate.is_equality() && is_within(a, 0) && is_within(b, 0)
}

pub(crate) fn compare(predicate: IntPredicate, flags: Flags, scalar: Scalar) -> Kernel {
    let compare = compute::kernel(&[scalar; 2], Scalar::integer(1), |x| {
        Comparison::from(predicate).apply(x[0], x[1], flags.into())
    });
    Box::new(move |step, lanes, result| {
        compare(step, lanes, result)?;
        let pointers = [lanes[0][0], lanes[1][0]];
        if pointers.iter().any(|word| word.object.is_local())
            && !is_settled(step, predicate, pointers)
        {
            result[0].loose = 1;
        }
        Ok(())
    })
}

/// `ptrtoint`, `ptrtoaddr`, `inttoptr` or `addrspacecast`.
fn convert(site: &Site<'_>, opcode: Opcode) -> Result<Kernel, Stop> {
    let (input, output) = (site.operand(0)?.scalar, site.output()?);
    let resize = resize(Cast::ZExt, input, output);
    Ok(Box::new(move |step, lanes, result| {
        resize(step, lanes, result)?;
        let pointer = lanes[0][0];
        if opcode == Opcode::AddrSpaceCast {
            result[0].object = pointer.object;
        } else if opcode != Opcode::IntToPtr
            && pointer.object.is_local()
            && result[0].quality != Quality::Poison
        {
            if opcode == Opcode::PtrToInt {
                step.expose(pointer.object);
            }
            Taint::of(lanes[0]).max(Taint::Loose).spread(output, result);
        }
        Ok(())
    }))
}
