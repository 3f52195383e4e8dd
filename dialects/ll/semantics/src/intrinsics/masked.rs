//! Masked loads and stores. A lane that is off accesses nothing, whatever its address.

use phiral_sdk::semantics::{Step, Stop, Word};

use crate::compute::{Compute, Site, Words, nothing};
use crate::shape::Leaf;

/// Where each lane's address comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Addressing {
    /// Its own pointer.
    Scattered,
    /// Its place in the vector.
    Contiguous,
    /// Its place among the lanes that are on.
    Packed,
}

/// The position of each lane that is on.
pub(super) fn active_lanes(step: &mut Step<'_>, mask: &[Word]) -> Result<Vec<usize>, Stop> {
    let mut active = Vec::with_capacity(mask.len());
    for (lane, &word) in mask.iter().enumerate() {
        if step.decide(word, "a lane of the mask")? != 0 {
            active.push(lane);
        }
    }
    Ok(active)
}

pub(super) fn find(site: &Site<'_>, name: &str, aligns: &[u64]) -> Result<Option<Compute>, Stop> {
    let (addressing, loads) = match name {
        "gather" | "scatter" => (Addressing::Scattered, name == "gather"),
        "load" | "store" => (Addressing::Contiguous, name == "load"),
        "expandload" | "compressstore" => (Addressing::Packed, name == "expandload"),
        _ => return Ok(None),
    };
    // Before LLVM 22, the alignment was an argument after the pointer.
    let (current, older) = if loads { ("*pi*", "*pii*") } else { ("v*pi", "v*pii") };
    let (pointer, is_older) = (usize::from(!loads), site.matches(older));
    if !is_older && !site.matches(current) {
        return Ok(None);
    }
    let mask = pointer + 1 + usize::from(is_older);
    let data = if loads { mask + 1 } else { 0 };
    let vector = site.operand(data)?;
    let (element, words) = (Leaf::new(vector.scalar), vector.scalar.words());
    let pointers = if addressing == Addressing::Scattered { vector.lanes } else { 1 };
    let lanes_agree =
        site.operand(mask)?.lanes == vector.lanes && site.operand(pointer)?.lanes == pointers;
    if !lanes_agree || addressing != Addressing::Scattered && !vector.scalar.bits.is_multiple_of(8)
    {
        return Ok(None);
    }
    let align =
        if is_older { site.immediate(pointer + 1).unwrap_or(1) as u64 } else { aligns[pointer] }
            .max(1);

    Ok(Some(Box::new(move |step, arguments| {
        let mut vector = Words::from_slice(&arguments[data]);
        for (rank, lane) in active_lanes(step, &arguments[mask])?.into_iter().enumerate() {
            let (base, offset) = match addressing {
                Addressing::Scattered => (arguments[pointer][lane], 0),
                Addressing::Contiguous => (arguments[pointer][0], (lane * element.size()) as u64),
                Addressing::Packed => (arguments[pointer][0], (rank * element.size()) as u64),
            };
            let align = 1 << (align | offset).trailing_zeros();
            let value = &mut vector[lane * words..][..words];
            if loads {
                element.load(step, base.offset(offset), align, value)?;
            } else {
                element.store(step, base.offset(offset), align, value)?;
            }
        }
        if loads { Ok(vector) } else { nothing() }
    })))
}
