//! The size and the alignment of a type, and the offsets of its fields.

use std::num::NonZeroU64;
use std::rc::Rc;

use phiral_sdk::{Attr, Ir, NESTING_LIMIT, Symbol, Type, memo};
use rustc_hash::FxHashMap;

use super::{Alignment, DataLayout};
use crate::{TypeExt, TypeKind, Types, symbols};

const MOST_FIELDS_MEASURED_ANEW: usize = 32;

#[derive(Clone, Copy)]
struct Extent {
    bits: Option<u128>,
    abi: u64,
    preferred: u64,
}

impl Extent {
    fn store_size(self) -> Option<u64> {
        self.bits?.div_ceil(8).try_into().ok()
    }

    fn size(self) -> Option<u64> {
        self.store_size()?.checked_next_multiple_of(self.abi)
    }
}

impl DataLayout {
    /// The bits that a value of `ty` has: 1 for `i1`.
    pub fn bits(&self, ir: &Ir, ty: Type) -> Option<u64> {
        self.extent(ir, ty)?.bits?.try_into().ok()
    }

    /// The bytes that a store of `ty` may write.
    pub fn store_size(&self, ir: &Ir, ty: Type) -> Option<u64> {
        self.extent(ir, ty)?.store_size()
    }

    /// The distance between two `ty`s in an array, and what an `alloca` reserves.
    pub fn size(&self, ir: &Ir, ty: Type) -> Option<u64> {
        self.extent(ir, ty)?.size()
    }

    /// The alignment that the ABI demands.
    pub fn align(&self, ir: &Ir, ty: Type) -> Option<u64> {
        Some(self.extent(ir, ty)?.abi)
    }

    /// The alignment that the target prefers.
    pub fn preferred_align(&self, ir: &Ir, ty: Type) -> Option<u64> {
        Some(self.extent(ir, ty)?.preferred)
    }

    /// Where each field of the struct `ty` starts.
    pub fn field_offsets(&self, ir: &Ir, ty: Type) -> Option<Vec<u64>> {
        let TypeKind::Struct { fields, packed } = ty.resolved(ir) else { return None };
        let mut offsets = Vec::with_capacity(fields.len());
        self.measure(ir).structure(fields, packed, |offset| offsets.push(offset))?.bits?;
        Some(offsets)
    }

    /// Where one field of the struct `ty` starts.
    pub fn field_offset(&self, ir: &Ir, ty: Type, index: usize) -> Option<u64> {
        memo!(OFFSETS: (NonZeroU64, Type, usize) => Option<u64>);
        let find = || self.find_field_offset(ir, ty, index);
        self.stamp(ir).map_or_else(find, |stamp| OFFSETS.get_or((stamp, ty, index), find))
    }

    fn extent(&self, ir: &Ir, ty: Type) -> Option<Extent> {
        memo!(EXTENTS: (NonZeroU64, Type) => Option<Extent>);
        let find = || self.measure(ir).extent(ty);
        let is_whole = matches!(ty.kind(), TypeKind::Named(_) | TypeKind::Array { .. });
        let stamp = is_whole.then(|| self.stamp(ir)).flatten();
        stamp.map_or_else(find, |stamp| EXTENTS.get_or((stamp, ty), find))
    }

    /// The stamp of the module, if this is its layout.
    fn stamp(&self, ir: &Ir) -> Option<NonZeroU64> {
        ir.module_stamp().filter(|_| std::ptr::eq(self, Self::of(ir)))
    }

    fn find_field_offset(&self, ir: &Ir, ty: Type, index: usize) -> Option<u64> {
        match ty.resolved(ir) {
            TypeKind::Struct { fields, .. } if fields.len() > MOST_FIELDS_MEASURED_ANEW => {
                let literal = match ty.kind() {
                    TypeKind::Named(symbol) => symbols::value(ir, symbol)?.as_type()?,
                    _ => ty,
                };
                let wide = self.measure(ir).wide_struct(literal)?;
                wide.extent.bits.and(wide.offsets.get(index).copied())
            }
            _ => self.field_offsets(ir, ty)?.get(index).copied(),
        }
    }

    fn measure<'a>(&'a self, ir: &'a Ir) -> Measure<'a> {
        Measure {
            layout: self,
            ir,
            named: FxHashMap::default(),
            bodies: FxHashMap::default(),
            depth: 0,
        }
    }
}

/// The layout of a struct of many fields, with all that it follows from.
struct WideStruct {
    layout: DataLayout,
    bodies: Vec<(Symbol, Attr)>,
    extent: Extent,
    offsets: Vec<u64>,
}

/// One question's walk over a type.
struct Measure<'a> {
    layout: &'a DataLayout,
    ir: &'a Ir,
    /// Structs that hold each other twice would otherwise take exponential time.
    named: FxHashMap<Type, Option<Extent>>,
    /// What the module has said of each name so far.
    bodies: FxHashMap<Symbol, Attr>,
    depth: usize,
}

