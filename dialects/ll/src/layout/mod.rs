//! The data layout: how large types are, and how they are aligned.

mod measure;
mod parse;
mod triples;

use std::num::NonZeroU64;
use std::sync::{LazyLock, Mutex};

use phiral_sdk::{Attr, Ir, Name, memo};
use rustc_hash::FxHashMap;

use crate::{symbols, target};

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

impl DataLayout {
    /// The layout of the module around `ir`. Without one it is the usual layout of the target
    /// triple, as in `opt`. Each distinct layout is parsed once.
    pub fn of(ir: &Ir) -> &'static Self {
        memo!(BY_MODULE: NonZeroU64 => &'static DataLayout);
        match ir.module_stamp() {
            Some(stamp) => BY_MODULE.get_or(stamp, || Self::look_up(ir)),
            None => Self::look_up(ir),
        }
    }

    fn look_up(ir: &Ir) -> &'static Self {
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
}
