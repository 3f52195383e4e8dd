//! The data layout: how large types are, and how they are aligned.

mod parse;
mod triples;

use std::sync::{LazyLock, Mutex};

use phiral_sdk::{Attr, Ir, NESTING_LIMIT, Name, Type, memo};
use rustc_hash::FxHashMap;

use crate::{TypeExt, TypeKind, Types, symbols, target};

/// Alignments in bytes, for a type of this many bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Alignment {
    bits: u32,
    abi: u64,
    preferred: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct PointerLayout {
    space: u32,
    alignment: Alignment,
    index_bits: u32,
}

/// A module's `target datalayout`.
///
/// Sizes and alignments are in bytes. There is none for a type that is unsized, and no size for
/// one that is scalable or too large for 64 bits.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct DataLayout {
    big_endian: bool,
    program_space: u32,
    alloca_space: u32,
    globals_space: u32,
    integers: Vec<Alignment>,
    floats: Vec<Alignment>,
    vectors: Vec<Alignment>,
    aggregates: Alignment,
    pointers: Vec<PointerLayout>,
    native_widths: Vec<u32>,
    non_integral: Vec<u32>,
}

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
    /// The layout of the module around `ir`. Without one it is the usual layout of the target
    /// triple, as in `opt`. Each distinct layout is parsed once.
    pub fn of(ir: &Ir) -> &'static Self {
        let stated = symbols::value(ir, symbols::datalayout()).and_then(Attr::as_name);
        let stated = stated.filter(|text| !text.as_bytes().is_empty());
        Self::cached(stated.unwrap_or_else(|| Name::new(triples::usual_layout(target::triple(ir)))))
    }

    fn cached(text: Name) -> &'static Self {
        type Cache = FxHashMap<Name, &'static DataLayout>;
        static SHARED: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        memo!(LOCAL: Name => &'static DataLayout);
        let parse = || &*Box::leak(Box::new(Self::parse(text.as_str()).unwrap_or_default()));
        let shared = || {
            let mut shared = SHARED.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            *shared.entry(text).or_insert_with(parse)
        };
        LOCAL.get_or(text, shared)
    }

    /// Whether the most significant byte comes first.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// The address space of functions.
    pub fn program_space(&self) -> u32 {
        self.program_space
    }

    /// The address space of the stack.
    pub fn alloca_space(&self) -> u32 {
        self.alloca_space
    }

    /// The address space for new globals.
    pub fn globals_space(&self) -> u32 {
        self.globals_space
    }

    /// The integer widths that the target computes in.
    pub fn native_widths(&self) -> &[u32] {
        &self.native_widths
    }

    /// Whether pointers of `space` have no stable value as integers.
    pub fn is_non_integral(&self, space: u32) -> bool {
        self.non_integral.contains(&space)
    }

    fn pointer(&self, space: u32) -> PointerLayout {
        *self.pointers.iter().find(|pointer| pointer.space == space).unwrap_or(&self.pointers[0])
    }

    /// The width of a pointer.
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).alignment.bits
    }

    /// The width in which `getelementptr` computes.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// The bits that a value of `ty` has: 1 for `i1`.
    pub fn bits(&self, ir: &Ir, ty: Type) -> Option<u64> {
        self.measure(ir).extent(ty)?.bits?.try_into().ok()
    }

    /// The bytes that a store of `ty` may write.
    pub fn store_size(&self, ir: &Ir, ty: Type) -> Option<u64> {
        self.measure(ir).extent(ty)?.store_size()
    }

    /// The distance between two `ty`s in an array, and what an `alloca` reserves.
    pub fn size(&self, ir: &Ir, ty: Type) -> Option<u64> {
        self.measure(ir).extent(ty)?.size()
    }

    /// The alignment that the ABI demands.
    pub fn align(&self, ir: &Ir, ty: Type) -> Option<u64> {
        Some(self.measure(ir).extent(ty)?.abi)
    }

    /// The alignment that the target prefers.
    pub fn preferred_align(&self, ir: &Ir, ty: Type) -> Option<u64> {
        Some(self.measure(ir).extent(ty)?.preferred)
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
        self.field_offsets(ir, ty)?.get(index).copied()
    }

    fn measure<'a>(&'a self, ir: &'a Ir) -> Measure<'a> {
        Measure { layout: self, ir, named: FxHashMap::default(), depth: 0 }
    }
}

/// One question's walk over a type.
struct Measure<'a> {
    layout: &'a DataLayout,
    ir: &'a Ir,
    /// Structs that hold each other twice would otherwise take exponential time.
    named: FxHashMap<Type, Option<Extent>>,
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
            TypeKind::Struct { fields, packed } => self.structure(fields, packed, |_| {})?,
            TypeKind::Named(symbol) => {
                if let Some(&known) = self.named.get(&ty) {
                    return known;
                }
                // A struct that holds itself meets this entry, and so has no size.
                self.named.insert(ty, None);
                let extent = self.extent(symbols::value(self.ir, symbol)?.as_type()?)?;
                self.named.insert(ty, Some(extent));
                extent
            }
            _ => return None,
        })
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
