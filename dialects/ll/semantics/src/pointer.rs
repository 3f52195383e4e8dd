//! Address arithmetic, and comparing and converting pointers.

use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::Type;
use phiral_sdk::semantics::{Extent, Object, Quality, Step, Stop, Word};

use crate::compute::{Kernel, Site, Taint, number};
use crate::integer;
use crate::number::Number;
use crate::shape::unsupported_type;

/// What one index of a `getelementptr` adds.
#[derive(Clone, Copy)]
enum Term {
    Field(u64),
    Scaled { stride: u64, width: u32 },
}

/// `fields` gives the value of each operand that is a constant integer or a splat of one.
fn terms(site: &Site<'_>, element: Type, fields: &[Option<u64>]) -> Option<Vec<Term>> {
    let (ir, layout) = (site.ir, DataLayout::of(site.ir));
    let (mut ty, mut terms) = (element, Vec::new());
    for (position, index) in site.operands.iter().enumerate().skip(1) {
        match ty.resolved(ir) {
            _ if position == 1 => {}
            TypeKind::Struct { fields: members, .. } => {
                let field = fields[position]? as usize;
                terms.push(Term::Field(layout.field_offset(ir, ty, field)?));
                ty = members.get(field)?;
                continue;
            }
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => ty = element,
            _ => return None,
        }
        terms.push(Term::Scaled { stride: layout.size(ir, ty)?, width: index.scalar_bits()? });
    }
    Some(terms)
}

/// The sum of a `getelementptr`'s terms so far, read as signed or else as unsigned numbers.
struct Sum {
    signed: bool,
    width: u32,
    base: Number,
    offset: Number,
    /// Whether every step has been free of wrapping.
    fits: bool,
}

impl Sum {
    #[inline]
    fn add(&mut self, term: Term, index: &[Word]) {
        let (width, signed) = (self.width, self.signed);
        let added = match term {
            Term::Field(offset) => offset.into(),
            Term::Scaled { stride, width: own } => {
                // A narrow index is extended with its sign, whatever the flags.
                let index = if own <= width {
                    number(index).signed(own).wrapped(width, signed)
                } else {
                    number(index).wrapped(own, signed)
                };
                self.fits &= index.fits(width, signed);
                &index * &stride.into()
            }
        };
        self.offset = &self.offset + &added;
        self.fits &= added.fits(width, signed)
            && self.offset.fits(width, signed)
            && self.address().fits(width, false);
    }

    #[inline]
    fn address(&self) -> Number {
        &self.base + &self.offset
    }
}

pub(crate) fn element_pointer(
    site: &Site<'_>,
    element: Type,
    fields: &[Option<u64>],
) -> Result<Kernel, Stop> {
    let terms = terms(site, element, fields).ok_or_else(|| unsupported_type(element))?;
    let (flags, output) = (site.flags, site.output()?);
    let space = site.result.scalar().address_space().unwrap_or(0);
    let width = DataLayout::of(site.ir).index_bits(space).clamp(1, output.bits);
    let mask = u64::MAX >> (64 - width);
    Ok(Box::new(move |step, lanes, result| {
        let (base, indices) = (lanes[0][0], &lanes[1..]);
        let mut taint = Taint::of_all(lanes).risking_poison(!flags.is_empty());
        let moves = indices.iter().any(|index| index.iter().any(|word| word.bits != 0));
        let bounded = flags.contains(Flags::INBOUNDS) && moves;
        let extent = if bounded { step.extent(base) } else { None };
        let is_inside = |address: u64| {
            extent.is_none_or(|extent| address.wrapping_sub(extent.base) <= extent.size)
        };

        let start = |signed| Sum {
            signed,
            width,
            base: (base.bits & mask).into(),
            offset: Number::ZERO,
            fits: true,
        };
        let (mut sum, mut address, mut inside) = (start(true), base.bits, is_inside(base.bits));
        for (&term, index) in terms.iter().zip(indices) {
            sum.add(term, index);
            address = base.bits & !mask | sum.address().unsigned(width).digit(0);
            inside &= is_inside(address);
        }
        let wraps_unsigned = || {
            let mut sum = start(false);
            terms.iter().zip(indices).for_each(|(&term, index)| sum.add(term, index));
            !sum.fits
        };
        if !inside
            || flags.contains(Flags::NUSW) && !sum.fits
            || flags.contains(Flags::NUW) && wraps_unsigned()
        {
            taint = Taint::Poison;
        } else if bounded && extent.is_none() && address != base.bits {
            // Null has no room. Any other object is one that is gone, or that is not modelled.
            taint = taint.max(if base.bits == 0 && space == 0 {
                Taint::Poison
            } else {
                Taint::MaybePoison
            });
        }
        result[0] = Word { object: base.object, ..Word::new(address) };
        taint.spread(output, result);
        Ok(())
    }))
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

pub(crate) fn compare(predicate: IntPredicate, flags: Flags, width: u32) -> Kernel {
    let compare = integer::compare(predicate, flags, width);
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
pub(crate) fn convert(site: &Site<'_>, opcode: Opcode) -> Result<Kernel, Stop> {
    let (input, output) = (site.operand(0)?.scalar, site.output()?);
    let resize = integer::resize(Opcode::ZExt, Flags::NONE, input.bits, output);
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
