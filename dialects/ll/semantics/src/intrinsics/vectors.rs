//! Reductions, and the intrinsics that make or move lanes.

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Scalar, Stop, Word};
use smallvec::smallvec;

use super::immediate;
use crate::compute::{Compute, Site, Taint, Words, number, put};
use crate::{float, integer};

pub(super) fn find(site: &Site<'_>, name: &str) -> Result<Option<Compute>, Stop> {
    if let Some(operation) = name.strip_prefix("vector.reduce.") {
        return reduction(site, operation);
    }
    let Ok(result) = site.leaf(site.result) else { return Ok(None) };
    let words = result.scalar.words();
    let position = |index| {
        immediate(site, index).and_then(|lane| usize::try_from(lane).ok()?.checked_mul(words))
    };
    let compute: Compute = match name {
        "stepvector" if site.matches("i") => Box::new(move |_, _| {
            let mut steps = smallvec![Word::POISON; result.words()];
            (0_u64..)
                .zip(steps.chunks_mut(words))
                .for_each(|(index, lane)| put(result.scalar, &index.into(), lane));
            Ok(steps)
        }),
        "get.active.lane.mask" if site.matches("iii") => Box::new(move |_, arguments| {
            let (base, count) = (number(&arguments[0]), number(&arguments[1]));
            let lane = |index: u64| {
                let mut lane = [Word::new((&base + &index.into() < count).into())];
                Taint::of(arguments.words).spread(Scalar::integer(1), &mut lane);
                lane[0]
            };
            Ok((0..result.lanes as u64).map(lane).collect())
        }),
        "vector.reverse" if site.matches("**") => Box::new(move |_, arguments| {
            Ok(arguments[0].rchunks(words).flatten().copied().collect())
        }),
        "vector.extract" if let (true, Some(start)) = (site.matches("**i"), position(1)) => {
            Box::new(move |_, arguments| {
                let lanes =
                    arguments[0].iter().copied().skip(start).chain(std::iter::repeat(Word::POISON));
                Ok(lanes.take(result.words()).collect())
            })
        }
        "vector.insert" if let (true, Some(start)) = (site.matches("***i"), position(2)) => {
            Box::new(move |_, arguments| {
                let mut vector = Words::from_slice(&arguments[0]);
                vector
                    .iter_mut()
                    .skip(start)
                    .zip(&arguments[1])
                    .for_each(|(word, &new)| *word = new);
                Ok(vector)
            })
        }
        _ => return Ok(None),
    };
    Ok(Some(compute))
}

fn reduction(site: &Site<'_>, operation: &str) -> Result<Option<Compute>, Stop> {
    if site.operands.is_empty() || site.operands.iter().any(|ty| ty.scalar() != site.result) {
        return Ok(None);
    }
    let (pair, scalar) = (site.retyped(&[site.result; 2], site.result)?, site.output()?);
    let kernel = match (operation, Opcode::from_keyword(operation)) {
        (_, Some(opcode)) if opcode.is_int_binary() && site.matches("ii") => {
            Some(integer::binary(opcode, Flags::NONE, scalar))
        }
        (_, Some(opcode @ (Opcode::FAdd | Opcode::FMul))) => Some(float::binary(&pair, opcode)?),
        ("fmax", _) => super::kernel(&pair, "maxnum")?,
        ("fmin", _) => super::kernel(&pair, "minnum")?,
        _ => super::kernel(&pair, operation.trim_start_matches('f'))?,
    };
    let Some(kernel) = kernel else { return Ok(None) };
    // A start value, if there is one, comes just before the lanes.
    Ok(Some(Box::new(move |step, arguments| {
        let (first, rest) = arguments.words.split_at(scalar.words());
        rest.chunks(scalar.words()).try_fold(Words::from_slice(first), |total, lane| {
            integer::apply(&kernel, step, &total, lane)
        })
    })))
}
