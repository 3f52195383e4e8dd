//! The gathers and scatters of ARM's M-profile vector extension.
//!
//! Addresses wrap at 32 bits, offsets are unsigned, and each element must be aligned. A gather
//! gives zero in the lanes that are off, and write-back updates every lane.

use phiral_ll::prelude::*;
use phiral_sdk::semantics::arithmetic::Cast;
use phiral_sdk::semantics::{Scalar, Step, Stop, Word};
use smallvec::smallvec;

use super::masked::active_lanes;
use crate::compute::{Compute, Kernel, Site, Taint, Values, Words};
use crate::pointer;
use crate::shape::Leaf;

const ADDRESS: Scalar = Scalar::integer(32);

struct Access {
    loads: bool,
    /// For the form with a scalar base and a vector of offsets, how far those are shifted. The
    /// other form has a vector of bases, pointers or integers, and a constant offset.
    shift: Option<u32>,
    writes_back: bool,
    /// The position of the predicate.
    predicate: Option<usize>,
    lanes: usize,
    /// The lanes of the vector of bases or offsets.
    addresses: Scalar,
    element: Leaf,
    /// From an element in memory to a lane, or back.
    resize: Kernel,
}

pub(super) fn find(site: &Site<'_>, name: &str) -> Result<Option<Compute>, Stop> {
    Ok(Access::of(site, name).map(|access| {
        Box::new(move |step: &mut Step<'_>, arguments: Values<'_>| access.run(step, arguments)) as _
    }))
}

impl Access {
    fn of(site: &Site<'_>, name: &str) -> Option<Self> {
        let (name, is_predicated) =
            name.strip_suffix(".predicated").map_or((name, false), |name| (name, true));
        let (pattern, loads, has_offsets) = match name {
            "vldr.gather.offset" => ("*piiii", true, true),
            "vldr.gather.base" | "vldr.gather.base.wb" => ("**i", true, false),
            "vstr.scatter.offset" => ("vpi*ii", false, true),
            "vstr.scatter.base" | "vstr.scatter.base.wb" => ("**i*", false, false),
            _ => return None,
        };
        site.matches(&format!("{pattern}{}", if is_predicated { "i" } else { "" })).then_some(())?;
        let (predicate, writes_back) =
            (is_predicated.then_some(pattern.len() - 1), name.ends_with(".wb"));
        let data = match (loads, writes_back) {
            (true, true) => site.result.member(site.ir, 0)?,
            (true, false) => site.result,
            (false, _) => site.operands[2],
        };
        let (data, addresses) =
            (site.leaf(data).ok()?, site.operand(usize::from(has_offsets)).ok()?);
        // The size of an element in memory, the shift, and for a gather whether it is unsigned.
        let option = |index: usize| site.immediate(index + if loads { 2 } else { 3 });
        let bits = if has_offsets { u32::try_from(option(0)?).ok()? } else { data.scalar.bits };
        let shift = if has_offsets {
            Some(u32::try_from(option(1)?).ok().filter(|&shift| shift < 4)?)
        } else {
            None
        };
        let element = matches!(bits, 8 | 16 | 32 | 64).then_some(Scalar { bits, ..data.scalar })?;
        let extension = if has_offsets && option(2) == Some(0) { Cast::SExt } else { Cast::ZExt };
        let resize = if loads {
            pointer::resize(extension, element, data.scalar)
        } else {
            pointer::resize(Cast::Trunc, data.scalar, element)
        };
        let predicate_suits =
            predicate.is_none_or(|at| site.operand(at).is_ok_and(|mask| mask.lanes == data.lanes));
        let is_narrow = data.scalar.words() == 1 && addresses.scalar.words() == 1;
        let is_sound = is_narrow && addresses.lanes == data.lanes && predicate_suits;
        let (lanes, addresses, element) = (data.lanes, addresses.scalar, Leaf::new(element));
        is_sound.then_some(Self {
            loads,
            shift,
            writes_back,
            predicate,
            lanes,
            addresses,
            element,
            resize,
        })
    }

    fn address(&self, arguments: Values<'_>, lane: usize) -> Word {
        let (base, offset) = match self.shift {
            Some(_) => (arguments[0][0], arguments[1][lane]),
            None => (arguments[0][lane], arguments[1][0]),
        };
        let sum = base.bits.wrapping_add(offset.bits << self.shift.unwrap_or(0)) & ADDRESS.mask(0);
        let mut address = [Word { object: base.object, ..Word::new(sum) }];
        Taint::of(&[base, offset]).spread(ADDRESS, &mut address);
        address[0]
    }

    fn run(&self, step: &mut Step<'_>, arguments: Values<'_>) -> Result<Words, Stop> {
        let mut result: Words = smallvec![Word::new(0); if self.loads { self.lanes } else { 0 }];
        let active = match self.predicate {
            Some(position) => active_lanes(step, &arguments[position])?,
            None => (0..self.lanes).collect(),
        };
        let align = self.element.size().min(4) as u64;
        for lane in active {
            let (address, mut element) = (self.address(arguments, lane), [Word::POISON]);
            if self.loads {
                self.element.load(step, address, align, &mut element)?;
                self.convert(step, element[0], &mut result[lane..=lane])?;
            } else {
                self.convert(step, arguments[2][lane], &mut element)?;
                self.element.store(step, address, align, &element)?;
            }
        }
        if self.writes_back {
            let updated = (0..self.lanes).map(|lane| self.address(arguments, lane));
            result.extend(
                updated.map(|word| Word { bits: word.bits & self.addresses.mask(0), ..word }),
            );
        }
        Ok(result)
    }

    fn convert(&self, step: &mut Step<'_>, word: Word, converted: &mut [Word]) -> Result<(), Stop> {
        (self.resize)(step, &[&[word]], converted)?;
        converted[0].object = word.object;
        Ok(())
    }
}
