//! Address arithmetic.

use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::arithmetic::{Cast, IntFlags, IntOp, Lane, Term};
use phiral_sdk::semantics::{Bounds, Builder, Stop};

use super::{Lanes, memory};
use crate::compute::Site;
use crate::shape::unsupported_type;

/// What one index of a `getelementptr` adds.
#[derive(Clone, Copy)]
enum Summand {
    Field(u64),
    Scaled(u64),
}

/// What a `getelementptr` does to one pointer.
pub(crate) struct Offset {
    summands: Vec<Summand>,
    flags: Flags,
    /// How many low bits of the pointer take part.
    width: u32,
}

fn summands(site: &Site<'_>) -> Option<Vec<Summand>> {
    let (ir, layout) = (site.ir, DataLayout::of(site.ir));
    let (mut ty, mut summands) = (site.element?, Vec::new());
    for position in 1..site.operands.len() {
        match ty.resolved(ir) {
            _ if position == 1 => {}
            TypeKind::Struct { fields, .. } => {
                let field = site.constants[position]?.uniform()?.as_u64()? as usize;
                summands.push(Summand::Field(layout.field_offset(ir, ty, field)?));
                ty = fields.get(field)?;
                continue;
            }
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => ty = element,
            _ => return None,
        }
        summands.push(Summand::Scaled(layout.size(ir, ty)?));
    }
    Some(summands)
}

impl Offset {
    pub(crate) fn of(site: &Site<'_>) -> Result<Self, Stop> {
        let summands =
            summands(site).ok_or_else(|| unsupported_type(site.element.unwrap_or(site.result)))?;
        let space = site.result.scalar().address_space().unwrap_or(0);
        let width = DataLayout::of(site.ir).index_bits(space).clamp(1, site.output()?.bits);
        Ok(Self { summands, flags: site.flags, width })
    }

    /// `lanes` are the pointer and the indices. `bounds` matter only for `inbounds`.
    pub(crate) fn apply<'a>(&self, lanes: &[Lane<'a>], bounds: Option<Bounds<'a>>) -> Lane<'a> {
        let (base, terms, width) = (lanes[0], lanes[0].bits.terms(), self.width);
        let (nusw, nuw) = (self.flags.contains(Flags::NUSW), self.flags.contains(Flags::NUW));
        let mut flags = IntFlags::from(self.flags);
        flags.set(IntFlags::NSW, nusw);
        let whole = |low| match base.bits.width() - width {
            0 => low,
            spare => base.bits.extract(width, spare).concat(low),
        };
        // An object that starts at null is none.
        let is_inside = |address: Term<'a>| {
            let inside =
                |it: Bounds<'a>| !it.base.is_zero() & (address - it.base).at_most(it.size, false);
            bounds.map_or(terms.constant(true), inside)
        };
        let (mut address, mut offset) =
            (base.bits.extract(0, width), Lane::from(terms.int(width, 0)));
        let (mut moves, mut inside) = (terms.constant(false), is_inside(base.bits));
        for (&summand, &index) in self.summands.iter().zip(&lanes[1..]) {
            let added = match summand {
                Summand::Field(offset) => terms.int(width, offset).into(),
                Summand::Scaled(stride) => {
                    let index = Cast::SExt.apply(index, width, flags);
                    IntOp::Mul.apply(index, terms.int(width, stride).into(), flags)
                }
            };
            offset = IntOp::Add.apply(offset, added, flags);
            let next = address + added.bits;
            let carries = next.less(address, false);
            if nusw {
                offset = offset.poison_if(carries ^ added.bits.sign());
            }
            if nuw {
                offset = offset.poison_if(carries);
            }
            (address, moves) = (next, moves | !index.bits.is_zero());
            inside = inside & is_inside(whole(address));
        }
        Lane { bits: whole(address), ..base }.poison_if(offset.poison).poison_if(moves & !inside)
    }
}

pub(super) fn element_pointer<'a>(
    this: &Builder<'a>,
    site: &Site<'_>,
    operands: &[Lanes<'a>],
) -> Result<Lanes<'a>, Stop> {
    let (offset, is_bounded) = (Offset::of(site)?, site.flags.contains(Flags::INBOUNDS));
    if is_bounded {
        memory::check_null(this, site, site.result)?;
    }
    Builder::zip(operands, |lanes| offset.apply(lanes, is_bounded.then(|| this.bounds(lanes[0]))))
}

/// `llvm.ptrmask`, on one pointer.
pub(crate) fn masked<'a>(pointer: Lane<'a>, mask: Lane<'a>) -> Lane<'a> {
    let kept = !(!mask.bits).resize(pointer.bits.width(), false);
    Lane { bits: pointer.bits & kept, ..pointer }.poison_if(mask.poison)
}
