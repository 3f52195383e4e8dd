//! The instructions that compute a value and do nothing else.

use phiral_ll::FloatPredicate;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Action, Cell, Quality, Stop, Word};
use phiral_sdk::{Field, Ir, Op, Type};
use smallvec::smallvec;

use crate::compute::{Compute, Site, Taint, Words, number};
use crate::promises::Promises;
use crate::shape::{Shape, unsupported_type};
use crate::{float, integer, pointer};

pub(crate) fn compute(site: &Site<'_>, opcode: Opcode) -> Result<Compute, Stop> {
    use Opcode::*;
    let unsupported = || Stop::unsupported(format!("`{opcode}`"));
    let predicate = || Field::find(site.attrs, &keys::PREDICATE);
    let kernel = match opcode {
        _ if opcode.is_int_binary() => integer::binary(opcode, site.flags, site.output()?),
        _ if opcode.is_binary() => float::binary(site, opcode)?,
        FNeg => float::sign(site, float::Sign::Flip)?,
        Trunc | ZExt | SExt => {
            integer::resize(opcode, site.flags, site.operand(0)?.scalar.bits, site.output()?)
        }
        FPTrunc | FPExt | FPToUI | FPToSI | UIToFP | SIToFP => float::convert(site, opcode)?,
        PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast => pointer::convert(site, opcode)?,
        ICmp => {
            let predicate =
                predicate().and_then(IntPredicate::from_attr).ok_or_else(unsupported)?;
            let compare = if site.operands[0].scalar().is_pointer() {
                pointer::compare
            } else {
                integer::compare
            };
            compare(predicate, site.flags, site.operand(0)?.scalar.bits)
        }
        FCmp => float::compare(
            site,
            predicate().and_then(FloatPredicate::from_attr).ok_or_else(unsupported)?,
        )?,
        GetElementPtr => {
            let gep = site.op.and_then(|op| site.ir.view::<GepOp>(op)).ok_or_else(unsupported)?;
            let fields: Vec<_> =
                site.ir.operands(gep.into()).iter().map(|&value| site.ir.uint_of(value)).collect();
            pointer::element_pointer(site, gep.element_type(site.ir), &fields)?
        }
        BitCast => return bit_cast(site),
        Select => return select(site),
        Freeze => return freeze(site),
        ExtractElement | InsertElement => return element(site, opcode == InsertElement),
        ShuffleVector => return shuffle(site),
        ExtractValue | InsertValue => return member(site, opcode == InsertValue),
        _ if opcode.is_pad() || opcode.is_terminator() => {
            return Err(Stop::unsupported("exceptions"));
        }
        _ => return Err(unsupported()),
    };
    site.lanewise(kernel)
}

/// A phi's fast-math flags hold of the value that it has taken.
pub(crate) fn flagged_phi(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let promises = Promises::of_flags(&Site::of(ir, op)?);
    Ok(Action::new(move |step| {
        let mut value = Words::from_slice(step.operand(0));
        promises.apply(step, &mut value, "the phi")?;
        step.produce(&value)
    }))
}

fn bit_cast(site: &Site<'_>) -> Result<Compute, Stop> {
    let (from, to) = (site.operand(0)?, site.leaf(site.result)?);
    if from.lanes == to.lanes {
        return Ok(Box::new(|_, operands| Ok(Words::from_slice(&operands[0]))));
    }
    Ok(Box::new(move |_, operands| {
        let (mut cells, mut result) =
            (vec![Cell::UNDEF; from.size()], smallvec![Word::POISON; to.words()]);
        from.encode(&operands[0], &mut cells);
        to.decode(&mut cells, &mut result);
        Ok(result)
    }))
}

