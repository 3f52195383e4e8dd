//! How generic passes see the dialect.

mod bits;
mod conditions;
mod control;
mod inline;
mod linkage;
mod notation;
mod ranges;
mod shrink;
mod spelling;
mod values;

use phiral_sdk::dataflow::{IntBits, IntRanges};
use phiral_sdk::interfaces::{
    Branch, Call, Callable, Constants, Inline, Jumps, Linkage, MemoryEffects, Notation, PhiRules,
    Shrink, Spelling,
};
use phiral_sdk::memory::Memory;
use phiral_sdk::{Attachment, Methods};

use crate::aliasing::Accesses;
use crate::merging::Merging;
pub(crate) use inline::attribute_to;

/// Implements each interface for all the ops that it suits.
struct Ll;

pub(crate) const ATTACHMENTS: &[Attachment] = &[
    Attachment::new("ll", &Methods::<dyn Branch>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn Jumps>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn Constants>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn Linkage>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn IntRanges>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn IntBits>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn Memory>::of(&Accesses)),
    Attachment::new("ll", &Methods::<dyn Inline>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn Shrink>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn Spelling>::of(&Ll)),
    Attachment::new("ll", &Methods::<dyn Notation>::of(&Ll)),
    Attachment::new("ll.call", &Methods::<dyn Call>::of(&Ll)),
    Attachment::new("ll.invoke", &Methods::<dyn Call>::of(&Ll)),
    Attachment::new("ll.func", &Methods::<dyn Callable>::of(&Ll)),
    Attachment::new("ll.func", &Methods::<dyn PhiRules>::of(&Merging)),
    Attachment::new("ll.load", &Methods::<dyn MemoryEffects>::of(&Ll)),
    Attachment::new("ll.store", &Methods::<dyn MemoryEffects>::of(&Ll)),
];