impl Measure<'_> {
    fn extent(&mut self, ty: Type) -> Option<Extent> {
        if self.depth > 4 * NESTING_LIMIT {
            return None;
        }
        self.depth += 1;
        let extent = self.extent_of_kind(ty);
        self.depth -= 1;
        extent
    }

    fn extent_of_kind(&mut self, ty: Type) -> Option<Extent> {
        let layout = self.layout;
        let aligned = |bits: u32, Alignment { abi, preferred, .. }| Extent {
            bits: Some(bits.into()),
            abi,
            preferred,
        };
        Some(match ty.kind() {
            TypeKind::Int(bits) => {
                let wide_enough = layout.integers.iter().find(|entry| entry.bits >= bits);
                aligned(bits, *wide_enough.or(layout.integers.last())?)
            }
            TypeKind::Float(format) => listed_or_natural(&layout.floats, format.bits().into()),
            TypeKind::Pointer(space) => {
                aligned(layout.pointer_bits(space), layout.pointer(space).alignment)
            }
            TypeKind::X86Amx => Extent { bits: Some(8192), abi: 64, preferred: 64 },
            TypeKind::Vector { lanes, element, scalable } => {
                let bits = self.extent(element)?.bits?.checked_mul(lanes.into())?;
                let extent = listed_or_natural(&layout.vectors, bits);
                Extent { bits: extent.bits.filter(|_| !scalable), ..extent }
            }
            TypeKind::Array { length, element } => {
                let element = self.extent(element)?;
                let size = element.size().and_then(|size| size.checked_mul(length));
                Extent { bits: size.map(|size| u128::from(size) * 8), ..element }
            }
            TypeKind::Struct { fields, .. } if fields.len() > MOST_FIELDS_MEASURED_ANEW => {
                self.wide_struct(ty)?.extent
            }
            TypeKind::Struct { fields, packed } => self.structure(fields, packed, |_| {})?,
            TypeKind::Named(symbol) => {
                if let Some(&known) = self.named.get(&ty) {
                    return known;
                }
                // A struct that holds itself meets this entry, and so has no size.
                self.named.insert(ty, None);
                let body = symbols::value(self.ir, symbol)?;
                self.bodies.insert(symbol, body);
                let extent = self.extent(body.as_type()?)?;
                self.named.insert(ty, Some(extent));
                extent
            }
            _ => return None,
        })
    }

    /// Measures the literal struct `ty` once for many questions.
    fn wide_struct(&mut self, ty: Type) -> Option<Rc<WideStruct>> {
        // An entry also depends on a module, so it counts only once that is checked.
        memo!(RECENT: Type => Rc<WideStruct>);
        let TypeKind::Struct { fields, packed } = ty.kind() else { return None };
        let still_holds = |it: &Rc<WideStruct>| {
            it.layout == *self.layout
                && it.bodies.iter().all(|&(name, body)| symbols::value(self.ir, name) == Some(body))
        };
        let known = RECENT.get(&ty).filter(still_holds);
        let wide = known.or_else(|| {
            let mut inner = Measure { depth: self.depth, ..self.layout.measure(self.ir) };
            let mut offsets = Vec::with_capacity(fields.len());
            let extent = inner.structure(fields, packed, |offset| offsets.push(offset))?;
            let (layout, bodies) = (self.layout.clone(), inner.bodies.into_iter().collect());
            let wide = Rc::new(WideStruct { layout, bodies, extent, offsets });
            RECENT.insert(ty, Rc::clone(&wide));
            Some(wide)
        })?;
        self.bodies.extend(wide.bodies.iter().copied());
        Some(wide)
    }

    fn structure(
        &mut self,
        fields: Types,
        packed: bool,
        mut at: impl FnMut(u64),
    ) -> Option<Extent> {
        let (mut end, mut align) = (Some(0_u64), 1);
        for field in fields.iter() {
            let field = self.extent(field)?;
            let field_align = if packed { 1 } else { field.abi };
            align = align.max(field_align);
            let start = end.and_then(|end| end.checked_next_multiple_of(field_align));
            start.into_iter().for_each(&mut at);
            end = start.zip(field.size()).and_then(|(start, size)| start.checked_add(size));
        }
        let size = end.and_then(|end| end.checked_next_multiple_of(align));
        let least = self.layout.aggregates;
        Some(Extent {
            bits: size.map(|size| u128::from(size) * 8),
            abi: if packed { 1 } else { align.max(least.abi) },
            preferred: align.max(least.preferred),
        })
    }
}

fn listed_or_natural(table: &[Alignment], bits: u128) -> Extent {
    let natural = bits.div_ceil(8).min(1 << 62).next_power_of_two() as u64;
    let listed = table.iter().find(|entry| u128::from(entry.bits) == bits);
    let (abi, preferred) = listed.map_or((natural, natural), |entry| (entry.abi, entry.preferred));
    Extent { bits: Some(bits), abi, preferred }
}
