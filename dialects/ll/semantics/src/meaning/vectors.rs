//! The instructions and intrinsics that move lanes and members.

use phiral_ll::prelude::*;
use phiral_sdk::semantics::Stop;
use phiral_sdk::semantics::arithmetic::{Lane, Term};
use phiral_sdk::{Field, Ir, Type};

use super::Lanes;
use crate::compute::Site;
use crate::shape::{Shape, unsupported_type};

/// The bits of `lanes`, of which the first is the least significant, in lanes of another width.
/// Each is poison if a part of it is.
pub(super) fn regroup<'a>(lanes: &[Lane<'a>], width: u32) -> Lanes<'a> {
    let (own, width) = (u64::from(lanes[0].bits.width()), u64::from(width));
    let lane = |start: u64| {
        let (first, end) = ((start / own) as usize, (start + width).div_ceil(own) as usize);
        let part = |index: usize| {
            let low = index as u64 * own;
            let (from, to) = (start.max(low), (start + width).min(low + own));
            lanes[index].bits.extract((from - low) as u32, (to - from) as u32)
        };
        let bits = (first + 1..end).fold(part(first), |low, index| part(index).concat(low));
        Lane::computed(bits, &lanes[first..end])
    };
    (0..lanes.len() as u64 * own / width).map(|index| lane(index * width)).collect()
}

pub(super) fn bit_cast<'a>(site: &Site<'_>, source: &[Lane<'a>]) -> Result<Lanes<'a>, Stop> {
    let (from, to) = (site.operand(0)?, site.leaf(site.result)?);
    let ordered = |mut lanes: Lanes<'a>| {
        if to.scalar.big_endian {
            lanes.reverse();
        }
        lanes
    };
    Ok(match from.lanes == to.lanes {
        true => source.to_vec(),
        false => ordered(regroup(&ordered(source.to_vec()), to.scalar.bits)),
    })
}

/// `extractelement` or `insertelement`.
pub(super) fn element<'a>(site: &Site<'_>, operands: &[Lanes<'a>]) -> Lanes<'a> {
    let (vector, last) = (&operands[0], operands.len() - 1);
    let Lane { bits, poison, .. } = operands[last][0];
    let known = site.op.and_then(|op| site.ir.uint_of(site.ir.operand(op, last)));
    let index =
        known.map_or(bits.resize(bits.width().max(32), false), |it| bits.terms().int(64, it));
    let is_at = |position: usize| index.equals(index.like(position as u64));
    let misses = poison | !index.less(index.like(vector.len() as u64), false);
    let lanes = vector.iter().copied().enumerate();
    if let [_, new, _] = operands {
        return lanes
            .map(|(at, old)| Lane::either(is_at(at), new[0], old).poison_if(misses))
            .collect();
    }
    vec![
        lanes
            .fold(vector[0], |other, (at, lane)| Lane::either(is_at(at), lane, other))
            .poison_if(misses),
    ]
}

pub(super) fn shuffle<'a>(site: &Site<'_>, operands: &[Lanes<'a>]) -> Option<Lanes<'a>> {
    let (mask, both) =
        (site.ir.view::<ShuffleOp>(site.op?)?.mask(site.ir)?, operands[..2].concat());
    let poison = Lane::poison(both[0].bits.terms(), both[0].bits.width());
    let lane =
        |index: Option<u32>| index.and_then(|at| both.get(at as usize)).map_or(poison, |&it| it);
    Some(mask.into_iter().map(lane).collect())
}

fn scalar_count(ir: &Ir, ty: Type) -> Result<usize, Stop> {
    Ok(Shape::of(ir, ty)?.scalars().count())
}

/// `extractvalue` or `insertvalue`.
pub(super) fn member<'a>(site: &Site<'_>, operands: &[Lanes<'a>]) -> Result<Lanes<'a>, Stop> {
    let path = Field::find(site.attrs, &keys::INDICES).map_or(&[][..], |indices| indices.items());
    let (ir, mut ty, mut start) = (site.ir, site.operands[0], 0);
    for index in path.iter().filter_map(|index| Some(index.as_int()? as usize)) {
        match ty.resolved(ir) {
            TypeKind::Array { element, .. } => start += index * scalar_count(ir, element)?,
            TypeKind::Struct { fields, .. } => {
                for field in fields.iter().take(index) {
                    start += scalar_count(ir, field)?;
                }
            }
            _ => {}
        }
        ty = ty.member(ir, index as u64).ok_or_else(|| unsupported_type(ty))?;
    }
    let (whole, end) = (&operands[0], start + scalar_count(ir, ty)?);
    Ok(match operands.get(1) {
        Some(member) => [&whole[..start], member, &whole[end..]].concat(),
        None => whole[start..end].to_vec(),
    })
}

/// An intrinsic that makes or moves lanes. `zero` is any lane of the result's width.
pub(super) fn intrinsic<'a>(
    site: &Site<'_>,
    name: &str,
    operands: &[Lanes<'a>],
    zero: Term<'a>,
) -> Option<Lanes<'a>> {
    let count = site.leaf(site.result).ok()?.lanes;
    let position = |index| usize::try_from(site.immediate(index)?).ok();
    Some(match name {
        "stepvector" if site.matches("i") => {
            (0..count as u64).map(|at| zero.like(at).into()).collect()
        }
        "get.active.lane.mask" if site.matches("iii") => {
            let both = [operands[0][0], operands[1][0]];
            let [base, limit] = both.map(|lane| lane.bits.resize(lane.bits.width() + 32, false));
            let is_active = |at| Lane::computed((base + base.like(at)).less(limit, false), &both);
            (0..count as u64).map(is_active).collect()
        }
        "vector.reverse" if site.matches("**") => operands[0].iter().rev().copied().collect(),
        "vector.extract" if site.matches("**i") => {
            let poison = std::iter::repeat(Lane::poison(zero.terms(), zero.width()));
            operands[0].iter().copied().skip(position(1)?).chain(poison).take(count).collect()
        }
        "vector.insert" if site.matches("***i") => {
            let mut vector = operands[0].clone();
            vector
                .iter_mut()
                .skip(position(2)?)
                .zip(&operands[1])
                .for_each(|(lane, &new)| *lane = new);
            vector
        }
        _ => return None,
    })
}