fn select(site: &Site<'_>) -> Result<Compute, Stop> {
    let masks: Vec<_> = Shape::of(site.ir, site.result)?.masks().collect();
    let words_per_condition = (masks.len() / site.operand(0)?.lanes).max(1);
    let promises = Promises::of_flags(site);
    Ok(Box::new(move |step, operands| {
        let pick = |(index, &mask): (usize, &u64)| {
            let condition = operands[0][index / words_per_condition];
            let (picked, other) = if condition.bits == 0 { (2, 1) } else { (1, 2) };
            let (picked, other) = (operands[picked][index], operands[other][index]);
            match Taint::of(&[condition]) {
                Taint::Exact => picked,
                Taint::Loose => integer::either(picked, other, mask),
                Taint::MaybePoison => integer::either(picked, Word::POISON, mask),
                Taint::Poison => Word::POISON,
            }
        };
        let mut result: Words = masks.iter().enumerate().map(pick).collect();
        promises.apply(step, &mut result, "the select")?;
        Ok(result)
    }))
}

fn freeze(site: &Site<'_>) -> Result<Compute, Stop> {
    let masks: Vec<_> = Shape::of(site.ir, site.result)?.masks().collect();
    Ok(Box::new(move |step, operands| {
        let frozen = |(&word, &mask): (&Word, &u64)| match word.quality {
            Quality::Poison => Word { loose: mask, ..Word::new(step.filler() & mask) },
            Quality::MaybePoison => Word { loose: mask, quality: Quality::Defined, ..word },
            _ => Word { quality: Quality::Defined, ..word },
        };
        Ok(operands[0].iter().zip(&masks).map(frozen).collect())
    }))
}

/// `extractelement` or `insertelement`.
fn element(site: &Site<'_>, inserts: bool) -> Result<Compute, Stop> {
    let vector = site.operand(0)?;
    let words = vector.scalar.words();
    Ok(Box::new(move |_, operands| {
        let index = &operands[1 + usize::from(inserts)];
        let lane = number(index).as_shift(vector.lanes as u32).map(|lane| lane as usize * words);
        let mut result =
            Words::from_slice(&operands[0][if inserts { 0..vector.words() } else { 0..words }]);
        match lane {
            Some(start) if inserts => result[start..][..words].copy_from_slice(&operands[1]),
            Some(start) => result.copy_from_slice(&operands[0][start..][..words]),
            None => result.fill(Word::POISON),
        }
        let taint = Taint::of(index).risking_poison(true);
        result.chunks_mut(words).for_each(|lane| taint.spread(vector.scalar, lane));
        Ok(result)
    }))
}

fn shuffle(site: &Site<'_>) -> Result<Compute, Stop> {
    let source = site.operand(0)?;
    let words = source.scalar.words();
    Ok(Box::new(move |_, operands| {
        let (both, mut result) = (&operands.words[..2 * source.words()], Words::new());
        for index in &operands[2] {
            let lane = both.chunks(words).nth(index.bits as usize).filter(|_| index.is_exact());
            result.extend((0..words).map(|word| lane.map_or(Word::POISON, |lane| lane[word])));
        }
        Ok(result)
    }))
}

/// The first word of the member of `ty` that `path` leads to, and that member's type.
fn locate(ir: &Ir, mut ty: Type, path: impl Iterator<Item = u64>) -> Result<(usize, Type), Stop> {
    let mut start = 0;
    for index in path {
        match ty.resolved(ir) {
            TypeKind::Array { element, .. } => {
                start += index as usize * Shape::of(ir, element)?.words
            }
            TypeKind::Struct { fields, .. } => {
                for field in fields.iter().take(index as usize) {
                    start += Shape::of(ir, field)?.words;
                }
            }
            _ => {}
        }
        ty = ty.member(ir, index).ok_or_else(|| unsupported_type(ty))?;
    }
    Ok((start, ty))
}

/// `extractvalue` or `insertvalue`.
fn member(site: &Site<'_>, inserts: bool) -> Result<Compute, Stop> {
    let path = Field::find(site.attrs, &keys::INDICES).map_or(&[][..], |indices| indices.items());
    let path = path.iter().filter_map(|index| Some(index.as_int()? as u64));
    let (start, ty) = locate(site.ir, site.operands[0], path)?;
    let range = start..start + Shape::of(site.ir, ty)?.words;
    Ok(Box::new(move |_, operands| {
        if !inserts {
            return Ok(Words::from_slice(&operands[0][range.clone()]));
        }
        let mut result = Words::from_slice(&operands[0]);
        result[range.clone()].copy_from_slice(&operands[1]);
        Ok(result)
    }))
}
