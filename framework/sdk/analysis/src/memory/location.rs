//! The bytes that one access touches, and whether two of them on one base can overlap.

use std::cell::OnceCell;

use phiral_views::{Ir, Use, Value};
use smallvec::{SmallVec, smallvec};

use super::{Access, Address, Alias, Index, Memory, Object, ObjectKind};
use crate::IntFacts;

/// How many phis and selects, and choices of theirs, are looked through.
const MOST_SOURCES: usize = 32;

/// The memory of one [`Access`].
#[derive(Clone, Debug)]
pub struct Location {
    /// The access. Changing its size or its tags asks about a different one at the same address.
    pub access: Access,
    pub(super) address: Address,
    /// It lies in one of these.
    pub(super) objects: SmallVec<[Object; 1]>,
    /// For each index.
    facts: OnceCell<Vec<Option<IntFacts>>>,
}

fn address_at(ir: &Ir, site: Use) -> Address {
    let stated = ir.op_interface::<dyn Memory>(site.op).and_then(|it| it.address(ir, site));
    stated.unwrap_or_else(|| Object::default().into())
}

fn objects_behind(ir: &Ir, address: &Address) -> SmallVec<[Object; 1]> {
    if address.sources.is_empty() {
        return smallvec![address.base];
    }
    let (mut seen, mut objects) = (vec![address.base], SmallVec::new());
    let (mut sources, mut next) = (address.sources.clone(), 0);
    while let Some(&site) = sources.get(next) {
        if sources.len() > MOST_SOURCES {
            return smallvec![Object::default()];
        }
        next += 1;
        let source = address_at(ir, site);
        if !seen.iter().any(|it| it.is_same(&source.base)) {
            seen.push(source.base);
            objects.extend(source.sources.is_empty().then_some(source.base));
            sources.extend(source.sources);
        }
    }
    objects
}

/// An index in the difference of two addresses.
struct Term<'a> {
    index: Index,
    scale: i128,
    of: &'a Location,
    position: usize,
}

impl Location {
    pub(super) fn new(ir: &Ir, access: Access) -> Self {
        let address = address_at(ir, access.site);
        Self { access, objects: objects_behind(ir, &address), address, facts: OnceCell::new() }
    }

    /// Where it starts.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Whether it holds the same while the function runs.
    pub fn is_constant(&self) -> bool {
        self.access.is_invariant || self.objects.iter().all(|object| object.is_constant)
    }

    /// Whether it can be written wherever it can be read.
    pub fn is_writable(&self) -> bool {
        self.objects.iter().all(|object| object.is_writable)
    }

    /// Whether all of it is known to lie in readable bytes of its base, and to be aligned.
    pub(super) fn is_in_bounds(&self, align: u64) -> bool {
        let Address { base, offset, indices, is_total, .. } = &self.address;
        let Ok(start) = u64::try_from(*offset) else { return false };
        let end = self.access.size.and_then(|size| size.checked_add(start));
        *is_total
            && indices.is_empty()
            && end.is_some_and(|end| end <= base.readable)
            && base.align.max(1) >= align
            && start.is_multiple_of(align)
    }

    /// Whether an access as large as this one cannot lie in `object`.
    pub(super) fn exceeds(&self, object: &Object) -> bool {
        matches!(object.kind, ObjectKind::Global | ObjectKind::Local)
            && self.access.size.zip(object.size).is_some_and(|(needed, size)| needed > size)
    }

    fn facts_of(&self, ir: &Ir, position: usize) -> Option<IntFacts> {
        let of = |index: &Index| IntFacts::of(ir, index.value);
        self.facts.get_or_init(|| self.address.indices.iter().map(of).collect())[position]
    }

    /// Compares two locations whose bases are equal. An index cancels out if it `is_fixed`.
    pub(super) fn compare(&self, ir: &Ir, other: &Self, is_fixed: impl Fn(Value) -> bool) -> Alias {
        let (Some(own_size), Some(other_size)) = (self.access.size, other.access.size) else {
            return Alias::May;
        };
        let mut terms: SmallVec<[Term<'_>; 4]> = SmallVec::new();
        for (of, sign) in [(self, 1), (other, -1)] {
            for (position, &index) in of.address.indices.iter().enumerate() {
                let scale = sign * i128::from(index.scale);
                let is_alike = |it: &&mut Term<'_>| {
                    (it.index.value, it.index.is_signed) == (index.value, index.is_signed)
                };
                match terms.iter_mut().find(is_alike).filter(|_| is_fixed(index.value)) {
                    Some(term) => term.scale += scale,
                    None => terms.push(Term { index, scale, of, position }),
                }
            }
        }
        terms.retain(|term| term.scale != 0);

        // This one starts `distance` plus the terms after the other.
        let distance = i128::from(self.address.offset) - i128::from(other.address.offset);
        let space = 1_i128 << self.address.bits.min(other.address.bits).min(64);
        if terms.is_empty() && distance % space == 0 && own_size == other_size {
            return Alias::Must;
        }
        let is_gap = |low: i128, high: i128, period: i128| {
            let start = low.rem_euclid(period);
            let room = period - start - i128::from(own_size);
            start >= other_size.into() && high.checked_sub(low).is_some_and(|span| span <= room)
        };
        let is_exact = self.address.is_exact && other.address.is_exact;
        let period = |step: &dyn Fn(&Term<'_>) -> i128| {
            let start = if is_exact && !terms.is_empty() { 0 } else { space };
            terms.iter().map(step).fold(start, gcd)
        };
        let known_step = |term: &Term<'_>| {
            let facts = term.of.facts_of(ir, term.position);
            term.scale << facts.map_or(0, |it| it.bits.trailing_zeros().min(32))
        };
        let is_apart = is_gap(distance, distance, period(&|term| term.scale))
            || !terms.is_empty()
                && (is_gap(distance, distance, period(&known_step))
                    || bounds(ir, distance, &terms)
                        .is_some_and(|(low, high)| is_gap(low, high, space)));
        if is_apart { Alias::No } else { Alias::May }
    }
}

fn bounds(ir: &Ir, constant: i128, terms: &[Term<'_>]) -> Option<(i128, i128)> {
    terms.iter().try_fold((constant, constant), |(low, high), term| {
        let (least, most) = term.of.facts_of(ir, term.position)?.range.bounds(term.index.is_signed);
        let (first, second) = (least.checked_mul(term.scale)?, most.checked_mul(term.scale)?);
        Some((low.checked_add(first.min(second))?, high.checked_add(first.max(second))?))
    })
}

fn gcd(mut first: i128, mut second: i128) -> i128 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first.abs()
}
